//! Two 8-bit radix passes over a 16-bit key made from 1/z, as Away3D Lite sorted.
//!
//! The reciprocal spends the few values where they show, near the eye. Depths that share a value stay
//! in table order, so this sort alone is not exact.

use super::{
    Sorter,
    digit::Span,
    item::{self, Item},
    room,
};
use crate::simd::dispatch;

impl Sorter {
    pub(super) fn radix16(&mut self, keys: &[u32], order: &mut [u32]) {
        let items = room(&mut self.items, keys.len());
        dispatch!(self.level, simd => {
            for (index, (item, &key)) in items.iter_mut().zip(keys).enumerate() {
                *item = Item::new(short_key(key), index as u32);
            }
            let (spare, buckets) = (room(&mut self.apart, keys.len()), &mut [0; 256]);
            let [low, high] = [0, 8].map(|shift| Span { least: 0, bits: 16 }.digit(shift, 8));
            low.deal(simd, items.iter().copied(), buckets, spare);
            high.deal(simd, spare.iter().copied(), buckets, items);
            item::unpack(items, order);
        });
    }
}

/// The 16-bit key of a depth, given as the bits of an `f32`. It never falls as the depth grows.
///
/// The reciprocal is taken from one unit behind the eye. It then needs no near plane to bound it, and
/// half of the values lie within the first unit, which in a frame reaches the camera's target.
#[inline(always)]
pub(super) fn short_key(depth: u32) -> u32 {
    /// Added to a smaller number, this leaves it rounded in the low bits: a cast that vectorises.
    const ROUNDER: f32 = (1 << 23) as f32;
    let depth = f32::from_bits(depth.min(f32::MAX.to_bits()));
    let nearness = f32::from(u16::MAX) / (1.0 + depth);
    u32::from(!((nearness + ROUNDER).to_bits() as u16))
}
