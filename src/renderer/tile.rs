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
    overlap::{PieceOrder, Settling, mark_shown},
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
    /// By pack.
    is_shown: Vec<bool>,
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
            let recalls = job.overlap && matches!(job.sort, Sort::Delta | Sort::ParallelDelta | Sort::Linked);
            let (done, memory) = match job.sort {
                Sort::Hierarchical => (self.order_by_clusters(simd, job, tile), &mut last.orders[1]),
                _ if recalls => {
                    let likely = last.put_likely_first(&mut self.visits, &mut self.shown);
                    self.order_by_polygons(simd, job, tile, 0..likely, &mut last.orders[0]);
                    (likely, &mut last.orders[1])
                }
                _ => (0, &mut last.orders[1]),
            };
            let first_packs = self.packs.len();
            self.order_by_polygons(simd, job, tile, done..self.visits.len(), memory);
            if recalls {
                mark_shown(&self.order.blocks, &self.packs, &mut self.is_shown);
                last.keep(&self.packs, first_packs, &self.is_shown);
                self.clock.lap(|times| &mut times.sort);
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

    /// Sorts the polygons of some visits as one list.
    #[simd]
    fn order_by_polygons<S: Simd>(
        &mut self,
        simd: S,
        job: &Job<'_>,
        tile: Tile,
        visits: Range<usize>,
        memory: &mut Memory,
    ) {
        if !visits.is_empty() {
            self.set_up(simd, job, tile, visits);
            self.sorter.sort_polygons(simd, self.batch.polygons(), (job.sort, job.turn), memory);
            self.settle(simd, job, tile);
        }
    }

    /// Sorts the clusters, then the polygons within each one that is not hidden by then, and returns
    /// how many visits that has dealt with. Translucent clusters hide nothing, so they are left to be
    /// sorted as one family.
    #[inline(always)]
    fn order_by_clusters<S: Simd>(&mut self, simd: S, job: &Job<'_>, tile: Tile) -> usize {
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
        count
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
mod tests {
    use super::*;
    use crate::{
        Framebuffer, Settings, Shade, Size,
        demo::{self, Demo},
        geometry::{BLOCK_SIDE, Bins, CELLS, TILE_SIDE, block_corner},
        overlap::Piece,
        paint::for_each_canvas,
        simd::{dispatch, set_bits},
    };

    #[test]
    fn the_order_of_the_pieces_makes_the_picture() {
        let (demo, settings) =
            (Demo::open(demo::DEFAULT).unwrap(), Settings { shade: Shade::Id, ..Settings::default() });
        let mut picture = Framebuffer::new(Size::new(TILE_SIDE as u32, TILE_SIDE as u32).unwrap());
        let (frame, level) =
            (&settings.frame(demo.scene(), &demo.camera(), picture.size()), settings.instructions.level());
        let (grid, mut bins) = (Grid::new(picture.size(), picture.rows()), Bins::default());
        bins.fill(frame, &grid, level);
        let set_up = SetUp { frame, bins: &bins, key: settings.key, least_key: 0.0, margins: [1.0; 3] };
        let job =
            Job { set_up, grid, sort: Sort::Radix, turn: 0.0, overlap: true, style: &settings.style(frame) };
        let mut kept = Vec::<Worker>::new();
        for_each_canvas(&mut picture, &mut Vec::new(), &mut kept, |memory, index, worker, canvas| {
            dispatch!(level, simd => worker.draw(simd, &job, index, memory, canvas));
        });

        let Worker { order, packs, .. } = &kept[0];
        let wrong_pixels = |is_reversed: bool| {
            let mut ids = vec![0; CELLS * CELLS];
            for (index, block) in order.blocks.iter().enumerate() {
                let mut pieces: Vec<Piece> = block.opaque().iter().rev().copied().collect();
                if is_reversed {
                    pieces.reverse();
                }
                for (piece, sample) in
                    pieces.iter().flat_map(|piece| set_bits(piece.mask).map(move |bit| (piece, bit)))
                {
                    let (x, y) = block_corner(index);
                    let place =
                        (y as usize + sample / BLOCK_SIDE) * TILE_SIDE + x as usize + sample % BLOCK_SIDE;
                    ids[place] = 1 + packs.face(frame, piece.polygon);
                }
            }
            ids.iter().zip(picture.pixels()).filter(|&(id, pixel)| *id != pixel & 0xff_ffff).count()
        };
        assert_eq!(wrong_pixels(false), 0);
        assert!(wrong_pixels(true) > 200);
    }
}
