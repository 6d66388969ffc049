//! The fewest triangles that show each overlap test at work.
//!
//! The tests are those of Newell, Newell and Sancha, in their order. Red reaches farthest from the
//! eye, so it is to be painted first unless it hides some of green. From the lesson's camera, the
//! test that the lesson is named after is the first to prove that it does not.

use glam::{DVec3, Vec3};

use super::{
    Demo,
    palette::{self, ACCENTS},
    sketch::Sketch,
};
use crate::scene::{Camera, Node, Scene};

type Triangle = [[f32; 3]; 3];

const EYE: DVec3 = DVec3::new(0.0, 0.0, 10.0);

pub const DEPTH_EXTENT: [Triangle; 2] = [
    [[-3.6, -2.0, -1.5], [1.6, -1.2, -3.0], [-1.4, 2.8, -2.0]],
    [[-1.0, -0.2, 1.0], [2.6, -1.9, 0.0], [1.9, 1.8, 1.2]],
];
pub const RECTANGLE: [Triangle; 2] = [
    [[-3.4, -1.8, 1.0], [-0.3, -1.4, -2.0], [-1.8, 2.4, -0.5]],
    [[0.3, 1.4, -1.0], [1.8, -2.2, 0.0], [3.2, 1.5, 1.2]],
];
pub const BEHIND: [Triangle; 2] = [
    [[-2.6, -0.6, 0.2], [0.4, 0.2, -3.0], [-1.8, 2.5, 0.4]],
    [[-2.0, -1.7, 1.2], [3.4, -1.9, -2.0], [0.6, 2.3, -0.4]],
];
pub const IN_FRONT: [Triangle; 2] = [
    [[-3.0, -1.7, 1.8], [4.4, -2.4, -2.6], [0.0, 2.6, 0.0]],
    [[0.6, -0.6, 0.0], [2.8, 0.2, 1.0], [1.6, 1.9, 0.2]],
];
pub const PROJECTION: [Triangle; 2] = [
    [[-2.9, -1.9, 1.5], [2.2, 2.9, -2.0], [-2.6, 2.2, 0.0]],
    [[-2.0, -2.5, -1.2], [2.9, -2.2, 0.0], [2.3, 1.5, 1.5]],
];
pub const SWAP: [Triangle; 2] = [
    [[-2.4, -1.3, 2.0], [4.8, -2.8, -4.0], [3.6, 3.2, -3.0]],
    [[-2.8, -0.6, 0.5], [0.2, -2.2, -0.8], [-0.6, 2.3, -0.4]],
];
pub const SPLIT: [Triangle; 2] = [
    [[-2.6, -1.6, 1.6], [3.6, -0.4, -2.2], [-1.8, 2.0, 1.1]],
    [[-3.6, 0.2, -1.8], [2.2, -2.0, 1.1], [2.6, 1.7, 1.3]],
];

/// Three slats, each with its point over the next one's heel.
pub fn cycle() -> [Triangle; 3] {
    let slat = [[-2.9, -0.5, -0.6], [-2.5, -1.9, -0.6], [2.7, -0.9, 0.6]];
    [0.0_f32, 120.0, 240.0].map(|angle| slat.map(|at| Vec3::from(at).rotate_z(angle.to_radians()).into()))
}

pub fn demo(triangles: &[Triangle]) -> Demo {
    let mut sketch = Sketch::default().faceted();
    for (triangle, colour) in triangles.iter().zip(ACCENTS) {
        sketch.material(palette::matte(colour)).polygon(triangle.map(Vec3::from));
    }
    let mut scene = Scene::default();
    scene.add(Node::new(sketch.finish()));
    Demo::still(scene, Camera::new(EYE, DVec3::ZERO, DVec3::Y))
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use itertools::iproduct;

    use super::*;

    fn on_screen(triangle: Triangle) -> [Vec2; 3] {
        triangle.map(|[x, y, z]| Vec2::new(x, y) / (EYE.z as f32 - z))
    }

    /// Whether all of one list is less than all of the other.
    fn below(low: [f32; 3], high: [f32; 3]) -> bool {
        iproduct!(low, high).all(|(low, high)| low < high)
    }

    /// Each corner's height above a plane, on the eye's side.
    fn heights(corners: Triangle, plane: Triangle) -> [f32; 3] {
        let [a, b, c] = plane.map(Vec3::from);
        let normal = (b - a).cross(c - a);
        corners.map(|corner| normal.dot(Vec3::from(corner) - a) / normal.dot(EYE.as_vec3() - a))
    }

    /// The number of the first test which proves that `p` hides none of `q`.
    fn first_proof(p: Triangle, q: Triangle) -> Option<usize> {
        let outlines = [p, q].map(on_screen);
        let apart_along = |axis: Vec2| {
            let [p, q] = outlines.map(|outline| outline.map(|corner| corner.dot(axis)));
            below(p, q) || below(q, p)
        };
        let tests = [
            below(p.map(|corner| corner[2]), q.map(|corner| corner[2])),
            apart_along(Vec2::X) || apart_along(Vec2::Y),
            below(heights(p, q), [0.0; 3]),
            below([0.0; 3], heights(q, p)),
            iproduct!(outlines, 0..3).any(|(at, edge)| apart_along((at[edge] - at[(edge + 1) % 3]).perp())),
        ];
        tests.iter().position(|&holds| holds)
    }

    #[test]
    fn each_lesson_is_decided_by_its_own_test() {
        for (test, [red, green]) in
            [DEPTH_EXTENT, RECTANGLE, BEHIND, IN_FRONT, PROJECTION].into_iter().enumerate()
        {
            assert_eq!(first_proof(red, green), Some(test));
        }
    }

    #[test]
    fn a_swap_mends_one_lesson_and_only_a_split_the_other() {
        let both_ways = |[red, green]: [Triangle; 2]| [first_proof(red, green), first_proof(green, red)];
        assert!(matches!(both_ways(SWAP), [None, Some(_)]));
        assert_eq!(both_ways(SPLIT), [None, None]);
    }

    #[test]
    fn no_slat_of_the_cycle_can_be_painted_first() {
        let slats = cycle();
        assert!((0..3).all(|slat| first_proof(slats[slat], slats[(slat + 1) % 3]).is_none()));
    }
}
