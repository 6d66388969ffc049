//! What a tile remembers of its last frame, for the sorts that start from it.
//!
//! Besides the order, it remembers which clusters showed. Those are sorted and settled first, after
//! which most of the others prove to be hidden and never reach the sort. This is only a guess at what
//! to do first: every cluster is still tested in every frame.

use itertools::Itertools;

use crate::{
    geometry::{ClusterRef, Packs, Visit},
    sort::Memory,
};

#[derive(Debug, Default)]
pub(super) struct Recollection {
    /// The order of the likely polygons, and of the rest.
    pub orders: [Memory; 2],
    /// The clusters that had a piece, in the scene's order.
    shown: Vec<ClusterRef>,
}

impl Recollection {
    /// Moves the visits that are likely to hide others to the front, and returns how many they are.
    /// Both parts stay in the scene's order.
    pub fn put_likely_first(&self, visits: &mut Vec<Visit>, spare: &mut Vec<Visit>) -> usize {
        let mut shown = self.shown.as_slice();
        spare.clear();
        spare.extend(visits.extract_if(.., |visit| {
            while shown.first().is_some_and(|&cluster| cluster < visit.of) {
                shown = &shown[1..];
            }
            !(visit.is_opaque && (self.shown.is_empty() || shown.first() == Some(&visit.of)))
        }));
        let count = visits.len();
        visits.append(spare);
        count
    }

    /// Notes which packs showed. The first `likely` of them came from the likely visits.
    pub fn keep(&mut self, packs: &Packs, likely: usize, is_shown: &[bool]) {
        let shown = |range: std::ops::Range<usize>| {
            range.filter(|&pack| is_shown[pack]).map(|pack| packs.get(pack).0.of)
        };
        self.shown.clear();
        self.shown.extend(shown(0..likely).merge(shown(likely..packs.len())));
    }
}
