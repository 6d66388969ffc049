//! From one node's mesh to the view.

use fearless_simd::prelude::*;
use glam::{DAffine3, DMat3, DVec3, Mat3, Vec3};

use super::View;
use crate::{
    scene::{Instance, Lanes, Primitive, Start},
    simd::{Floats, Vectors, three},
};

/// A node's transform, joined to the view's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    /// From the mesh's coordinates to homogeneous ones, in full precision.
    pub exact: DAffine3,
    /// The eye in the mesh's coordinates, or the target if orthographic. Subtracting it first makes
    /// the `f32` transform's error a share of each point's distance, not of the mesh's size.
    pub origin: Vec3,
    pub linear: Mat3,
    offset: Vec3,
    /// The direction of sight in the mesh's coordinates.
    pub forward: Vec3,
    /// Turns the mesh's normals into right, up and forward.
    pub normal_matrix: Mat3,
    /// Whether the transform turns counter-clockwise into clockwise.
    pub is_mirrored: bool,
    pub start: Start,
}

impl Placement {
    #[inline]
    pub fn new(instance: &Instance<'_>, view: &View) -> Self {
        let DAffine3 { matrix3: DMat3 { x_axis: x, y_axis: y, z_axis: z }, translation } = instance.to_world;
        // Unlike the inverse, the cofactors exist for a transform that flattens.
        let cofactors = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let determinant = x.dot(cofactors.x_axis);
        let to_mesh = cofactors.transpose() * determinant.recip();

        let exact = view.homogeneous_from(&instance.to_world);
        let anchor = if view.is_perspective() { view.camera.eye } else { view.camera.target };
        let origin =
            Some((to_mesh * (anchor - translation)).as_vec3()).filter(|o| o.is_finite()).unwrap_or_default();
        let normal_scale = determinant.signum() / (cofactors.abs() * DVec3::ONE).max_element();
        Self {
            exact,
            origin,
            linear: exact.matrix3.as_mat3(),
            offset: exact.transform_point3(origin.as_dvec3()).as_vec3(),
            forward: (to_mesh * view.basis.row(2)).as_vec3(),
            normal_matrix: (view.basis * cofactors * normal_scale).as_mat3(),
            is_mirrored: determinant < 0.0,
            start: instance.start,
        }
    }

    #[inline(always)]
    pub fn homogeneous<S: Simd>(&self, points: Vectors<S>) -> Vectors<S> {
        (points - self.origin).transformed(&self.linear) + self.offset
    }

    /// The homogeneous corners of a cluster.
    #[inline(always)]
    pub fn corners<S: Simd>(&self, simd: S, positions: &[[Lanes<f32>; 3]; 3]) -> [Vectors<S>; 3] {
        three!(corner => self.homogeneous(Vectors::load(simd, &positions[corner])))
    }

    /// How far boxes reach from their centres along a homogeneous direction.
    #[inline(always)]
    pub fn reach<S: Simd>(&self, half_sizes: Vectors<S>, direction: Vec3) -> Floats<S> {
        half_sizes.along((self.linear.transpose() * direction).abs())
    }

    /// The homogeneous corners of one primitive, in full precision.
    #[inline(always)]
    pub fn exact_corners(&self, primitive: &Primitive<'_>) -> [DVec3; 3] {
        let corners = primitive.corners();
        three!(corner => self.exact.transform_point3(corners[corner].as_dvec3()))
    }
}
