//! Our sorts and their peers, behind one stopwatch.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use impasto::sort::{Memory, Sort, Sorter, Table};
use rayon::slice::ParallelSliceMut;
use rdst::{RadixKey, RadixSort};
use voracious_radix_sort::Voracious;

use crate::films::List;

pub trait Contender: Send {
    fn name(&self) -> String;
    /// Sorts a frame's lists, one after another.
    fn time(&mut self, frame: &[List]) -> Duration;
}

pub struct Ours {
    sort: Sort,
    sorter: Sorter,
    memories: Vec<Memory>,
}

impl Ours {
    pub fn new(sort: Sort) -> Self {
        Self { sort, sorter: Sorter::default(), memories: Vec::new() }
    }
}

impl Contender for Ours {
    fn name(&self) -> String {
        self.sort.to_string()
    }

    fn time(&mut self, frame: &[List]) -> Duration {
        self.memories.resize_with(frame.len(), Memory::default);
        // Like the peers' pairs, the tables are fresh in the cache, as they are in a frame.
        let frame = frame.to_vec();
        let (mut order, start) = (&[][..], Instant::now());
        for (List { keys, ids, turn }, memory) in frame.iter().zip(&mut self.memories) {
            order = black_box(self.sorter.sort(self.sort, Table { keys, ids, turn: *turn }, memory));
        }
        let time = start.elapsed();
        let keys = &frame[frame.len() - 1].keys;
        assert!(self.sort == Sort::Radix16 || order.is_sorted_by_key(|&index| (keys[index as usize], index)));
        time
    }
}

/// A key above its index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair(u64);

impl Pair {
    fn key(&self) -> u32 {
        (self.0 >> 32) as u32
    }
}

impl RadixKey for Pair {
    const LEVELS: usize = 4;

    fn get_level(&self, level: usize) -> u8 {
        self.key().to_le_bytes()[level]
    }
}

/// Another's sort. It need only order the keys: ties may fall either way.
pub struct Peer(&'static str, fn(&mut [Pair]));

pub const PEERS: [Peer; 7] = [
    Peer("std stable", |pairs| pairs.sort_by_key(Pair::key)),
    Peer("std unstable", |pairs| pairs.sort_unstable()),
    Peer("rayon", |pairs| pairs.par_sort_unstable()),
    Peer("radsort", |pairs| radsort::sort_by_key(pairs, Pair::key)),
    Peer("rdst", |pairs| pairs.radix_sort_unstable()),
    Peer("voracious", |pairs| pairs.voracious().sort_by_key(Pair::key)),
    Peer("voracious mt", |pairs| pairs.voracious_mt().sort_by_key(Pair::key)),
];

pub const BUBBLE: Peer = Peer("bubble", |pairs| {
    while !pairs.is_sorted() {
        for next in 1..pairs.len() {
            if pairs[next] < pairs[next - 1] {
                pairs.swap(next, next - 1);
            }
        }
    }
});

impl Contender for Peer {
    fn name(&self) -> String {
        self.0.to_owned()
    }

    fn time(&mut self, frame: &[List]) -> Duration {
        let pair = |(&key, index): (&u32, u64)| Pair(u64::from(key) << 32 | index);
        let mut lists: Vec<Vec<_>> =
            frame.iter().map(|list| list.keys.iter().zip(0..).map(pair).collect()).collect();
        let start = Instant::now();
        lists.iter_mut().for_each(|pairs| self.1(pairs));
        let time = start.elapsed();
        assert!(lists.iter().all(|pairs| pairs.is_sorted_by_key(Pair::key)));
        time
    }
}
