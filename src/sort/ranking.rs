//! Sorting by counting: an item's place is the number of items less than it.
//!
//! That is quadratic, but it runs a vector at a time and no branch depends on a key. It serves short
//! lists, and longer ones in which each item is known to be near its place.

use std::ops::Range;

use fearless_simd::{prelude::*, u64x8};

use super::item::{self, Item};

/// The longest list for which counting beats another radix pass.
pub(super) const LONGEST: usize = 48;
/// Items ranked at once.
const LANES: usize = 8;
/// They are ranked among at least this many, so that the loop's length is nearly always the same.
const NEIGHBOURS: usize = 16;

/// Writes `items` to `sorted`, in order.
#[inline(always)]
pub(super) fn sort<S: Simd>(simd: S, items: &[Item], sorted: &mut [Item]) {
    for block in items.chunks(LANES) {
        let lanes = u64x8::from_fn(simd, |lane| block.get(lane).map_or(0, |item| item.0));
        place(block, count_less(lanes, items), sorted);
    }
}

/// Writes `items` to `sorted`, in order, given that each stays within its `bucket`.
/// There must be more than [`LONGEST`].
#[inline(always)]
pub(super) fn sort_buckets<S: Simd>(
    simd: S,
    items: &[Item],
    bucket: impl Fn(Item) -> Range<usize>,
    sorted: &mut [Item],
) {
    for first in (0..items.len()).step_by(LANES) {
        let block = &items[first.min(items.len() - LANES)..][..LANES];
        let lanes = item::load(simd, block);
        let start = bucket(block[0]).start.min(items.len() - NEIGHBOURS);
        let mut ranks = count_less(lanes, &items[start..][..NEIGHBOURS]) + start as u64;
        let end = bucket(block[LANES - 1]).end;
        if end > start + NEIGHBOURS {
            ranks += count_less(lanes, &items[start + NEIGHBOURS..end]);
        }
        place(block, ranks, sorted);
    }
}

/// For each lane, how many of `others` are less.
#[inline(always)]
fn count_less<S: Simd>(lanes: u64x8<S>, others: &[Item]) -> u64x8<S> {
    let mut counts = u64x8::splat(lanes.simd, 0);
    for other in others {
        counts = lanes.simd_gt(other.0).select(counts + 1, counts);
    }
    counts
}

#[inline(always)]
fn place<S: Simd>(block: &[Item], ranks: u64x8<S>, sorted: &mut [Item]) {
    for (&item, rank) in block.iter().zip(ranks.to_array()) {
        sorted[rank as usize] = item;
    }
}
