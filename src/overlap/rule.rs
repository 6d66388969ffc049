//! Which of two primitives is in front: the one rule, for every method and output.
//!
//! The nearer is in front, unless their depths tie. Then it is the one with the higher layer, then
//! the one that faces the camera, then the later in the file.

use glam::DVec2;

use crate::{
    geometry::{DepthPlane, Frame, Polygon, View},
    scene::{Primitive, Shape},
};

/// Depths within this ratio tie. Files round their coordinates, so no two faces are quite coplanar;
/// this is some thirty roundings of `f32`.
pub(crate) const TIE: f64 = 2e-6;
/// A line lies on top of a face that it is in until that face slopes by more than this, in depth for
/// each unit across. A bound is needed, or lines would show through faces seen edge on.
const STEEPEST_BED: f32 = 12.0;

/// What the rule needs to know of a primitive.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Contender {
    pub plane: DepthPlane,
    /// The higher wins a tie.
    pub precedence: u64,
    /// How many pixels a line or a point is drawn from where it is; 0 for a face.
    reach: f32,
    /// The most nearness that it is ever granted for that, as a share of its own.
    most_lift: f32,
}

impl Contender {
    /// `first_face` is the node's start in the scene's numbering of faces.
    #[inline(always)]
    pub fn new(
        view: &View,
        primitive: &Primitive<'_>,
        plane: DepthPlane,
        first_face: u32,
        is_front: bool,
    ) -> Self {
        let shape = primitive.shape();
        let layer = (shape as u64) << 8 | u64::from(primitive.material().layer.cast_unsigned() ^ 0x80);
        let face = first_face.saturating_add(primitive.face());
        let precedence = layer << 33 | u64::from(is_front) << 32 | u64::from(face);
        Self { plane, precedence, reach: view.stroke_reach(shape), most_lift: most_lift(view, shape) }
    }

    pub fn of(frame: &Frame<'_>, polygon: &Polygon) -> Self {
        Self::new(
            &frame.view,
            &frame.primitive(polygon.primitive),
            polygon.plane,
            polygon.first_face,
            polygon.is_front,
        )
    }

    /// A linear function of the screen that is positive where this is in front of `other`. Swapping
    /// the two negates it, unless they have the same precedence; then a tie goes to `other`.
    /// `around` is any point near where the two overlap.
    #[inline(always)]
    pub fn lead_over(&self, other: &Self, around: DVec2) -> DepthPlane {
        let (favoured, rival, sign) =
            if self.precedence > other.precedence { (self, other, 1.0) } else { (other, self, -1.0) };
        // A line is level across its width, so half of it would sink into a sloping face.
        let sinking = rival.plane.gradient.abs().element_sum() * f64::from(favoured.reach);
        let lift = sinking.min(f64::from(favoured.most_lift) * favoured.plane.at(around).abs());
        DepthPlane {
            gradient: (favoured.plane.gradient * (1.0 + TIE) - rival.plane.gradient) * sign,
            offset: (favoured.plane.offset * (1.0 + TIE) + lift - rival.plane.offset) * sign,
        }
    }
}

/// Multiplies a primitive's greatest nearness so that it loses to whatever is nearer still, despite
/// ties, lift and the rounding of `f32`.
#[inline]
pub(crate) fn nearness_margin(view: &View, shape: Shape) -> f32 {
    1.0 + 2.0 * TIE as f32 + most_lift(view, shape)
}

#[inline]
fn most_lift(view: &View, shape: Shape) -> f32 {
    view.stroke_reach(shape) * STEEPEST_BED * view.nearness_per_pixel
}
