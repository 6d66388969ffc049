//! Sorts a few items in registers, by odd-even transposition (Habermann, 1972).
//!
//! Neighbours are compared a vector at a time, so no branch depends on a single key. A round moves an
//! item two places, and a radix pass leaves most items nearer than that to their own.

use fearless_simd::{prelude::*, u64x8};

use super::item::{self, Item};

/// Items sorted at once.
pub(super) const WINDOW: usize = 32;
/// Looking at whether the items are in order yet costs more than this many rounds.
const ROUNDS_AT_ONCE: usize = 3;

/// The first [`WINDOW`] items, in order.
#[inline(always)]
pub(super) fn sorted<S: Simd>(simd: S, items: &[Item]) -> [Item; WINDOW] {
    let items = &items[..WINDOW];
    // Each vector takes every fourth item, so that most neighbours share a lane.
    let (even_low, odd_low) = item::load(simd, items).deinterleave(item::load(simd, &items[8..]));
    let (even_high, odd_high) = item::load(simd, &items[16..]).deinterleave(item::load(simd, &items[24..]));
    let ((mut a, mut c), (mut b, mut d)) = (even_low.deinterleave(even_high), odd_low.deinterleave(odd_high));
    loop {
        for _ in 0..ROUNDS_AT_ONCE {
            ((a, b), (c, d)) = (in_order(a, b), in_order(c, d));
            (b, c) = in_order(b, c);
            (a, d) = (a.max(d.shift_elements_right::<1>(0)), d.min(a.shift_elements_left::<1>(u64::MAX)));
        }
        // The round has just put the other neighbours in order.
        if !(a.simd_gt(b) | c.simd_gt(d)).any_true() {
            break;
        }
    }
    let ((even_low, even_high), (odd_low, odd_high)) = (a.interleave(c), b.interleave(d));
    let ((a, b), (c, d)) = (even_low.interleave(odd_low), even_high.interleave(odd_high));
    bytemuck::cast([a.to_array(), b.to_array(), c.to_array(), d.to_array()])
}

#[inline(always)]
fn in_order<S: Simd>(a: u64x8<S>, b: u64x8<S>) -> (u64x8<S>, u64x8<S>) {
    (a.min(b), a.max(b))
}
