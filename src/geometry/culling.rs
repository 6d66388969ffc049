//! Finds where on the screen clusters can be, sixteen at a time, without reading their corners.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::{DVec2, Vec3, Vec4};

use super::{
    Grid, Placement, View,
    clip::{Volume, inside},
    project::{GUARD_BAND, nearness},
};
use crate::{
    scene::{ClusterBounds, Lanes, Shape},
    simd::{Floats, Ints, Vectors, bits, splat},
};

/// Covers the rounding of `f32` on the screen, and snapping, in pixels.
const ROUNDING_MARGIN: f32 = 1.0 / 32.0;
/// Covers the rounding of a box's depth, as a share of its farthest depth.
const DEPTH_MARGIN: f32 = 1e-6;

/// What a frame's primitives are culled and clipped against.
pub(super) struct Frustum {
    view: View,
    grid: Grid,
    /// What lies outside any of these cannot be seen.
    pub seen: ArrayVec<Vec4, 6>,
    /// What lies outside any of these must be clipped.
    pub unclipped: ArrayVec<Vec4, 6>,
    pub picture: Volume,
    pub guard: Volume,
}

/// Where sixteen clusters can be.
pub(super) struct Footprints {
    /// Clusters that may reach a sample.
    pub in_view: u16,
    /// Those that cross the near plane, the section plane or the guard band, and have no rectangle.
    pub to_clip: u16,
    /// Clusters that show only their backs.
    pub facing_away: u16,
    /// The first and last column and row of samples, counted from the grid's corner.
    pub columns: [Lanes<i32>; 2],
    pub rows: [Lanes<i32>; 2],
    /// The nearness of the nearest corner of each box.
    pub nearness: Lanes<f32>,
}

impl Frustum {
    pub fn new(view: &View, grid: &Grid) -> Self {
        let margin = f64::from(view.stroke_reach(Shape::Point));
        let seen = Volume::new(view, grid.low.as_dvec2() - margin, grid.high.as_dvec2() + margin);
        let guard = Volume::new(view, view.centre - DVec2::splat(GUARD_BAND), view.centre + GUARD_BAND);
        let narrowed = |volume: &Volume| volume.planes.iter().map(|plane| plane.as_vec4()).collect();
        Self {
            view: *view,
            grid: *grid,
            seen: narrowed(&seen),
            unclipped: narrowed(&guard),
            picture: seen,
            guard,
        }
    }

    /// A bit for each cluster that may be seen, even between samples.
    #[simd]
    pub fn in_view<S: Simd>(&self, simd: S, placement: &Placement, bounds: &ClusterBounds) -> u16 {
        let middle = placement.homogeneous(Vectors::load(simd, &bounds.centre));
        let (half_size, mut in_view) = (Vectors::load(simd, &bounds.half_size), u16::MAX);
        for &plane in &self.seen {
            in_view &=
                bits((inside(middle, plane) + placement.reach(half_size, plane.truncate())).simd_ge(0.0));
        }
        in_view
    }

    /// `spread` is how many pixels the clusters' primitives reach past their corners.
    #[inline(always)]
    pub fn footprints<S: Simd>(
        &self,
        simd: S,
        placement: &Placement,
        bounds: &ClusterBounds,
        spread: f32,
    ) -> Footprints {
        let Self { view, grid, .. } = self;
        let (centre, half_size) =
            (Vectors::load(simd, &bounds.centre), Vectors::load(simd, &bounds.half_size));
        let middle = placement.homogeneous(centre);
        let depth_reach = placement.reach(half_size, Vec3::Z);
        let least_depth = middle.z - depth_reach - (middle.z + depth_reach) * DEPTH_MARGIN;
        let greatest_nearness = nearness(view, least_depth);

        let mut to_clip = bits(least_depth.simd_lt(view.near as f32));
        if let Some(&section) = self.unclipped.get(Volume::SECTION) {
            to_clip |= bits(inside(middle, section).simd_lt(placement.reach(half_size, section.truncate())));
        }

        // A corner's place differs from the centre's by (offset in x - centre's place × offset in depth) / depth.
        let (per_centre, per_nearest) = if view.is_perspective() {
            (middle.z.recip(), greatest_nearness)
        } else {
            (splat(simd, 1.0), splat(simd, 1.0))
        };
        let slant = if view.is_perspective() { placement.linear.row(2) } else { Vec3::ZERO };
        let mut spans = [[Ints::splat(simd, 0); 2]; 2];
        let mut in_view = u16::MAX;
        for (axis, span) in spans.iter_mut().enumerate() {
            let place = middle.axes()[axis] * per_centre;
            let per_offset =
                Vectors::splat(simd, placement.linear.row(axis)) - Vectors::splat(simd, slant) * place;
            let reach = per_offset.abs().dot(half_size) * per_nearest + (spread + ROUNDING_MARGIN);
            to_clip |= !bits((place.abs() + reach).simd_lt(GUARD_BAND as f32));

            let place = place + (view.centre[axis] - 0.5 - f64::from(grid.low[axis])) as f32;
            let (first, last) = ((place - reach).ceil().max(0.0), (place + reach).floor());
            let last = last.min((grid.high[axis] - grid.low[axis] - 1) as f32);
            in_view &= bits(first.simd_le(last));
            *span = [first.to_int(), last.to_int()];
        }

        if to_clip != 0 {
            in_view = (in_view | to_clip) & self.in_view(simd, placement, bounds);
        }
        Footprints {
            in_view,
            to_clip,
            facing_away: facing_away(view, placement, bounds, centre, half_size.dot(half_size).sqrt()),
            columns: [Lanes::of(spans[0][0]), Lanes::of(spans[0][1])],
            rows: [Lanes::of(spans[1][0]), Lanes::of(spans[1][1])],
            nearness: Lanes::of(greatest_nearness),
        }
    }
}

/// The normal-cone test of Shirman and Abi-Ezzi (1993), in the mesh's own coordinates.
#[inline(always)]
fn facing_away<S: Simd>(
    view: &View,
    placement: &Placement,
    bounds: &ClusterBounds,
    centre: Vectors<S>,
    radius: Floats<S>,
) -> u16 {
    let simd = radius.simd;
    let (sight, slack) = if view.is_perspective() {
        (centre - placement.origin, radius)
    } else {
        (Vectors::splat(simd, placement.forward), splat(simd, 0.0))
    };
    let sine: Floats<S> = bounds.cone_sine.load(simd);
    let away =
        sight.dot(Vectors::load(simd, &bounds.cone_axis)).simd_gt(sight.dot(sight).sqrt() * sine + slack);
    // A transform that flattens the mesh has no inverse to bring the eye here.
    if placement.forward.is_finite() { bits(away) } else { 0 }
}
