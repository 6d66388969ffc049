//! A primitive's nearness across the screen.

use glam::{DVec2, DVec3};

use super::View;
use crate::{scene::Shape, simd::three};

/// Nearness as a linear function of the screen. It comes from unsnapped corners in `f64`, so that
/// faces in one plane agree on it however they are cut and wherever their corners snap.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DepthPlane {
    /// What it gains for each pixel right and down.
    pub gradient: DVec2,
    /// Its value at the screen's top left corner.
    pub offset: f64,
}

impl DepthPlane {
    /// The plane through homogeneous corners, which may lie behind the eye. A line's is level across
    /// the line, and a point's is level everywhere.
    #[inline(always)]
    pub fn new(view: &View, corners: [DVec3; 3], shape: Shape) -> Self {
        let split = three!(corner => view.divisor_and_nearness(corners[corner].z));
        let [a, b, mut c] = three!(corner => corners[corner].with_z(split[corner].0));
        let [at_a, at_b, mut at_c] = three!(corner => split[corner].1);
        if shape != Shape::Triangle {
            (c, at_c) = (a + a.cross(b).with_z(0.0), at_a);
        }
        let (to_b, to_c) = (b - a, c - a);
        let normal = to_b.cross(to_c);
        let plane = (normal * at_a + to_c.cross(a) * (at_b - at_a) + a.cross(to_b) * (at_c - at_a))
            * normal.dot(a).recip();
        if plane.is_finite() {
            Self { gradient: plane.truncate(), offset: plane.z - plane.truncate().dot(view.centre) }
        } else {
            // Seen edge on, it has no plane, though snapping may still give it a sample.
            let depth = corners.iter().map(|corner| corner.z).fold(f64::INFINITY, f64::min).max(view.near);
            Self { gradient: DVec2::ZERO, offset: view.to_screen(DVec3::Z * depth).z }
        }
    }

    #[inline(always)]
    pub fn at(&self, point: DVec2) -> f64 {
        self.gradient.dot(point) + self.offset
    }
}
