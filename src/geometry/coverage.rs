//! Which samples a triangle covers.
//!
//! Each edge is a linear function on a tile's samples, in exact integers, that is negative outside
//! the triangle (Pineda, 1988). A sample exactly on an edge belongs to the triangle whose top or
//! left edge that is, so a shared edge is painted exactly once.

use fearless_simd::prelude::*;

use super::{
    BLOCK_SIDE, BlockRect, STRIPS, Tile,
    project::{SUBPIXEL_BITS, SUBPIXELS, Triangles, WideSum},
    strip_samples,
};
use crate::{
    scene::Lanes,
    simd::{Floats, Ints, Mask, bits, greatest, least, mask, three},
};

/// An edge that passes farther from a tile than this cannot change sign within it.
const FAR_EDGE: f32 = (1 << 30) as f32;

/// The edges of sixteen triangles, in one tile.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outlines {
    per_column: [Lanes<i32>; 3],
    per_row: [Lanes<i32>; 3],
    at_corner: [Lanes<i32>; 3],
    rects: Lanes<i32>,
}

/// The samples of a tile that sixteen bounding rectangles hold.
pub(crate) struct SampleRects<S: Simd> {
    /// The first and the last.
    pub columns: [Ints<S>; 2],
    pub rows: [Ints<S>; 2],
}

impl<S: Simd> SampleRects<S> {
    #[inline(always)]
    pub fn new(triangles: &Triangles<S>, tile: Tile) -> Self {
        Self {
            columns: sample_span(triangles.x, tile.corner.x, tile.size.x),
            rows: sample_span(triangles.y, tile.corner.y, tile.size.y),
        }
    }

    /// A bit for each rectangle that holds a sample.
    #[inline(always)]
    pub fn occupied(&self) -> u16 {
        bits(self.columns[0].simd_le(self.columns[1]) & self.rows[0].simd_le(self.rows[1]))
    }

    /// The first and last column and row of all the rectangles in `lanes`.
    #[inline(always)]
    pub fn around(&self, lanes: u16) -> [[i32; 2]; 2] {
        let ([left, right], [top, bottom]) = (self.columns, self.rows);
        let (lanes, low, high) =
            (mask(left.simd, lanes), Ints::splat(left.simd, 0), Ints::splat(left.simd, i32::MAX));
        [
            [lanes.select(left, high).reduce_min(), lanes.select(right, low).reduce_max()],
            [lanes.select(top, high).reduce_min(), lanes.select(bottom, low).reduce_max()],
        ]
    }

    #[inline(always)]
    fn block_rects(&self) -> Ints<S> {
        let ([left, right], [top, bottom], shift) = (self.columns, self.rows, BLOCK_SIDE.ilog2());
        left >> shift | (right >> shift) << 8 | (top >> shift) << 16 | (bottom >> shift) << 24
    }
}

#[inline(always)]
fn sample_span<S: Simd>(snapped: [Floats<S>; 3], start: u32, length: u32) -> [Ints<S>; 2] {
    let first = (least(snapped).to_int::<Ints<S>>() + (SUBPIXELS as i32 - 1)) >> SUBPIXEL_BITS;
    let last = greatest(snapped).to_int::<Ints<S>>() >> SUBPIXEL_BITS;
    [(first - start as i32).max(0), (last - start as i32).min(length as i32 - 1)]
}

impl Outlines {
    #[inline(always)]
    pub fn set<S: Simd>(
        &mut self,
        triangles: &Triangles<S>,
        clockwise: Mask<S>,
        rects: &SampleRects<S>,
        tile: Tile,
    ) {
        let (x, y, corner) = (triangles.x, triangles.y, tile.corner.as_vec2() * SUBPIXELS);
        self.rects = Lanes::of(rects.block_rects());
        three!(from => {
            let [per_column, per_row] = triangles.edge(from, clockwise);
            let exact = WideSum::new([per_column, per_row], [-x[from] + corner.x, -y[from] + corner.y]);

            let is_top_or_left = per_column.simd_gt(0.0) | (per_column.simd_eq(0.0) & per_row.simd_gt(0.0));
            let low_bits = is_top_or_left.select(exact.low_bits, exact.low_bits - 1);
            // Samples are a whole pixel apart, so flooring away the subpixel bits changes no sign.
            let rough: Ints<S> = (exact.estimate * SUBPIXELS.recip()).max(-FAR_EDGE).min(FAR_EDGE).to_int();
            self.at_corner[from] = Lanes::of(rough + ((low_bits - (rough << SUBPIXEL_BITS)) >> SUBPIXEL_BITS));
            self.per_column[from] = Lanes::of(per_column.to_int::<Ints<S>>());
            self.per_row[from] = Lanes::of(per_row.to_int::<Ints<S>>());
        });
    }

    /// The blocks that a triangle's bounding rectangle reaches.
    #[inline(always)]
    pub fn blocks(&self, lane: usize) -> u64 {
        BlockRect(self.rects.0[lane] as u32).blocks()
    }

    /// The samples that a triangle covers in one block.
    #[inline(always)]
    pub fn samples<S: Simd>(&self, simd: S, lane: usize, block: usize) -> u64 {
        self.inside(lane, [strip_samples(simd, block, 0); 3], 1)
    }

    /// The blocks that no edge of a triangle rules out, and those that it covers whole.
    #[inline(always)]
    pub fn touched_and_filled<S: Simd>(&self, simd: S, lane: usize) -> (u64, u64) {
        let [x, y] = strip_samples(simd, 0, 0);
        let (side, last) = (BLOCK_SIDE as i32, BLOCK_SIDE as i32 - 1);
        // The corner of a block where each edge is greatest; it is least at the opposite one.
        let best = three!(edge => [&self.per_column, &self.per_row].map(|gains| i32::from(gains[edge].0[lane] > 0) * last));
        let touched =
            self.inside(lane, three!(edge => [x * side + best[edge][0], y * side + best[edge][1]]), side);
        let worst = three!(edge => [x * side + (last - best[edge][0]), y * side + (last - best[edge][1])]);
        (touched, self.inside(lane, worst, side))
    }

    /// Which of 8×8 samples, `spacing` apart, are inside. Each edge is given its first strip of them.
    #[inline(always)]
    fn inside<S: Simd>(&self, lane: usize, first: [[Ints<S>; 2]; 3], spacing: i32) -> u64 {
        let per_row = three!(edge => Ints::splat(first[0][0].simd, self.per_row[edge].0[lane]));
        let mut values = three!(edge => {
            first[edge][0] * self.per_column[edge].0[lane] + first[edge][1] * per_row[edge] + self.at_corner[edge].0[lane]
        });
        let mut outside = 0;
        for strip in 0..STRIPS {
            outside |= u64::from(bits((values[0] | values[1] | values[2]).simd_lt(0))) << (16 * strip);
            values = three!(edge => values[edge] + (per_row[edge] << (2 * spacing).ilog2()));
        }
        !outside
    }
}
