//! Delta sorting on all cores.
//!
//! Last frame's order is cut into even chunks, which are insertion-sorted side by side. What is still
//! out of order then lies in the overlaps, where the end of one chunk is greater than the start of the
//! next. They are sorted from the first to the last, so one that spans many chunks comes out right too.

use fearless_simd::Level;
use rayon::prelude::*;

use super::{
    Memory, Sorter, Table,
    cores::Cores,
    insertion::{self, Budget, Effort},
    item::Item,
    room,
};
use crate::simd::dispatch;

/// A shorter chunk is repaired sooner than another thread can be woken.
const SHORTEST_CHUNK: usize = 16_384;
/// Chunks for each thread, so that uneven disorder evens out.
const CHUNKS_PER_THREAD: usize = 8;

impl Sorter {
    pub(super) fn parallel_delta<'a>(
        &mut self,
        table: Table<'_>,
        memory: &'a mut Memory,
        budget: Budget,
    ) -> &'a [u32] {
        if table.keys.len() < 2 * SHORTEST_CHUNK {
            return self.delta(table, memory, budget);
        }
        self.repair(table, memory, budget, Cores::All, |sorter, order, stayed| {
            let chunks = rayon::current_num_threads() * CHUNKS_PER_THREAD;
            let chunk = stayed.div_ceil(chunks.min(stayed / SHORTEST_CHUNK).max(1));
            let items = room(&mut sorter.items, stayed);
            let effort = sort_in_chunks(sorter.level, table.keys, &order[..stayed], items, chunk, budget);
            if effort.finished {
                sorter.merge(stayed, order, Cores::All);
            }
            effort
        })
    }
}

/// Fills `items` with the table's items at `indices`, sorted, `chunk` of them to a task.
pub(super) fn sort_in_chunks(
    level: Level,
    keys: &[u32],
    indices: &[u32],
    items: &mut [Item],
    chunk: usize,
    budget: Budget,
) -> Effort {
    let mut effort = (indices.par_chunks(chunk).zip(items.par_chunks_mut(chunk)))
        .map(|(indices, items)| dispatch!(level, simd => insertion::sort(simd, keys, indices, items, budget)))
        .reduce(|| Effort::NONE, Effort::and);

    let len = items.len();
    for seam in (chunk..len).step_by(chunk) {
        if !effort.finished {
            break;
        }
        let allowed = budget.allowance(len, len).saturating_sub(effort.moves);
        effort = effort.and(sort_overlap(&mut items[..len.min(seam + chunk)], seam, allowed));
    }
    effort
}

/// Sorts `items`, which are in order on each side of `seam`.
fn sort_overlap(items: &mut [Item], seam: usize, allowed: u64) -> Effort {
    let (before, after) = items.split_at(seam);
    let start = before.partition_point(|&item| item < after[0]);
    let end = seam + after.partition_point(|&item| item < before[seam - 1]);
    insertion::extend(&mut items[start..end], seam - start, allowed)
}
