//! Our sorts and their peers, behind one stopwatch.

use std::time::{Duration, Instant};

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
    keys: Vec<u32>,
    ids: Vec<u32>,
}

impl Ours {
    pub fn new(sort: Sort) -> Self {
        Self { sort, sorter: Sorter::default(), memories: Vec::new(), keys: Vec::new(), ids: Vec::new() }
    }
}

impl Contender for Ours {
    fn name(&self) -> String {
        self.sort.to_string()
    }

    fn time(&mut self, frame: &[List]) -> Duration {
        self.memories.resize_with(frame.len(), Memory::default);
        let time = |(List { keys, ids, turn }, memory): (&List, &mut Memory)| {
            // As in a frame, the table is fresh in the cache and last frame's order is not.
            self.keys.clone_from(keys);
            self.ids.clone_from(ids);
            let start = Instant::now();
            let order =
                self.sorter.sort(self.sort, Table { keys: &self.keys, ids: &self.ids, turn: *turn }, memory);
            let time = start.elapsed();
            assert!(
                self.sort == Sort::Radix16 || order.is_sorted_by_key(|&index| (keys[index as usize], index))
            );
            time
        };
        frame.iter().zip(&mut self.memories).filter(|(list, _)| !list.keys.is_empty()).map(time).sum()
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
        let time = |list: &List| {
            let mut pairs = Vec::from_iter(list.keys.iter().zip(0..).map(pair));
            let start = Instant::now();
            self.1(&mut pairs);
            let time = start.elapsed();
            assert!(pairs.is_sorted_by_key(Pair::key));
            time
        };
        frame.iter().filter(|list| !list.keys.is_empty()).map(time).sum()
    }
}
