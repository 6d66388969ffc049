//! The scan-line method (Wylie, Romney, Evans and Erdahl, 1967; Watkins, 1970).
//!
//! A scan line moves down the tile with a list of the *active edges* that it crosses, and sorts the
//! crossings from left to right. Between two lies a *span*, which the same surfaces cover throughout. Nearness is
//! linear, so if both ends of a span show the same, all of it does. If not, surfaces pierce each other
//! within it, and it is halved. Depths are compared only at the ends of spans, and no pixel is drawn twice.

use std::{cmp::Reverse, ops::Range};

use super::{
    Job, Refusal,
    common::{Stack, TileJob, sample},
};
use crate::geometry::samples_between;

pub(crate) fn draw(job: &mut Job<'_>) -> Result<(), Refusal> {
    job.list_scene()?;
    job.paint_tiles(draw_tile)
}

struct Edge {
    surface: u32,
    /// The tile's scan lines that it crosses.
    rows: Range<u32>,
    /// Where it crosses the present one, and how far that moves for the next.
    x: f64,
    slope: f64,
}

/// The first column on an edge's right, above the edge's surface, in one word that is quick to sort.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Crossing(u64);

impl Crossing {
    fn new(column: u32, surface: u32) -> Self {
        Self(u64::from(column) << 32 | u64::from(surface))
    }

    fn column(&self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn surface(&self) -> u32 {
        self.0 as u32
    }
}

fn draw_tile(job: &mut TileJob<'_>) {
    let (low, high) = (job.tile.corner, job.tile.corner + job.tile.size);
    let (mut waiting, mut active) = (edge_table(job), Vec::<Edge>::new());
    let mut covering = Covering { surfaces: Vec::new(), places: vec![None; job.surfaces.len()] };
    let (mut crossings, mut ends) = (Vec::new(), [Stack::default(), Stack::default()]);
    for row in low.y..high.y {
        active.retain(|edge| edge.rows.end > row);
        active.extend(std::iter::from_fn(|| waiting.pop_if(|edge| edge.rows.start == row)));
        crossings.clear();
        for edge in &mut active {
            crossings.push(Crossing::new(
                samples_between(edge.x, edge.x).start.clamp(low.x, high.x),
                edge.surface,
            ));
            edge.x += edge.slope;
        }
        crossings.sort_unstable();
        job.counts.crossings += crossings.len() as u64;

        let mut column = low.x;
        for crossing in &crossings {
            if crossing.column() > column && !covering.surfaces.is_empty() {
                settle_span(job, &covering.surfaces, row, column..crossing.column(), &mut ends);
            }
            column = crossing.column();
            covering.cross(crossing.surface());
        }
    }
}

/// Every edge that crosses one of the tile's scan lines, with the last to become active first.
fn edge_table(job: &TileJob<'_>) -> Vec<Edge> {
    let mut edges = Vec::with_capacity(3 * job.surfaces.len());
    for (of, surface) in job.surfaces.iter().zip(0..) {
        let within = of.rows_in(job.tile);
        for [from, to] in of.polygon.edges() {
            let (top, bottom) = if from.y < to.y { (from, to) } else { (to, from) };
            let rows = samples_between(top.y, bottom.y);
            let rows = rows.start.max(within.start)..rows.end.min(within.end);
            if !rows.is_empty() {
                let slope = (bottom.x - top.x) / (bottom.y - top.y);
                let x = top.x + slope * (sample(0, rows.start).y - top.y);
                edges.push(Edge { surface, rows, x, slope });
            }
        }
    }
    edges.sort_unstable_by_key(|edge| Reverse(edge.rows.start));
    edges
}

/// The surfaces that the scan line is inside, at one point along it.
struct Covering {
    surfaces: Vec<u32>,
    /// By surface: its place in that list.
    places: Vec<Option<u32>>,
}

impl Covering {
    /// Crossing one of a surface's edges enters it, and crossing the other leaves it.
    fn cross(&mut self, surface: u32) {
        if let Some(place) = self.places[surface as usize].take() {
            self.surfaces.swap_remove(place as usize);
            if let Some(&moved) = self.surfaces.get(place as usize) {
                self.places[moved as usize] = Some(place);
            }
        } else {
            self.places[surface as usize] = Some(self.surfaces.len() as u32);
            self.surfaces.push(surface);
        }
    }
}

fn settle_span(
    job: &mut TileJob<'_>,
    covering: &[u32],
    row: u32,
    columns: Range<u32>,
    ends: &mut [Stack; 2],
) {
    job.counts.spans += 1;
    let (surface, [left, right]) = (|id: u32| job.surfaces[id as usize], &mut *ends);
    left.settle(covering, surface, sample(columns.start, row));
    if columns.len() > 1 && covering.len() > 1 {
        right.settle(covering, surface, sample(columns.end - 1, row));
        if left != right {
            let middle = columns.start.midpoint(columns.end);
            settle_span(job, covering, row, columns.start..middle, ends);
            return settle_span(job, covering, row, middle..columns.end, ends);
        }
    }
    left.paint(job.sheet, row, columns);
}
