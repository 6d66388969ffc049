//! Depth sorts over a table of keys and ids, one strategy a file. They know nothing of polygons.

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

/// The order that one list had last frame.
#[derive(Debug, Default)]
pub struct Memory {}

/// Sorts one list after another, reusing its buffers.
#[derive(Debug, Default)]
pub struct Sorter {
    order: Vec<u32>,
    /// The work since this was last reset.
    pub counts: SortCounts,
}

impl Sorter {
    /// The table's indices, in sorted order.
    pub fn sort(&mut self, sort: Sort, table: Table<'_>, _memory: &mut Memory) -> &[u32] {
        self.order.clear();
        self.order.extend(0..table.keys.len() as u32);
        if sort != Sort::None {
            self.order.sort_unstable_by_key(|&index| (table.keys[index as usize], index));
        }
        &self.order
    }
}
