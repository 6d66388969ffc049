//! How often each test decided.

use std::ops::AddAssign;

/// How often each overlap test decided, cheapest first, and what was done when none did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OverlapCounts {
    /// Pieces in the ordered list that the painter was given.
    pub pieces: u64,
    /// Nothing else had reached the piece's block.
    pub by_rectangle: u64,
    /// The ranges of depth did not meet.
    pub by_depth_extent: u64,
    /// The masks did not meet.
    pub by_projection: u64,
    /// The piece lay on the far side of the other's plane.
    pub by_plane_side: u64,
    /// The piece was wholly in front of one that the sort had put nearer.
    pub swaps: u64,
    /// The piece was partly in front and partly behind, and was cut.
    pub splits: u64,
}

impl AddAssign for OverlapCounts {
    fn add_assign(&mut self, more: Self) {
        self.pieces += more.pieces;
        self.by_rectangle += more.by_rectangle;
        self.by_depth_extent += more.by_depth_extent;
        self.by_projection += more.by_projection;
        self.by_plane_side += more.by_plane_side;
        self.swaps += more.swaps;
        self.splits += more.splits;
    }
}
