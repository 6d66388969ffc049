//! Newell, Newell and Sancha's tests of one polygon against another, cheapest first.

use super::{Cut, Line, Rect, Ring, Stage};
use crate::{geometry::DepthPlane, overlap::OverlapCounts};

/// A polygon, or a convex part of one. It keeps its parent's plane.
#[derive(Clone, Debug)]
pub(crate) struct Fragment {
    pub rect: Rect,
    /// The parent's number in the [`Stage`].
    pub polygon: u32,
    /// How many translucent polygons are known to lie in front of it.
    pub depth: u16,
    pub ring: Ring,
}

/// Where one fragment lies from another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    /// They do not overlap on the screen, so either may be painted first.
    Apart,
    Behind,
    InFront,
    /// It is behind on the inside of this line, and in front on the outside.
    Piercing(Line),
}

impl Fragment {
    pub fn new(polygon: u32, ring: Ring) -> Self {
        Self { rect: Rect::around(ring.corners()), polygon, depth: 0, ring }
    }

    /// The part that is inside all of `lines`.
    pub fn within(self, lines: impl IntoIterator<Item = Line>) -> Option<Self> {
        Some(Self { depth: self.depth, ..Self::new(self.polygon, self.ring.within(lines)?) })
    }
}

impl Stage {
    /// The tests run in the textbook's order. There, any of them lets a polygon be painted next;
    /// here the last always runs, so that polygons that do not overlap never constrain each other.
    #[inline]
    pub fn judge(&self, this: &Fragment, other: &Fragment, counts: &mut OverlapCounts) -> Verdict {
        if !this.rect.meets(&other.rect) {
            counts.by_rectangle += 1;
            return Verdict::Apart;
        }
        let by_depth = self.by_depth_extent(this.polygon, other.polygon);
        let side = by_depth.or_else(|| self.by_plane_side(this, other));
        if this.ring.is_apart_from(&other.ring) {
            counts.by_projection += 1;
            return Verdict::Apart;
        }
        counts.by_depth_extent += u64::from(by_depth.is_some());
        counts.by_plane_side += u64::from(by_depth.is_none());
        side.unwrap_or_else(|| self.by_overlap(this, other))
    }

    /// The same verdict, uncounted. Most neighbours in a mesh only touch, so projection goes first.
    #[inline]
    pub fn judge_neighbour(&self, this: &Fragment, other: &Fragment) -> Verdict {
        if !this.rect.meets(&other.rect) || this.ring.is_apart_from(&other.ring) {
            return Verdict::Apart;
        }
        let side =
            self.by_depth_extent(this.polygon, other.polygon).or_else(|| self.by_plane_side(this, other));
        side.unwrap_or_else(|| self.by_overlap(this, other))
    }

    /// The line inside of which one polygon lies behind another.
    pub fn where_behind(&self, this: u32, other: u32) -> Line {
        let DepthPlane { gradient, offset } = self.lead(other, this);
        Line::zero_of(gradient, offset)
    }

    pub fn by_depth_extent(&self, this: u32, other: u32) -> Option<Verdict> {
        let (this, other) = (self.extent(this), self.extent(other));
        (this.near < other.far)
            .then_some(Verdict::Behind)
            .or((other.near < this.far).then_some(Verdict::InFront))
    }

    /// Whether either lies wholly on one side of the other's plane.
    fn by_plane_side(&self, this: &Fragment, other: &Fragment) -> Option<Verdict> {
        let lead = self.lead(this.polygon, other.polygon);
        [this, other].into_iter().find_map(|fragment| {
            let in_front = fragment.ring.corners().filter(|&corner| lead.at(corner) > 0.0).count();
            let is_all = in_front == fragment.ring.sides().len();
            (in_front == 0).then_some(Verdict::Behind).or(is_all.then_some(Verdict::InFront))
        })
    }

    /// Where the textbook would split, it may still be that the planes cross outside the overlap.
    fn by_overlap(&self, this: &Fragment, other: &Fragment) -> Verdict {
        let line = self.where_behind(this.polygon, other.polygon);
        match this.ring.clone().within(other.ring.lines()).map(|overlap| overlap.against(&line)) {
            None => Verdict::Apart,
            Some(Cut::Inside) => Verdict::Behind,
            Some(Cut::Outside) => Verdict::InFront,
            Some(Cut::Across) => Verdict::Piercing(line),
        }
    }

    /// The rule's lead, asked the same way round whichever of the two asks.
    fn lead(&self, this: u32, other: u32) -> DepthPlane {
        let rank = |polygon: u32| (self.extent(polygon).contender.precedence, polygon);
        let (lower, higher, sign) =
            if rank(this) < rank(other) { (this, other, 1.0) } else { (other, this, -1.0) };
        let (lower, higher) = (self.extent(lower), self.extent(higher));
        let lead = lower.contender.lead_over(&higher.contender, higher.rect.centre());
        DepthPlane { gradient: lead.gradient * sign, offset: lead.offset * sign }
    }
}
