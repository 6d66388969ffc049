//! Radix sort on full-precision keys, least significant digit first.
//!
//! Each pass deals the items into buckets by one digit and keeps the order within a bucket, so the
//! work does not depend on the starting order. Only the bits in which the keys differ are dealt:
//! depths within a tile are close, which saves a pass or two.

use std::mem;

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::{
    Sorter,
    item::{self, Item},
    ranking, room, threaded_radix,
};

/// A wider digit's buckets would crowd the items out of the first-level cache.
const WIDEST_DIGIT: u32 = 12;
/// A narrower digit saves less in buckets than it costs in passes, however short the list.
const NARROWEST_DIGIT: u32 = 6;

impl Sorter {
    pub(super) fn radix(&mut self, keys: &[u32]) {
        if keys.len() >= threaded_radix::SHORTEST {
            return self.threaded.sort(self.level, keys, &mut self.items, &mut self.order);
        }
        let items = room(&mut self.items, keys.len());
        dispatch!(self.level, simd => self.radix.sort_keys(simd, keys, 0, items, &mut self.order));
    }
}

/// The buffers of a radix sort on one thread.
#[derive(Clone, Debug, Default)]
pub(super) struct Radix {
    spare: Vec<Item>,
    buckets: Vec<u32>,
}

impl Radix {
    /// Writes the sorted indices of `keys`, counted from `first`, to `order`. `items` is scratch.
    #[simd]
    pub fn sort_keys<S: Simd>(
        &mut self,
        simd: S,
        keys: &[u32],
        first: u32,
        items: &mut [Item],
        order: &mut [u32],
    ) {
        item::pack(keys, first, items);
        item::unpack(self.sort(simd, items), order);
    }

    /// Sorts items whose equal keys are in index order. The answer is in `items` or in the spare buffer.
    #[simd]
    pub fn sort<'a, S: Simd>(&'a mut self, simd: S, items: &'a mut [Item]) -> &'a [Item] {
        if items.len() <= ranking::LONGEST {
            let sorted = room(&mut self.spare, items.len());
            ranking::sort(simd, items, sorted);
            return sorted;
        }
        let span = Span::of(items.iter().map(|item| item.key()));
        let widest = (items.len().ilog2() + 1).clamp(NARROWEST_DIGIT, WIDEST_DIGIT);
        self.sort_in_passes(items, span, span.bits.div_ceil(widest))
    }

    /// Sorts by the span's bits, shared evenly between `passes`.
    #[inline(always)]
    pub fn sort_in_passes<'a>(&'a mut self, items: &'a mut [Item], span: Span, passes: u32) -> &'a [Item] {
        let width = span.bits.div_ceil(passes.max(1));
        let buckets = room(&mut self.buckets, 1 << width);
        let (mut to, mut from) = (room(&mut self.spare, items.len()), items);
        for pass in 0..passes {
            deal(from.iter().copied(), span.least, pass * width, buckets, to);
            mem::swap(&mut from, &mut to);
        }
        from
    }
}

/// The range of a list's keys: less `least`, each fits in `bits`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub least: u32,
    pub bits: u32,
}

impl Span {
    #[inline(always)]
    pub fn of(keys: impl Iterator<Item = u32>) -> Self {
        Self::between(extremes(keys))
    }

    pub fn between((least, greatest): (u32, u32)) -> Self {
        Self { least, bits: u32::BITS - greatest.saturating_sub(least).leading_zeros() }
    }
}

/// The least key and the greatest.
#[inline(always)]
pub(super) fn extremes(keys: impl Iterator<Item = u32>) -> (u32, u32) {
    keys.fold((u32::MAX, 0), |(least, greatest), key| (least.min(key), greatest.max(key)))
}

/// One pass: a stable sort into `dealt` by the digit of `key - least` that starts at bit `shift`.
/// `buckets`, a power of two of them, is left holding where each bucket ends.
#[inline(always)]
pub(super) fn deal(
    items: impl Iterator<Item = Item> + Clone,
    least: u32,
    shift: u32,
    buckets: &mut [u32],
    dealt: &mut [Item],
) {
    assert!(!buckets.is_empty());
    let mask = buckets.len() - 1;
    let digit = |item: Item| ((item.key() - least) >> shift) as usize & mask;

    buckets.fill(0);
    for item in items.clone() {
        buckets[digit(item)] += 1;
    }
    let mut start = 0;
    for bucket in buckets.iter_mut() {
        start += mem::replace(bucket, start);
    }
    for item in items {
        let next = &mut buckets[digit(item)];
        let place = mem::replace(next, *next + 1);
        dealt[place as usize] = item;
    }
}
