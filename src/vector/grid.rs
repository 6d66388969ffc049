//! The grid that a drawing's corners are rounded to, so that files hold short whole numbers.

use glam::{DVec2, IVec2};

/// Steps in a pixel. At 8× zoom a corner is then within a quarter of a pixel of its place.
pub(super) const STEPS: i32 = 16;

/// Corners on the grid, joined by straight lines.
pub(super) type Path = Vec<IVec2>;

/// The nearest point of the grid. Symmetrical models put corners exactly halfway between two, where
/// rounding errors would send copies of one corner different ways; so the turn comes a little early.
pub(super) fn snap(place: DVec2) -> IVec2 {
    const TURN: f64 = 0.500_137;
    // Places are on the page, so truncating rounds down.
    (place * f64::from(STEPS) + TURN).as_ivec2()
}

/// Adds a corner to a path, in place of any that then lie on the way to it.
pub(super) fn extend(path: &mut Path, corner: IVec2, may_double_back: bool) {
    while let [.., before, last] = path[..] {
        let (inward, onward) = ((last - before).as_i64vec2(), (corner - last).as_i64vec2());
        if inward.perp_dot(onward) != 0 || (may_double_back && inward.dot(onward) < 0) {
            break;
        }
        path.pop();
    }
    path.push(corner);
}
