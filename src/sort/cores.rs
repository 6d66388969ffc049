//! Whole-list copies and comparisons, on one core or on all.
//!
//! Repairing a nearly sorted list is so quick that these would otherwise limit what threads can gain.

use rayon::prelude::*;

/// Items that one task copies or compares.
const CHUNK: usize = 32_768;

/// Who works on a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cores {
    One,
    All,
}

impl Cores {
    pub fn equal(self, a: &[u32], b: &[u32]) -> bool {
        match self {
            Self::One => a == b,
            Self::All => {
                a.len() == b.len()
                    && a.first() == b.first()
                    && a.par_chunks(CHUNK).zip(b.par_chunks(CHUNK)).all(|(a, b)| a == b)
            }
        }
    }

    pub fn copy(self, from: &[u32], to: &mut Vec<u32>) {
        to.resize(from.len(), 0);
        self.convert(from, to, |from, to| to.copy_from_slice(from));
    }

    /// Calls `convert` on matching parts of two slices of one length.
    pub fn convert<T: Sync>(self, from: &[T], to: &mut [u32], convert: impl Fn(&[T], &mut [u32]) + Sync) {
        match self {
            Self::One => convert(from, to),
            Self::All => {
                from.par_chunks(CHUNK).zip(to.par_chunks_mut(CHUNK)).for_each(|(from, to)| convert(from, to));
            }
        }
    }
}
