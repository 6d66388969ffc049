//! Finds the boxes that overlap, by sweep and prune.
//!
//! Bodies are sorted along x by the same code that sorts polygons by depth, so only neighbours in
//! the list are compared. The top bits of a key name the body's *list*: its room, and whether it
//! moved. One sort thus makes every list, and a body is swept only along those that can matter to it.
//!
//! ```
//! use impasto::{broad_phase::{Body, BroadPhase}, glam::Vec3, scene::Rooms};
//!
//! let bodies = [0.0, 5.0, 1.5].map(|x| Body::around(Vec3::X * x, Vec3::ONE));
//! let mut broad_phase = BroadPhase::default();
//! assert_eq!(broad_phase.pairs(&bodies, &Rooms::default()), [[0, 2]]);
//! ```

mod lists;
mod sweep;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use glam::Vec3;
use rayon::prelude::*;

use self::{
    lists::Lists,
    sweep::{Block, LANES, Sweep},
};
use crate::{
    scene::{RoomId, Rooms},
    sort::{Memory, Sort, SortCounts, Sorter, Table},
};

/// Fewer bodies than this are not worth another thread.
const BODIES_PER_TASK: usize = 4096;

/// An axis-aligned box that may collide.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
    /// Two bodies that both stood still are not compared.
    pub moved: bool,
    /// It is compared with bodies in this room and beyond its open portals. A body with no room is
    /// compared with all.
    pub room: Option<RoomId>,
}

/// What one search for pairs took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// The time to make keys and sort them.
    pub sort_time: Duration,
    /// The time to sweep the sorted lists.
    pub sweep_time: Duration,
    /// The sort's work.
    pub sort: SortCounts,
    /// Pairs that were neighbours along x, and so were compared.
    pub checks: u64,
    /// Pairs that overlap.
    pub pairs: u64,
}

/// Finds pairs step after step, on rayon's current thread pool, and keeps the last step's order.
#[derive(Debug, Default)]
pub struct BroadPhase {
    sort: Sort,
    sorter: Sorter,
    memory: Memory,
    keys: Vec<u32>,
    ids: Vec<u32>,
    blocks: Vec<Block>,
    pairs: Vec<[u32; 2]>,
    stats: Stats,
}

impl Body {
    /// A body that moved, in no room, that reaches `half_size` each way from `centre`.
    pub fn around(centre: Vec3, half_size: Vec3) -> Self {
        Self { min: centre - half_size, max: centre + half_size, moved: true, room: None }
    }

    /// Whether the two boxes have any point in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

impl BroadPhase {
    /// A broad phase that sorts with `sort`. [`Sort::Radix16`] and [`Sort::None`] would miss pairs,
    /// so they count as [`Sort::Auto`], which is the default.
    pub fn new(sort: Sort) -> Self {
        let is_exact = !matches!(sort, Sort::Radix16 | Sort::None);
        Self { sort: if is_exact { sort } else { Sort::Auto }, ..Self::default() }
    }

    /// The indices of the bodies that overlap, each pair once, in ascending order.
    ///
    /// Keep each body at the same index from step to step, so that the delta sorts can help.
    ///
    /// # Panics
    /// If a body's room is not one of `rooms`.
    pub fn pairs(&mut self, bodies: &[Body], rooms: &Rooms) -> &[[u32; 2]] {
        let start = Instant::now();
        let lists = Lists::new(rooms);
        let keys = bodies.par_iter().with_min_len(BODIES_PER_TASK).map(|body| lists.key(body));
        keys.collect_into_vec(&mut self.keys);
        self.ids.extend(self.ids.len() as u32..bodies.len() as u32);
        let table = Table { keys: &self.keys, ids: &self.ids[..bodies.len()], turn: 0.0 };
        self.sorter.counts = SortCounts::default();
        let order = self.sorter.sort(self.sort, table, &mut self.memory);
        let sort_time = start.elapsed();

        let blocks = order.par_chunks(LANES).with_min_len(BODIES_PER_TASK / LANES);
        blocks.map(|members| Block::new(members, bodies, &lists)).collect_into_vec(&mut self.blocks);
        let found = Sweep { blocks: &self.blocks, order, bodies, lists: &lists }.run();
        self.pairs = found.pairs;
        self.pairs.sort_unstable();
        self.stats = Stats {
            sort_time,
            sweep_time: start.elapsed() - sort_time,
            sort: self.sorter.counts,
            checks: found.checks,
            pairs: self.pairs.len() as u64,
        };
        &self.pairs
    }

    /// What the last search took.
    pub fn stats(&self) -> Stats {
        self.stats
    }
}
