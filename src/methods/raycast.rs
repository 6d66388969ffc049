//! Ray casting (Appel, 1968), on a bounding volume hierarchy from the obvhs crate.
//!
//! A ray goes through each sample, into the boxes that it meets, nearest first, and stops just past the
//! first opaque face. The cost follows the number of pixels and only the logarithm of the number of
//! faces: a face that no ray meets is never even transformed.

use std::{collections::HashMap, time::Duration};

use glam::{DVec2, DVec3, Vec3A};
use itertools::iproduct;
use obvhs::{
    BvhBuildParams,
    aabb::Aabb,
    bvh2::{Bvh2, builder::build_bvh2},
    ray::{Ray, RayHit},
};
use rustc_hash::FxBuildHasher;

use super::{
    Job, Refusal,
    common::{Face, Stack, Surface, TileJob, World, WorldView, sample},
};
use crate::{
    geometry::{Grid, View},
    overlap::TIE,
};

/// The hierarchy is in `f32`, with the scene scaled to a ball of radius 1. This covers the rounding.
const PADDING: f32 = 4e-6;
/// A box is cut if its area is more than this many times its triangle's, unless it is less than all
/// boxes' together over [`SMALLEST_CUT`]. That bounds how many are added.
const EMPTIEST: f32 = 6.0;
const SMALLEST_CUT: f64 = 200_000.0;
/// Rays across and down the picture that are cast first, to foresee the frame's cost.
const PROBES: u32 = 8;

pub(crate) fn draw(job: &mut Job<'_>) -> Result<(), Refusal> {
    let built = job.tree(|world| Ok(build(world)))?;
    let (world, hierarchy) = &*built;
    let caster = Caster::new(world, hierarchy, WorldView::new(world, &job.frame, &job.grid), &job.frame.view);
    caster.probe(&job.grid)?;
    job.work.counts.nodes = hierarchy.nodes.len() as u64;
    job.paint_tiles(|tile| caster.draw(tile))
}

/// A hierarchy whose primitive indices are faces' numbers.
fn build(world: &World) -> Bvh2 {
    let (centre, radius) = (world.bounds.centre(), world.bounds.radius());
    let scaled = |face: &Face| face.corners.map(|corner| ((corner - centre) / radius).as_vec3a());
    let all: f64 =
        world.faces.iter().map(|face| f64::from(Aabb::from_points(&scaled(face)).half_area())).sum();
    let (mut boxes, mut owners) = (Vec::new(), Vec::new());
    for (face, number) in world.faces.iter().zip(0..) {
        enclose(scaled(face), (all / SMALLEST_CUT) as f32, &mut boxes);
        owners.resize(boxes.len(), number);
    }
    let mut hierarchy = build_bvh2(&boxes, BvhBuildParams::very_fast_build(), &mut Duration::default());
    hierarchy.primitive_indices.iter_mut().for_each(|index| *index = owners[*index as usize]);
    hierarchy
}

/// Boxes a triangle. A long, slanting one gets several boxes, as one would be nearly empty.
fn enclose(mut corners: [Vec3A; 3], smallest: f32, boxes: &mut Vec<Aabb>) {
    let [a, b, c] = corners;
    let whole = Aabb::from_points(&corners);
    if whole.half_area() <= smallest.max(EMPTIEST * (b - a).cross(c - a).length()) {
        return boxes.push(Aabb::new(whole.min - PADDING, whole.max + PADDING));
    }
    let facing_longest_edge = Vec3A::new(b.distance(c), c.distance(a), a.distance(b)).max_position();
    corners.rotate_left(facing_longest_edge);
    let [a, b, c] = corners;
    enclose([a, b, b.midpoint(c)], smallest, boxes);
    enclose([a, b.midpoint(c), c], smallest, boxes);
}

struct Caster<'a> {
    world: &'a World,
    hierarchy: &'a Bvh2,
    faces: WorldView<'a>,
    view: View,
    /// From homogeneous points to offsets from the eye.
    to_world: glam::DMat3,
    /// How far behind an opaque face another may lie and still tie with it.
    slack: f64,
}

/// The faces that a tile's rays have met: each one's number on the sheet, unless it is culled.
type Met = HashMap<u32, Option<u32>, FxBuildHasher>;

impl<'a> Caster<'a> {
    fn new(world: &'a World, hierarchy: &'a Bvh2, faces: WorldView<'a>, view: &View) -> Self {
        let farthest = view.camera.eye.distance(world.bounds.centre()) + world.bounds.radius();
        let slack = 4.0 * TIE * farthest.max(view.depth_unit);
        Self { world, hierarchy, faces, view: *view, to_world: view.to_homogeneous.inverse(), slack }
    }

