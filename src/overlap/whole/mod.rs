//! The overlap tests on whole polygons, for what cannot work on masks.
//!
//! ```text
//! polygons → cells → what is visible in each ─┬→ drawings
//!                                             └→ hidden polygons dropped → order, splitting in cycles
//! ```
//!
//! All of it is plane geometry, with no samples, so what it finds holds at any magnification. Every
//! cut is along one of finitely many lines: a polygon's edge, a cell's side, or the line where two
//! planes cross. A ring remembers its lines, so cutting never drifts, and always ends.

mod cells;
mod order;
mod ring;
#[cfg(test)]
mod tests;
mod verdict;
mod visible;

use glam::{DVec2, DVec3};
use rayon::prelude::*;

pub(crate) use self::{
    cells::{Cell, Hidden},
    order::order,
    ring::{Cut, Line, Rect, Ring},
    verdict::{Fragment, Verdict},
};
use super::{Contender, rule::nearness_margin};
use crate::{
    budget::{Budget, TooMuchWork},
    geometry::{Frame, Grid, Polygon, polygons},
};

/// Each takes about 250 bytes.
const MOST_PRIMITIVES: u64 = 10_000_000;
/// A hundred for each of those.
const MOST_TESTS: u64 = 1_000_000_000;
/// A bare segment is judged as a line this wide, in pixels. That lifts it clear of the faces that it
/// lies in, and lets too little show of one just behind a face to be seen.
const HAIRLINE: f32 = 1.0 / 16.0;

/// One frame's polygons, ready to be tested against each other.
pub(crate) struct Stage {
    /// Rings wind clockwise on the screen. Bare segments, with two corners, hide nothing.
    pub polygons: Vec<Polygon>,
    extents: Vec<Extent>,
    page: Rect,
    /// Counts the pairs that are tested.
    pub tests: Budget,
}

/// What the cheap tests need to know of a polygon.
#[derive(Clone, Copy)]
struct Extent {
    rect: Rect,
    /// Its greatest nearness times `margin`.
    near: f64,
    far: f64,
    /// Allows for ties and for a line's lift.
    margin: f64,
    contender: Contender,
}

/// A frame's polygons, unless its scene is too large to hold them all.
pub(crate) fn gather(frame: &Frame<'_>, grid: &Grid) -> Result<Vec<Polygon>, TooMuchWork> {
    let counts = frame.scene.counts();
    Budget::new(MOST_PRIMITIVES, "triangles, lines and points")
        .spend((counts.triangles + counts.lines + counts.points) as usize)?;
    Ok(polygons(frame, grid))
}

impl Stage {
    /// Only what lies on the pixels of `grid` counts.
    pub fn new(frame: &Frame<'_>, mut polygons: Vec<Polygon>, grid: &Grid) -> Self {
        let page = Rect { low: grid.low.as_dvec2(), high: grid.high.as_dvec2() };
        let mut hairline = *frame;
        hairline.view.settings.line_width = HAIRLINE;
        let measure = |polygon: &mut Polygon| {
            if winding(&polygon.corners) < 0.0 {
                polygon.corners.reverse();
            }
            let ([low, high], frame) =
                (polygon.extent(), if is_segment(polygon) { &hairline } else { frame });
            let margin = nearness_margin(&frame.view, polygon.shape).into();
            let rect = Rect { low: low.truncate(), high: high.truncate() };
            Extent {
                rect,
                near: high.z * margin,
                far: low.z,
                margin,
                contender: Contender::of(frame, polygon),
            }
        };
        let extents = polygons.par_iter_mut().map(measure).collect();
        Self { polygons, extents, page, tests: Budget::new(MOST_TESTS, "overlap tests on whole polygons") }
    }

    pub fn polygon(&self, number: u32) -> &Polygon {
        &self.polygons[number as usize]
    }

    /// Whether a polygon is a bare segment.
    pub fn is_segment(&self, number: u32) -> bool {
        is_segment(self.polygon(number))
    }

    fn extent(&self, number: u32) -> &Extent {
        &self.extents[number as usize]
    }

    /// A whole polygon as a fragment, unless it has no area to speak of.
    fn whole(&self, number: u32) -> Option<Fragment> {
        let ring = Ring::through(self.polygon(number).corners.iter().map(|corner| corner.truncate()))?;
        Some(Fragment::new(number, ring))
    }

    fn part_in(&self, number: u32, rect: &Rect) -> Option<Fragment> {
        if rect.contains(&self.extent(number).rect) {
            self.whole(number)
        } else {
            self.whole(number)?.within(rect.lines())
        }
    }
}

fn is_segment(polygon: &Polygon) -> bool {
    polygon.corners.len() < 3
}

/// Positive for a convex ring that is clockwise on the screen. No tolerance applies to this, and
/// the wrong sign would turn a sliver inside out, so each term's is exact.
fn winding(corners: &[DVec3]) -> f64 {
    let exact = |DVec2 { x, y }| robust::Coord { x, y };
    let place = |corner: usize| exact(corners[corner].truncate());
    (2..corners.len()).map(|last| robust::orient2d(place(0), place(last - 1), place(last))).sum()
}
