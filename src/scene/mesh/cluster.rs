//! Primitives stored a vector at a time.
//!
//! Corners are not indexed: transforming a vertex again for each triangle costs less than gathering
//! it, and gives the same bits each time, so meshes stay watertight.

use glam::Vec3;

use super::Shape;

/// Primitives in a cluster: one for each lane of the widest vector.
pub(crate) const CLUSTER_SIZE: usize = 16;
/// A packed normal holds x, y and z as signed fields of this width, from the low end.
pub(crate) const NORMAL_BITS: u32 = 10;

/// One value for each primitive of a cluster, on a cache line of its own.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Lanes<T>(pub [T; CLUSTER_SIZE]);

impl<T> Lanes<T> {
    pub fn from_fn(lane: impl FnMut(usize) -> T) -> Self {
        Self(std::array::from_fn(lane))
    }
}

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
    /// Sets one lane from its cluster's corners and unit normals.
    pub fn enclose(
        &mut self,
        lane: usize,
        points: impl Iterator<Item = Vec3>,
        normals: impl Iterator<Item = Vec3> + Clone,
    ) {
        let (low, high) = points.fold((Vec3::MAX, Vec3::MIN), |(low, high), p| (low.min(p), high.max(p)));
        let centre = low.midpoint(high);
        let half_size = (high - centre).max(centre - low);
        let axis = normals.clone().sum::<Vec3>().normalize_or_zero();
        let cosine =
            normals.filter(|&n| n != Vec3::ZERO).map(|n| n.dot(axis)).reduce(f32::min).unwrap_or(0.0);
        self.cone_sine.0[lane] = if cosine > 0.0 { (1.0001 - cosine * cosine).sqrt() } else { 2.0 };
        for index in 0..3 {
            self.centre[index].0[lane] = centre[index];
            self.half_size[index].0[lane] = half_size[index];
            self.cone_axis[index].0[lane] = axis[index];
        }
    }
}

const NORMAL_SCALE: f32 = ((1 << (NORMAL_BITS - 1)) - 1) as f32;

pub(super) fn pack_normal(normal: Vec3) -> u32 {
    // Rounding by way of a positive number avoids a library call on baseline x86-64.
    let field = |value: f32| ((value * NORMAL_SCALE + 1024.5) as u32) & ((1 << NORMAL_BITS) - 1);
    field(normal.x) | field(normal.y) << NORMAL_BITS | field(normal.z) << (2 * NORMAL_BITS)
}

pub(super) fn unpack_normal(packed: u32) -> Vec3 {
    let field =
        |index: u32| ((packed << (32 - NORMAL_BITS * (index + 1))) as i32 >> (32 - NORMAL_BITS)) as f32;
    Vec3::new(field(0), field(1), field(2)).normalize_or_zero()
}
