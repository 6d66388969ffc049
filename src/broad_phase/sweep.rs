//! Compares each body with those that start, along x, between its own two ends.
//!
//! Of two bodies that overlap, the one that starts first finds the other. Bodies are copied into
//! blocks in sorted order, so that one comparison of vectors checks a block of neighbours.

use fearless_simd::{Level, f32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::{BODIES_PER_TASK, Body, lists::Lists};
use crate::simd::dispatch;

/// Bodies in a block.
pub const LANES: usize = 16;

/// Neighbours in the sorted order. Spare lanes have the greatest key, and overlap nothing.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Block {
    keys: [u32; LANES],
    /// The rank of the greatest x.
    ends: [u32; LANES],
    /// The least y and z.
    low: [[f32; LANES]; 2],
    /// The greatest y and z.
    high: [[f32; LANES]; 2],
}

/// The sorted bodies.
pub struct Sweep<'a> {
    pub blocks: &'a [Block],
    pub order: &'a [u32],
    pub bodies: &'a [Body],
    pub lists: &'a Lists,
}

#[derive(Debug, Default)]
pub struct Found {
    pub pairs: Vec<[u32; 2]>,
    pub checks: u64,
}

impl Block {
    pub fn new(members: &[u32], bodies: &[Body], lists: &Lists) -> Self {
        let nowhere = [[f32::NAN; LANES]; 2];
        let mut block = Self { keys: [u32::MAX; LANES], ends: [0; LANES], low: nowhere, high: nowhere };
        for (lane, &index) in members.iter().enumerate() {
            let body = &bodies[index as usize];
            (block.keys[lane], block.ends[lane]) = (lists.key(body), lists.rank(body.max.x));
            (block.low[0][lane], block.high[0][lane]) = (body.min.y, body.max.y);
            (block.low[1][lane], block.high[1][lane]) = (body.min.z, body.max.z);
        }
        block
    }
}

impl Sweep<'_> {
    pub fn run(&self) -> Found {
        let (level, count) = (Level::new(), self.order.len());
        let task = |first: usize| {
            let mut found = Found::default();
            let places = first..count.min(first + BODIES_PER_TASK);
            dispatch!(level, simd => sweep(simd, self, places, &mut found));
            found
        };
        (0..count).into_par_iter().step_by(BODIES_PER_TASK).map(task).reduce(
            Found::default,
            |mut all, more| {
                all.pairs.extend(more.pairs);
                all.checks += more.checks;
                all
            },
        )
    }

    /// The first place in `partner` that starts after a body of another list. The lower list wins a tie.
    fn first_after(&self, key: u32, partner: u32) -> usize {
        let (list, rank) = self.lists.split(key);
        let start = self.lists.join(partner, rank);
        let is_before = |&key: &u32| key < start || (key == start && partner < list);
        let block = self.blocks.partition_point(|block| is_before(&block.keys[LANES - 1]));
        block * LANES + self.blocks.get(block).map_or(0, |block| block.keys.partition_point(is_before))
    }

    /// Keeps a pair of places if their bodies overlap, which ranks alone cannot tell.
    fn confirm(&self, places: [usize; 2], found: &mut Found) {
        let [one, other] = places.map(|place| self.order[place]);
        if self.bodies[one as usize].overlaps(&self.bodies[other as usize]) {
            found.pairs.push([one.min(other), one.max(other)]);
        }
    }
}

#[simd]
fn sweep<S: Simd>(simd: S, sorted: &Sweep<'_>, places: std::ops::Range<usize>, found: &mut Found) {
    for place in places {
        let key = sorted.blocks[place / LANES].keys[place % LANES];
        let (list, _) = sorted.lists.split(key);
        for &partner in sorted.lists.partners(list) {
            let first = if partner == list { place + 1 } else { sorted.first_after(key, partner) };
            sweep_list(simd, sorted, place, partner, first, found);
        }
    }
}

/// Compares the body at `place` with those of `list`, from `first` until they start beyond it.
#[inline(always)]
fn sweep_list<S: Simd>(
    simd: S,
    sorted: &Sweep<'_>,
    place: usize,
    list: u32,
    first: usize,
    found: &mut Found,
) {
    let (own, lane) = (&sorted.blocks[place / LANES], place % LANES);
    let end = sorted.lists.join(list, own.ends[lane]);
    let mut unseen = u64::MAX << (first % LANES);
    for (index, block) in sorted.blocks.iter().enumerate().skip(first / LANES) {
        let neighbours = u32x16::load_array(simd, block.keys).simd_le(end).to_bitmask() & unseen;
        let mut hits = neighbours;
        for axis in 0..2 {
            let starts_in_time = f32x16::load_array(simd, block.low[axis]).simd_le(own.high[axis][lane]);
            let ends_in_time = f32x16::load_array(simd, block.high[axis]).simd_ge(own.low[axis][lane]);
            hits &= (starts_in_time & ends_in_time).to_bitmask();
        }
        found.checks += u64::from(neighbours.count_ones());
        while hits != 0 {
            sorted.confirm([place, index * LANES + hits.trailing_zeros() as usize], found);
            hits &= hits - 1;
        }
        if block.keys[LANES - 1] > end {
            return;
        }
        unseen = u64::MAX;
    }
}
