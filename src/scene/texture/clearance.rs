//! Where a cut-out texture shows nothing, and up to what minification.
//!
//! A card of leaves or a fence is mostly clear. One look here rules out a 2×2 square of pixels, where
//! filtering would take two bilinear samples for each.

use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

use fearless_simd::{prelude::*, u8x16};
use glam::{IVec2, UVec2, Vec2};
use rayon::prelude::*;

use super::{Pyramid, Wrap, pyramid::Mip};
use crate::simd::{Floats, Ints, bits};

/// With less of the texture ruled out than this, looking costs more than it saves.
const LEAST_CLEAR_SHARE: f32 = 0.2;
/// Along the longer side. They then fit the nearest cache.
const MOST_CELLS: u32 = 128;
/// In texels. Smaller cells would take a small texture longer to grade than to decode.
const LEAST_CELL_SIDE: u32 = 4;
const PLACES: usize = (MOST_CELLS * MOST_CELLS) as usize;
/// Widens each square, for the rounding of coordinates.
const MARGIN: f32 = 1.05;

/// A coarse grid over a texture, bottom row first.
///
/// Squares of 2×2 pixels fall into *grades*, two to a mip level. In one of grade `n`, neighbours are under
/// √2ⁿ texels apart, and all four span under √2ⁿ⁺¹ along u and along v.
#[derive(Debug)]
pub(crate) struct Clearance {
    cells: Vec2,
    last_cell: IVec2,
    /// For each cell, the first grade at which a square of pixels centred in it may show.
    grades: Box<[u8; PLACES]>,
}

/// Sixteen of its cells.
pub(crate) struct Cells<'a, S: Simd> {
    of: &'a Clearance,
    places: Ints<S>,
}

impl Clearance {
    /// It is `None` unless much of the texture is clear.
    pub(super) fn new(pyramid: &Pyramid, wrap: [Wrap; 2]) -> Option<Self> {
        let (size, levels) = (pyramid.size(), Vec::from_iter(pyramid.mips()));
        let cells = (size / size.max_element().div_ceil(MOST_CELLS).max(LEAST_CELL_SIDE)).max(UVec2::ONE);
        let mut grades = Box::new([0; PLACES]);
        grades.par_chunks_mut(MOST_CELLS as usize).zip(0..cells.y).for_each(|(row, y)| {
            for (grade, x) in row.iter_mut().zip(0..cells.x) {
                let corners = [0, 1].map(|far| (UVec2::new(x, y) + far).as_vec2() / cells.as_vec2());
                *grade = first_grade_shown(&levels, wrap, corners);
            }
        });
        let clear = grades.iter().filter(|&&grade| grade > 0).count() as f32 / cells.element_product() as f32;
        let (cells, last_cell) = (cells.as_vec2(), cells.as_ivec2() - 1);
        (clear >= LEAST_CLEAR_SHARE).then_some(Self { cells, last_cell, grades })
    }

    /// The cells at some places, from 0 to 1.
    #[inline(always)]
    pub fn cells<S: Simd>(&self, [u, v]: [Floats<S>; 2]) -> Cells<'_, S> {
        let column = (u * self.cells.x).to_int::<Ints<S>>().min(self.last_cell.x);
        let row = (v * self.cells.y).to_int::<Ints<S>>().min(self.last_cell.y);
        Cells { of: self, places: row * MOST_CELLS as i32 + column }
    }
}

/// The first grade at which a square of pixels that is centred between two corners may show.
fn first_grade_shown(levels: &[Mip<'_>], wrap: [Wrap; 2], [low, high]: [Vec2; 2]) -> u8 {
    let grades = 2 * levels.len() - 1;
    let mut spread = FRAC_1_SQRT_2 * MARGIN / levels[0].size.as_vec2();
    for grade in 0..grades {
        // The mip levels that the longest steps of this grade read.
        let filtered = &levels[grade.saturating_sub(1) / 2..=grade.div_ceil(2)];
        if !filtered.iter().rev().all(|level| reads_only_clear(level, wrap, [low - spread, high + spread])) {
            return grade as u8;
        }
        spread *= SQRT_2;
    }
    grades as u8
}

/// Whether every bilinear sample of one level between two corners is clear.
fn reads_only_clear(level: &Mip<'_>, wrap: [Wrap; 2], [low, high]: [Vec2; 2]) -> bool {
    let size = level.size;
    let first = (low * size.as_vec2() - 0.5).floor().as_ivec2().max(-size.as_ivec2());
    let last = (high * size.as_vec2() + 0.5).floor().as_ivec2().min(2 * size.as_ivec2());
    let along = |axis: usize| (first[axis]..last[axis] + 1).map(move |at| wrap[axis].nearby(at, size[axis]));
    along(1).map(|y| level.row(y)).all(|row| along(0).all(|x| row[x as usize][0] == 0))
}

impl<S: Simd> Cells<'_, S> {
    /// A bit for each in which a square of pixels surely shows nothing, given the square of its size: the
    /// greater of its longest step and its span over √2.
    #[inline(always)]
    pub fn are_clear(&self, size_squared: Floats<S>) -> u16 {
        let limits = u8x16::from_fn(
            size_squared.simd,
            #[inline(always)]
            |lane| self.of.grades[self.places.as_array()[lane] as usize % PLACES],
        );
        let (low, high) = limits.widen();
        let (low, high) = low.combine(high).widen();
        // A float's exponent is the grade. That of a NaN is beyond all.
        let half = 0.5f32.to_bits();
        let grades = (size_squared.to_bits().max(half) - half) >> (f32::MANTISSA_DIGITS - 1);
        bits(grades.simd_lt(low.combine(high)))
    }
}