    fn probe(&self, grid: &Grid) -> Result<(), Refusal> {
        let (size, mut tests) = ((grid.high - grid.low).as_dvec2(), 0);
        let (mut met, mut surfaces, mut hits) = Default::default();
        for (column, row) in iproduct!(0..PROBES, 0..PROBES) {
            let point = grid.low.as_dvec2() + size * sample(column, row) / f64::from(PROBES);
            tests += self.cast(point, &mut met, &mut surfaces, &mut hits).unwrap_or(0);
        }
        let pixels = size.element_product();
        Refusal::check_layers(tests as f64 / f64::from(PROBES * PROBES) * pixels, pixels)
    }

    fn draw(&self, job: &mut TileJob<'_>) {
        let (low, high) = (job.tile.corner, job.tile.corner + job.tile.size);
        let (mut met, mut hits, mut stack) = (Met::default(), Vec::new(), Stack::default());
        for (row, column) in iproduct!(low.y..high.y, low.x..high.x) {
            let point = sample(column, row);
            let Some(tests) = self.cast(point, &mut met, &mut job.met, &mut hits) else { continue };
            job.counts.rays += 1;
            job.counts.ray_tests += tests;
            stack.settle(&hits, |id| &job.met[id as usize], point);
            stack.paint(job.sheet, row, column..column + 1);
        }
    }

    /// Finds the surfaces that may show at a point, and counts the tests, unless the ray misses the scene.
    fn cast(
        &self,
        point: DVec2,
        met: &mut Met,
        surfaces: &mut Vec<Surface>,
        hits: &mut Vec<u32>,
    ) -> Option<u64> {
        let (origin, direction) = self.ray(point)?;
        let (centre, radius, mut tests) = (self.world.bounds.centre(), self.world.bounds.radius(), 0);
        let ray = Ray::new_inf(((origin - centre) / radius).as_vec3a(), direction.as_vec3a());
        hits.clear();
        self.hierarchy.ray_traverse(ray, &mut RayHit::none(), |_, leaf| {
            tests += 1;
            let face = self.hierarchy.primitive_indices[leaf];
            let stop = intersect(&self.world.faces[face as usize], origin, direction).filter(|_| {
                let first_meeting = || {
                    surfaces.push(self.faces.surface(face)?);
                    Some(surfaces.len() as u32 - 1)
                };
                // The surface knows of back faces, the near plane and the section.
                let id = met.entry(face).or_insert_with(first_meeting);
                let shown = id.filter(|id| !hits.contains(id) && surfaces[*id as usize].covers(point));
                hits.extend(shown);
                shown.is_some_and(|id| surfaces[id as usize].polygon.is_opaque)
            });
            stop.map_or(f32::INFINITY, |distance| ((distance + self.slack) / radius) as f32 + PADDING)
        });
        Some(tests)
    }

    /// A ray's start and unit direction. It starts no sooner than it must, where `f32` is still precise.
    fn ray(&self, point: DVec2) -> Option<(DVec3, DVec3)> {
        let (camera, bounds) = (&self.view.camera, &self.world.bounds);
        let across = point - self.view.centre;
        let (start, direction) = if self.view.is_perspective() {
            (camera.eye, (self.to_world * across.extend(1.0)).normalize())
        } else {
            (camera.eye + self.to_world * across.extend(0.0), self.view.basis.row(2))
        };
        let (to_centre, reach) = (bounds.centre() - start, bounds.radius() + self.slack);
        let closest = to_centre.dot(direction);
        let is_met =
            !bounds.is_empty() && (to_centre - direction * closest).length_squared() <= reach * reach;
        is_met.then(|| (start + direction * (closest - reach).max(0.0), direction))
    }
}

/// How far along a ray it meets a triangle, from either side (Möller and Trumbore, 1997).
fn intersect(face: &Face, origin: DVec3, direction: DVec3) -> Option<f64> {
    let [a, b, c] = face.corners;
    let (to_b, to_c, from_a) = (b - a, c - a, origin - a);
    let (p, q) = (direction.cross(to_c), from_a.cross(to_b));
    let scale = to_b.dot(p).recip();
    let (u, v) = (from_a.dot(p) * scale, direction.dot(q) * scale);
    ((u >= 0.0) & (v >= 0.0) & (u + v <= 1.0)).then(|| to_c.dot(q) * scale)
}
