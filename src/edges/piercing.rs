//! The lines where surfaces pass through each other, or through the section plane.
//!
//! Each of two triangles meets the other's plane in a segment. Both lie on one line, and the
//! triangles meet where they overlap (Möller, 1997).

use arrayvec::ArrayVec;
use glam::DVec3;
use rayon::prelude::*;

use super::{
    Segment,
    surface::{Surface, Triangle},
};
use crate::{budget::TooMuchWork, geometry::Section};

/// Where a triangle meets a plane.
struct Trace {
    ends: Segment,
    /// It has corners on both sides, rather than an edge in the plane.
    passes_through: bool,
}

pub(super) fn between_faces(surface: &Surface) -> Result<Vec<Segment>, TooMuchWork> {
    let with_later_ones = |(number, triangle): (usize, &Triangle)| {
        let mut found = Vec::new();
        surface.near(&surface.corners(triangle), surface.tolerance, |other| {
            if other > number {
                found.extend(meeting(surface, triangle, &surface.triangles[other]));
            }
        })?;
        Ok(found)
    };
    let found: Vec<_> =
        surface.triangles.par_iter().enumerate().map(with_later_ones).collect::<Result<_, _>>()?;
    Ok(found.concat())
}

/// The rim of what a section leaves. It lies just inside, or the section would cut it away too.
pub(super) fn by_section(surface: &Surface, section: Section) -> Vec<Segment> {
    let normal = section.normal.normalize_or_zero();
    let point = section.point - surface.origin - normal * surface.tolerance;
    let rim = |triangle| Some(trace(surface.corners(triangle), (point, normal), 0.0)?.ends);
    surface.triangles.par_iter().filter_map(rim).collect()
}

fn meeting(surface: &Surface, first: &Triangle, second: &Triangle) -> Option<Segment> {
    let (ours, theirs) = (surface.corners(first), surface.corners(second));
    let (ours, theirs) = (
        trace(ours, (theirs[0], second.normal), surface.tolerance)?,
        trace(theirs, (ours[0], first.normal), surface.tolerance)?,
    );
    // Neighbours touch each other's planes along the edge between them.
    if !ours.passes_through && !theirs.passes_through {
        return None;
    }
    let [from, to] = ours.ends;
    let (along, length) = (to - from).normalize_and_length();
    let [a, b] = theirs.ends.map(|end| along.dot(end - from));
    let (start, end) = (a.min(b).max(0.0), a.max(b).min(length));
    (end - start > surface.tolerance).then(|| [from + along * start, from + along * end])
}

fn trace(corners: [DVec3; 3], (point, normal): (DVec3, DVec3), tolerance: f64) -> Option<Trace> {
    let heights = corners.map(|corner| normal.dot(corner - point));
    let heights = heights.map(|height| if height.abs() > tolerance { height } else { 0.0 });
    let mut ends = ArrayVec::<_, 3>::new();
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        if heights[from] == 0.0 {
            ends.push(corners[from]);
        } else if heights[from] * heights[to] < 0.0 {
            ends.push(corners[from].lerp(corners[to], heights[from] / (heights[from] - heights[to])));
        }
    }
    let passes_through =
        heights.iter().any(|&height| height > 0.0) && heights.iter().any(|&height| height < 0.0);
    Some(Trace { ends: ends.as_slice().try_into().ok()?, passes_through })
}
