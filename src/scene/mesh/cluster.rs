//! Primitives stored a vector at a time.
//!
//! Corners are not indexed: transforming a vertex again for each triangle costs less than gathering
//! it, and gives the same bits each time, so meshes stay watertight.

use glam::{Vec3, Vec3A};

use super::Shape;
use crate::scene::Bounds;

/// Primitives in a cluster: one for each lane of the widest vector.
pub(crate) const CLUSTER_SIZE: usize = 16;
/// A packed normal holds x, y and z as signed fields of this width, from the low end.
pub(crate) const NORMAL_BITS: u32 = 10;

/// One value for each primitive of a cluster, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Lanes<T>(pub [T; CLUSTER_SIZE]);

/// What the primitives of a cluster share.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cluster {
    pub shape: Shape,
    pub material: u32,
    /// A bit for each lane that holds a primitive.
    pub lanes: u16,
    /// A bit for each triangle whose back is another's front.
    pub twins: u16,
}

/// What culling needs to know of [`CLUSTER_SIZE`] clusters, one in each lane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ClusterBounds {
    pub centre: [Lanes<f32>; 3],
    pub half_size: [Lanes<f32>; 3],
    /// The axis of a cone that holds every normal.
    pub cone_axis: [Lanes<f32>; 3],
    /// The sine of that cone's half angle; above 1 if the normals fit no half space.
    pub cone_sine: Lanes<f32>,
}

impl ClusterBounds {
    /// Sets one lane from its cluster's corners and unit normals, and gives that cluster's box.
    pub fn enclose(
        &mut self,
        lane: usize,
        corners: impl Iterator<Item = [Vec3A; 3]>,
        normals: impl Iterator<Item = Vec3A> + Clone,
    ) -> Bounds {
        let (low, high) = corners.fold((Vec3A::MAX, Vec3A::MIN), |(low, high), [a, b, c]| {
            (low.min(a.min(b).min(c)), high.max(a.max(b).max(c)))
        });
        let centre = low.midpoint(high);
        let half_size = (high - centre).max(centre - low);
        let axis = normals.clone().sum::<Vec3A>().normalize_or_zero();
        let cosine =
            normals.filter(|&n| n != Vec3A::ZERO).map(|n| n.dot(axis)).reduce(f32::min).unwrap_or(0.0);
        self.cone_sine.0[lane] = if cosine > 0.0 { (1.0001 - cosine * cosine).sqrt() } else { 2.0 };
        for index in 0..3 {
            self.centre[index].0[lane] = centre[index];
            self.half_size[index].0[lane] = half_size[index];
            self.cone_axis[index].0[lane] = axis[index];
        }
        Bounds { min: low.as_dvec3(), max: high.as_dvec3() }
    }
}

const NORMAL_SCALE: f32 = ((1 << (NORMAL_BITS - 1)) - 1) as f32;

#[inline(always)]
pub(super) fn pack_normal(normal: Vec3A) -> u32 {
    // Adding this leaves the rounded value, in two's complement, in a float's low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let [x, y, z] = (normal * NORMAL_SCALE + ROUNDER).to_array();
    let field = |value: f32| value.to_bits() & ((1 << NORMAL_BITS) - 1);
    field(x) | field(y) << NORMAL_BITS | field(z) << (2 * NORMAL_BITS)
}

pub(super) fn unpack_normal(packed: u32) -> Vec3 {
    let field =
        |index: u32| ((packed << (32 - NORMAL_BITS * (index + 1))) as i32 >> (32 - NORMAL_BITS)) as f32;
    Vec3::new(field(0), field(1), field(2)).normalize_or_zero()
}
