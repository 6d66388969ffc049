//! The painter's method: cull and bin, then every tile on its own.

use std::{ops::Range, time::Instant};

use glam::{DVec3, FloatExt};

use super::{
    FrameStats, Settings, StageTimes,
    recollection::Recollection,
    tile::{Job, Worker},
};
use crate::{
    geometry::{Bins, Frame, Grid, SetUp},
    overlap::nearness_margin,
    paint::{Framebuffer, Style, for_each_canvas},
    scene::Shape,
    simd::dispatch,
    sort::Sort,
};

/// What the painter keeps from frame to frame: buffers, and the order that each tile had.
#[derive(Debug, Default)]
pub(super) struct PainterMethod {
    bins: Bins,
    workers: Vec<Worker>,
    pub memories: Vec<Recollection>,
    last_forward: DVec3,
}

impl PainterMethod {
    pub fn draw(
        &mut self,
        frame: &Frame<'_>,
        settings: &Settings,
        style: &Style,
        picture: &mut Framebuffer,
        stats: &mut FrameStats,
    ) {
        let (start, level) = (Instant::now(), settings.instructions.level());
        let grid = Grid::new(picture.size(), picture.rows());
        self.bins.fill(frame, &grid, level);
        let binned = Instant::now();

        let forward = frame.view.camera.forward();
        let last_forward = std::mem::replace(&mut self.last_forward, forward);
        let turn = forward.cross(last_forward).length().atan2(forward.dot(last_forward)) as f32;
        let least_key = settings.replay.map_or(0.0, |share| least_replayed(&style.depths, share));
        stats.sort = chosen_sort(settings);
        let margins =
            [Shape::Triangle, Shape::Line, Shape::Point].map(|shape| nearness_margin(&frame.view, shape));
        let set_up = SetUp { frame, bins: &self.bins, key: settings.key, least_key, margins };
        let job = Job { set_up, grid, sort: stats.sort, turn, overlap: settings.overlap, style };

        let is_empty = |tile| self.bins.is_empty(tile);
        for_each_canvas(
            picture,
            &mut self.workers,
            &mut self.memories,
            is_empty,
            |worker, index, memory, canvas| {
                dispatch!(level, simd => worker.draw(simd, &job, index, memory, canvas));
            },
        );

        let mut busy = StageTimes::default();
        for (times, counts) in self.workers.iter_mut().map(Worker::finish) {
            busy += times;
            stats.counts += counts;
        }
        stats.times += busy.scaled_to(binned.elapsed());
        stats.times.cull += binned - start;
    }
}

/// The least depth that has been painted a `share` of the way through a replay.
fn least_replayed(depths: &Range<f64>, share: f32) -> f32 {
    // Starting a little beyond the scene and ending a little before it keeps rounding off both ends.
    (depths.end * 1.001).lerp(depths.start * 0.999, share.into()) as f32
}

/// With the overlap tests on, nothing beats the sort that lets hidden clusters be skipped. Without
/// them the sort's order is the picture, so it must be a full one.
fn chosen_sort(settings: &Settings) -> Sort {
    match settings.sort {
        Sort::Auto if settings.overlap => Sort::Hierarchical,
        Sort::Auto => Sort::Radix,
        chosen => chosen,
    }
}
