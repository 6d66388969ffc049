//! Depth sorts over a table of keys and ids, one strategy a file. They know nothing of polygons.
//!
//! Every strategy but [`Sort::Radix16`] and [`Sort::None`] gives the same stable order, so they differ
//! in time only. Once their buffers have grown, none allocates for a list too short to be threaded.
//!
//! ```
//! use impasto::sort::{Memory, Sort, Sorter, Table};
//!
//! let (mut sorter, mut memory) = (Sorter::default(), Memory::default());
//! let frame = Table { keys: &[30, 10, 20], ids: &[1, 2, 3], turn: 0.0 };
//! assert_eq!(sorter.sort(Sort::Delta, frame, &mut memory), [1, 2, 0]);
//!
//! // Item 2 has left, and item 4 has come into view.
//! let frame = Table { keys: &[31, 21, 25], ids: &[1, 3, 4], turn: 0.0 };
//! assert_eq!(sorter.sort(Sort::Delta, frame, &mut memory), [1, 2, 0]);
//! ```

mod cores;
mod delta;
mod digit;
mod hierarchical;
mod insertion;
mod item;
mod linked;
mod memory;
mod parallel_delta;
mod radix;
mod radix16;
#[cfg(test)]
mod tests;
mod threaded_radix;
mod window;

use fearless_simd::Level;
pub use hierarchical::sort_siblings;
pub use memory::Memory;

use self::{insertion::Budget, item::Item};

/// Radix sorts a list this short sooner than its last order can be recalled.
const LONGEST_NOT_REPAIRED: usize = 48;

/// A way to sort, in the order of the viewer's keys 1 to 9.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Sort {
    /// Chooses one of the others for each frame.
    #[default]
    Auto,
    /// Radix sort on full-precision keys.
    Radix,
    /// Repairs last frame's order by insertion, and falls back to radix.
    Delta,
    /// Repairs last frame's order in chunks, on all cores.
    ParallelDelta,
    /// Objects, then their clusters, then polygons among their siblings.
    Hierarchical,
    /// Two radix passes over a 16-bit key.
    Radix16,
    /// Insertion into a linked list, from the last position.
    Linked,
    /// The standard library's comparison sort.
    Std,
    /// No sort: the overlap tests do all the work.
    None,
}

/// A list to sort.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    /// The least key sorts first, and equal keys keep their order.
    pub keys: &'a [u32],
    /// A name for each item that lasts from frame to frame, in strictly ascending order.
    pub ids: &'a [u32],
    /// The angle by which the view has turned since the last frame, in radians.
    pub turn: f32,
}

/// What sorting took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SortCounts {
    /// Places that items were moved by insertion.
    pub moves: u64,
    /// Lists on which a sort ran out of budget and left the work to radix.
    pub fallbacks: u64,
}

/// Sorts one list after another, reusing its buffers.
#[derive(Debug)]
pub struct Sorter {
    /// The widest vector instructions to use.
    pub(crate) level: Level,
    /// The answer, of the sorts that keep none in a [`Memory`].
    order: Vec<u32>,
    /// The list being sorted.
    items: Vec<Item>,
    /// Items that last frame's order cannot place, or else scratch.
    apart: Vec<Item>,
    radix: radix::Radix,
    threaded: threaded_radix::ThreadedRadix,
    /// For each of last frame's items, its index in this frame's table.
    successors: Vec<u32>,
    links: Vec<linked::Link>,
    /// The work since this was last reset.
    pub counts: SortCounts,
}

impl Default for Sorter {
    fn default() -> Self {
        Self {
            level: Level::new(),
            order: Vec::new(),
            items: Vec::new(),
            apart: Vec::new(),
            radix: radix::Radix::default(),
            threaded: threaded_radix::ThreadedRadix::default(),
            successors: Vec::new(),
            links: Vec::new(),
            counts: SortCounts::default(),
        }
    }
}

impl Sorter {
    /// The table's indices, in sorted order. `memory` belongs to the list: pass the same one each frame.
    ///
    /// # Panics
    /// A sort that starts from last frame's order panics unless the table has one id for each key.
    pub fn sort<'a>(&'a mut self, sort: Sort, table: Table<'_>, memory: &'a mut Memory) -> &'a [u32] {
        let afresh = match sort {
            Sort::Auto if table.keys.len() <= LONGEST_NOT_REPAIRED => Self::radix,
            Sort::Auto => return self.parallel_delta(table, memory, Budget::BREAK_EVEN),
            Sort::Delta => return self.delta(table, memory, Budget::LINEAR),
            Sort::ParallelDelta => return self.parallel_delta(table, memory, Budget::LINEAR),
            Sort::Linked => return self.linked(table, memory, Budget::LINEAR),
            Sort::Radix | Sort::Hierarchical => Self::radix,
            Sort::Radix16 => Self::radix16,
            Sort::Std => Self::std,
            Sort::None => Self::none,
        };
        self.answer(table.keys, afresh)
    }

    /// Lends `sort` a place for the order of `keys`.
    fn answer(&mut self, keys: &[u32], sort: impl FnOnce(&mut Self, &[u32], &mut [u32])) -> &[u32] {
        let mut order = std::mem::take(&mut self.order);
        sort(self, keys, room(&mut order, keys.len()));
        self.order = order;
        &self.order[..keys.len()]
    }

    fn std(&mut self, keys: &[u32], order: &mut [u32]) {
        let items = room(&mut self.items, keys.len());
        item::pack(keys, 0, items);
        items.sort_unstable();
        item::unpack(items, order);
    }

    fn none(&mut self, _: &[u32], order: &mut [u32]) {
        order.iter_mut().zip(0..).for_each(|(place, index)| *place = index);
    }
}

/// The first `len` places of a scratch buffer, which grows if it must. They hold what was last put there.
#[inline]
fn room<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}
