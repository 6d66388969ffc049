//! Colour for a polygon: one flat colour, or bands of colours too close to tell apart.
//!
//! SVG has no gradient across a triangle, and PDF viewers show seams between theirs. Bands are
//! ordinary patches, so they run on from face to face as one path.

use glam::{DMat2, DMat3, DVec2, DVec3};

use crate::{
    geometry::Polygon,
    overlap::whole::{Cut, Line, Rect, Ring},
    shade::{Finish, Places},
};

/// How much a channel changes from one band to the next, out of 255.
const BAND: f64 = 3.0;
/// Colour counts as linear across a ring if no sample is further than this from the best plane.
const MOST_ERROR: f64 = 2.0;
/// A smaller ring, in pixels, is not halved to follow the colour better.
const LEAST_SIDE: f64 = 2.0;

/// Colour as a linear function of the screen: the matrix times (x, y, 1).
struct Ramp(DMat3);

/// The colour at a polygon's centre.
pub(super) fn flat(finish: &Finish<'_>, polygon: &Polygon) -> [u8; 3] {
    let centre = polygon.corners.iter().sum::<DVec3>() / polygon.corners.len() as f64;
    (finish.colours(&[centre.truncate(); _])[0] + 0.5).as_u8vec3().into()
}

/// Cuts a ring into bands of one colour each.
pub(super) fn bands(finish: &Finish<'_>, ring: &Ring, paint: &mut impl FnMut(&Ring, [u8; 3])) {
    let (ramp, error) = Ramp::fitted(finish, ring);
    let rect = Rect::around(ring.corners());
    let normal = DVec2::AXES[rect.size().max_position()];
    let middle = Line { normal, offset: -normal.dot(rect.centre()) };
    if error > MOST_ERROR && rect.size().max_element() > LEAST_SIDE {
        [middle, middle.flipped()].iter().for_each(|line| bands(finish, &ring.inside(line), paint));
    } else {
        ramp.slice(ring, paint);
    }
}

impl Ramp {
    /// The least-squares fit to samples all over a ring, and its greatest error.
    fn fitted(finish: &Finish<'_>, ring: &Ring) -> (Self, f64) {
        let (centre, sides) = (ring.centre(), ring.sides());
        let places: Places = std::array::from_fn(|index| {
            // Round the rim, through corners and the middles of sides, then round again further in.
            let (side, lap) = (index / 2 % sides.len(), index / 2 / sides.len());
            let on_rim = sides[side].start.midpoint(sides[(side + index % 2) % sides.len()].start);
            centre.lerp(on_rim, [1.0, 0.5, 0.1][lap.min(2)])
        });
        let colours = finish.colours(&places).map(|colour| colour.as_dvec3());
        let count = places.len() as f64;
        let (middle, mean) = (places.iter().sum::<DVec2>() / count, colours.iter().sum::<DVec3>() / count);
        // A sliver says nothing of the slope across it, so that is held near zero.
        let (mut scatter, mut moments) = (DMat2::IDENTITY * 1e-3, [DVec3::ZERO; 2]);
        for (place, colour) in places.iter().zip(colours) {
            let offset = place - middle;
            scatter += DMat2::from_cols(offset * offset.x, offset * offset.y);
            moments = [0, 1].map(|axis| moments[axis] + (colour - mean) * offset[axis]);
        }
        let [right, down] =
            scatter.inverse().to_cols_array_2d().map(|[x, y]| moments[0] * x + moments[1] * y);
        let ramp = Self(DMat3::from_cols(right, down, mean - right * middle.x - down * middle.y));
        let errors =
            places.iter().zip(colours).map(|(&place, colour)| (ramp.at(place) - colour).abs().max_element());
        let error = errors.fold(0.0, f64::max);
        (ramp, error)
    }

    fn at(&self, place: DVec2) -> DVec3 {
        self.0 * place.extend(1.0)
    }

    /// Cuts along the level lines of whichever channel changes most, until none spans two bands.
    fn slice(&self, ring: &Ring, paint: &mut impl FnMut(&Ring, [u8; 3])) {
        let grow = |[low, high]: [DVec3; 2], colour| [low.min(colour), high.max(colour)];
        let [low, high] = ring.corners().map(|corner| self.at(corner)).fold([DVec3::MAX, DVec3::MIN], grow);
        let (channel, middle) = ((high - low).max_position(), low.midpoint(high) / BAND);
        let row = self.0.row(channel);
        let level = Line::zero_of(row.truncate(), row.z - middle[channel].round() * BAND);
        if (high - low)[channel] > BAND * 1.01 && ring.against(&level) == Cut::Across {
            [level, level.flipped()].iter().for_each(|line| self.slice(&ring.inside(line), paint));
        } else {
            paint(ring, ((middle.floor() + 0.5) * BAND).as_u8vec3().into());
        }
    }
}
