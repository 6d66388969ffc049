//! How the screen is cut up.
//!
//! A *tile* is 8×8 blocks and the unit of threading and of cache. A *block* is 8×8 samples and the
//! unit of ordering. Either way a set of 64 cells is a `u64`, row by row from the lowest bit, and
//! a *strip* of two rows is one vector.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::{DVec2, IVec2, UVec2, Vec2};

use super::Size;
use crate::{scene::Lanes, simd::Ints};

/// Samples along a block's side, and blocks along a tile's.
pub(crate) const BLOCK_SIDE: usize = 8;
/// Samples in a block, and blocks in a tile.
pub(crate) const CELLS: usize = BLOCK_SIDE * BLOCK_SIDE;
/// Samples along a tile's side.
pub(crate) const TILE_SIDE: usize = BLOCK_SIDE * BLOCK_SIDE;
/// Strips in a block or a tile.
pub(crate) const STRIPS: usize = 4;

/// The column of each lane of a strip.
const STRIP_X: Lanes<i32> = Lanes([0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7]);
/// The row of each lane of a strip, within it.
const STRIP_Y: Lanes<i32> = Lanes([0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1]);

/// One strip's bits of a set of cells.
#[inline(always)]
pub(crate) fn strip_of(cells: u64, strip: usize) -> u16 {
    (cells >> (16 * strip)) as u16
}

/// A block's first sample, from its tile's.
#[inline(always)]
pub(crate) fn block_corner(block: usize) -> (i32, i32) {
    ((block % BLOCK_SIDE * BLOCK_SIDE) as i32, (block / BLOCK_SIDE * BLOCK_SIDE) as i32)
}

/// The middle of a block's samples, from its tile's first.
#[inline(always)]
pub(crate) fn block_middle(block: usize) -> Vec2 {
    IVec2::from(block_corner(block)).as_vec2() + (BLOCK_SIDE - 1) as f32 / 2.0
}

/// The columns and rows of one strip's samples, from its tile's first.
#[inline(always)]
pub(crate) fn strip_samples<S: Simd>(simd: S, block: usize, strip: usize) -> [Ints<S>; 2] {
    let ((left, top), x, y): (_, Ints<S>, Ints<S>) =
        (block_corner(block), STRIP_X.load(simd), STRIP_Y.load(simd));
    [x + left, y + (top + 2 * strip as i32)]
}

/// A rectangle of a tile's blocks: its first and last column and row, a byte each from the low end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BlockRect(pub u32);

impl BlockRect {
    #[inline(always)]
    pub fn blocks(self) -> u64 {
        let [left, right, top, bottom] = self.0.to_le_bytes();
        let columns = (2u64 << right) - (1 << left);
        (columns * 0x0101_0101_0101_0101) & (u64::MAX << (8 * top)) & (u64::MAX >> (56 - 8 * bottom))
    }
}

/// A tile's pixels in the picture. Those at the right and bottom may be short.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tile {
    pub corner: UVec2,
    pub size: UVec2,
}

impl Tile {
    /// Where on the screen its first sample lies.
    pub fn first_sample(&self) -> DVec2 {
        self.corner.as_dvec2() + 0.5
    }
}

/// The tiles of some rows of a picture, numbered row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Grid {
    /// The first pixel.
    pub low: UVec2,
    /// One past the last pixel.
    pub high: UVec2,
    pub columns: u32,
    pub rows: u32,
}

impl Grid {
    pub fn new(size: Size, rows: Range<u32>) -> Self {
        let tiles = |pixels: u32| pixels.div_ceil(TILE_SIDE as u32);
        Self {
            low: UVec2::new(0, rows.start),
            high: UVec2::new(size.width(), rows.end),
            columns: tiles(size.width()),
            rows: tiles(rows.end - rows.start),
        }
    }

    pub fn tile_count(&self) -> usize {
        (self.columns * self.rows) as usize
    }

    pub fn tile(&self, index: usize) -> Tile {
        let side = TILE_SIDE as u32;
        let corner = self.low + UVec2::new(index as u32 % self.columns, index as u32 / self.columns) * side;
        Tile { corner, size: (self.high - corner).min(UVec2::splat(side)) }
    }
}
