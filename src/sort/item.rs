//! What the sorts move about: a key and its index in the table, in one word.

use fearless_simd::{prelude::*, u64x8};

/// A key above its index. No two items of a list are equal, and comparing two settles ties by index,
/// so any sort of items is a stable sort of keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Item(pub u64);

impl Item {
    /// Sorts after every item of a list.
    pub const LAST: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn new(key: u32, index: u32) -> Self {
        Self(u64::from(key) << 32 | u64::from(index))
    }

    /// The item at `index` of a table.
    #[inline(always)]
    pub fn at(keys: &[u32], index: u32) -> Self {
        Self::new(keys[index as usize], index)
    }

    #[inline(always)]
    pub fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub fn index(self) -> u32 {
        self.0 as u32
    }
}

/// The first eight items, as a vector.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, items: &[Item]) -> u64x8<S> {
    u64x8::from_slice(simd, bytemuck::cast_slice(&items[..8]))
}

/// Makes the items at `indices` of a table. Out of line, the loop keeps everything in registers.
#[inline(never)]
pub(super) fn gather(keys: &[u32], indices: &[u32], items: &mut [Item]) {
    for (item, &index) in items.iter_mut().zip(indices) {
        *item = Item::at(keys, index);
    }
}

/// Makes items of `keys`, which start at index `first` of their table.
#[inline(always)]
pub(super) fn pack(keys: &[u32], first: u32, items: &mut [Item]) {
    for (offset, (item, &key)) in items.iter_mut().zip(keys).enumerate() {
        *item = Item::new(key, first + offset as u32);
    }
}

/// Writes each item's index.
#[inline(always)]
pub(super) fn unpack(items: &[Item], order: &mut [u32]) {
    for (index, item) in order.iter_mut().zip(items) {
        *index = item.index();
    }
}
