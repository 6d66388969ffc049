//! The edges that triangles share: which are creases, which borders, and which silhouettes.
//!
//! An edge is judged by its *wings*, the far corners of the triangles on it, and never by their
//! normals. So it does not matter which way a file winds its faces, or that it writes some twice.

use glam::DVec3;
use rayon::prelude::*;
use robust::{Coord3D, orient3d};

use super::{Segment, surface::Surface};
use crate::{
    budget::TooMuchWork,
    scene::{Camera, Projection},
};

/// Wings that bend less than this, in radians, are one plane whose corners were rounded.
const FLAT: f64 = 1e-4;
/// A border is probed this many tolerances beyond itself, which steps over a crack made by rounding.
const PROBE_REACH: f64 = 16.0;
/// Where along a border it is probed.
const PROBES: [f64; 3] = [0.5, 0.1, 0.9];

/// The edges that bend too little for a crease, but may be silhouettes.
#[derive(Debug)]
pub(super) struct Hinges(Vec<Hinge>);

#[derive(Clone, Copy, Debug)]
struct Hinge {
    ends: [u32; 2],
    wings: [DVec3; 2],
}

/// One triangle's side.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side {
    ends: [u32; 2],
    wing: u32,
    face: u32,
}

enum Kind {
    Flat,
    Gentle(Hinge),
    Sharp([u32; 2]),
}

impl Hinges {
    /// Also returns the edges that are drawn from everywhere: creases, borders and junctions.
    pub fn new(surface: &Surface, crease_angle: f64) -> Result<(Self, Vec<Segment>), TooMuchWork> {
        let sides = surface.triangles.par_iter().flat_map_iter(|triangle| {
            let ([a, b, c], face) = (triangle.points, triangle.face);
            [[a, b, c], [b, c, a], [c, a, b]].map(|[a, b, wing]| Side {
                ends: [a.min(b), a.max(b)],
                wing,
                face,
            })
        });
        let mut sides: Vec<_> = sides.collect();
        sides.par_sort_unstable();
        sides.dedup_by_key(|side| (side.ends, side.wing));
        let edges = sides.par_chunk_by(|a, b| a.ends == b.ends);
        let kinds: Vec<_> =
            edges.map(|sides| judge(surface, sides, crease_angle)).collect::<Result<_, _>>()?;

        let (mut gentle, mut sharp) = (Vec::new(), Vec::new());
        for kind in kinds {
            match kind {
                Kind::Flat => {}
                Kind::Gentle(hinge) => gentle.push(hinge),
                Kind::Sharp(ends) => sharp.push(segment(surface, ends)),
            }
        }
        Ok((Self(gentle), sharp))
    }

    /// The edges whose wings both lie on one side, as the camera sees them.
    pub fn silhouettes(&self, surface: &Surface, camera: &Camera) -> Vec<Segment> {
        let (eye, towards_eye) = (camera.eye - surface.origin, camera.eye - camera.target);
        let folded = |hinge: &Hinge| {
            let [from, to] = segment(surface, hinge.ends);
            let eye = if camera.projection == Projection::Perspective { eye } else { from + towards_eye };
            // With exact signs, rounding cannot break a silhouette where a face is all but edge on.
            let [first, second] = hinge.wings.map(|wing| {
                let [a, b, c, d] = [from, to, wing, eye].map(|DVec3 { x, y, z }| Coord3D { x, y, z });
                orient3d(a, b, c, d)
            });
            (first * second >= 0.0).then_some([from, to])
        };
        self.0.par_iter().filter_map(folded).collect()
    }
}

fn segment(surface: &Surface, ends: [u32; 2]) -> Segment {
    ends.map(|end| surface.points[end as usize])
}

fn judge(surface: &Surface, sides: &[Side], crease_angle: f64) -> Result<Kind, TooMuchWork> {
    let (ends, wing_of) = (sides[0].ends, |side: &Side| surface.points[side.wing as usize]);
    let (edge, wing) = (segment(surface, ends), wing_of(&sides[0]));
    let (other, is_diagonal) = match sides {
        [_] => (continuation(surface, edge, wing)?, false),
        [first, second] => (Some(wing_of(second)), first.face == second.face),
        _ => (None, false),
    };
    let Some(other) = other else { return Ok(Kind::Sharp(ends)) };
    let (inward, onward) = (away_from(edge, wing), away_from(edge, other));
    let bend = inward.cross(onward).length().atan2(-inward.dot(onward));
    // Rounding tilts a sliver far more than a broad face.
    let doubt = surface.tolerance / inward.length().min(onward.length());
    Ok(if bend < FLAT {
        Kind::Flat
    } else if bend > crease_angle + doubt && !is_diagonal {
        Kind::Sharp(ends)
    } else {
        Kind::Gentle(Hinge { ends, wings: [wing, other] })
    })
}

/// From the nearest point of an edge's line to a place.
fn away_from([from, to]: Segment, place: DVec3) -> DVec3 {
    (place - from).reject_from(to - from)
}

/// A second wing for an edge that has one, if other triangles carry the surface on without sharing
/// its ends. That is how T-junctions and unwelded patches look.
fn continuation(surface: &Surface, edge: Segment, wing: DVec3) -> Result<Option<DVec3>, TooMuchWork> {
    let (outward, reach) = (-away_from(edge, wing), surface.tolerance * PROBE_REACH);
    let mut normal = DVec3::ZERO;
    for along in PROBES {
        let probe = edge[0].lerp(edge[1], along) + outward.normalize_or_zero() * reach;
        let mut under = None;
        surface.near(&[probe], reach, |number| {
            let triangle = &surface.triangles[number];
            let [a, b, c] = surface.corners(triangle);
            let is_inside = |[from, to]: Segment| (to - from).cross(probe - from).dot(triangle.normal) >= 0.0;
            let height = triangle.normal.dot(probe - a).abs();
            if height < reach / 2.0 && [[a, b], [b, c], [c, a]].into_iter().all(is_inside) {
                under = Some(triangle.normal);
            }
        })?;
        let Some(under) = under else { return Ok(None) };
        normal = under;
    }
    Ok(Some(edge[0] + outward.reject_from_normalized(normal)))
}
