//! The overlap tests, swap and split.

mod counts;

pub use counts::OverlapCounts;
