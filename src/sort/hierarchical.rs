//! The hierarchical sort: objects first, then each object's clusters, then each cluster's polygons.
//!
//! An item is compared only with its siblings, so the lists are short, and a cluster that turns out to
//! be hidden is skipped before its polygons exist. The caller walks the levels. Where objects or
//! clusters interleave in depth the order is wrong, and the overlap tests mend it.

use fearless_simd::{prelude::*, u32x16};
use fearless_simd_macros::simd;

use super::{Sorter, item::Item, room};
use crate::simd::dispatch;

impl Sorter {
    /// The indices of `keys`, ordered by group and then by key within each group.
    ///
    /// `groups[i]` names the group of item `i`, and a group's items are adjacent. A group sorts by its
    /// least key. Ties keep their order.
    ///
    /// ```
    /// let mut sorter = impasto::sort::Sorter::default();
    /// assert_eq!(sorter.sort_groups(&[5, 3, 9, 1], &[7, 7, 8, 8]), [3, 2, 1, 0]);
    /// ```
    pub fn sort_groups(&mut self, keys: &[u32], groups: &[u32]) -> &[u32] {
        assert_eq!(keys.len(), groups.len(), "each key needs a group");
        self.answer(keys, |sorter, keys, order| {
            if groups.first() == groups.last() {
                sorter.radix(keys, order);
            } else {
                dispatch!(sorter.level, simd => sorter.sort_several_groups(simd, keys, groups, order));
            }
        })
    }

    #[simd]
    fn sort_several_groups<S: Simd>(&mut self, simd: S, keys: &[u32], groups: &[u32], order: &mut [u32]) {
        let count = find_groups(keys, groups, room(&mut self.items, keys.len()));
        let (sorted, scratch) =
            (self.radix.sort(simd, &mut self.items[..count]), room(&mut self.apart, keys.len()));

        let mut done = 0;
        for group in sorted {
            let first = group.index() as usize;
            let len = 1 + groups[first + 1..].iter().take_while(|&&next| next == groups[first]).count();
            match &mut order[done..done + len] {
                [only] => *only = group.index(),
                order => {
                    let scratch = &mut scratch[..len];
                    self.radix.sort_keys(simd, &keys[first..first + len], group.index(), scratch, order);
                }
            }
            done += len;
        }
    }
}

/// Writes each group's least key and first index to `found`, and counts the groups.
#[inline(always)]
fn find_groups(keys: &[u32], groups: &[u32], found: &mut [Item]) -> usize {
    let (mut last, mut name, mut group) = (0, groups[0], Item::new(keys[0], 0));
    for (index, (&key, &next_name)) in keys.iter().zip(groups).enumerate() {
        let is_new = next_name != name;
        group = group.min(Item::new(key, group.index()));
        group = std::hint::select_unpredictable(is_new, Item::new(key, index as u32), group);
        last += usize::from(is_new);
        found[last] = group;
        name = next_name;
    }
    last + 1
}

/// Sorts up to 16 siblings. The first `lanes.count_ones()` entries are the lanes whose bits are set,
/// least key first. Ties keep their order.
#[inline(always)]
pub fn sort_siblings<S: Simd>(keys: u32x16<S>, lanes: u16) -> [u8; 16] {
    let mut order = [0; 16];
    let (mut earlier, mut later) = (0, u64::from(lanes));
    while later != 0 {
        let lane = later.trailing_zeros() as usize % 16;
        let key = keys.as_array()[lane];
        let before = keys.simd_le(key).to_bitmask() & earlier | keys.simd_lt(key).to_bitmask() & later;
        order[before.count_ones() as usize % 16] = lane as u8;
        earlier |= 1 << lane;
        later &= later - 1;
    }
    order
}
