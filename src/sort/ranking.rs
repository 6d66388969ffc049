//! Sorting a short list by counting: an item's place is the number of items less than it.
//!
//! That is quadratic, but it runs a vector at a time and no branch depends on a key.

use fearless_simd::{prelude::*, u64x8};

use super::item::Item;

/// The longest list for which counting beats clearing and summing radix sort's buckets.
pub(super) const LONGEST: usize = 64;

/// Writes `items` to `sorted`, in order.
#[inline(always)]
pub(super) fn sort<S: Simd>(simd: S, items: &[Item], sorted: &mut [Item]) {
    for block in items.chunks(8) {
        let lanes = u64x8::from_fn(simd, |lane| block.get(lane).map_or(0, |item| item.0));
        let mut ranks = u64x8::splat(simd, 0);
        for other in items {
            ranks = lanes.simd_gt(other.0).select(ranks + 1, ranks);
        }
        for (&item, rank) in block.iter().zip(ranks.to_array()) {
            sorted[rank as usize] = item;
        }
    }
}
