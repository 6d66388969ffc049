//! A tile's pixels while it is painted.

use fearless_simd::{prelude::*, u32x8};

use crate::{
    geometry::{BLOCK_SIDE, CELLS, STRIPS, TILE_SIDE},
    scene::Lanes,
    simd::{Words, set_bits},
};

/// The pixels block by block, and within a block strip by strip.
#[derive(Debug)]
pub(crate) struct TilePixels([Lanes<u32>; CELLS * STRIPS]);

impl Default for TilePixels {
    fn default() -> Self {
        Self([Lanes::default(); _])
    }
}

impl TilePixels {
    #[inline(always)]
    pub fn fill(&mut self, block: usize, pixel: u32) {
        self.0[block * STRIPS..][..STRIPS].fill(Lanes([pixel; _]));
    }

    #[inline(always)]
    pub fn strip_mut(&mut self, strip: usize) -> &mut Lanes<u32> {
        &mut self.0[strip]
    }

    /// One row of the tile, from the left.
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, y: usize) -> [Words<S>; TILE_SIDE / 16] {
        let (blocks, strip) = (self.0.as_chunks::<STRIPS>().0, y % BLOCK_SIDE / 2);
        let mut row = [Words::splat(simd, 0); _];
        for (vector, [left, right]) in
            row.iter_mut().zip(blocks[y / BLOCK_SIDE * BLOCK_SIDE..][..BLOCK_SIDE].as_chunks().0)
        {
            let [left, right] = [left[strip].0.as_chunks().0[y % 2], right[strip].0.as_chunks().0[y % 2]];
            *vector = u32x8::load_array(simd, left).combine(u32x8::load_array(simd, right));
        }
        row
    }

    /// Changes some pixels of a block, one by one.
    pub fn recolour(&mut self, block: usize, samples: u64, colour: impl Fn(u32) -> u32) {
        for sample in set_bits(samples) {
            let pixel = &mut self.0[block * STRIPS + sample / 16].0[sample % 16];
            *pixel = colour(*pixel);
        }
    }
}
