//! Radix sort for long lists: on all cores, and within their caches.
//!
//! Each chunk of the table is dealt by the keys' top digit into its own part of one buffer. Then each
//! bucket collects its share of every chunk, in order, and is sorted by the remaining digits. No two
//! threads write to the same slice, and only the first pass goes beyond the cache.

use std::{ops::Range, sync::Mutex};

use fearless_simd::{Level, Simd};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::{
    digit::{self, Span},
    item::{self, Item},
    radix::{self, Radix},
    room,
};
use crate::simd::dispatch;

/// On a shorter list, waking other threads costs more than they save.
pub(super) const SHORTEST: usize = 40_000;
/// Items dealt at a time: with their keys, they fit the second-level cache.
const CHUNK: usize = 16_384;
/// Tasks for each thread, so that uneven buckets even out.
const TASKS_PER_THREAD: usize = 8;

/// The buffers of a radix sort on all cores.
#[derive(Debug, Default)]
pub(super) struct ThreadedRadix {
    ends: Vec<u32>,
    /// One for each thread, which alone locks it.
    workers: Vec<Mutex<Worker>>,
}

impl ThreadedRadix {
    /// Writes the sorted indices of `keys` to `order`. `items` is scratch.
    pub fn sort(&mut self, level: Level, keys: &[u32], items: &mut Vec<Item>, order: &mut [u32]) {
        let span = span(level, keys);
        let digit = span.top_digit(radix::short_lists(keys.len()));
        let buckets = digit.buckets();
        let items = room(items, keys.len());
        let ends = room(&mut self.ends, keys.len().div_ceil(CHUNK) * buckets);

        (keys.par_chunks(CHUNK), items.par_chunks_mut(CHUNK), ends.par_chunks_mut(buckets))
            .into_par_iter()
            .enumerate()
            .for_each(|(chunk, (keys, dealt, ends))| {
                let first = (chunk * CHUNK) as u32;
                let items = keys.iter().enumerate().map(|(at, &key)| Item::new(key, first + at as u32));
                // Written in order, the chunk is fetched far sooner than by the scattered writes to come.
                dealt.fill(Item::default());
                dispatch!(level, simd => digit.deal(simd, items, ends, dealt));
            });

        self.workers.resize_with(rayon::current_num_threads(), Mutex::default);
        let longest_task = keys.len() / (self.workers.len() * TASKS_PER_THREAD);
        Dealt { items, ends, buckets, longest_task }.sort(level, 0..buckets, &self.workers, order);
    }
}

fn span(level: Level, keys: &[u32]) -> Span {
    let extremes = |keys: &[u32]| dispatch!(level, _ => digit::extremes(keys.iter().copied()));
    let wider = |a: (u32, u32), b: (u32, u32)| (a.0.min(b.0), a.1.max(b.1));
    Span::between(keys.par_chunks(CHUNK).with_min_len(8).map(extremes).reduce(|| (u32::MAX, 0), wider))
}

/// A list whose chunks are each in order of the top digit.
struct Dealt<'a> {
    items: &'a [Item],
    /// For each chunk, where each of its buckets ends.
    ends: &'a [u32],
    buckets: usize,
    /// More items than this are shared out, unless they are in one bucket.
    longest_task: usize,
}

impl Dealt<'_> {
    /// Each chunk's share of some buckets.
    fn shares(&self, buckets: Range<usize>) -> impl Iterator<Item = &[Item]> {
        self.items.chunks(CHUNK).zip(self.ends.chunks(self.buckets)).map(move |(chunk, ends)| {
            let start = |bucket: usize| bucket.checked_sub(1).map_or(0, |before| ends[before] as usize);
            &chunk[start(buckets.start)..start(buckets.end)]
        })
    }

    /// Sorts some buckets into `order`, halving them until they make one task.
    fn sort(&self, level: Level, buckets: Range<usize>, workers: &[Mutex<Worker>], order: &mut [u32]) {
        if order.len() <= self.longest_task || buckets.len() == 1 {
            let worker = &workers[rayon::current_thread_index().unwrap_or(0)];
            let mut worker = worker.lock().expect("no sort has panicked");
            return dispatch!(level, simd => worker.sort(simd, self, buckets, order));
        }
        let middle = buckets.start.midpoint(buckets.end);
        let (low, high) = (buckets.start..middle, middle..buckets.end);
        let (low_order, high_order) = order.split_at_mut(self.shares(low.clone()).map(<[Item]>::len).sum());
        rayon::join(
            || self.sort(level, low, workers, low_order),
            || self.sort(level, high, workers, high_order),
        );
    }
}

/// The buffers in which one thread sorts bucket after bucket.
#[derive(Debug, Default)]
struct Worker {
    items: Vec<Item>,
    radix: Radix,
}

impl Worker {
    #[simd]
    fn sort<S: Simd>(&mut self, simd: S, dealt: &Dealt<'_>, buckets: Range<usize>, order: &mut [u32]) {
        let mut done = 0;
        for bucket in buckets {
            self.items.clear();
            dealt.shares(bucket..bucket + 1).for_each(|share| self.items.extend_from_slice(share));
            let sorted = self.radix.sort(simd, &mut self.items);
            item::unpack(sorted, &mut order[done..]);
            done += sorted.len();
        }
    }
}
