//! Insertion sort within a budget: linear on a nearly sorted list, and quick to give up on any other.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::item::{self, Item};

/// The greatest items so far stay in registers, where a new one finds its place without a branch.
/// Most moves are this short, and a mispredicted branch costs as much as sorting an item by radix.
const WINDOW: usize = 3;
/// Items fetched at a time, so that a hopeless list is given up before most of it is read.
const BLOCK: usize = 512;
/// With fewer than one item in this many out of place, it is quicker to look for them.
const SPARSE: usize = 16;

/// The moves that a sort may make for each item before it leaves the list to radix.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget(u64);

impl Budget {
    /// Keeps a sort linear, at worst a few times slower than radix.
    pub const LINEAR: Self = Self(8);
    /// About where insertion stops being quicker than radix.
    pub const BREAK_EVEN: Self = Self(1);

    /// The moves allowed on the first `done` items of `len`. An eighth of the list's allowance is
    /// advanced, for a list whose disorder comes early.
    pub fn allowance(self, done: usize, len: usize) -> u64 {
        self.0 * (done + (len / 8).min(BLOCK * 4)) as u64
    }
}

/// What an attempt at sorting took.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort {
    pub moves: u64,
    /// False if the budget ran out, which leaves the items in no useful state.
    pub finished: bool,
}

impl Effort {
    pub const NONE: Self = Self { moves: 0, finished: true };

    pub fn and(self, other: Self) -> Self {
        Self { moves: self.moves + other.moves, finished: self.finished && other.finished }
    }
}

/// Fills `items` with the table's items at `indices`, sorted.
#[simd]
pub(super) fn sort<S: Simd>(
    simd: S,
    keys: &[u32],
    indices: &[u32],
    items: &mut [Item],
    budget: Budget,
) -> Effort {
    let mut effort = Effort::NONE;
    for start in (0..indices.len()).step_by(BLOCK) {
        let end = indices.len().min(start + BLOCK);
        item::gather(keys, &indices[start..end], &mut items[start..end]);
        let allowed = budget.allowance(end, indices.len()).saturating_sub(effort.moves);
        effort = effort.and(extend_sparsely(simd, &mut items[..end], start.max(1), allowed));
        if !effort.finished {
            break;
        }
    }
    effort
}

/// Like [`extend`], but skips what is in order a vector at a time, for as long as most is.
#[inline(always)]
fn extend_sparsely<S: Simd>(simd: S, items: &mut [Item], sorted: usize, allowed: u64) -> Effort {
    let (mut next, mut moves, mut misplaced) = (sorted, 0, 0);
    while let Some(run) = items[next - 1..].first_chunk::<9>() {
        let descents = item::load(simd, &run[1..]).simd_lt(item::load(simd, run)).to_bitmask();
        if descents == 0 {
            next += 8;
            continue;
        }
        next += descents.trailing_zeros() as usize;
        misplaced += 1;
        if misplaced > 2 + (next - sorted) / SPARSE || moves > allowed {
            break;
        }
        moves += sink(items, next);
        next += 1;
    }
    Effort { moves, finished: true }.and(extend(items, next, allowed.saturating_sub(moves)))
}

/// Sorts `items`, of which the first `sorted` are in order, unless that takes more than `allowed` moves.
pub(super) fn extend(items: &mut [Item], sorted: usize, allowed: u64) -> Effort {
    let start = sorted.max(WINDOW + 1).min(items.len());
    let mut moves = (sorted..start).map(|place| sink(items, place)).sum();
    let Some(&(mut window)) = items[..start].last_chunk::<WINDOW>() else {
        return Effort { moves, finished: true };
    };
    for next in start..items.len() {
        let mut least = items[next];
        for held in window.iter_mut().rev() {
            moves += u64::from(least < *held);
            (least, *held) = (least.min(*held), least.max(*held));
        }
        let place = next - WINDOW;
        items[place] = least;
        if least < items[place - 1] {
            moves += sink(items, place);
            if moves > allowed {
                return Effort { moves, finished: false };
            }
        }
    }
    let end = items.len() - WINDOW;
    items[end..].copy_from_slice(&window);
    Effort { moves, finished: true }
}

/// Moves the item at `from` back among the sorted items before it, and says how far.
#[inline(always)]
fn sink(items: &mut [Item], from: usize) -> u64 {
    let item = items[from];
    let mut place = from;
    while place > 0 && item < items[place - 1] {
        items[place] = items[place - 1];
        place -= 1;
    }
    items[place] = item;
    (from - place) as u64
}
