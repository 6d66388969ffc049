//! Delta sorting, after TAD's "Sorting Out The Performance Problem": repair last frame's order.
//!
//! The items that stayed are taken in their old order and insertion-sorted. Those that came into view
//! are sorted apart and merged in. When only a few keys have changed, their items are treated the same
//! way, however far they went. A list that would cost more than the budget is left to radix.

use fearless_simd::prelude::*;

use super::{
    Memory, Sorter, Table,
    cores::Cores,
    insertion::{self, Budget, Effort},
    item::{self, Item},
    room,
};
use crate::simd::dispatch;

impl Sorter {
    pub(super) fn delta<'a>(
        &mut self,
        table: Table<'_>,
        memory: &'a mut Memory,
        budget: Budget,
    ) -> &'a [u32] {
        self.repair(table, memory, budget, Cores::One, |sorter, order, stayed| {
            let (old_order, items) = (&order[..stayed], room(&mut sorter.items, stayed));
            let effort =
                dispatch!(sorter.level, simd => insertion::sort(simd, table.keys, old_order, items, budget));
            if effort.finished {
                sorter.merge(stayed, order, Cores::One);
            }
            effort
        })
    }

    /// What every sort with a memory does. `place` is given an order that starts with the items that
    /// stayed, as they were, and how many they are. The others are in `self.apart`. It finishes the order,
    /// or gives up.
    pub(super) fn repair<'a>(
        &mut self,
        table: Table<'_>,
        memory: &'a mut Memory,
        budget: Budget,
        cores: Cores,
        place: impl FnOnce(&mut Self, &mut [u32], usize) -> Effort,
    ) -> &'a [u32] {
        let len = table.keys.len();
        assert_eq!(len, table.ids.len(), "each key needs an id");
        memory.prefetch();
        // Equal keys have the same order, whatever their names.
        if cores.equal(table.keys, &memory.keys) {
            return &memory.order;
        }

        let same_ids = cores.equal(table.ids, &memory.ids);
        let allowed = budget.allowance(len, len);
        let is_tried = !memory.expects_more_than(allowed, table.turn) && self.recall(table, memory, same_ids);
        let stayed = memory.order.len();
        memory.order.resize(len, 0);
        let mut effort = Effort { moves: 0, finished: false };
        if is_tried {
            effort = place(self, &mut memory.order, stayed);
            // An unfinished sort's cost is unknown, but more than the budget.
            memory.learn(if effort.finished { effort.moves } else { 2 * allowed }, table.turn);
        }
        self.counts.moves += effort.moves;
        if !effort.finished {
            self.counts.fallbacks += u64::from(len > 0);
            self.radix(table.keys, &mut memory.order);
        }
        memory.keep(table, same_ids, cores);
        &memory.order
    }

    /// Parts the table between `memory.order` and `self.apart`, and says whether most of it stayed.
    fn recall(&mut self, table: Table<'_>, memory: &mut Memory, same_ids: bool) -> bool {
        self.apart.clear();
        let by_key = memory.is_mostly_still(table);
        if by_key || !same_ids {
            let (successors, apart) = (&mut self.successors, &mut self.apart);
            dispatch!(self.level, simd => memory.follow(simd, table, by_key, successors, apart));
        }
        memory.face(table.turn);
        memory.order.len() >= self.apart.len()
    }

    /// Writes the order: the first `stayed` items, which are sorted, with those apart put in their places.
    pub(super) fn merge(&mut self, stayed: usize, order: &mut [u32], cores: Cores) {
        let (level, stayed) = (self.level, &self.items[..stayed]);
        if self.apart.is_empty() {
            let unpack =
                |items: &[Item], order: &mut [u32]| dispatch!(level, _ => item::unpack(items, order));
            return cores.convert(stayed, order, unpack);
        }
        dispatch!(level, simd => merge(simd, stayed, self.radix.sort(simd, &mut self.apart), order));
    }
}

/// Merges two sorted lists. The search for each entrant's place starts where the last one went.
#[inline(always)]
fn merge<S: Simd>(simd: S, mut stayed: &[Item], entrants: &[Item], order: &mut [u32]) {
    /// Places searched at once, without a branch.
    const STRIDE: usize = 8;
    let (mut done, mut entered) = (0, 0);
    while let Some(&entrant) = entrants.get(entered) {
        let (passed, is_placed) = match stayed.first_chunk::<STRIDE>() {
            Some(next) => {
                item::unpack(next, &mut order[done..done + STRIDE]);
                let passed = item::load(simd, next).simd_lt(entrant.0).to_bitmask();
                let passed = passed.count_ones() as usize;
                (passed, passed < STRIDE)
            }
            None => {
                item::unpack(stayed, &mut order[done..]);
                (stayed.iter().filter(|&&item| item < entrant).count(), true)
            }
        };
        // If this is not yet the entrant's place, the next round overwrites it.
        order[done + passed] = entrant.index();
        stayed = &stayed[passed..];
        done += passed + usize::from(is_placed);
        entered += usize::from(is_placed);
    }
    item::unpack(stayed, &mut order[done..]);
}
