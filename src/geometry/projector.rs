//! Culls, clips and projects primitives one at a time, in whatever order they are wanted.

use fearless_simd::Level;
use glam::{DVec3, DVec4};

use super::{ClusterRef, Frame, Grid, Placement, Polygon, PrimitiveRef, clip::Ring, culling::Frustum};
use crate::{
    scene::CLUSTER_SIZE,
    simd::{dispatch, set_bits},
};

/// Makes [`Polygon`]s for some rows of one frame. The points that it takes are homogeneous.
pub(crate) struct Projector<'a> {
    frame: Frame<'a>,
    frustum: Frustum,
    level: Level,
}

impl<'a> Projector<'a> {
    pub fn new(frame: &Frame<'a>, grid: &Grid) -> Self {
        Self { frame: *frame, frustum: Frustum::new(&frame.view, grid), level: Level::new() }
    }

    /// The primitives of those clusters in view that share one entry of a node's cluster bounds.
    pub fn in_view(
        &self,
        node: u32,
        placement: &Placement,
        group: usize,
    ) -> impl Iterator<Item = PrimitiveRef> + use<'a> {
        let mesh = self.frame.mesh(node);
        let in_view =
            dispatch!(self.level, simd => self.frustum.in_view(simd, placement, &mesh.cluster_bounds[group]));
        let clusters = set_bits(in_view).map(move |lane| group * CLUSTER_SIZE + lane);
        clusters.filter(|&cluster| cluster < mesh.clusters.len()).flat_map(move |cluster| {
            let of = ClusterRef { node, cluster: cluster as u32 };
            set_bits(mesh.clusters[cluster].lanes).map(move |lane| PrimitiveRef { of, lane: lane as u8 })
        })
    }

    /// What is in view of one primitive.
    #[inline]
    pub fn polygon(&self, placement: &Placement, name: PrimitiveRef) -> Option<Polygon> {
        Polygon::new(&self.frame, &self.frustum, placement, name)
    }

    /// Whether a point is in view.
    #[inline]
    pub fn holds(&self, point: DVec3) -> bool {
        self.frustum.picture.planes.iter().all(|plane| plane.dot(point.extend(1.0)) >= 0.0)
    }

    /// Whether one side of the view has all of `points` outside it.
    pub fn rules_out(&self, points: &[DVec3]) -> bool {
        let rules_out = |plane: &DVec4| points.iter().all(|point| plane.dot(point.extend(1.0)) < 0.0);
        self.frustum.picture.planes.iter().any(rules_out)
    }

    /// What is in view of a triangle.
    pub fn clip(&self, corners: &[DVec3; 3]) -> Ring {
        self.frustum.picture.clip(corners)
    }
}
