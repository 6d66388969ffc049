//! Bins clusters by their boxes.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{Binner, Visit, halves, share::Span};
use crate::{
    geometry::{ClusterRef, Placement, culling::Footprints, project::Sides},
    scene::{CLUSTER_SIZE, Mesh, Shape},
    simd::set_bits,
};

/// A cluster that spans more tiles than this is cheaper to transform once here than in vain there.
const MOST_TILES_UNREAD: usize = 4;

impl Binner<'_> {
    /// Bins a range of the scene's clusters.
    #[simd]
    pub fn add_clusters<S: Simd>(&mut self, simd: S, clusters: Range<u32>) {
        let (frame, starts) = (self.frame, self.frame.scene.starts());
        let first_node = starts.partition_point(|start| start.cluster <= clusters.start) - 1;
        let last_node = starts.partition_point(|start| start.cluster < clusters.end);
        for instance in frame.scene.instances(first_node..last_node, self.sight) {
            let (node, mesh) = (instance.node as u32, instance.mesh);
            let placement = Placement::new(&instance, &frame.view);
            let has_strokes = mesh.clusters.last().is_some_and(|cluster| cluster.shape != Shape::Triangle);
            let spread = if has_strokes { frame.view.stroke_reach(Shape::Point) } else { 0.0 };

            // A group of clusters belongs to the share that holds its first one.
            let group = |cluster: u32| {
                (cluster.saturating_sub(placement.start.cluster) as usize).div_ceil(CLUSTER_SIZE)
            };
            for group in group(clusters.start)..group(clusters.end).min(mesh.cluster_bounds.len()) {
                let found = self.frustum.footprints(simd, &placement, &mesh.cluster_bounds[group], spread);
                let in_group = (mesh.clusters.len() - group * CLUSTER_SIZE).min(CLUSTER_SIZE);
                for lane in set_bits(found.in_view & u16::MAX >> (CLUSTER_SIZE - in_group)) {
                    let of = ClusterRef { node, cluster: (group * CLUSTER_SIZE + lane) as u32 };
                    self.add_cluster(simd, (mesh, &placement), of, &found, lane);
                }
            }
        }
    }

    #[inline(always)]
    fn add_cluster<S: Simd>(
        &mut self,
        simd: S,
        (mesh, placement): (&Mesh, &Placement),
        of: ClusterRef,
        found: &Footprints,
        lane: usize,
    ) {
        let cluster = &mesh.clusters[of.cluster as usize];
        let sides = Sides::new(self.frame, mesh, cluster, placement);
        if found.facing_away >> lane & 1 == 1 && sides.one_sided == cluster.lanes {
            return;
        }
        let is_opaque = self.frame.is_opaque(&mesh.materials()[cluster.material as usize]);
        let visit = Visit {
            of,
            nearness: found.nearness.0[lane],
            typical: found.nearness.0[lane],
            lanes: cluster.lanes,
            shape: cluster.shape,
            is_opaque,
            ..Visit::default()
        };
        let columns = Span([found.columns[0].0[lane], found.columns[1].0[lane]]);
        let rows = Span([found.rows[0].0[lane], found.rows[1].0[lane]]);
        let to_clip = found.to_clip >> lane & 1 == 1;
        if to_clip || columns.tiles().len() * rows.tiles().len() > MOST_TILES_UNREAD {
            let corners = placement.corners(simd, &mesh.positions[of.cluster as usize]);
            return if to_clip {
                self.add_clipped(simd, visit, sides, corners)
            } else {
                self.add_triangles(simd, visit, sides, corners)
            };
        }
        for part in 0..halves(cluster.shape) {
            for row in rows.tiles() {
                for column in columns.tiles() {
                    self.share.push(self.grid, (column, row), (columns, rows), Visit { part, ..visit });
                }
            }
        }
    }
}
