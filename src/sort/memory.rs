//! What a list carries from frame to frame, and how its old order is read in the new table.

use std::f32::consts::{FRAC_PI_2, PI};

use fearless_simd::{prelude::*, u32x16};
use fearless_simd_macros::simd;

use super::{Table, cores::Cores, item::Item, room};
use crate::simd::prefetch;

/// The successor of an item that has left the list, or that must be placed anew.
const GONE: u32 = u32::MAX;
/// Items sampled to tell whether most keys are as they were.
const SAMPLES: usize = 4;
/// Each frame left to radix lowers the estimate by this factor, so that repair is tried again.
const OPTIMISM: f32 = 0.9;

/// The order that one list had last frame.
#[derive(Debug, Default)]
pub struct Memory {
    pub(super) ids: Vec<u32>,
    pub(super) keys: Vec<u32>,
    pub(super) order: Vec<u32>,
    /// The moves that a radian's turn costs, as last measured. Small turns cost in proportion.
    moves_per_radian: f32,
}

impl Memory {
    /// The table that it was last sorted for, by a sort that remembers.
    pub fn table(&self) -> Table<'_> {
        Table { keys: &self.keys, ids: &self.ids, turn: 0.0 }
    }

    /// Asks for a short list's memory all at once. A whole frame has passed through the cache since it
    /// was written, and met one by one, the misses would cost more than a radix sort.
    pub(crate) fn prefetch(&self) {
        const LINE: usize = 16;
        const FITS_THE_CACHE: usize = 16_384;
        if self.ids.len() <= FITS_THE_CACHE {
            for list in [&self.ids, &self.order, &self.keys] {
                list.iter().step_by(LINE).for_each(|word| prefetch(word));
            }
        }
    }

    /// Whether the turn is likely to cost more than `allowed` moves.
    pub(super) fn expects_more_than(&mut self, allowed: u64, turn: f32) -> bool {
        let expected = self.moves_per_radian * residual(turn);
        self.moves_per_radian *= OPTIMISM;
        expected > allowed as f32
    }

    /// Notes what a turn cost.
    pub(super) fn learn(&mut self, moves: u64, turn: f32) {
        /// Moves on a smaller turn are the doing of rounding, or of things that move.
        const LEAST_TURN: f32 = 1e-5;
        if residual(turn) > LEAST_TURN {
            self.moves_per_radian = moves as f32 / residual(turn);
        }
    }

    /// Turns the old order round if the view has turned nearer to a half turn than to none.
    pub(super) fn face(&mut self, turn: f32) {
        if turn.abs() > FRAC_PI_2 {
            self.order.reverse();
        }
    }

    /// Whether most items seem to have kept their keys, as when a few things move before a still camera.
    pub(super) fn is_mostly_still(&self, table: Table<'_>) -> bool {
        let has_moved = |sample: &usize| {
            let old = (2 * sample + 1) * self.ids.len() / (2 * SAMPLES);
            let new = table.ids.binary_search(&self.ids[old]);
            !new.is_ok_and(|new| table.keys[new] == self.keys[old])
        };
        table.turn == 0.0 && !self.ids.is_empty() && (0..SAMPLES).filter(has_moved).nth(1).is_none()
    }

    /// Rewrites the old order in the new table's indices, without the items that have left, and lists
    /// in `apart` those that have entered. With `by_key`, an item that moved has left and entered.
    #[simd]
    pub(super) fn follow<S: Simd>(
        &mut self,
        simd: S,
        table: Table<'_>,
        by_key: bool,
        successors: &mut Vec<u32>,
        apart: &mut Vec<Item>,
    ) {
        let successors = room(successors, self.ids.len());
        let (mut old, mut new) = (0, 0);
        while old < self.ids.len() && new < table.ids.len() {
            // Most items stay, so take them a vector at a time.
            let mut same = matches(simd, &self.ids[old..], &table.ids[new..]);
            if by_key {
                same &= matches(simd, &self.keys[old..], &table.keys[new..]);
            }
            if same & 1 != 0 {
                count_from(simd, new as u32, &mut successors[old..]);
                let run = same.trailing_ones() as usize;
                (old, new) = (old + run, new + run);
            } else if self.ids[old] <= table.ids[new] {
                // Whole clusters leave and enter, so these come in runs too.
                let left = self.ids[old..].iter().take_while(|&&id| id < table.ids[new]).count().max(1);
                successors[old..old + left].fill(GONE);
                old += left;
            } else {
                while table.ids.get(new).is_some_and(|&id| id < self.ids[old]) {
                    apart.push(Item::at(table.keys, new as u32));
                    new += 1;
                }
            }
        }
        successors[old..].fill(GONE);
        apart.extend((new..table.ids.len()).map(|new| Item::at(table.keys, new as u32)));

        self.order.iter_mut().for_each(|index| *index = successors[*index as usize]);
        drop_gone(simd, &mut self.order);
    }

    /// Keeps a sorted table for the next frame.
    pub(super) fn keep(&mut self, table: Table<'_>, same_ids: bool, cores: Cores) {
        if !same_ids {
            cores.copy(table.ids, &mut self.ids);
        }
        cores.copy(table.keys, &mut self.keys);
    }
}

/// The part of a turn that reversing the list does not undo.
fn residual(turn: f32) -> f32 {
    turn.abs().min((PI - turn.abs()).abs())
}

/// Closes the gaps in a list, a vector at a time.
#[inline(always)]
fn drop_gone<S: Simd>(simd: S, order: &mut Vec<u32>) {
    order.resize(order.len().next_multiple_of(16), GONE);
    let mut kept = 0;
    for start in (0..order.len()).step_by(16) {
        let indices = u32x16::from_slice(simd, &order[start..start + 16]);
        let stayed = indices.simd_ne(GONE);
        indices.compress(stayed).store_slice(&mut order[kept..kept + 16]);
        kept += stayed.to_bitmask().count_ones() as usize;
    }
    order.truncate(kept);
}

/// A bit for each of the first 16 places at which `a` and `b` agree; for the first only, near the end.
#[inline(always)]
fn matches<S: Simd>(simd: S, a: &[u32], b: &[u32]) -> u64 {
    match (a.first_chunk(), b.first_chunk()) {
        (Some(a), Some(b)) => {
            u32x16::load_array_ref(simd, a).simd_eq(u32x16::load_array_ref(simd, b)).to_bitmask()
        }
        _ => u64::from(a[0] == b[0]),
    }
}

/// Numbers the first 16 places from `first`; the first only, near the end.
#[inline(always)]
fn count_from<S: Simd>(simd: S, first: u32, places: &mut [u32]) {
    match places.first_chunk_mut() {
        Some(places) => (u32x16::from_fn(simd, |lane| lane as u32) + first).store_array(places),
        None => places[0] = first,
    }
}
