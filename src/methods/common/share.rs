//! A frame's surfaces in order, and for each tile those that reach it. Threads each make a share.

use rayon::prelude::*;

use super::{Overlap, Refusal, Surface};
use crate::geometry::{Grid, TILE_SIDE};

/// Shares for each thread, so that uneven ones even out.
const SHARES_PER_THREAD: usize = 8;
/// Every tile looks at every share.
const MOST_SHARES: usize = 64;

#[derive(Debug, Default)]
pub struct Shares {
    shares: Vec<Share>,
    used: usize,
}

#[derive(Debug, Default)]
struct Share {
    surfaces: Vec<Surface>,
    /// By tile.
    bins: Vec<Vec<u32>>,
}

impl Shares {
    pub fn clear(&mut self) {
        self.used = 0;
    }

    /// Lists the surfaces that `make` appends for each run of `items`, in the items' order.
    pub fn fill<T: Sync>(
        &mut self,
        grid: &Grid,
        items: &[T],
        make: impl Fn(&[T], &mut Vec<Surface>) + Sync,
    ) -> Result<(), Refusal> {
        let most = MOST_SHARES.min(rayon::current_num_threads() * SHARES_PER_THREAD);
        let runs = items.par_chunks(items.len().div_ceil(most).max(1));
        self.shares.resize_with(most, Share::default);
        self.used = runs.len();
        let shares = &mut self.shares[..self.used];
        let cost = runs.zip(&mut *shares).map(|(run, share)| {
            share.surfaces.clear();
            make(run, &mut share.surfaces);
            share.surfaces.iter().map(|surface| surface.cost() as u64).sum::<u64>()
        });
        Refusal::check_layers(cost.sum::<u64>() as f64, (grid.high - grid.low).as_dvec2().element_product())?;
        shares.par_iter_mut().for_each(|share| share.bin(grid));
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.shares[..self.used].iter().map(|share| share.surfaces.len()).sum()
    }

    /// The surfaces that may reach one tile, in order.
    pub fn of_tile(&self, tile: usize) -> impl Iterator<Item = &Surface> {
        let shares = self.shares[..self.used].iter();
        shares.flat_map(move |share| share.bins[tile].iter().map(|&index| &share.surfaces[index as usize]))
    }
}

impl Share {
    fn bin(&mut self, grid: &Grid) {
        self.bins.resize_with(grid.tile_count(), Vec::new);
        self.bins.iter_mut().for_each(Vec::clear);
        let tiles = |samples: &std::ops::Range<u32>, low: u32, high: u32| {
            let [start, end] = [samples.start, samples.end].map(|sample| sample.clamp(low, high) - low);
            start / TILE_SIDE as u32..if start < end { end.div_ceil(TILE_SIDE as u32) } else { 0 }
        };
        for (surface, index) in self.surfaces.iter().zip(0..) {
            let columns = tiles(&surface.columns, grid.low.x, grid.high.x);
            let rows = tiles(&surface.rows, grid.low.y, grid.high.y);
            let is_small = columns.len() == 1 || rows.len() == 1;
            for row in rows {
                for tile in columns.clone().map(|column| (row * grid.columns + column) as usize) {
                    if is_small || surface.overlap(grid.tile(tile)) != Overlap::Disjoint {
                        self.bins[tile].push(index);
                    }
                }
            }
        }
    }
}
