//! The overlap tests, swap and split.
//!
//! Newell, Newell and Sancha (1972) sort polygons by depth and then test each doubtful pair, cheapest
//! test first. On whole polygons that is quadratic and can split for ever. On *pieces*, a polygon's
//! samples in one block, it is neither: a cut only divides a mask, so it makes no new geometry.
//! Drawings have no samples, so [`whole`] runs the tests on polygons after all, and bounds both.

mod block;
mod contenders;
mod counts;
mod pieces;
mod rule;
mod stack;
pub(crate) mod whole;

pub(crate) use block::{Block, Piece};
pub use counts::OverlapCounts;
pub(crate) use pieces::{PieceOrder, Settling};
pub(crate) use rule::{Contender, TIE, nearness_margin};
