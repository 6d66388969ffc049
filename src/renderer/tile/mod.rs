//! One tile, from its visits to its pixels: set up, sort, settle, paint.

use std::{
    ops::Range,
    time::{Duration, Instant},
};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{FrameCounts, StageTimes, recollection::Recollection, sorting::TileSorter};
use crate::{
    geometry::{Batch, Grid, Packs, PolygonId, SetUp, Tile, Visit},
    overlap::{PieceOrder, Settling},
    paint::{Canvas, Painter, Style},
    sort::{Memory, Sort},
};

/// The hierarchical sort takes clusters in batches that double from the first size to the last. Early
/// ones are small because they hide the most; later ones are large because each costs a little.
const BATCH_SIZES: [usize; 2] = [4, 32];

/// What all tiles of a frame share.
pub(super) struct Job<'a> {
    pub set_up: SetUp<'a>,
    pub grid: Grid,
    pub sort: Sort,
    /// The angle that the view has turned by since the last frame.
    pub turn: f32,
    pub overlap: bool,
    pub style: &'a Style,
}

/// One thread's storage, which it reuses from tile to tile.
#[derive(Debug, Default)]
pub(super) struct Worker {
    visits: Vec<Visit>,
    /// The visits of the batch that are not hidden.
    shown: Vec<Visit>,
    packs: Packs,

    batch: Batch,
    sorter: TileSorter,
    order: PieceOrder,
    painter: Painter,
    clock: Clock,
    counts: FrameCounts,
}

#[derive(Debug, Default)]
struct Clock {
    last: Option<Instant>,
    times: StageTimes,
}

