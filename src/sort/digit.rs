//! One pass of a radix sort: count the items in each bucket, then deal them out in order.

use std::mem;

use super::item::Item;

/// The range of a list's keys: less `least`, each fits in `bits`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub least: u32,
    pub bits: u32,
}

impl Span {
    pub fn between((least, greatest): (u32, u32)) -> Self {
        Self { least, bits: u32::BITS - greatest.saturating_sub(least).leading_zeros() }
    }

    /// The digit that is `width` bits wide and starts at bit `shift`.
    pub fn digit(self, shift: u32, width: u32) -> Digit {
        Digit { least: self.least, shift, mask: (1 << width) - 1 }
    }

    /// The most significant digit, `width` bits wide.
    pub fn top_digit(self, width: u32) -> Digit {
        self.digit(self.bits.saturating_sub(width), width)
    }
}

/// The least key and the greatest.
#[inline(always)]
pub(super) fn extremes(keys: impl Iterator<Item = u32>) -> (u32, u32) {
    keys.fold((u32::MAX, 0), |(least, greatest), key| (least.min(key), greatest.max(key)))
}

/// Some adjacent bits of a key, which choose its bucket.
#[derive(Clone, Copy, Debug)]
pub(super) struct Digit {
    least: u32,
    shift: u32,
    mask: usize,
}

impl Digit {
    pub fn buckets(self) -> usize {
        self.mask + 1
    }

    #[inline(always)]
    pub fn of(self, item: Item) -> usize {
        ((item.key() - self.least) >> self.shift) as usize & self.mask
    }

    /// Counts the items of each bucket.
    #[inline(always)]
    pub fn count(self, items: impl Iterator<Item = Item>, buckets: &mut [u32]) {
        let buckets = &mut buckets[..=self.mask];
        buckets.fill(0);
        for item in items {
            buckets[self.of(item)] += 1;
        }
    }

    /// Sorts counted items into `dealt` by this digit, stably, and leaves where each bucket ends.
    #[inline(always)]
    pub fn deal(self, items: impl Iterator<Item = Item>, buckets: &mut [u32], dealt: &mut [Item]) {
        let buckets = &mut buckets[..=self.mask];
        let mut start = 0;
        for bucket in buckets.iter_mut() {
            start += mem::replace(bucket, start);
        }
        for item in items {
            let next = &mut buckets[self.of(item)];
            let place = mem::replace(next, *next + 1);
            dealt[place as usize] = item;
        }
    }
}
