//! A convex polygon on the screen: which samples it covers, and whether it is in front of another.

use std::ops::Range;

use glam::{DVec2, UVec2};
use smallvec::SmallVec;

use crate::{
    geometry::{Frame, Polygon, Tile, samples_between},
    overlap::{Contender, nearness_margin},
};

/// Where a pixel is sampled.
#[inline(always)]
pub fn sample(column: u32, row: u32) -> DVec2 {
    UVec2::new(column, row).as_dvec2() + 0.5
}

/// A polygon whose bounding rectangle holds a sample. A line or a point is the rectangle that draws it.
#[derive(Debug)]
pub struct Surface {
    pub polygon: Polygon,
    pub contender: Contender,
    /// The samples of its bounding rectangle.
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    /// The least and the greatest nearness of its corners.
    pub far: f32,
    pub near: f32,
    /// Multiplies its nearness so that whatever is nearer still is in front, ties or no ties.
    pub margin: f32,
    /// In pixels, and positive if the ring runs clockwise.
    area: f32,
}

/// How a surface lies to the samples of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Disjoint,
    Partial,
    Surrounding,
}

impl Surface {
    #[inline]
    pub fn new(frame: &Frame<'_>, polygon: Polygon) -> Option<Self> {
        let polygon = polygon.widened(&frame.view);
        let [low, high] = polygon.extent();
        let (columns, rows) = (samples_between(low.x, high.x), samples_between(low.y, high.y));
        if columns.is_empty() || rows.is_empty() {
            return None;
        }
        let first = polygon.corners[0];
        let swept =
            polygon.edges().map(|[from, to]| (from - first).truncate().perp_dot((to - first).truncate()));
        let area = (swept.sum::<f64>() / 2.0) as f32;
        (area != 0.0).then(|| Self {
            contender: Contender::of(frame, &polygon),
            columns,
            rows,
            far: low.z as f32,
            near: high.z as f32,
            margin: nearness_margin(&frame.view, polygon.shape),
            area,
            polygon,
        })
    }

    /// About how many samples it takes to draw: those inside it, and some along its outline.
    pub fn cost(&self) -> f64 {
        f64::from(self.area.abs()) + (self.rows.len() + self.columns.len()) as f64
    }

    /// Whether it hides `other` at a point that both cover.
    #[inline(always)]
    pub fn is_in_front(&self, other: &Self, point: DVec2) -> bool {
        self.far > other.near * other.margin
            || (other.far <= self.near * self.margin
                && self.contender.lead_over(&other.contender, point).at(point) > 0.0)
    }

    /// Each edge's start, and a vector across it that points inwards.
    #[inline(always)]
    fn sides(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let (corners, winding) = (self.polygon.corners.as_slice(), f64::from(self.area.signum()));
        let mut last = corners[corners.len() - 1].truncate();
        corners.iter().map(move |corner| {
            let start = std::mem::replace(&mut last, corner.truncate());
            (start, (last - start).perp() * winding)
        })
    }

    #[inline]
    pub fn covers(&self, point: DVec2) -> bool {
        self.sides().fold(true, |is_inside, (start, inwards)| is_inside & (inwards.dot(point - start) >= 0.0))
    }

    /// It may answer [`Overlap::Partial`] for a rectangle that it just misses, but not for one pixel.
    #[inline]
    pub fn overlap(&self, area: Tile) -> Overlap {
        if self.rows_in(area).is_empty() | self.columns_in(area).is_empty() {
            return Overlap::Disjoint;
        }
        let half = (area.size - 1).as_dvec2() / 2.0;
        let (middle, mut touches, mut surrounds) = (area.first_sample() + half, true, true);
        for (start, inwards) in self.sides() {
            let (inside, reach) = (inwards.dot(middle - start), inwards.abs().dot(half));
            touches &= inside >= -reach;
            surrounds &= inside >= reach;
        }
        [Overlap::Disjoint, Overlap::Partial, Overlap::Surrounding]
            [usize::from(touches) + usize::from(surrounds)]
    }

    #[inline(always)]
    pub fn rows_in(&self, area: Tile) -> Range<u32> {
        self.rows.start.max(area.corner.y)..self.rows.end.min(area.corner.y + area.size.y)
    }

    #[inline(always)]
    pub fn columns_in(&self, area: Tile) -> Range<u32> {
        self.columns.start.max(area.corner.x)..self.columns.end.min(area.corner.x + area.size.x)
    }

    /// Scan conversion: calls `fill` with each row of `area` that it reaches, and the columns there.
    #[inline(always)]
    pub fn for_each_span(&self, area: Tile, mut fill: impl FnMut(u32, Range<u32>)) {
        // An edge bounds rows on the left or on the right. Its other bound lies at infinity.
        let bound = |(start, inwards): (DVec2, DVec2)| {
            let slope = if inwards.x == 0.0 { 0.0 } else { -inwards.y / inwards.x };
            let at_top = start.x - slope * start.y;
            let left = if inwards.x > 0.0 { at_top } else { f64::NEG_INFINITY };
            (slope, DVec2::new(left, if inwards.x < 0.0 { -at_top } else { f64::NEG_INFINITY }))
        };
        let mut bounds = SmallVec::<[_; 8]>::new();
        self.sides().for_each(|side| bounds.push(bound(side)));
        let bounds = bounds.as_slice();
        let columns = self.columns_in(area);
        for row in self.rows_in(area) {
            // The right end is negated, so that one maximum tightens both.
            let down = DVec2::new(1.0, -1.0) * sample(0, row).y;
            let widest = DVec2::new(columns.start.into(), -f64::from(columns.end));
            let ends = bounds.iter().fold(widest, |ends, &(slope, at_top)| ends.max(at_top + down * slope));
            let span = samples_between(ends.x, -ends.y);
            if !span.is_empty() {
                fill(row, span);
            }
        }
    }
}
