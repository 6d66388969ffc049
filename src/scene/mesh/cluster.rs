//! Primitives stored a vector at a time.
//!
//! Corners are not indexed: transforming a vertex again for each triangle costs less than gathering
//! it, and gives the same bits each time, so meshes stay watertight.

use glam::{Vec3, Vec3A, Vec4};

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
    /// Sets one lane's box from its cluster's positions, and gives that box.
    pub fn enclose(&mut self, lane: usize, corners: &[[Lanes<f32>; 3]; 3]) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for axis in 0..3 {
            let fours = corners
                .iter()
                .flat_map(|corner| corner[axis].0.as_chunks().0)
                .map(|&four| Vec4::from_array(four));
            let (low, high) =
                fours.fold((Vec4::MAX, Vec4::MIN), |(low, high), four| (low.min(four), high.max(four)));
            let (low, high) = (low.min_element(), high.max_element());
            let centre = low.midpoint(high);
            self.centre[axis].0[lane] = centre;
            self.half_size[axis].0[lane] = (high - centre).max(centre - low);
            (bounds.min[axis], bounds.max[axis]) = (low.into(), high.into());
        }
        bounds
    }

    /// Sets one lane's cone.
    pub fn set_cone(&mut self, lane: usize, cone: Vec4) {
        (0..3).for_each(|axis| self.cone_axis[axis].0[lane] = cone[axis]);
        self.cone_sine.0[lane] = cone.w;
    }
}

/// The axis of a cone that holds unit normals, then the sine of its half angle. Zero normals are passed over.
#[inline]
pub(super) fn cone(normals: impl Iterator<Item = Vec3A> + Clone) -> Vec4 {
    let axis = normals.clone().sum::<Vec3A>().normalize_or_zero();
    let cosine = normals.filter(|&n| n != Vec3A::ZERO).map(|n| n.dot(axis)).reduce(f32::min).unwrap_or(0.0);
    axis.extend(if cosine > 0.0 { (1.0001 - cosine * cosine).sqrt() } else { 2.0 })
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
