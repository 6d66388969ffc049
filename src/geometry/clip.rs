//! Cuts primitives to the near plane, the section plane and a rectangle of the screen.
//!
//! This is Sutherland and Hodgman's method on homogeneous points. A crossing is always found from
//! the inner end of its edge, so two faces that share the edge get the same point.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use glam::{DVec2, DVec3, DVec4, Vec4};

use super::View;
use crate::simd::{Floats, Vectors};

const MOST_PLANES: usize = 6;

/// A triangle after clipping, or the ends of a line, or a point, or nothing.
pub(crate) type Ring = ArrayVec<DVec3, { 3 + MOST_PLANES }>;

/// A convex part of homogeneous space. Each plane is positive on the side that is kept.
#[derive(Clone, Debug)]
pub(crate) struct Volume {
    pub planes: ArrayVec<DVec4, MOST_PLANES>,
}

impl Volume {
    /// The place of the section plane, if there is one.
    pub const SECTION: usize = 5;

    /// What the view shows between two corners of the screen.
    pub fn new(view: &View, low: DVec2, high: DVec2) -> Self {
        let divisor = if view.is_perspective() { DVec4::Z } else { DVec4::W };
        let (low, high) = (low - view.centre, high - view.centre);
        let mut planes = ArrayVec::from_iter([
            DVec4::Z - DVec4::W * view.near,
            DVec4::X - divisor * low.x,
            divisor * high.x - DVec4::X,
            DVec4::Y - divisor * low.y,
            divisor * high.y - DVec4::Y,
        ]);
        planes.extend(view.settings.section.map(|section| {
            let inward = -section.normal.normalize_or_zero() / view.depth_unit;
            (view.to_homogeneous.inverse().transpose() * inward)
                .extend(inward.dot(view.camera.eye - section.point))
        }));
        Self { planes }
    }

    /// What lies inside of a triangle's three corners, a line's two or a point's one.
    pub fn clip(&self, corners: &[DVec3]) -> Ring {
        let mut ring = corners.iter().copied().collect();
        self.planes.iter().for_each(|&plane| cut(&mut ring, plane));
        ring
    }
}

/// How far points lie inside a plane of a [`Volume`].
#[inline(always)]
pub(super) fn inside<S: Simd>(points: Vectors<S>, plane: Vec4) -> Floats<S> {
    points.along(plane.truncate()) + plane.w
}

fn cut(ring: &mut Ring, plane: DVec4) {
    let height = |point: DVec3| plane.dot(point.extend(1.0));
    let crossing = |inner: DVec3, outer: DVec3| {
        let mut point = inner.lerp(outer, height(inner) / (height(inner) - height(outer)));
        if plane.truncate() == DVec3::Z {
            // Rounding must not leave a depth of zero to divide by.
            point.z = -plane.w;
        }
        point
    };
    if ring.iter().all(|&point| height(point) >= 0.0) {
        return;
    }
    let mut kept = Ring::new();
    let mut keep = |point| {
        // A line is a ring that crosses the plane twice at one point. Rounding can make a sliver cross
        // more often than a convex ring does; the spare points enclose nothing.
        if !kept.contains(&point) && !kept.is_full() {
            kept.push(point);
        }
    };
    for (index, &from) in ring.iter().enumerate() {
        let to = ring[(index + 1) % ring.len()];
        if height(from) >= 0.0 {
            keep(from);
        }
        match (height(from) >= 0.0, height(to) >= 0.0) {
            (true, false) => keep(crossing(from, to)),
            (false, true) => keep(crossing(to, from)),
            _ => {}
        }
    }
    *ring = kept;
}
