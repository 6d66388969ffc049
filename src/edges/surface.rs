//! All of a scene's triangles as one welded surface, which can be searched by place.

use std::fmt;

use glam::DVec3;
use obvhs::{
    BvhBuildParams,
    aabb::Aabb,
    bvh2::{Bvh2, builder::build_bvh2},
};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Placed;
use crate::{
    budget::{Budget, TooMuchWork},
    overlap::TIE,
    scene::{Bounds, Shape},
};

/// Each takes about 300 bytes while its edges are found.
const MOST_TRIANGLES: u64 = 20_000_000;
/// A hundred for each triangle of the largest scene. Only great fans and stacks come near it.
const MOST_TESTS: u64 = 2_000_000_000;

pub(super) struct Surface {
    /// Where in the world its coordinates start: in the middle, so that `f32` can hold them.
    pub origin: DVec3,
    /// Places closer than this are one place, as far as a file's rounding can tell.
    pub tolerance: f64,
    /// Equal positions are one point, whichever mesh they come from.
    pub points: Vec<DVec3>,
    pub triangles: Vec<Triangle>,
    tree: Bvh2,
    tests: Budget,
}

/// A triangle with some area.
#[derive(Clone, Copy)]
pub(super) struct Triangle {
    pub points: [u32; 3],
    /// The same for all triangles that were cut from one polygon.
    pub face: u32,
    /// A unit vector.
    pub normal: DVec3,
}

impl Surface {
    pub fn new(placed: &[Placed]) -> Result<Self, TooMuchWork> {
        let count = placed.iter().map(|(mesh, _)| mesh.counts().triangles as usize).sum();
        Budget::new(MOST_TRIANGLES, "triangles whose edges are drawn").spend(count)?;
        let bounds: Bounds =
            placed.iter().map(|(mesh, to_world)| mesh.bounds().transformed(to_world)).collect();
        let (origin, tolerance) = (bounds.centre(), bounds.radius() * TIE);
        let (points, triangles) = weld(placed, origin, count);
        let corners = |triangle: &Triangle| triangle.points.map(|point| points[point as usize]);
        let boxes: Vec<_> = triangles.par_iter().map(|triangle| enclose(&corners(triangle), 0.0)).collect();
        let tree = build_bvh2(&boxes, BvhBuildParams::fastest_build(), &mut Default::default());
        let tests = Budget::new(MOST_TESTS, "tests for faces that meet");
        Ok(Self { origin, tolerance, points, triangles, tree, tests })
    }

    pub fn corners(&self, triangle: &Triangle) -> [DVec3; 3] {
        triangle.points.map(|point| self.points[point as usize])
    }

    /// Visits the number of each triangle whose box comes within `reach` of the box around `places`.
    pub fn near(
        &self,
        places: &[DVec3],
        reach: f64,
        mut visit: impl FnMut(usize),
    ) -> Result<(), TooMuchWork> {
        let mut visits = 0;
        self.tree.aabb_traverse(enclose(places, reach), |tree, leaf| {
            let leaf = &tree.nodes[leaf as usize];
            let members = &tree.primitive_indices[leaf.first_index as usize..][..leaf.prim_count as usize];
            members.iter().for_each(|&triangle| visit(triangle as usize));
            visits += members.len();
            true
        });
        self.tests.spend(visits)
    }
}

impl fmt::Debug for Surface {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} triangles", self.triangles.len())
    }
}

fn weld(placed: &[Placed], origin: DVec3, count: usize) -> (Vec<DVec3>, Vec<Triangle>) {
    let (mut points, mut triangles) = (Vec::new(), Vec::with_capacity(count));
    let mut numbers = FxHashMap::with_capacity_and_hasher(count / 2, Default::default());
    let mut number = |point: DVec3| {
        // Adding zero clears the sign of a negative zero.
        *numbers.entry((point + 0.0).to_array().map(f64::to_bits)).or_insert_with(|| {
            points.push(point);
            points.len() as u32 - 1
        })
    };
    let mut first_face = 0u32;
    for (mesh, to_world) in placed {
        let faces = mesh.primitives().filter(|face| face.shape() == Shape::Triangle);
        for primitive in faces.filter(|face| face.material().opacity > 0.0) {
            let [a, b, c] =
                primitive.corners().map(|corner| to_world.transform_point3(corner.into()) - origin);
            if let Some(normal) = (b - a).cross(c - a).try_normalize() {
                let face = first_face.wrapping_add(primitive.face());
                triangles.push(Triangle { points: [a, b, c].map(&mut number), face, normal });
            }
        }
        first_face = first_face.wrapping_add(mesh.face_count());
    }
    (points, triangles)
}

fn enclose(places: &[DVec3], margin: f64) -> Aabb {
    let Bounds { min, max } = places.iter().copied().collect();
    Aabb::new((min - margin).as_vec3a(), (max + margin).as_vec3a())
}
