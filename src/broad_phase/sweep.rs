//! Compares each body with those that start, along x, between its own two ends.
//!
//! Of two bodies that overlap, the one that starts first finds the other. Bodies are copied into
//! blocks in sorted order, so that one comparison of vectors checks a block of neighbours.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::{Level, f32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::{BODIES_PER_TASK, Body, lists::Lists};
use crate::simd::{dispatch, set_bits};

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
        // Fetching all before using any lets the cache's misses overlap.
        let members: ArrayVec<_, LANES> = members.iter().map(|&index| bodies[index as usize]).collect();
        for (lane, body) in members.iter().enumerate() {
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

    #[inline]
    fn key(&self, place: usize) -> u32 {
        self.blocks[place / LANES].keys[place % LANES]
    }

    /// The first place whose key is at least `key`.
    fn place_of(&self, key: u32) -> usize {
        let block = self.blocks.partition_point(|block| block.keys[LANES - 1] < key);
        let lane = self.blocks.get(block).map_or(0, |block| block.keys.partition_point(|&other| other < key));
        self.order.len().min(block * LANES + lane)
    }

    /// The places that hold one list.
    fn places(&self, list: u32) -> Range<usize> {
        let [first, last] = self.lists.keys(list);
        self.place_of(first)..last.checked_add(1).map_or(self.order.len(), |next| self.place_of(next))
    }

    /// Pairs a body with those `lanes` of a block that it overlaps, which ranks alone cannot tell.
    #[cold]
    fn confirm(&self, place: usize, block: usize, lanes: u64, pairs: &mut Vec<[u32; 2]>) {
        let one = self.order[place];
        for other in set_bits(lanes as u16).map(|lane| self.order[block * LANES + lane]) {
            if self.bodies[one as usize].overlaps(&self.bodies[other as usize]) {
                pairs.push([one.min(other), one.max(other)]);
            }
        }
    }
}

/// Sweeps the bodies at `places`, one list after another, along each list that matters to them.
#[simd]
fn sweep<S: Simd>(simd: S, sorted: &Sweep<'_>, mut places: Range<usize>, found: &mut Found) {
    let lists = sorted.lists;
    while !places.is_empty() {
        let (list, first_rank) = lists.split(sorted.key(places.start));
        let run = places.start..places.end.min(sorted.places(list).end);
        for &partner in lists.partners(list) {
            let mut ahead = sorted.place_of(lists.join(partner, first_rank))..sorted.places(partner).end;
            // Of two bodies that start level, the earlier in the sorted order finds the other.
            let turn = |place| (lists.split(sorted.key(place)).1, place);
            for place in run.clone() {
                while !ahead.is_empty() && turn(ahead.start) <= turn(place) {
                    ahead.start += 1;
                }
                if ahead.is_empty() {
                    break;
                }
                compare(simd, sorted, place, partner, ahead.start, found);
            }
        }
        places.start = run.end;
    }
}

/// Compares the body at `place` with those of `list`, from `first` until they start beyond it.
#[inline(always)]
fn compare<S: Simd>(simd: S, sorted: &Sweep<'_>, place: usize, list: u32, first: usize, found: &mut Found) {
    let (own, lane) = (&sorted.blocks[place / LANES], place % LANES);
    let end = sorted.lists.join(list, own.ends[lane]);
    let (low, high) = ([own.low[0][lane], own.low[1][lane]], [own.high[0][lane], own.high[1][lane]]);
    let (mut unseen, mut checks) = (u64::MAX << (first % LANES), 0);
    for (block, index) in sorted.blocks[first / LANES..].iter().zip(first / LANES..) {
        let neighbours = u32x16::load_array(simd, block.keys).simd_le(end).to_bitmask() & unseen;
        let mut hits = neighbours;
        for axis in 0..2 {
            let starts_in_time = f32x16::load_array(simd, block.low[axis]).simd_le(high[axis]);
            let ends_in_time = f32x16::load_array(simd, block.high[axis]).simd_ge(low[axis]);
            hits &= (starts_in_time & ends_in_time).to_bitmask();
        }
        checks += neighbours.count_ones();
        if hits != 0 {
            sorted.confirm(place, index, hits, &mut found.pairs);
        }
        if block.keys[LANES - 1] > end {
            break;
        }
        unseen = u64::MAX;
    }
    found.checks += u64::from(checks);
}
