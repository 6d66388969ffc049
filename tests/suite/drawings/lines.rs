use fastrand::Rng;
use impasto::{
    Background, Camera, Edges, Scene, Settings, Shade,
    glam::{DVec3, Vec3, vec3},
    scene::{Material, Mesh, MeshData, Projection},
    vector::Page,
};
use resvg::usvg::{Group, Node};

use super::{assert_like_picture, parse, svg_of};
use crate::made::{self, head_on, on_black, size, soup};

/// The length of a unit edge across the line of sight, in pixels, in a [`parallel`] view.
const UNIT: f32 = 40.0;

fn cube(centre: Vec3) -> Scene {
    let corner = |index: u32| centre + Vec3::from([1, 2, 4].map(|bit| f32::from(index & bit != 0) - 0.5));
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    Scene::from(Mesh::new(MeshData {
        positions: (0..8).map(corner).collect(),
        corners: faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
        ..MeshData::default()
    }))
}

fn parallel(from: DVec3) -> Camera {
    let distance = f64::from(size().height()) / 2.0 / f64::from(UNIT);
    let camera = Camera::new(from.normalize() * distance * 4.0, DVec3::ZERO, DVec3::Y);
    Camera { projection: Projection::Orthographic, fov: 2.0 * 0.25f64.atan().to_degrees(), ..camera }
}

/// How many paths a pen draws, and their length in unit edges: solid, then dashed.
fn pen_work(scene: &Scene, camera: &Camera, dash_hidden: bool) -> [(usize, f32); 2] {
    fn add(group: &Group, work: &mut [(usize, f32); 2]) {
        for node in group.children() {
            match node {
                Node::Group(group) => add(group, work),
                Node::Path(path) => {
                    assert!(path.fill().is_none());
                    let (count, length) =
                        &mut work[usize::from(path.stroke().unwrap().dasharray().is_some())];
                    let steps: f32 =
                        path.data().points().windows(2).map(|ends| ends[0].distance(ends[1])).sum();
                    (*count, *length) = (*count + 1, *length + steps * path.abs_transform().sx / UNIT);
                }
                _ => panic!("only paths are drawn"),
            }
        }
    }
    let settings = Settings { background: Background::Transparent, ..Settings::default() };
    let page = Page { lines_only: true, dash_hidden, ..Page::new(size()) };
    let mut work = [(0, 0.0); 2];
    add(parse(&svg_of(scene, camera, &settings, &page)).root(), &mut work);
    work.map(|(count, length)| (count, (length * 10.0).round() / 10.0))
}

#[test]
fn a_cube_has_nine_visible_edges_and_three_hidden() {
    let (cube, camera) = (cube(Vec3::ZERO), parallel(DVec3::ONE));
    let [solid, dashed] = pen_work(&cube, &camera, true);
    // Each edge is √⅔ long from here.
    let edges = |(_, length): (usize, f32)| (length * 1.5f32.sqrt()).round();
    assert_eq!((edges(solid), edges(dashed)), (9.0, 3.0));
    assert!(solid.0 <= 3 && dashed.0 == 2, "{solid:?}, {dashed:?}");
    assert_eq!(pen_work(&cube, &camera, false), [solid, (0, 0.0)]);
}

#[test]
fn edges_that_coincide_are_drawn_once() {
    let (mut scene, camera) = (cube(Vec3::ZERO), parallel(DVec3::Z));
    assert_eq!(pen_work(&scene, &camera, true), [(1, 4.0), (0, 0.0)]);
    // Its top and bottom run on from the first's, and its left side is behind that one's diagonal.
    scene.append(cube(vec3(0.5, 0.0, -2.0)));
    let [(_, solid), dashed] = pen_work(&scene, &camera, true);
    assert_eq!((solid, dashed), (6.0, (1, 1.0)));
}

#[test]
fn a_models_own_lines_are_drawn_and_hidden() {
    let mut scene = cube(Vec3::ZERO);
    scene.append(made::mesh([(vec![vec3(-1.5, 0.0, 0.0), vec3(1.5, 0.0, 0.0)], Material::default())]).into());
    let [(_, solid), dashed] = pen_work(&scene, &parallel(DVec3::Z), true);
    assert_eq!((solid, dashed), (6.0, (1, 1.0)));
}

#[test]
fn edges_are_those_of_the_picture_in_front_of_glass_and_behind_it() {
    for (seed, opacity) in [(0, 1.0), (1, 1.0), (2, 0.5)] {
        let scene = soup(&mut Rng::with_seed(seed), 40, &[1.0, opacity]);
        let edges = Some(Edges { colour: [255, 255, 0], ..Edges::default() });
        let mut settings = Settings { edges, ..on_black(Shade::Unlit) };
        // A stroke is hidden as a whole across its width, where a picture's line can be half hidden.
        settings.geometry.line_width = 0.5;
        assert_like_picture(&scene, &head_on(), &settings, 8, 6);
    }
}
