//! Hands each tile its own part of the framebuffer.

use std::{array, mem, ops::RangeFrom, slice, sync::Mutex};

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Framebuffer, TilePixels};
use crate::{
    geometry::{Grid, TILE_SIDE},
    simd::{Words, four, prefetch},
};

/// With more threads than this, a frame allocates its list of regions.
const USUAL_THREADS: usize = 16;

/// The rows of the framebuffer that belong to one tile, or to a run of empty ones.
pub(crate) struct Canvas<'a> {
    rows: [&'a mut [u32]; TILE_SIDE],
    /// How many of them are in use.
    height: usize,
}

/// The tiles that are left of some rows of tiles, each with its number and what it keeps.
struct Region<'a, T> {
    rows_below: slice::ChunksMut<'a, u32>,
    /// What is left of the present row of tiles.
    remainders: ArrayVec<&'a mut [u32], TILE_SIDE>,
    kept: std::iter::Zip<RangeFrom<usize>, slice::IterMut<'a, T>>,
}

/// Draws every tile in parallel. Each thread has one of `workers`, and each tile one of `kept`.
///
/// A thread starts on the same region of the picture in every frame, so that its caches already hold
/// those pixels and what is drawn there. When that is done it helps with the others.
///
/// Neighbours that are each `is_empty` come as the first of them, with one wide canvas: long rows fill
/// twice as fast as short ones.
pub(crate) fn for_each_canvas<W: Default + Send, T: Default + Send>(
    picture: &mut Framebuffer,
    workers: &mut Vec<W>,
    kept: &mut Vec<T>,
    is_empty: impl Fn(usize) -> bool + Sync,
    draw: impl Fn(&mut W, usize, &mut T, &mut Canvas<'_>) + Sync,
) {
    let (grid, width) = (Grid::new(picture.size(), picture.rows()), picture.size().width() as usize);
    workers.resize_with(rayon::current_num_threads(), W::default);
    kept.resize_with(grid.tile_count(), T::default);
    let rows = (grid.rows as usize).div_ceil(workers.len());
    let tiles = rows * grid.columns as usize;
    let parts = picture.pixels_mut().chunks_mut(rows * TILE_SIDE * width).zip(kept.chunks_mut(tiles));
    let mut regions = SmallVec::<[_; USUAL_THREADS]>::new();
    regions.extend(parts.enumerate().map(|(index, (pixels, kept))| {
        let kept = (index * tiles..).zip(kept.iter_mut());
        Mutex::new(Region { rows_below: pixels.chunks_mut(width), remainders: ArrayVec::new(), kept })
    }));
    workers.par_iter_mut().with_max_len(1).for_each(|worker| {
        let (own, mut canvas) = (
            rayon::current_thread_index().unwrap_or(0),
            Canvas { rows: array::from_fn(|_| Default::default()), height: 0 },
        );
        for region in regions.iter().cycle().skip(own).take(regions.len()) {
            while let Some((index, kept)) =
                region.lock().ok().and_then(|mut region| region.next_tile(&is_empty, &mut canvas))
            {
                draw(worker, index, kept, &mut canvas);
            }
        }
    });
}

impl<'a, T> Region<'a, T> {
    fn next_tile(
        &mut self,
        is_empty: impl Fn(usize) -> bool,
        canvas: &mut Canvas<'a>,
    ) -> Option<(usize, &'a mut T)> {
        if self.remainders.first().is_none_or(|row| row.is_empty()) {
            self.remainders = self.rows_below.by_ref().take(TILE_SIDE).collect();
        }
        let left = self.remainders.first()?.len();
        let (index, kept) = self.kept.next()?;
        let empty = (index..index + left.div_ceil(TILE_SIDE)).take_while(|&tile| is_empty(tile)).count();
        self.kept.by_ref().take(empty.saturating_sub(1)).for_each(drop);
        let width = left.min(empty.max(1) * TILE_SIDE);
        canvas.height = self.remainders.len();
        for (row, remainder) in canvas.rows.iter_mut().zip(&mut self.remainders) {
            (*row, *remainder) = mem::take(remainder).split_at_mut(width);
        }
        Some((index, kept))
    }
}

impl Canvas<'_> {
    /// Its rows lie far apart, so the processor does not foresee them.
    #[inline(always)]
    pub fn prefetch(&self) {
        self.rows[..self.height].iter().for_each(|row| prefetch(row.as_ptr().cast::<[u32; TILE_SIDE]>()));
    }

    #[inline(always)]
    pub fn fill(&mut self, pixel: u32) {
        self.rows[..self.height].iter_mut().for_each(|row| row.fill(pixel));
    }

    #[inline(always)]
    pub fn copy<S: Simd>(&mut self, simd: S, pixels: &TilePixels) {
        for (y, row) in self.rows[..self.height].iter_mut().enumerate() {
            write(row, pixels.row(simd, y));
        }
    }
}

#[inline(always)]
fn write<S: Simd>(row: &mut [u32], vectors: [Words<S>; TILE_SIDE / 16]) {
    if let Some(whole) = row.first_chunk_mut::<TILE_SIDE>() {
        four!(part => vectors[part].store_slice(&mut whole[16 * part..][..16]));
    } else {
        write_short(row, bytemuck::cast(four!(part => vectors[part].to_array())));
    }
}

#[cold]
fn write_short(row: &mut [u32], pixels: [u32; TILE_SIDE]) {
    row.copy_from_slice(&pixels[..row.len()]);
}
