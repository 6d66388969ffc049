//! Convex rings on the screen, and cutting them along lines.

use glam::DVec2;
use itertools::Itertools;
use smallvec::SmallVec;

/// A corner this close to a line, in pixels, is on it. That is far above the rounding of a cut
/// corner, so neighbours leave no slivers between them, and far below what any zoom could show.
const ON_LINE: f64 = 1e-7;
/// A shorter side, in pixels, has no direction that could be trusted.
const LEAST_SIDE: f64 = 10.0 * ON_LINE;

/// An upright rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub low: DVec2,
    pub high: DVec2,
}

/// A line with an inside.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Line {
    /// A unit vector that points inside.
    pub normal: DVec2,
    pub offset: f64,
}

/// A ring's side, from `start` to the next side's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub start: DVec2,
    pub line: Line,
}

/// A convex ring that is clockwise on the screen: all that is inside each of its sides' lines.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ring(SmallVec<[Side; 5]>);

/// Where a ring lies from a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cut {
    Inside,
    Outside,
    Across,
}

impl Rect {
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let grow = |Self { low, high }, point| Self { low: low.min(point), high: high.max(point) };
        points.into_iter().fold(Self { low: DVec2::INFINITY, high: DVec2::NEG_INFINITY }, grow)
    }

    pub fn size(&self) -> DVec2 {
        self.high - self.low
    }

    pub fn centre(&self) -> DVec2 {
        self.low.midpoint(self.high)
    }

    pub fn meets(&self, other: &Self) -> bool {
        (self.low.cmple(other.high) & other.low.cmple(self.high)).all()
    }

    pub fn contains(&self, other: &Self) -> bool {
        (self.low.cmple(other.low) & other.high.cmple(self.high)).all()
    }

    pub fn lines(&self) -> [Line; 4] {
        let sides =
            [(DVec2::X, self.low), (DVec2::Y, self.low), (-DVec2::X, self.high), (-DVec2::Y, self.high)];
        sides.map(|(normal, point)| Line { normal, offset: -normal.dot(point) })
    }

    /// How far a linear function strays on it from its value at the centre.
    pub fn spread(&self, gradient: DVec2) -> f64 {
        gradient.abs().dot(self.size()) / 2.0
    }
}

impl Line {
    /// Swapping the ends gives exactly the flipped line.
    pub fn through(from: DVec2, to: DVec2) -> Self {
        let normal = (to - from).perp().normalize();
        Self { normal, offset: -normal.dot(from.midpoint(to)) }
    }

    /// Where a linear function is zero, with its positive side inside.
    pub fn zero_of(gradient: DVec2, offset: f64) -> Self {
        // A constant function's line is merely very far away.
        let scale = gradient.length().max(1e-150).recip();
        Self { normal: gradient * scale, offset: offset * scale }
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    /// How many pixels a point lies inside.
    #[inline]
    pub fn height(&self, point: DVec2) -> f64 {
        self.normal.dot(point) + self.offset
    }
}

impl Ring {
    /// The ring of convex, clockwise corners, unless it is too thin to have an inside.
    pub fn through(corners: impl Iterator<Item = DVec2> + Clone) -> Option<Self> {
        let ends = corners.clone().skip(1).chain(corners.clone().take(1));
        let sides =
            corners.zip(ends).filter(|(from, to)| from.distance_squared(*to) > LEAST_SIDE * LEAST_SIDE);
        let ring =
            Self(sides.map(|(from, to)| Side { start: from, line: Line::through(from, to) }).collect());
        let has_inside = |line: Line| ring.corners().any(|corner| line.height(corner) > LEAST_SIDE);
        (ring.0.len() >= 3 && ring.lines().all(has_inside)).then_some(ring)
    }

    pub fn sides(&self) -> &[Side] {
        &self.0
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec2> + Clone {
        self.0.iter().map(|side| side.start)
    }

    pub fn lines(&self) -> impl Iterator<Item = Line> + Clone {
        self.0.iter().map(|side| side.line)
    }

    pub fn area(&self) -> f64 {
        let spokes = self.corners().map(|corner| corner - self.0[0].start);
        spokes.tuple_windows().map(|(from, to)| from.perp_dot(to)).sum::<f64>() / 2.0
    }

    /// The mean of its corners.
    pub fn centre(&self) -> DVec2 {
        self.corners().sum::<DVec2>() / self.0.len() as f64
    }

    #[inline]
    pub fn against(&self, line: &Line) -> Cut {
        let (mut is_in, mut is_out) = (false, false);
        for height in self.corners().map(|corner| line.height(corner)) {
            (is_in, is_out) = (is_in | (height > ON_LINE), is_out | (height < -ON_LINE));
        }
        match (is_in, is_out) {
            (true, true) => Cut::Across,
            (true, false) => Cut::Inside,
            (false, _) => Cut::Outside,
        }
    }

    /// Whether they share no area: convex rings that do not have a side of one between them.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        let parts = |ring: &Self, other: &Self| ring.lines().any(|line| other.against(&line) == Cut::Outside);
        parts(self, other) || parts(other, self)
    }

    /// The part inside a line that it lies [across](Cut::Across). With the line flipped, the other
    /// part has exactly the same new corners.
    pub fn inside(&self, line: &Line) -> Self {
        let mut kept = Self::default();
        self.cut_into(line, &mut kept);
        kept
    }

    /// The same, in place of another ring.
    pub fn cut_into(&self, line: &Line, kept: &mut Self) {
        kept.0.clear();
        let mut side = &self.0[self.0.len() - 1];
        let mut height = line.height(side.start);
        for next in &self.0 {
            let next_height = line.height(next.start);
            let crossing = || side.start.lerp(next.start, height / (height - next_height));
            match (height >= -ON_LINE, next_height >= -ON_LINE) {
                (true, true) => kept.0.push(*side),
                (true, false) if height > ON_LINE => {
                    kept.0.push(*side);
                    kept.0.push(Side { start: crossing(), line: *line });
                }
                (true, false) => kept.0.push(Side { line: *line, ..*side }),
                (false, true) if next_height > ON_LINE => kept.0.push(Side { start: crossing(), ..*side }),
                (false, _) => {}
            }
            (side, height) = (next, next_height);
        }
    }

    /// The part that is inside all of `lines`.
    pub fn within(mut self, lines: impl IntoIterator<Item = Line>) -> Option<Self> {
        for line in lines {
            match self.against(&line) {
                Cut::Inside => {}
                Cut::Outside => return None,
                Cut::Across => self = self.inside(&line),
            }
        }
        Some(self)
    }
}
