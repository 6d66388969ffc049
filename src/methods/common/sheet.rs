//! Which surfaces show at each sample of a tile. It holds their numbers, and no depths.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x8};
use fearless_simd_macros::simd;

use super::{Refusal, Surface, sample};
use crate::{
    geometry::{BLOCK_SIDE, CELLS, Frame, STRIPS, TILE_SIDE, Tile, block_corner},
    paint::Easel,
    simd::{Words, bits},
};

/// A number for each sample of a tile, by row and column.
type Layer = [[u32; TILE_SIDE]; TILE_SIDE];

#[derive(Debug)]
pub struct Sheet {
    tile: Tile,
    is_blank: bool,
    /// The opaque surface at each sample.
    owners: Box<Layer>,
    /// The translucent ones in front of it, back to front, and how many of those layers it has.
    glass: Vec<Layer>,
    thickness: Box<Layer>,
    thickest: usize,
}

impl Default for Sheet {
    fn default() -> Self {
        let filled = |value| Box::new([[value; TILE_SIDE]; TILE_SIDE]);
        let (owners, thickness) = (filled(Self::NOBODY), filled(0));
        Self { tile: Tile::default(), is_blank: true, owners, glass: Vec::new(), thickness, thickest: 0 }
    }
}

impl Sheet {
    /// The owner of a sample where the background shows.
    pub const NOBODY: u32 = u32::MAX;

    /// Makes it a blank sheet for `tile`.
    pub fn start(&mut self, tile: Tile) {
        if !self.is_blank {
            self.owners.as_flattened_mut().fill(Self::NOBODY);
        }
        if self.thickest > 0 {
            self.thickness.as_flattened_mut().fill(0);
        }
        (self.tile, self.is_blank, self.thickest) = (tile, true, 0);
    }

    /// A pixel's column and row within the tile.
    #[inline(always)]
    pub fn place(&self, column: u32, row: u32) -> (usize, usize) {
        ((column - self.tile.corner.x) as usize % TILE_SIDE, (row - self.tile.corner.y) as usize % TILE_SIDE)
    }

    /// The opaque surfaces along one row of the tile, to read or to overwrite before any glass is laid.
    #[inline(always)]
    pub fn owners(&mut self, y: usize) -> &mut [u32; TILE_SIDE] {
        self.is_blank = false;
        &mut self.owners[y]
    }

    /// Paints a surface over what is there, and counts the samples.
    #[inline]
    pub fn paint(&mut self, id: u32, surface: &Surface, area: Tile) -> u64 {
        let mut samples = 0;
        surface.for_each_span(area, |row, columns| {
            samples += columns.len() as u64;
            if surface.polygon.is_opaque {
                self.cover(id, row, columns)
            } else {
                self.glaze(id, row, columns)
            }
        });
        samples
    }

    /// Overwrites part of a row with an opaque surface.
    #[inline]
    pub fn cover(&mut self, id: u32, row: u32, columns: Range<u32>) {
        let (x, y) = self.place(columns.start, row);
        self.owners(y)[x..x + columns.len()].fill(id);
        if self.thickest > 0 {
            self.thickness[y][x..x + columns.len()].fill(0);
        }
    }

    /// Puts a translucent surface in front of all that is on part of a row.
    #[inline]
    pub fn glaze(&mut self, id: u32, row: u32, columns: Range<u32>) {
        let (x, y) = self.place(columns.start, row);
        for x in x..x + columns.len() {
            let layer = self.thickness[y][x] as usize;
            if layer == self.glass.len() {
                self.glass.push([[Self::NOBODY; TILE_SIDE]; TILE_SIDE]);
            }
            self.glass[layer][y][x] = id;
            self.thickness[y][x] += 1;
            self.thickest = self.thickest.max(layer + 1);
        }
    }

    /// Puts a surface in its place among those that are there, sample by sample.
    pub fn insert(&mut self, id: u32, surfaces: &[&Surface]) -> Result<(), Refusal> {
        if self.thickest > Refusal::MOST_STACKED {
            return Err(Refusal::Stack);
        }
        let surface = surfaces[id as usize];
        surface.for_each_span(self.tile, |row, columns| {
            for column in columns {
                let (x, y) = self.place(column, row);
                let hides = |other: u32| surface.is_in_front(surfaces[other as usize], sample(column, row));
                if self.owners[y][x] != Self::NOBODY && !hides(self.owners[y][x]) {
                    continue;
                }
                let thickness = self.thickness[y][x] as usize;
                let behind = self.glass[..thickness].partition_point(|layer| hides(layer[y][x]));
                if surface.polygon.is_opaque {
                    self.owners(y)[x] = id;
                    (behind..thickness).for_each(|at| self.glass[at - behind][y][x] = self.glass[at][y][x]);
                    self.thickness[y][x] -= behind as u32;
                } else {
                    self.glaze(id, row, column..column + 1);
                    (behind..thickness).rev().for_each(|at| self.glass[at + 1][y][x] = self.glass[at][y][x]);
                    self.glass[behind][y][x] = id;
                }
            }
        });
        Ok(())
    }

    /// Hands the easel each block's samples of each surface, nearest layer first.
    #[simd]
    pub fn lay<S: Simd>(&self, simd: S, frame: &Frame<'_>, surfaces: &[&Surface], easel: &mut Easel) {
        for block in (0..CELLS).filter(|_| !self.is_blank || self.thickest > 0) {
            let (x, y) = block_corner(block);
            let (x, y) = (x as usize, y as usize);
            let thickness = strips(simd, &self.thickness, x, y);
            let mut unlaid = !equal(&strips(simd, &self.owners, x, y), Self::NOBODY);
            let deepest = thickness[0].max(thickness[1]).max(thickness[2].max(thickness[3])).reduce_max();
            let mut glazed = 0;
            for depth in (0..=deepest).rev() {
                glazed |= equal(&thickness, depth);
                let (layer, left) = match depth.checked_sub(1) {
                    Some(layer) => (&self.glass[layer as usize], &mut { glazed }),
                    None => (&*self.owners, &mut unlaid),
                };
                let ids = strips(simd, layer, x, y);
                while *left != 0 {
                    let first = left.trailing_zeros() as usize;
                    let id = layer[y + first / BLOCK_SIDE][x + first % BLOCK_SIDE];
                    let samples = *left & equal(&ids, id);
                    easel.lay_samples(frame, &surfaces[id as usize].polygon, block, samples);
                    *left &= !samples;
                }
            }
        }
    }
}

/// The block of a layer whose first sample is at `x` and `y`.
#[inline(always)]
fn strips<S: Simd>(simd: S, layer: &Layer, x: usize, y: usize) -> [Words<S>; STRIPS] {
    let mut strips = [Words::splat(simd, 0); STRIPS];
    for (strip, rows) in strips.iter_mut().zip(layer[y..].chunks_exact(2)) {
        let upper = u32x8::from_slice(simd, &rows[0][x..x + BLOCK_SIDE]);
        *strip = upper.combine(u32x8::from_slice(simd, &rows[1][x..x + BLOCK_SIDE]));
    }
    strips
}

/// The samples of a block that hold `value`.
#[inline(always)]
fn equal<S: Simd>(block: &[Words<S>; STRIPS], value: u32) -> u64 {
    let mut samples = 0;
    for (strip, values) in block.iter().enumerate() {
        samples |= u64::from(bits(values.simd_eq(value))) << (16 * strip);
    }
    samples
}
