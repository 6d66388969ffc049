//! The one rule for faces, lines and points in one plane.

use impasto::{
    Camera, Framebuffer, Renderer, Scene, Settings, Shade, Sort,
    glam::{DVec3, Quat, Vec3},
    scene::{Material, Mesh, MeshData},
};

use crate::{
    made::{self, head_on, mesh, on_black, size},
    oracle::render,
};

/// Off every axis, so that rounding leaves no two corners quite coplanar.
fn sloping(corners: &[(f32, f32)]) -> Vec<Vec3> {
    corners
        .iter()
        .map(|&(x, y)| Quat::from_scaled_axis(Vec3::new(-1.1, 0.3, 0.2)) * Vec3::new(x, y, 0.0))
        .collect()
}

fn triangle(scale: f32) -> Vec<Vec3> {
    sloping(&[(-scale, -scale), (scale, -scale), (0.0, scale)])
}

fn scene(primitives: &[(Vec<Vec3>, i8)]) -> Scene {
    mesh(
        primitives
            .iter()
            .map(|(corners, layer)| (corners.clone(), Material { layer: *layer, ..Material::default() })),
    )
    .into()
}

/// The pixels that show one face, which must be the same with and without a sort.
fn area(scene: &Scene, face: u32) -> usize {
    let [sorted, unsorted] = [Sort::Auto, Sort::None]
        .map(|sort| render(scene, &head_on(), &Settings { sort, ..on_black(Shade::Id) }, size()));
    assert!(sorted == unsorted);
    sorted.pixels().iter().filter(|&&pixel| pixel & 0xff_ffff == face + 1).count()
}

#[test]
fn the_later_face_is_on_top() {
    let alone = area(&scene(&[(triangle(0.5), 0)]), 0);
    assert!(alone > 300);
    assert_eq!(area(&scene(&[(triangle(2.0), 0), (triangle(0.5), 0)]), 1), alone);
    assert_eq!(area(&scene(&[(triangle(0.5), 0), (triangle(2.0), 0)]), 0), 0);
}

#[test]
fn a_front_beats_a_later_back_and_a_layer_beats_both() {
    let (alone, back) =
        (area(&scene(&[(triangle(0.5), 0)]), 0), |scale| triangle(scale).into_iter().rev().collect());
    assert_eq!(area(&scene(&[(triangle(0.5), 0), (back(2.0), 0)]), 0), alone);
    assert_eq!(area(&scene(&[(back(0.5), 0), (triangle(2.0), -1)]), 0), alone);
}

#[test]
fn lines_and_points_lie_on_top_of_their_face_and_behind_a_nearer_one() {
    let lifted: Vec<Vec3> = triangle(2.0).iter().map(|corner| corner + Vec3::Z * 0.3).collect();
    for stroke in [sloping(&[(-0.4, -0.3), (0.3, 0.1)]), sloping(&[(0.1, 0.1)])] {
        let alone = area(&scene(&[(stroke.clone(), 0)]), 0);
        assert!(alone >= 9);
        assert_eq!(area(&scene(&[(stroke.clone(), 0), (triangle(2.0), 0)]), 0), alone);
        assert_eq!(area(&scene(&[(stroke, 0), (lifted.clone(), 0)]), 0), 0);
    }
}

#[test]
fn a_line_through_the_near_plane_is_clipped() {
    let scene = scene(&[(vec![Vec3::new(0.2, -0.2, -1.0), Vec3::new(0.2, -0.2, 50.0)], 0)]);
    assert!(area(&scene, 0) > 60);
}

#[test]
fn back_to_back_copies_blend_once() {
    let glass = Material { opacity: 0.5, ..Material::coloured(Vec3::ONE) };
    let scene =
        mesh([(triangle(2.0), glass.clone()), (triangle(2.0).into_iter().rev().collect(), glass)]).into();
    for side in [3.0, -3.0] {
        let picture = render(
            &scene,
            &Camera::new(DVec3::Z * side, DVec3::ZERO, DVec3::Y),
            &on_black(Shade::Unlit),
            size(),
        );
        assert_eq!(picture.pixels()[size().area() / 2], 0xff80_8080);
    }
}

#[test]
fn picking_follows_the_picture() {
    let (scene, settings) = (scene(&[(triangle(1.0), 0), (triangle(0.4), 0)]), on_black(Shade::Id));
    let picture = render(&scene, &head_on(), &settings, size());
    for (x, y) in [(69, 50), (45, 70), (2, 2)] {
        let hit = Renderer::pick(&scene, &head_on(), &settings, size(), x, y);
        assert_eq!(
            hit.map_or(0, |hit| hit.primitive.face() + 1),
            picture.pixels()[(y * size().width() + x) as usize] & 0xff_ffff
        );
    }
    let middle = Renderer::pick(&scene, &head_on(), &settings, size(), 69, 50).unwrap();
    assert!(middle.point.length() < 1e-6);
}

#[test]
fn a_swarm_of_translucent_lines_takes_work_in_proportion() {
    const LINES: u32 = 5_000;
    let rng = &mut fastrand::Rng::with_seed(1);
    let scene = Scene::from(Mesh::new(MeshData {
        positions: (0..2 * LINES).map(|_| made::point(rng) * 0.01).collect(),
        corners: (0..LINES).map(|line| [2 * line, 2 * line + 1, MeshData::NONE]).collect(),
        materials: vec![Material { opacity: 0.3, ..Material::default() }],
        ..MeshData::default()
    }));
    let picture = &mut Framebuffer::new(size());
    let stats = Renderer::default().render(&scene, &head_on(), &Settings::default(), picture).unwrap();
    let tests = stats.counts.overlap.by_plane_side + stats.counts.overlap.swaps + stats.counts.overlap.splits;
    assert!((1..150 * u64::from(LINES)).contains(&tests), "{tests}");
}
