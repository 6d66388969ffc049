//! From homogeneous corners to snapped triangles on the screen.
//!
//! Snapped coordinates are whole numbers of [`SUBPIXELS`], held exactly in `f32`, and are shifted
//! so that samples lie on multiples of a pixel. Within the [`GUARD_BAND`], the difference of any two
//! is below 2²³.

use fearless_simd::prelude::*;
use glam::DVec2;

use super::{Frame, Placement, View};
use crate::{
    scene::{Cluster, Mesh, Shape},
    simd::{Floats, Ints, Mask, Vectors, bits, splat, three},
};

pub(crate) const SUBPIXEL_BITS: u32 = 8;
/// Steps that a pixel is snapped to.
pub(crate) const SUBPIXELS: f32 = (1 << SUBPIXEL_BITS) as f32;
/// Primitives are clipped this many pixels from the picture's centre.
pub(super) const GUARD_BAND: f64 = 16_000.0;

/// Sixteen triangles on the screen.
#[derive(Clone, Copy)]
pub(crate) struct Triangles<S: Simd> {
    pub x: [Floats<S>; 3],
    pub y: [Floats<S>; 3],
    pub depth: [Floats<S>; 3],
    pub nearness: [Floats<S>; 3],
}

impl<S: Simd> Triangles<S> {
    /// A line or a point becomes a rectangle, of which this is one `half`, 0 or 1.
    #[inline(always)]
    pub fn project(view: &View, corners: [Vectors<S>; 3], shape: Shape, half: u8) -> Self {
        let simd = corners[0].x.simd;
        let depth = three!(corner => corners[corner].z);
        let nearness = three!(corner => nearness(view, depth[corner]));
        let scale = three!(corner => if view.is_perspective() { nearness[corner] * SUBPIXELS } else { splat(simd, SUBPIXELS) });
        let centre = ((view.centre - DVec2::splat(0.5)) * f64::from(SUBPIXELS)).as_vec2();
        let x = three!(corner => corners[corner].x * scale[corner] + centre.x);
        let y = three!(corner => corners[corner].y * scale[corner] + centre.y);

        let mut triangles = Self { x, y, depth, nearness };
        if shape != Shape::Triangle {
            triangles.widen(view.stroke_radius(shape) * SUBPIXELS, half);
        }
        triangles.x = three!(corner => triangles.x[corner].round_ties_even());
        triangles.y = three!(corner => triangles.y[corner].round_ties_even());
        triangles
    }

    /// Replaces each segment by half of the rectangle that reaches `radius` past it on every side.
    #[inline(always)]
    fn widen(&mut self, radius: f32, half: u8) {
        let ([x0, x1, _], [y0, y1, _]) = (self.x, self.y);
        let length = ((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0)).sqrt();
        let (is_dot, scale) = (length.simd_lt(1.0), length.recip() * radius);
        let along_x = is_dot.select(splat(x0.simd, radius), (x1 - x0) * scale);
        let along_y = is_dot.select(splat(x0.simd, 0.0), (y1 - y0) * scale);
        // The halves share the diagonal from the first corner to the second.
        let (third_x, third_y) = if half == 0 {
            (x0 - along_x + along_y, y0 - along_y - along_x)
        } else {
            (x1 + along_x - along_y, y1 + along_y + along_x)
        };
        self.x = [x0 - along_x - along_y, x1 + along_x + along_y, third_x];
        self.y = [y0 - along_y + along_x, y1 + along_y - along_x, third_y];
    }

    /// Which way each triangle faces, exactly. One with no area faces neither way.
    #[inline(always)]
    pub fn facing(&self, sides: Sides) -> Facing<S> {
        let ([x0, x1, x2], [y0, y1, y2]) = (self.x, self.y);
        let area = WideSum::new([x1 - x0, y1 - y0], [y2 - y0, x0 - x2]);
        let fits = area.estimate.abs().simd_lt((1 << 30) as f32);
        let signed = fits.select(area.low_bits, area.estimate.bitcast());
        let (counter_clockwise, clockwise) = (bits(signed.simd_lt(0)), signed.simd_gt(0));
        let (front, back) = match sides.shape {
            Shape::Triangle if sides.is_mirrored => (bits(clockwise), counter_clockwise),
            Shape::Triangle => (counter_clockwise, bits(clockwise)),
            Shape::Line | Shape::Point => (counter_clockwise | bits(clockwise), 0),
        };
        Facing { clockwise, front, drawn: front | (back & !sides.one_sided) }
    }

    /// What each edge's function gains for a subpixel right and down. It grows inwards.
    #[inline(always)]
    pub fn edge(&self, from: usize, clockwise: Mask<S>) -> [Floats<S>; 2] {
        let (x, y, to) = (self.x, self.y, (from + 1) % 3);
        [
            clockwise.select(y[from] - y[to], y[to] - y[from]),
            clockwise.select(x[to] - x[from], x[from] - x[to]),
        ]
    }
}

/// What decides whether a cluster's primitives are drawn, besides how they wind on the screen.
#[derive(Clone, Copy)]
pub(crate) struct Sides {
    pub shape: Shape,
    pub one_sided: u16,
    is_mirrored: bool,
}

pub(crate) struct Facing<S: Simd> {
    pub clockwise: Mask<S>,
    pub front: u16,
    pub drawn: u16,
}

impl Sides {
    #[inline(always)]
    pub fn new(frame: &Frame<'_>, mesh: &Mesh, cluster: &Cluster, placement: &Placement) -> Self {
        Self {
            shape: cluster.shape,
            one_sided: frame.one_sided(mesh, cluster),
            is_mirrored: placement.is_mirrored,
        }
    }
}

/// The nearness of homogeneous depths.
#[inline(always)]
pub(super) fn nearness<S: Simd>(view: &View, depth: Floats<S>) -> Floats<S> {
    if view.is_perspective() { depth.recip() } else { -depth + View::ORTHOGRAPHIC_NEARNESS as f32 }
}

/// A sum of two products of snapped lengths. It needs 48 bits, but two 32-bit lanes pin it down:
/// `f32` is right to within 2²⁴, and wrapping integers give the low 32 bits exactly.
pub(super) struct WideSum<S: Simd> {
    pub estimate: Floats<S>,
    pub low_bits: Ints<S>,
}

impl<S: Simd> WideSum<S> {
    #[inline(always)]
    pub fn new(a: [Floats<S>; 2], b: [Floats<S>; 2]) -> Self {
        let first = a[0].to_int::<Ints<S>>() * b[0].to_int::<Ints<S>>();
        let second = a[1].to_int::<Ints<S>>() * b[1].to_int::<Ints<S>>();
        Self { estimate: a[0] * b[0] + a[1] * b[1], low_bits: first + second }
    }
}
