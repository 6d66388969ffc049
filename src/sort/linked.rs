//! Insertion into a linked list, searching each time from the last insertion.
//!
//! Nothing is shifted to make room, but each step of the search waits for the one before it. Items
//! arrive in last frame's order, and then those that came into view, in an order of their own.

use super::{
    Memory, Sorter, Table,
    cores::Cores,
    insertion::{Budget, Effort},
    item::Item,
};
use crate::simd::dispatch;

/// An item and the places of its neighbours in the list.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    item: Item,
    previous: u32,
    next: u32,
}

/// The two links that end every search: no item is less than the first or greater than the second.
const ENDS: [Link; 2] =
    [Link { item: Item(0), previous: 0, next: 1 }, Link { item: Item::LAST, previous: 0, next: 1 }];

impl Sorter {
    pub(super) fn linked<'a>(
        &mut self,
        table: Table<'_>,
        memory: &'a mut Memory,
        budget: Budget,
    ) -> &'a [u32] {
        self.repair(table, memory, budget, Cores::One, |sorter, order, stayed| {
            let entrants = dispatch!(sorter.level, simd => sorter.radix.sort(simd, &mut sorter.apart));
            let items = order[..stayed]
                .iter()
                .map(|&index| Item::at(table.keys, index))
                .chain(entrants.iter().copied());
            let effort = link(items, table.keys.len(), budget, &mut sorter.links);
            if effort.finished {
                read(&sorter.links, order);
            }
            effort
        })
    }
}

/// Makes a sorted list of `len` items. Each link that a search passes counts as a move.
fn link(items: impl Iterator<Item = Item>, len: usize, budget: Budget, links: &mut Vec<Link>) -> Effort {
    links.clear();
    links.extend(ENDS);
    let (mut cursor, mut moves) = (0, 0);
    for (done, item) in items.enumerate() {
        while item < links[cursor].item {
            cursor = links[cursor].previous as usize;
            moves += 1;
        }
        let mut next = links[cursor].next as usize;
        while links[next].item < item {
            (cursor, next) = (next, links[next].next as usize);
            moves += 1;
        }
        if moves > budget.allowance(done + 1, len) {
            return Effort { moves, finished: false };
        }
        let new = links.len();
        links.push(Link { item, previous: cursor as u32, next: next as u32 });
        (links[cursor].next, links[next].previous) = (new as u32, new as u32);
        cursor = new;
    }
    Effort { moves, finished: true }
}

fn read(links: &[Link], order: &mut [u32]) {
    let mut link = links[0];
    for index in order {
        link = links[link.next as usize];
        *index = link.item.index();
    }
}
