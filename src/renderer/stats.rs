//! What a frame took.

use std::{ops::AddAssign, time::Duration};

use crate::{
    methods::MethodCounts,
    overlap::OverlapCounts,
    sort::{Sort, SortCounts},
};

/// The times and counters of one frame. With several samples a pixel they are sums over all.
#[derive(Clone, Debug, Default)]
pub struct FrameStats {
    /// The sort that ran: never [`Sort::Auto`].
    pub sort: Sort,
    /// Wall time from the camera to the finished framebuffer.
    pub total: Duration,
    /// What the method's tree took to build. That is part of `total` only in the frame that built it.
    pub build: Duration,
    /// The total by stage.
    pub times: StageTimes,
    /// How much work there was.
    pub counts: FrameCounts,
}

/// Wall time by stage. Tiles take turns at the last four on every thread, so the tiles' wall time is
/// shared out by the time that threads spent in each.
#[derive(Clone, Copy, Debug, Default)]
pub struct StageTimes {
    /// Placing nodes, culling clusters and handing them to tiles; or building a method's tree.
    pub cull: Duration,
    /// Finding edges, and transforming and setting up polygons.
    pub geometry: Duration,
    /// Sorting.
    pub sort: Duration,
    /// Coverage and the overlap tests.
    pub overlap: Duration,
    /// Clearing, painting and shading.
    pub paint: Duration,
}

/// How much work a frame was. What reaches several tiles counts once in each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameCounts {
    /// Clusters in view.
    pub clusters: u64,
    /// Those of them that were skipped behind nearer faces.
    pub clusters_hidden: u64,
    /// Polygons sorted.
    pub polygons: u64,
    /// The sort's work.
    pub sort: SortCounts,
    /// What the overlap tests decided.
    pub overlap: OverlapCounts,
    /// The work of a method other than the painter.
    pub method: MethodCounts,
}

impl StageTimes {
    /// Each stage's name and time, in the frame's order.
    pub fn named(&self) -> [(&'static str, Duration); 5] {
        let Self { cull, geometry, sort, overlap, paint } = *self;
        [("cull", cull), ("geometry", geometry), ("sort", sort), ("overlap", overlap), ("paint", paint)]
    }

    pub(crate) fn sum(&self) -> Duration {
        self.named().iter().map(|&(_, time)| time).sum()
    }

    /// The same shares of another total.
    pub(crate) fn scaled_to(self, total: Duration) -> Self {
        let sum = self.sum();
        let scale =
            |time: Duration| if sum.is_zero() { time } else { total.mul_f64(time.div_duration_f64(sum)) };
        let Self { cull, geometry, sort, overlap, paint } = self;
        Self {
            cull: scale(cull),
            geometry: scale(geometry),
            sort: scale(sort),
            overlap: scale(overlap),
            paint: scale(paint),
        }
    }
}

impl FrameCounts {
    /// Each counter's name and value.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        let Self { clusters, clusters_hidden, polygons, sort, overlap, method } = *self;
        let painter = [
            ("clusters", clusters),
            ("clusters_hidden", clusters_hidden),
            ("polygons", polygons),
            ("moves", sort.moves),
            ("fallbacks", sort.fallbacks),
            ("pieces", overlap.pieces),
            ("by_rectangle", overlap.by_rectangle),
            ("by_depth_extent", overlap.by_depth_extent),
            ("by_projection", overlap.by_projection),
            ("by_plane_side", overlap.by_plane_side),
            ("swaps", overlap.swaps),
            ("splits", overlap.splits),
        ];
        painter.into_iter().chain(method.named())
    }
}

impl AddAssign for StageTimes {
    fn add_assign(&mut self, more: Self) {
        self.cull += more.cull;
        self.geometry += more.geometry;
        self.sort += more.sort;
        self.overlap += more.overlap;
        self.paint += more.paint;
    }
}

impl AddAssign for FrameCounts {
    fn add_assign(&mut self, more: Self) {
        self.clusters += more.clusters;
        self.clusters_hidden += more.clusters_hidden;
        self.polygons += more.polygons;
        self.sort.moves += more.sort.moves;
        self.sort.fallbacks += more.sort.fallbacks;
        self.method += more.method;
        self.overlap += more.overlap;
    }
}
