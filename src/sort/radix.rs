//! Radix sort on full-precision keys, most significant digit first.
//!
//! A pass deals a list into buckets by the top bits in which its keys differ, at a cost that does not depend
//! on the starting order. Well spread keys leave a few items in each bucket, and those are finished a
//! window at a time. A bucket where keys are bunched is a list for another pass.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{
    Sorter,
    digit::{self, Digit, Span},
    item::{self, Item},
    room, threaded_radix,
    window::{self, WINDOW},
};
use crate::simd::dispatch;

/// More buckets would crowd the items out of the first-level cache.
const MOST_BUCKETS: usize = 8_192;
/// A longer list would leave even those too full, so it is first dealt into short ones.
const LONGEST_IN_ONE_PASS: usize = 8 * MOST_BUCKETS;
/// A short list and its buckets fit the first-level cache.
const SHORT: usize = 1_024;
/// Dealing into more short lists at once misses the cache too often.
const MOST_SHORT_LISTS: usize = 256;

/// Into how many lists a long one is dealt first.
pub(super) fn short_lists(len: usize) -> usize {
    (len / SHORT).min(MOST_SHORT_LISTS)
}

impl Sorter {
    pub(super) fn radix(&mut self, keys: &[u32], order: &mut [u32]) {
        if keys.len() >= threaded_radix::SHORTEST {
            return self.threaded.sort(self.level, keys, &mut self.items, order);
        }
        let items = room(&mut self.items, keys.len());
        dispatch!(self.level, simd => self.radix.sort_keys(simd, keys, 0, items, order));
    }
}

/// The buffers of a radix sort on one thread.
#[derive(Debug, Default)]
pub(super) struct Radix {
    dealt: Vec<Item>,
    bounds: Vec<u32>,
    /// The parts of the list that are still to be sorted.
    pending: Vec<Range<usize>>,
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

    /// Sorts items whose equal keys are in index order.
    #[simd]
    pub fn sort<'a, S: Simd>(&mut self, simd: S, items: &'a mut [Item]) -> &'a [Item] {
        if items.len() <= WINDOW {
            let mut padded = [Item::LAST; WINDOW];
            padded[..items.len()].copy_from_slice(items);
            items.copy_from_slice(&window::sorted(simd, &padded)[..items.len()]);
            return items;
        }
        self.pending.push(0..items.len());
        while let Some(part) = self.pending.pop() {
            let (first, part) = (part.start, &mut items[part]);
            let span = Span::between(digit::extremes(part.iter().map(|item| item.key())));
            if span.bits > 0 {
                let len = part.len();
                let buckets =
                    if len > LONGEST_IN_ONE_PASS { short_lists(len) } else { MOST_BUCKETS.min(2 * len) };
                self.pass(simd, first, part, span.top_digit(buckets));
            }
        }
        items
    }

    /// Sorts a part of the list that starts at `first`, but for the buckets that it leaves pending.
    #[inline(always)]
    fn pass<S: Simd>(&mut self, simd: S, first: usize, items: &mut [Item], digit: Digit) {
        let len = items.len();
        let dealt = room(&mut self.dealt, len + WINDOW);
        // With a zero in front, the buckets' ends are also their starts.
        let bounds = room(&mut self.bounds, 1 + digit.buckets());
        bounds[0] = 0;
        digit.deal(simd, items.iter().copied(), &mut bounds[1..], dealt);
        dealt[len..].fill(Item::LAST);

        // A window starts with a bucket. The one that it cuts short is sorted again by the next window.
        let mut start = 0;
        while start + WINDOW < len {
            let next = digit.of(dealt[start + WINDOW]);
            let cut = bounds[next] as usize..bounds[next + 1] as usize;
            if cut.start > start {
                items[start..][..WINDOW].copy_from_slice(&window::sorted(simd, &dealt[start..]));
                start = cut.start;
            } else {
                items[cut.clone()].copy_from_slice(&dealt[cut.clone()]);
                self.pending.push(first + cut.start..first + cut.end);
                start = cut.end;
            }
        }
        items[start..].copy_from_slice(&window::sorted(simd, &dealt[start..])[..len - start]);
    }
}
