//! Radix sort on full-precision keys.
//!
//! Each pass deals the items into buckets by one digit, so the work does not depend on the starting
//! order. Only the bits in which the keys differ are dealt. Where the keys are well spread, the top
//! digit alone leaves buckets of a few items, which are ranked by vector comparisons. Where they are
//! bunched, every digit is dealt, least significant first.

use std::mem;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::{
    Sorter,
    digit::{self, Digit, Span},
    item::{self, Item},
    ranking, room, threaded_radix,
};
use crate::simd::dispatch;

/// A wider digit's buckets would crowd the items out of the first-level cache.
const WIDEST_DIGIT: u32 = 12;
/// Ranking a fuller bucket costs more than dealing it by its other digits.
const FULLEST_BUCKET: u32 = 96;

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
        let span = Span::between(digit::extremes(items.iter().map(|item| item.key())));
        let width = items.len().ilog2().min(WIDEST_DIGIT);
        if self.sort_by_top_digit(simd, items, span.top_digit(width)) {
            return items;
        }
        self.sort_in_passes(items, span, span.bits.div_ceil((width + 1).min(WIDEST_DIGIT)))
    }

    /// Deals by the top digit and ranks each item within its bucket, unless a bucket is too full for that.
    #[inline(always)]
    fn sort_by_top_digit<S: Simd>(&mut self, simd: S, items: &mut [Item], digit: Digit) -> bool {
        // With a zero in front, the buckets' ends are also their starts.
        let bounds = room(&mut self.buckets, 1 + digit.buckets());
        bounds[0] = 0;
        digit.count(items.iter().copied(), &mut bounds[1..]);
        if bounds.iter().copied().fold(0, u32::max) > FULLEST_BUCKET {
            return false;
        }
        let dealt = room(&mut self.spare, items.len());
        digit.deal(items.iter().copied(), &mut bounds[1..], dealt);
        let bucket = |item| bounds[digit.of(item)] as usize..bounds[digit.of(item) + 1] as usize;
        ranking::sort_buckets(simd, dealt, bucket, items);
        true
    }

    /// Deals by every digit, least significant first. The span's bits are shared evenly between `passes`.
    #[inline(always)]
    pub fn sort_in_passes<'a>(&'a mut self, items: &'a mut [Item], span: Span, passes: u32) -> &'a [Item] {
        let width = span.bits.div_ceil(passes.max(1));
        let buckets = room(&mut self.buckets, 1 << width);
        let (mut to, mut from) = (room(&mut self.spare, items.len()), items);
        for digit in (0..passes).map(|pass| span.digit(pass * width, width)) {
            digit.count(from.iter().copied(), buckets);
            digit.deal(from.iter().copied(), buckets, to);
            mem::swap(&mut from, &mut to);
        }
        from
    }
}
