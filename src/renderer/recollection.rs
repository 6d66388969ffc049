//! What a tile remembers of its last frame, for the sorts that start from it.
//!
//! Besides the order, a tile that had much hidden remembers which clusters were not. Those are sorted and
//! settled first, after which most of the others prove to be hidden again and never reach a sort. This is
//! only a guess at what to do first: every cluster is still tested in every frame.

use itertools::Itertools;

use crate::{
    geometry::{ClusterRef, Visit},
    sort::Memory,
};

/// With a greater share of its clusters open, a tile saves less than it loses by settling the newly open
/// ones out of turn, so it takes all as one list.
const MOST_OPEN: f32 = 0.85;

#[derive(Debug, Default)]
pub(super) struct Recollection {
    /// The order of the opaque polygons, or of all if they were one list.
    pub order: Memory,
    pub glass_order: Memory,
    /// The opaque clusters that were not hidden, in the scene's order. If it is empty, all count as open.
    open: Vec<ClusterRef>,
}

impl Recollection {
    /// Parts the visits into the opaque ones that were not hidden, the other opaque ones, and the
    /// translucent ones. Returns where the first two parts end. Each stays in the scene's order.
    pub fn part(&self, visits: &mut Vec<Visit>, spare: &mut Vec<Visit>) -> [usize; 2] {
        let mut open = self.open.as_slice();
        spare.clear();
        visits.retain(|visit| {
            while open.first().is_some_and(|&cluster| cluster < visit.of) {
                open = &open[1..];
            }
            let is_known = visit.is_opaque && (self.open.is_empty() || open.first() == Some(&visit.of));
            if !is_known {
                spare.push(*visit);
            }
            is_known
        });
        let known = visits.len();
        visits.extend(spare.iter().filter(|visit| visit.is_opaque));
        let opaque = visits.len();
        visits.extend(spare.iter().filter(|visit| !visit.is_opaque));
        [known, opaque]
    }

    /// Notes which visits of the first two parts are not hidden in the finished tile.
    #[inline(always)]
    pub fn keep(&mut self, [known, others]: [&[Visit]; 2], is_hidden: impl Fn(&Visit) -> bool) {
        self.open.clear();
        for visit in known.iter().merge_by(others, |a, b| a.of <= b.of) {
            if !is_hidden(visit) {
                self.open.push(visit.of);
            }
        }
        if (self.open.len() as f32) > MOST_OPEN * (known.len() + others.len()) as f32 {
            self.open.clear();
        }
    }
}
