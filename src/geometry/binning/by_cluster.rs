//! Bins clusters by their boxes.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{Binner, Visit, halves, share::Span};
use crate::{
    geometry::{ClusterRef, Placement, culling::Footprints, project::Sides},
    scene::{CLUSTER_SIZE, Instance, Lanes, Mesh, Shape},
    simd::set_bits,
};

/// A cluster that spans more tiles than this is cheaper to transform once here than in vain there.
const MOST_TILES_UNREAD: usize = 4;

impl Footprints {
    #[inline(always)]
    fn spans(&self, lane: usize) -> (Span, Span) {
        let span = |[first, last]: &[Lanes<i32>; 2]| Span([first.0[lane], last.0[lane]]);
        (span(&self.columns), span(&self.rows))
    }

    /// Whether a cluster can be binned by its box alone.
    #[inline(always)]
    pub(super) fn is_small(&self, lane: usize) -> bool {
        let (columns, rows) = self.spans(lane);
        self.to_clip >> lane & 1 == 0 && columns.tiles().len() * rows.tiles().len() <= MOST_TILES_UNREAD
    }
}

impl Binner<'_> {
    /// Bins those of a node's clusters that are in a range of the scene's.
    #[simd]
    pub fn add_instance<S: Simd>(&mut self, simd: S, instance: &Instance<'_>, clusters: &Range<u32>) {
        let (node, mesh) = (instance.node as u32, instance.mesh);
        let (placement, spread) = (Placement::new(instance, &self.frame.view), self.spread(mesh));
        // A group of clusters belongs to the share that holds its first one.
        let group =
            |cluster: u32| (cluster.saturating_sub(placement.start.cluster) as usize).div_ceil(CLUSTER_SIZE);
        for group in group(clusters.start)..group(clusters.end).min(mesh.cluster_bounds.len()) {
            let found = self.frustum.footprints(simd, &placement, &mesh.cluster_bounds[group], spread);
            let in_group = (mesh.clusters.len() - group * CLUSTER_SIZE).min(CLUSTER_SIZE);
            for lane in set_bits(found.in_view & u16::MAX >> (CLUSTER_SIZE - in_group)) {
                let of = ClusterRef { node, cluster: (group * CLUSTER_SIZE + lane) as u32 };
                self.add_cluster(simd, (mesh, &placement), of, &found, lane);
            }
        }
    }

    /// How many pixels a mesh's primitives reach past their corners.
    #[inline(always)]
    pub fn spread(&self, mesh: &Mesh) -> f32 {
        let has_strokes = mesh.clusters.last().is_some_and(|cluster| cluster.shape != Shape::Triangle);
        if has_strokes { self.frame.view.stroke_reach(Shape::Point) } else { 0.0 }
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
        let visit = self.visit(mesh, of, found, lane);
        if found.is_small(lane) {
            return self.add_unread(visit, found, lane);
        }
        let corners = placement.corners(simd, &mesh.positions[of.cluster as usize]);
        if found.to_clip >> lane & 1 == 1 {
            self.add_clipped(simd, visit, sides, corners);
        } else {
            self.add_triangles(simd, visit, sides, corners);
        }
    }

    #[inline(always)]
    pub fn visit(&self, mesh: &Mesh, of: ClusterRef, found: &Footprints, lane: usize) -> Visit {
        let cluster = &mesh.clusters[of.cluster as usize];
        Visit {
            of,
            nearness: found.nearness.0[lane],
            typical: found.nearness.0[lane],
            lanes: cluster.lanes,
            shape: cluster.shape,
            is_opaque: self.frame.is_opaque(&mesh.materials()[cluster.material as usize]),
            ..Visit::default()
        }
    }

    /// Sends a visit to every tile that its box reaches.
    #[inline(always)]
    pub fn add_unread(&mut self, visit: Visit, found: &Footprints, lane: usize) {
        let (columns, rows) = found.spans(lane);
        for part in 0..halves(visit.shape) {
            for row in rows.tiles() {
                for column in columns.tiles() {
                    self.share.push(self.grid, (column, row), (columns, rows), Visit { part, ..visit });
                }
            }
        }
    }
}
