//! Halves the page until each cell holds few polygons, so that only neighbours are ever tested.
//!
//! As in Warnock's method (1969), an opaque polygon that surrounds a cell rids it of all that lies
//! behind. Cells are independent of each other, and are the unit of threading.

use std::cmp::Reverse;

use glam::Vec2;
use rayon::prelude::*;

use super::{Extent, Rect, Stage};
use crate::{
    budget::{Budget, TooMuchWork},
    simd::retain_unpredictably,
};

/// Smaller cells cut more polygons in two, and larger ones test more pairs.
const FEW: usize = 160;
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

/// A cell that may yet be halved.
struct Draft {
    rect: Rect,
    members: Vec<Member>,
}

/// A polygon with a copy of its bounds, so that halving reads one list in order.
#[derive(Clone, Copy)]
struct Member {
    polygon: u32,
    low: Vec2,
    high: Vec2,
    near: f32,
}

#[derive(PartialEq)]
enum Reach {
    Misses,
    Touches,
    Surrounds,
}

impl Stage {
    /// The cells that `polygons` reach.
    pub fn cells(&self, polygons: &[u32], hidden: Hidden) -> Result<Vec<Cell>, TooMuchWork> {
        let member = |&polygon: &u32| {
            let Extent { rect, near, .. } = self.extent(polygon);
            let (low, high) = (rect.low.as_vec2().map(f32::next_down), rect.high.as_vec2().map(f32::next_up));
            Member { polygon, low, high, near: (*near as f32).next_up() }
        };
        let page = self.draft(self.page, &polygons.par_iter().map(member).collect::<Vec<_>>(), hidden);
        let (mut cells, budget) = (Vec::new(), Budget::new(MOST_MEMBERS, "pieces of polygons"));
        self.divide(page, 0, (hidden, &budget), &mut cells)?;
        Ok(cells)
    }

    fn divide(
        &self,
        draft: Draft,
        stalls: u8,
        (hidden, budget): (Hidden, &Budget),
        cells: &mut Vec<Cell>,
    ) -> Result<(), TooMuchWork> {
        let (rect, count, size) = (draft.rect, draft.members.len(), draft.rect.size());
        if count <= FEW || size.max_element() < LEAST_SIDE || stalls == MOST_STALLS {
            let mut members = Vec::from_iter(draft.members.iter().map(|member| member.polygon));
            members.sort_by_cached_key(|&member| {
                Reverse((self.nearness_in(member, &rect)[1].to_bits(), member))
            });
            cells.extend((count > 0).then_some(Cell { rect, members }));
            return budget.spend(count);
        }
        let (axis, [mut low, mut high]) = (size.max_position(), [rect; 2]);
        let middle = rect.low[axis] + size[axis] * SPLIT_AT;
        (low.high[axis], high.low[axis]) = (middle, middle);
        let half = |rect| self.draft(rect, &draft.members, hidden);
        let (first, second) = if count < LEAST_SHARED {
            (half(low), half(high))
        } else {
            rayon::join(|| half(low), || half(high))
        };
        drop(draft);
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

    fn draft(&self, rect: Rect, candidates: &[Member], hidden: Hidden) -> Draft {
        let (low, high, side) = (rect.low.as_vec2(), rect.high.as_vec2(), rect.size().min_element() as f32);
        let mut members = candidates.to_vec();
        let meets = |member: &Member| (member.low.cmple(high) & low.cmple(member.high)).all();
        let count = retain_unpredictably(&mut members, meets);
        members.truncate(count);
        let mut horizon = 0f64;
        members.retain(|member| {
            // A small polygon's rectangle is as good as its edges.
            let is_small = (member.high - member.low).element_sum() < 2.0 * side;
            let reach = if is_small { Reach::Touches } else { self.reach(member.polygon, &rect) };
            if reach == Reach::Surrounds && self.polygon(member.polygon).is_opaque {
                horizon = horizon.max(self.nearness_in(member.polygon, &rect)[0]);
            }
            reach != Reach::Misses
        });
        if horizon > 0.0 && hidden == Hidden::Dropped {
            // Hidden segments stay, to be dashed.
            members.retain(|&Member { polygon, near, .. }| {
                f64::from(near) >= horizon && self.nearness_in(polygon, &rect)[1] >= horizon
                    || self.is_segment(polygon)
            });
        }
        Draft { rect, members }
    }

    #[inline]
    fn reach(&self, polygon: u32, rect: &Rect) -> Reach {
        let (mut misses, mut surrounds) = (false, !self.is_segment(polygon));
        for [from, to] in self.polygon(polygon).edges() {
            let inward = (to - from).truncate().perp();
            let (height, spread) = (inward.dot(rect.centre() - from.truncate()), rect.spread(inward));
            (misses, surrounds) = (misses | (height < -spread), surrounds & (height > spread));
        }
        if misses {
            Reach::Misses
        } else if surrounds {
            Reach::Surrounds
        } else {
            Reach::Touches
        }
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
