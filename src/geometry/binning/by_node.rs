//! Culls nodes by their boxes in the world, sixteen at a time.
//!
//! Joining a node's transform to the view's costs more than all else that a small node needs here.
//! So it is skipped for a node that is out of view, and for one that is a single small cluster.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::{DAffine3, DMat3};

use super::Binner;
use crate::{
    geometry::{ClusterRef, Placement, View},
    scene::{Bounds, CLUSTER_SIZE, ClusterBounds, Instance},
    simd::set_bits,
};

/// Covers the rounding of a box to `f32`, as a share of its farthest coordinate.
const BOX_MARGIN: f64 = 1e-6;

impl Binner<'_> {
    /// Bins a range of the scene's clusters.
    #[simd]
    pub fn add_clusters<S: Simd>(&mut self, simd: S, clusters: Range<u32>) {
        let (scene, view) = (self.frame.scene, &self.frame.view);
        let first_node = scene.starts().partition_point(|start| start.cluster <= clusters.start) - 1;
        let last_node = scene.starts().partition_point(|start| start.cluster < clusters.end);
        let mut instances = scene.instances(first_node..last_node, self.sight);
        // The boxes are measured from the eye, in units of depth.
        let to_world = DAffine3::from_mat3_translation(DMat3::IDENTITY * view.depth_unit, view.camera.eye);
        let (mut batch, mut boxes) = (ArrayVec::<_, CLUSTER_SIZE>::new(), ClusterBounds::default());
        loop {
            batch.clear();
            let mut spread = 0.0_f32;
            for (lane, instance) in instances.by_ref().take(CLUSTER_SIZE).enumerate() {
                enclose(&mut boxes, lane, &instance, view);
                spread = spread.max(self.spread(instance.mesh));
                batch.push(instance);
            }
            let Some(&first) = batch.first() else { return };
            let placement = Placement::new(&Instance { to_world, ..first }, view);
            let found = self.frustum.footprints(simd, &placement, &boxes, spread);
            for lane in set_bits(found.in_view & u16::MAX >> (CLUSTER_SIZE - batch.len())) {
                let instance = &batch[lane];
                if instance.mesh.clusters.len() == 1 && found.is_small(lane) {
                    let of = ClusterRef { node: instance.node as u32, cluster: 0 };
                    self.add_unread(self.visit(instance.mesh, of, &found, lane), &found, lane);
                } else {
                    self.add_instance(simd, instance, &clusters);
                }
            }
        }
    }
}

#[inline(always)]
fn enclose(boxes: &mut ClusterBounds, lane: usize, instance: &Instance<'_>, view: &View) {
    let (Bounds { min, max }, scale) = (instance.mesh.bounds(), view.depth_unit.recip());
    let centre = (instance.to_world.transform_point3(min.midpoint(max)) - view.camera.eye) * scale;
    let half_size = instance.to_world.matrix3.abs() * (max - min) * (scale / 2.0);
    let half_size = half_size + (centre.abs() + half_size).element_sum() * BOX_MARGIN;
    for axis in 0..3 {
        boxes.centre[axis].0[lane] = centre[axis] as f32;
        boxes.half_size[axis].0[lane] = half_size[axis] as f32;
    }
}
