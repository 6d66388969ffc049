//! One pass of a radix sort: count the items in each bucket, then deal them out in order.

use std::mem;

use fearless_simd::{prelude::*, u32x16};
use fearless_simd_macros::simd;

use super::item::Item;

/// The counts fill whole vectors.
const FEWEST_BUCKETS: usize = 16;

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

    /// The most significant digit, with up to this many buckets.
    pub fn top_digit(self, buckets: usize) -> Digit {
        let width = buckets.max(FEWEST_BUCKETS).ilog2();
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

    /// Sorts items into `dealt` by this digit, stably, and writes where each bucket ends.
    #[simd]
    pub fn deal<S: Simd>(
        self,
        simd: S,
        items: impl Iterator<Item = Item> + Clone,
        ends: &mut [u32],
        dealt: &mut [Item],
    ) {
        let ends = &mut ends[..=self.mask];
        ends.fill(0);
        for item in items.clone() {
            ends[self.of(item)] += 1;
        }
        sum_before(simd, ends);
        for item in items {
            let next = &mut ends[self.of(item)];
            let place = mem::replace(next, *next + 1);
            dealt[place as usize] = item;
        }
    }
}

/// Replaces each count by the sum of those before it.
#[inline(always)]
fn sum_before<S: Simd>(simd: S, counts: &mut [u32]) {
    let mut total = u32x16::splat(simd, 0);
    for counts in counts.as_chunks_mut().0 {
        let own = u32x16::load_array(simd, *counts);
        let sums = own + own.shift_elements_right::<1>(0);
        let sums = sums + sums.shift_elements_right::<2>(0);
        let sums = sums + sums.shift_elements_right::<4>(0);
        let sums = sums + sums.shift_elements_right::<8>(0);
        *counts = (total + sums - own).to_array();
        total += sums.as_array()[15];
    }
}
