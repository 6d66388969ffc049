//! Hands each tile its own part of the framebuffer.

use std::{slice::ChunksMut, sync::Mutex};

use arrayvec::ArrayVec;
use fearless_simd::{prelude::*, u32x8};

use rayon::prelude::*;

use super::Framebuffer;
use crate::{
    geometry::{BLOCK_SIDE, TILE_SIDE, block_corner},
    simd::{Words, set_bits},
};

/// One tile's rows of the framebuffer.
pub(crate) struct Canvas<'a> {
    rows: ArrayVec<&'a mut [u32], TILE_SIDE>,
}

/// The canvases of a framebuffer, in the order of its grid's tiles.
struct Canvases<'a> {
    rows_below: ChunksMut<'a, u32>,
    /// What is left of the present row of tiles.
    remainders: ArrayVec<&'a mut [u32], TILE_SIDE>,
}

/// A whole tile's pixels, in the nearest cache.
#[derive(Debug)]
#[repr(align(64))]
pub(crate) struct TilePixels([[u32; TILE_SIDE]; TILE_SIDE]);

/// Draws every tile in parallel. Each thread has a worker, and takes the next tile whenever it is free;
/// each tile comes with the next of `items`.
pub(crate) fn for_each_canvas<W: Default + Send, T>(
    picture: &mut Framebuffer,
    workers: &mut Vec<W>,
    items: impl Iterator<Item = T> + Send,
    draw: impl Fn(&mut W, T, &mut Canvas<'_>) + Sync,
) {
    workers.resize_with(rayon::current_num_threads(), W::default);
    let tiles = Mutex::new(Canvases::new(picture).zip(items));
    let next_tile = || tiles.lock().ok()?.next();
    workers.par_iter_mut().with_max_len(1).for_each(|worker| {
        while let Some((mut canvas, item)) = next_tile() {
            draw(worker, item, &mut canvas);
        }
    });
}

impl<'a> Canvases<'a> {
    fn new(picture: &'a mut Framebuffer) -> Self {
        let width = picture.size().width() as usize;
        Self { rows_below: picture.pixels_mut().chunks_mut(width), remainders: ArrayVec::new() }
    }
}

impl<'a> Iterator for Canvases<'a> {
    type Item = Canvas<'a>;

    fn next(&mut self) -> Option<Canvas<'a>> {
        if self.remainders.first().is_none_or(|row| row.is_empty()) {
            self.remainders = self.rows_below.by_ref().take(TILE_SIDE).collect();
        }
        let width = self.remainders.first()?.len().min(TILE_SIDE);
        Some(Canvas {
            rows: self.remainders.iter_mut().filter_map(|row| row.split_off_mut(..width)).collect(),
        })
    }
}

impl Canvas<'_> {
    #[inline(always)]
    pub fn fill(&mut self, pixel: u32) {
        self.write(std::iter::repeat(&[pixel; TILE_SIDE]));
    }

    #[inline(always)]
    pub fn copy(&mut self, pixels: &TilePixels) {
        self.write(pixels.0.iter());
    }

    #[inline(always)]
    fn write<'p>(&mut self, source: impl Iterator<Item = &'p [u32; TILE_SIDE]>) {
        for (row, source) in self.rows.iter_mut().zip(source) {
            // A known length makes four vector moves of what would be a call.
            match row.first_chunk_mut() {
                Some(whole) => *whole = *source,
                None => row.copy_from_slice(&source[..row.len()]),
            }
        }
    }
}

impl Default for TilePixels {
    fn default() -> Self {
        Self([[0; TILE_SIDE]; TILE_SIDE])
    }
}

impl TilePixels {
    #[inline(always)]
    pub fn set_strip<S: Simd>(&mut self, block: usize, strip: usize, pixels: Words<S>) {
        let ((x, y), (upper, lower)) = (block_corner(block), pixels.split());
        let (x, y) = (x as usize, y as usize + 2 * strip);
        upper.store_slice(&mut self.0[y][x..x + BLOCK_SIDE]);
        lower.store_slice(&mut self.0[y + 1][x..x + BLOCK_SIDE]);
    }

    #[inline(always)]
    pub fn strip<S: Simd>(&self, simd: S, block: usize, strip: usize) -> Words<S> {
        let (x, y) = block_corner(block);
        let (x, y) = (x as usize, y as usize + 2 * strip);
        let upper = u32x8::from_slice(simd, &self.0[y][x..x + BLOCK_SIDE]);
        upper.combine(u32x8::from_slice(simd, &self.0[y + 1][x..x + BLOCK_SIDE]))
    }

    /// Changes some pixels of a block, one by one.
    pub fn recolour(&mut self, block: usize, samples: u64, colour: impl Fn(u32) -> u32) {
        let (x, y) = block_corner(block);
        for sample in set_bits(samples) {
            let pixel = &mut self.0[y as usize + sample / BLOCK_SIDE][x as usize + sample % BLOCK_SIDE];
            *pixel = colour(*pixel);
        }
    }
}
