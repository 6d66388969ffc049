//! A frame's primitives as whole polygons on the screen, unsnapped and in `f64`.
//!
//! The painter never builds this list. It serves what cannot work on masks: whole-polygon ordering,
//! vector output, the rival methods and picking.

use std::ops::Range;

use glam::{DVec2, DVec3};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{DepthPlane, Frame, Grid, Placement, PrimitiveRef, Projector, View, culling::Frustum};
use crate::scene::Shape;

/// Places on the screen, with their nearness as z.
pub(crate) type ScreenCorners = SmallVec<[DVec3; 4]>;

/// What is in view of one primitive, or a fragment of that.
#[derive(Clone, Debug)]
pub(crate) struct Polygon {
    /// A convex ring in the primitive's own order; or a line's two ends, or a point.
    pub corners: ScreenCorners,
    pub plane: DepthPlane,
    pub primitive: PrimitiveRef,
    /// Where its node starts in the scene's numbering of faces.
    pub first_face: u32,
    pub shape: Shape,
    pub is_front: bool,
    pub is_opaque: bool,
}

/// Every primitive that may reach the pixels of `grid`, culled and clipped, in the scene's order.
pub(crate) fn polygons(frame: &Frame<'_>, grid: &Grid) -> Vec<Polygon> {
    let projector = &Projector::new(frame, grid);
    let nodes = (0..frame.scene.nodes().len() as u32).into_par_iter();
    let placed = nodes.filter_map(|node| Some((node, frame.placement(node)?)));
    let of_node = |(node, placement): (u32, Placement)| {
        (0..frame.mesh(node).cluster_bounds.len()).into_par_iter().flat_map_iter(move |group| {
            projector
                .in_view(node, &placement, group)
                .filter_map(move |name| projector.polygon(&placement, name))
        })
    };
    placed.flat_map(of_node).collect()
}

impl Polygon {
    #[inline]
    pub(super) fn new(
        frame: &Frame<'_>,
        frustum: &Frustum,
        placement: &Placement,
        name: PrimitiveRef,
    ) -> Option<Self> {
        let (mut polygon, corners) = Self::without_ring(frame, placement, name)?;
        let ring = frustum.picture.clip(&corners[..polygon.shape.corner_count()]);
        ring.iter().for_each(|&corner| polygon.corners.push(frame.view.to_screen(corner)));
        (ring.len() >= if polygon.shape == Shape::Triangle { 3 } else { 1 }).then_some(polygon)
    }

    /// A polygon with no corners yet, and its primitive's homogeneous ones, unless it is a culled back.
    #[inline(always)]
    pub fn without_ring(
        frame: &Frame<'_>,
        placement: &Placement,
        name: PrimitiveRef,
    ) -> Option<(Self, [DVec3; 3])> {
        let (view, mesh, primitive) = (&frame.view, frame.mesh(name.of.node), frame.primitive(name));
        let (corners, shape) = (placement.exact_corners(&primitive), primitive.shape());
        let [a, b, c] = corners.map(|corner| corner.with_z(view.divisor_and_nearness(corner.z).0));
        let winding = (b - a).cross(c - a).dot(a);
        let is_front = shape != Shape::Triangle || (winding < 0.0) != placement.is_mirrored;
        let is_one_sided =
            frame.one_sided(mesh, &mesh.clusters[name.of.cluster as usize]) >> name.lane & 1 == 1;
        if shape == Shape::Triangle && (winding == 0.0 || (is_one_sided && !is_front)) {
            return None;
        }
        let polygon = Self {
            corners: ScreenCorners::new(),
            plane: DepthPlane::new(view, corners, shape),
            primitive: name,
            first_face: placement.start.face,
            shape,
            is_front,
            is_opaque: frame.is_opaque(primitive.material()),
        };
        Some((polygon, corners))
    }

    /// The same with a line or a point replaced by the rectangle that draws it, unless it has been.
    #[inline]
    pub fn widened(self, view: &View) -> Self {
        if self.corners.len() > 2 {
            return self;
        }
        let (from, to) = (self.corners[0], self.corners[self.corners.len() - 1]);
        let along = (to - from).truncate().normalize_or(DVec2::X) * f64::from(view.stroke_radius(self.shape));
        let (across, along) = (along.perp().extend(0.0), along.extend(0.0));
        let corners =
            [from - along + across, from - along - across, to + along - across, to + along + across];
        Self { corners: corners.into_iter().collect(), ..self }
    }

    /// The ring's edges, each from one corner to the next.
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let corners = self.corners.as_slice();
        (0..corners.len())
            .map(|index| [corners[index], corners[if index + 1 < corners.len() { index + 1 } else { 0 }]])
    }

    /// The least and the greatest x, y and nearness of its corners.
    #[inline]
    pub fn extent(&self) -> [DVec3; 2] {
        let grow = |[low, high]: [DVec3; 2], corner: &DVec3| [low.min(*corner), high.max(*corner)];
        self.corners.iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], grow)
    }

    /// The columns whose samples the ring covers in one row of pixels, by the top-left rule.
    pub fn span(&self, row: u32) -> Range<u32> {
        let (y, mut left, mut right) = (f64::from(row) + 0.5, f64::INFINITY, f64::NEG_INFINITY);
        for [from, to] in self.edges() {
            // Going downwards on both sides of a shared edge gives both the same crossing.
            let (top, bottom) = if from.y < to.y { (from, to) } else { (to, from) };
            if top.y <= y && y < bottom.y {
                let x = top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y);
                (left, right) = (left.min(x), right.max(x));
            }
        }
        samples_between(left, right)
    }
}

/// The columns, or rows, whose samples lie from `low` up to but not at `high`.
#[inline]
pub(crate) fn samples_between(low: f64, high: f64) -> Range<u32> {
    // Rounding up by way of a subtraction avoids a library call on baseline x86-64.
    let first_from = |place: f64| {
        let below = (place - 0.5) as u32;
        below.saturating_add(u32::from(f64::from(below) < place - 0.5))
    };
    first_from(low)..first_from(high)
}
