//! One tile, from its visits to its pixels: set up, sort, settle, paint.

use std::time::{Duration, Instant};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{FrameCounts, StageTimes};
use crate::{
    geometry::{Batch, Grid, Packs, PolygonId, SetUp, Tile, Visit},
    overlap::{PieceOrder, Settling},
    paint::{Canvas, Painter, Style},
    scene::CLUSTER_SIZE,
    simd::set_bits,
    sort::{Memory, Sort, Sorter, Table, sort_siblings},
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
    sorter: Sorter,
    table: SortTable,
    /// The batch's polygons, nearest first, each by its place in the batch and its lane.
    sorted: Vec<PolygonId>,
    order: PieceOrder,
    painter: Painter,
    clock: Clock,
    counts: FrameCounts,
}

#[derive(Debug, Default)]
struct SortTable {
    keys: Vec<u32>,
    ids: Vec<u32>,
    polygons: Vec<PolygonId>,
    visits: Vec<Visit>,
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
        memory: &mut Memory,
        canvas: &mut Canvas<'_>,
    ) {
        let tile = job.grid.tile(index);
        self.clock.last.get_or_insert_with(Instant::now);
        job.set_up.bins.gather(index, &mut self.visits);
        self.packs.clear();
        if !self.visits.is_empty() {
            self.order.clear();
            if job.sort == Sort::Hierarchical {
                self.order_by_clusters(simd, job, tile);
            } else {
                self.order_by_polygons(simd, job, tile, memory);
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
        counts.sort = std::mem::take(&mut self.sorter.counts);
        counts.overlap += std::mem::take(&mut self.order.counts);
        (std::mem::take(&mut self.clock).times, counts)
    }

    /// Sorts all the tile's polygons as one list.
    #[inline(always)]
    fn order_by_polygons<S: Simd>(&mut self, simd: S, job: &Job<'_>, tile: Tile, memory: &mut Memory) {
        self.set_up(simd, job, tile, 0..self.visits.len());
        let SortTable { keys, ids, polygons, .. } = &mut self.table;
        keys.clear();
        ids.clear();
        polygons.clear();
        for (place, set_up) in self.batch.polygons().iter().enumerate() {
            for lane in set_bits(set_up.lanes) {
                keys.push(set_up.keys.0[lane % CLUSTER_SIZE]);
                ids.push(set_up.first_id + lane as u32);
                polygons.push(PolygonId::new(place, lane));
            }
        }
        let order = self.sorter.sort(job.sort, Table { keys, ids, turn: job.turn }, memory);
        self.sorted.clear();
        self.sorted.extend(order.iter().map(|&index| polygons[index as usize]));
        self.settle(simd, job, tile);
    }

    /// Sorts the tile's clusters, and then the polygons within each one that is not hidden by then.
    #[inline(always)]
    fn order_by_clusters<S: Simd>(&mut self, simd: S, job: &Job<'_>, tile: Tile) {
        let SortTable { keys, ids: objects, visits, .. } = &mut self.table;
        std::mem::swap(visits, &mut self.visits);
        keys.clear();
        objects.clear();
        keys.extend(visits.iter().map(|visit| !visit.typical.to_bits()));
        objects.extend(visits.iter().map(|visit| visit.of.node));
        let sorted = self.sorter.sort_groups(keys, objects).iter().map(|&index| visits[index as usize]);
        let waits = |visit: &Visit| job.overlap && !visit.is_opaque;
        self.visits.clear();
        self.visits.extend(sorted.clone().filter(|visit| !waits(visit)));
        self.visits.extend(sorted.filter(waits));
        self.clock.lap(|times| &mut times.sort);

        let (mut done, mut size) = (0, BATCH_SIZES[0]);
        while done < self.visits.len() {
            let end = self.visits.len().min(done + size);
            self.set_up(simd, job, tile, done..end);
            self.sorted.clear();
            for (place, set_up) in self.batch.polygons().iter().enumerate() {
                let lanes = sort_siblings(set_up.keys.load(simd), set_up.lanes);
                let count = self.sorted.len() + set_up.lanes.count_ones() as usize;
                self.sorted.extend(lanes.map(|lane| PolygonId::new(place, lane.into())));
                self.sorted.truncate(count);
            }
            self.settle(simd, job, tile);
            (done, size) = (end, BATCH_SIZES[1].min(2 * size));
        }
    }

    /// Makes a batch of those visits that are not hidden.
    #[simd]
    fn set_up<S: Simd>(&mut self, simd: S, job: &Job<'_>, tile: Tile, visits: std::ops::Range<usize>) {
        let frame = job.set_up.frame;
        self.batch.clear();
        self.shown.clear();
        for visit in &self.visits[visits.clone()] {
            if !self.order.hides(simd, frame, visit) {
                frame.mesh(visit.of.node).prefetch_positions(visit.of.cluster as usize);
                self.shown.push(*visit);
            }
        }
        for visit in &self.shown {
            self.batch.add(simd, &job.set_up, tile, visit, &mut self.packs);
        }
        self.counts.clusters_hidden += (visits.len() - self.shown.len()) as u64;
        self.clock.lap(|times| &mut times.geometry);
    }

    /// Runs the overlap tests on the sorted batch. Translucent polygons wait for the opaque ones, so
    /// that no hidden part of them is ever ordered.
    #[simd]
    fn settle<S: Simd>(&mut self, simd: S, job: &Job<'_>, tile: Tile) {
        self.clock.lap(|times| &mut times.sort);
        let batch = self.batch.polygons();
        let settling =
            Settling { frame: job.set_up.frame, packs: &self.packs, tile, batch, is_tested: job.overlap };
        let is_opaque = |polygon: &PolygonId| batch[polygon.pack()].is_opaque;
        if batch.iter().all(|polygons| polygons.is_opaque) {
            self.order.settle(simd, &settling, &self.sorted, true);
        } else {
            if job.overlap {
                self.table.polygons.clear();
                self.table.polygons.extend(self.sorted.extract_if(.., |polygon| !is_opaque(polygon)));
                self.sorted.append(&mut self.table.polygons);
            }
            for run in self.sorted.chunk_by(|a, b| is_opaque(a) == is_opaque(b)) {
                self.order.settle(simd, &settling, run, is_opaque(&run[0]));
            }
        }
        self.counts.polygons += self.sorted.len() as u64;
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
