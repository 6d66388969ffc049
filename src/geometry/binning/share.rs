//! What one task makes of a run of the scene's clusters.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Visit;
use crate::{
    geometry::{BLOCK_SIDE, BlockRect, Grid, TILE_SIDE},
    scene::Lanes,
    simd::{Vectors, three},
};

/// Homogeneous corners by corner and axis.
pub(super) type Corners = [[Lanes<f32>; 3]; 3];

#[derive(Debug, Default)]
pub(super) struct Share {
    pub index: u16,
    pub fragments: Vec<Corners>,
    unsorted: Vec<(u32, Visit)>,
    by_tile: Vec<Visit>,
    /// Where each tile's visits start, and the last one's end.
    starts: Vec<u32>,
}

/// The first and last of a grid's columns, or rows, of samples.
#[derive(Clone, Copy)]
pub(super) struct Span(pub [i32; 2]);

impl Span {
    #[inline(always)]
    pub fn tiles(self) -> Range<i32> {
        self.0[0] >> TILE_SIDE.ilog2()..(self.0[1] >> TILE_SIDE.ilog2()) + 1
    }

    /// The first and last block within one of its tiles.
    #[inline(always)]
    fn blocks(self, tile: i32) -> [u8; 2] {
        let [first, last] = self.0.map(|sample| sample - tile * TILE_SIDE as i32);
        [first.max(0), last.min(TILE_SIDE as i32 - 1)].map(|sample| sample as u8 / BLOCK_SIDE as u8)
    }
}

impl Share {
    pub fn begin(&mut self, index: u16) {
        self.index = index;
        self.unsorted.clear();
        self.fragments.clear();
    }

    /// Sends a visit that spans `columns` and `rows` to one tile of them.
    #[inline(always)]
    pub fn push(
        &mut self,
        grid: &Grid,
        (column, row): (i32, i32),
        (columns, rows): (Span, Span),
        visit: Visit,
    ) {
        let ([left, right], [top, bottom]) = (columns.blocks(column), rows.blocks(row));
        let rect = BlockRect(u32::from_le_bytes([left, right, top, bottom]));
        self.unsorted.push((row as u32 * grid.columns + column as u32, Visit { rect, ..visit }));
    }

    /// A counting sort, which keeps each tile's visits in order.
    pub fn group_by_tile(&mut self, tiles: usize) {
        self.starts.clear();
        self.starts.resize(tiles + 1, 0);
        for &(tile, _) in &self.unsorted {
            self.starts[tile as usize] += 1;
        }
        for tile in 0..tiles {
            self.starts[tile + 1] += self.starts[tile];
        }
        self.by_tile.resize(self.by_tile.len().max(self.unsorted.len()), Visit::default());
        for &(tile, visit) in self.unsorted.iter().rev() {
            let start = &mut self.starts[tile as usize];
            *start -= 1;
            self.by_tile[*start as usize] = visit;
        }
    }

    pub fn visits(&self, tile: usize) -> &[Visit] {
        &self.by_tile[self.starts[tile] as usize..self.starts[tile + 1] as usize]
    }

    #[inline(always)]
    pub fn fragment_corners<S: Simd>(&self, simd: S, index: usize) -> [Vectors<S>; 3] {
        three!(corner => Vectors::load(simd, &self.fragments[index][corner]))
    }
}
