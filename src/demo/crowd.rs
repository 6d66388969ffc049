//! A scene of any size, to plot cost against the number of polygons.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Affine3A, DVec3, Quat, Vec3};

use super::{
    Demo,
    palette::{self, ACCENTS},
    sketch::{Sketch, TETRAHEDRON},
};
use crate::scene::{Camera, Node, Scene};

/// The most triangles that `crowd-N` may have.
pub const MAX_CROWD: u32 = 4_000_000;
/// A tetrahedron's size times the root of the triangle count. A ray through the middle of the crowd
/// then meets about three of them.
const GIRTH: f32 = 2.7;
/// The size at which the few tetrahedra of a tiny crowd still fit in the ball.
const MAX_SIZE: f32 = 0.5;

/// Exactly `triangles` opaque triangles, as tetrahedra that jostle in a ball of radius 1.
///
/// They shrink as they multiply, so a crowd of any size covers the picture about as many times
/// over. Some pierce their neighbours. The last is left open if the count is no multiple of four.
///
/// ```
/// assert_eq!(impasto::demo::crowd(1234).counts().triangles, 1234);
/// ```
pub fn crowd(triangles: u32) -> Scene {
    let size = (GIRTH / (triangles as f32).sqrt()).min(MAX_SIZE);
    let spread = 1.0 - size * Vec3::ONE.length();
    let mut rng = Rng::with_seed(1);
    let mut centres: Vec<_> = (0..triangles.div_ceil(4)).map(|_| in_ball(&mut rng) * spread).collect();
    centres.sort_by_cached_key(|&centre| stripe(centre));

    let mut sketch = Sketch::default().faceted();
    let mut left = triangles as usize;
    for centres in centres.chunk_by(|&a, &b| stripe(a) == stripe(b)) {
        sketch.material(palette::glazed(ACCENTS[stripe(centres[0])]));
        for &centre in centres {
            let turn = Quat::from_axis_angle(in_ball(&mut rng).normalize_or(Vec3::Y), rng.f32() * TAU);
            sketch.place(Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, centre));
            for face in TETRAHEDRON.into_iter().take(left) {
                sketch.polygon(face);
                left -= 1;
            }
        }
    }
    let mut scene = Scene::default();
    scene.add(Node::new(sketch.finish()));
    scene
}

pub(super) fn demo(triangles: u32) -> Demo {
    Demo::still(crowd(triangles), Camera::new(DVec3::new(2.0, 1.5, 2.9), DVec3::ZERO, DVec3::Y))
}

fn in_ball(rng: &mut Rng) -> Vec3 {
    loop {
        let point = Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0;
        if point.length_squared() < 1.0 {
            return point;
        }
    }
}

/// Which colour's stripe a point lies in. They wind around the ball as on a marble.
fn stripe(at: Vec3) -> usize {
    let turns = at.z.atan2(at.x) / TAU + at.y * 0.45 + 1.0;
    (turns * ACCENTS.len() as f32) as usize % ACCENTS.len()
}
