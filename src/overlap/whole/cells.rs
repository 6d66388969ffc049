//! Halves the page until each cell holds few polygons, so that only neighbours are ever tested.
//!
//! As in Warnock's method (1969), an opaque polygon that surrounds a cell rids it of all that lies
//! behind. Cells are independent of each other, and are the unit of threading.

use std::cmp::Reverse;

use super::{Rect, Stage};
use crate::budget::{Budget, TooMuchWork};

/// Smaller cells cut more polygons in two, and larger ones test more pairs.
const FEW: usize = 64;
/// Around the hub of a fan, no cell holds few polygons. This is in pixels.
const LEAST_SIDE: f64 = 0.25;
/// Halving stops once it has failed this often to part the polygons, as in a stack of large ones.
const MOST_STALLS: u8 = 3;
/// Off the middle, so that cells' sides do not run along the edges of a symmetrical model.
const SPLIT_AT: f64 = 0.493_7;
/// Cells with fewer polygons are not worth another thread.
const LEAST_SHARED: usize = 1024;
/// Each takes four bytes.
const MOST_MEMBERS: u64 = 250_000_000;

/// A part of the page.
pub(crate) struct Cell {
    pub rect: Rect,
    /// The polygons that may show in it, nearest first.
    pub members: Vec<u32>,
}

/// What becomes of a polygon in a cell where one that surrounds the cell hides it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hidden {
    Dropped,
    Kept,
}

#[derive(PartialEq)]
enum Reach {
    Misses,
    Touches,
    Surrounds,
}

impl Stage {
    /// The cells that `members` reach.
    pub fn cells(&self, members: &[u32], hidden: Hidden) -> Result<Vec<Cell>, TooMuchWork> {
        let (mut cells, budget) = (Vec::new(), Budget::new(MOST_MEMBERS, "pieces of polygons"));
        self.divide(self.cell(self.page, members, hidden), 0, (hidden, &budget), &mut cells)?;
        Ok(cells)
    }

    fn divide(
        &self,
        mut cell: Cell,
        stalls: u8,
        (hidden, budget): (Hidden, &Budget),
        cells: &mut Vec<Cell>,
    ) -> Result<(), TooMuchWork> {
        let (count, size) = (cell.members.len(), cell.rect.size());
        if count <= FEW || size.max_element() < LEAST_SIDE || stalls == MOST_STALLS {
            cell.members.sort_by_cached_key(|&member| {
                Reverse((self.nearness_in(member, &cell.rect)[1].to_bits(), member))
            });
            cells.extend((count > 0).then_some(cell));
            return budget.spend(count);
        }
        let (axis, mut halves) = (size.max_position(), [cell.rect; 2]);
        let middle = cell.rect.low[axis] + size[axis] * SPLIT_AT;
        (halves[0].high[axis], halves[1].low[axis]) = (middle, middle);
        let [first, second] = halves.map(|half| self.cell(half, &cell.members, hidden));
        drop(cell);
        let stalls = stalls + u8::from(first.members.len().min(second.members.len()) > count - count / 8);
        if count < LEAST_SHARED {
            self.divide(first, stalls, (hidden, budget), cells)?;
            return self.divide(second, stalls, (hidden, budget), cells);
        }
        let mut later = Vec::new();
        let outcomes = rayon::join(
            || self.divide(first, stalls, (hidden, budget), cells),
            || self.divide(second, stalls, (hidden, budget), &mut later),
        );
        cells.append(&mut later);
        outcomes.0.and(outcomes.1)
    }

    fn cell(&self, rect: Rect, candidates: &[u32], hidden: Hidden) -> Cell {
        let (mut members, mut horizon) = (Vec::with_capacity(candidates.len()), 0f64);
        for &candidate in candidates {
            let reach = self.reach(candidate, &rect);
            if reach == Reach::Surrounds && self.polygon(candidate).is_opaque {
                horizon = horizon.max(self.nearness_in(candidate, &rect)[0]);
            }
            members.extend((reach != Reach::Misses).then_some(candidate));
        }
        if horizon > 0.0 && hidden == Hidden::Dropped {
            // Hidden segments stay, to be dashed.
            members
                .retain(|&member| self.nearness_in(member, &rect)[1] >= horizon || self.is_segment(member));
        }
        Cell { rect, members }
    }

    #[inline]
    fn reach(&self, polygon: u32, rect: &Rect) -> Reach {
        let bounds = &self.extent(polygon).rect;
        if !bounds.meets(rect) {
            return Reach::Misses;
        }
        // A small polygon's rectangle is as good as its edges.
        if bounds.size().element_sum() < rect.size().min_element() {
            return Reach::Touches;
        }
        let mut surrounds = bounds.contains(rect);
        for [from, to] in self.polygon(polygon).edges() {
            let inward = (to - from).truncate().perp();
            let (height, spread) = (inward.dot(rect.centre() - from.truncate()), rect.spread(inward));
            if height < -spread {
                return Reach::Misses;
            }
            surrounds &= height > spread;
        }
        if surrounds { Reach::Surrounds } else { Reach::Touches }
    }

    /// Bounds on a polygon's nearness within a rectangle, the farther first.
    pub(super) fn nearness_in(&self, polygon: u32, rect: &Rect) -> [f64; 2] {
        let extent = self.extent(polygon);
        let plane = extent.contender.plane;
        let (middle, spread) = (plane.at(rect.centre()), rect.spread(plane.gradient));
        let [far, near] = [middle - spread, middle + spread]
            .map(|nearness| nearness.min(extent.near / extent.margin).max(extent.far));
        [far, near * extent.margin]
    }
}