impl Worker {
    #[simd]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        job: &Job<'_>,
        index: usize,
        last: &mut Recollection,
        canvas: &mut Canvas<'_>,
    ) {
        let tile = job.grid.tile(index);
        self.clock.last.get_or_insert_with(Instant::now);
        job.set_up.bins.gather(index, &mut self.visits);
        self.packs.clear();
        if !self.visits.is_empty() {
            self.order.clear();
            self.sorter.use_level(simd.level());
            match job.sort {
                Sort::Hierarchical => self.order_by_clusters(simd, job, tile, last),
                Sort::Delta | Sort::ParallelDelta | Sort::Linked if job.overlap => {
                    self.order_from_last_frame(simd, job, tile, last)
                }
                sort => {
                    self.order_as_one_list(simd, job, tile, 0..self.visits.len(), (sort, &mut last.order))
                }
            }
            self.counts.clusters += self.visits.len() as u64;
            self.counts.overlap.pieces += self.order.len() as u64;
        }
        self.painter.paint(
            simd,
            (job.set_up.frame, job.style),
            (tile, &self.packs, &self.order.blocks),
            canvas,
        );
        self.clock.lap(|times| &mut times.paint);
    }

    /// What the tiles since the last call took.
    pub fn finish(&mut self) -> (StageTimes, FrameCounts) {
        let mut counts = std::mem::take(&mut self.counts);
        counts.sort = self.sorter.take_counts();
        counts.overlap += std::mem::take(&mut self.order.counts);
        (std::mem::take(&mut self.clock).times, counts)
    }

    #[simd]
    fn order_as_one_list<S: Simd>(
        &mut self,
        simd: S,
        job: &Job<'_>,
        tile: Tile,
        visits: Range<usize>,
        (sort, memory): (Sort, &mut Memory),
    ) {
        if !visits.is_empty() {
            self.set_up(simd, job, tile, visits);
            self.sorter.sort_polygons(simd, self.batch.polygons(), (sort, job.turn), memory);
            self.settle(simd, job, tile);
        }
    }

    /// Sorts the clusters, then the polygons within each one that is not hidden by then. Translucent
    /// clusters hide nothing, so their polygons are sorted last, as one family.
    #[inline(always)]
    fn order_by_clusters<S: Simd>(&mut self, simd: S, job: &Job<'_>, tile: Tile, last: &mut Recollection) {
        let count = self.sorter.sort_clusters(&mut self.visits, |visit| visit.is_opaque || !job.overlap);
        self.clock.lap(|times| &mut times.sort);
        let (mut done, mut size) = (0, BATCH_SIZES[0]);
        while done < count {
            let end = count.min(done + size);
            self.set_up(simd, job, tile, done..end);
            self.sorter.sort_siblings(simd, self.batch.polygons());
            self.settle(simd, job, tile);
            (done, size) = (end, BATCH_SIZES[1].min(2 * size));
        }
        self.order_as_one_list(simd, job, tile, count..self.visits.len(), (job.sort, &mut last.glass_order));
    }

    /// Repairs last frame's orders. What was hidden then and is not now has no old order, and is
    /// sorted apart.
    #[inline(always)]
    fn order_from_last_frame<S: Simd>(
        &mut self,
        simd: S,
        job: &Job<'_>,
        tile: Tile,
        last: &mut Recollection,
    ) {
        // Asked for now, these arrive while the polygons are set up.
        last.order.prefetch();
        last.glass_order.prefetch();
        let [known, opaque] = last.part(&mut self.visits, &mut self.shown);
        self.order_as_one_list(simd, job, tile, 0..known, (job.sort, &mut last.order));
        self.order_as_one_list(simd, job, tile, known..opaque, (Sort::Radix, &mut Memory::default()));
        self.order_as_one_list(simd, job, tile, opaque..self.visits.len(), (job.sort, &mut last.glass_order));
        let parts = [&self.visits[..known], &self.visits[known..opaque]];
        last.keep(
            parts,
            #[inline(always)]
            |visit| self.order.hides(simd, job.set_up.frame, visit),
        );
        self.clock.lap(|times| &mut times.geometry);
    }

    /// Makes a batch of those visits that are not hidden.
    #[simd]
    fn set_up<S: Simd>(&mut self, simd: S, job: &Job<'_>, tile: Tile, visits: Range<usize>) {
        let frame = job.set_up.frame;
        self.batch.clear();
        for visits in self.visits[visits].chunks(BATCH_SIZES[1]) {
            self.shown.clear();
            for visit in visits {
                if !self.order.hides(simd, frame, visit) {
                    frame.mesh(visit.of.node).prefetch_positions(visit.of.cluster as usize);
                    self.shown.push(*visit);
                }
            }
            for visit in &self.shown {
                self.batch.add(simd, &job.set_up, tile, visit, &mut self.packs);
            }
            self.counts.clusters_hidden += (visits.len() - self.shown.len()) as u64;
        }
        self.clock.lap(|times| &mut times.geometry);
    }

    /// Runs the overlap tests on the sorted batch. Translucent polygons wait for the opaque ones, so
    /// that no hidden part of them is ever ordered.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S, job: &Job<'_>, tile: Tile) {
        self.clock.lap(|times| &mut times.sort);
        let batch = self.batch.polygons();
        let is_opaque = |polygon: &PolygonId| batch[polygon.pack()].is_opaque;
        let is_mixed = batch.iter().any(|polygons| polygons.is_opaque != batch[0].is_opaque);
        if is_mixed && job.overlap {
            self.sorter.put_first(is_opaque);
        }
        let settling =
            Settling { frame: job.set_up.frame, packs: &self.packs, tile, batch, is_tested: job.overlap };
        let mut left = self.sorter.sorted();
        self.counts.polygons += left.len() as u64;
        while let Some(first) = left.first() {
            let alike = |polygon: &&PolygonId| is_opaque(polygon) == is_opaque(first);
            let (run, rest) =
                left.split_at(if is_mixed { left.iter().take_while(alike).count() } else { left.len() });
            self.order.settle(simd, &settling, run, is_opaque(first));
            left = rest;
        }
        // Only the last batch can be translucent.
        if job.overlap && batch.iter().any(|polygons| !polygons.is_opaque) {
            self.order.finish(simd, &settling);
        }
        self.clock.lap(|times| &mut times.overlap);
    }
}

impl Clock {
    /// Adds the time since the last lap to one stage.
    #[inline]
    fn lap(&mut self, stage: impl FnOnce(&mut StageTimes) -> &mut Duration) {
        let now = Instant::now();
        *stage(&mut self.times) += now - self.last.replace(now).unwrap_or(now);
    }
}

#[cfg(test)]
mod tests;
