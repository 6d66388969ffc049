use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::*;
use crate::scene::Projection;

/// Each quadrilateral is one face of two triangles.
fn quads(quads: &[[Vec3; 4]]) -> Scene {
    let first_corners = (0..quads.len() as u32).map(|quad| 4 * quad);
    Scene::from(Mesh::new(MeshData {
        positions: quads.concat(),
        corners: first_corners.flat_map(|a| [[a, a + 1, a + 2], [a, a + 2, a + 3]]).collect(),
        face_of: (0..2 * quads.len() as u32).map(|triangle| triangle / 2).collect(),
        ..MeshData::default()
    }))
}

fn rectangle(corner: Vec3, along: Vec3, across: Vec3) -> [Vec3; 4] {
    [corner, corner + along, corner + along + across, corner + across]
}

/// An open tube of height 1 and radius 1 around the y axis.
fn tube(sides: u8) -> Vec<[Vec3; 4]> {
    let foot = |side: u8| {
        let (sine, cosine) = (TAU * f32::from(side % sides) / f32::from(sides) + 0.1).sin_cos();
        vec3(cosine, 0.0, sine)
    };
    (0..sides)
        .map(|side| [foot(side), foot(side + 1), foot(side + 1) + Vec3::Y, foot(side) + Vec3::Y])
        .collect()
}

fn camera() -> Camera {
    Camera::new(DVec3::new(3.0, 4.0, 9.0), DVec3::ZERO, DVec3::Y)
}

fn length_with(finder: &mut EdgeFinder, scene: &Scene, view: (&Camera, Option<Section>)) -> f32 {
    let outlined = finder.outlined(scene, view, Some(Edges::default())).unwrap();
    let meshes = outlined.nodes()[scene.nodes().len()..].iter().filter_map(Node::mesh);
    meshes.flat_map(|mesh| mesh.primitives()).map(|line| line.corners()[0].distance(line.corners()[1])).sum()
}

#[track_caller]
fn assert_length(faces: &[[Vec3; 4]], expected: f32) {
    let length = length_with(&mut EdgeFinder::default(), &quads(faces), (&camera(), None));
    assert!((length - expected).abs() < 1e-3, "{length} of edges, not {expected}");
}

fn rims(sides: f32) -> f32 {
    4.0 * sides * (TAU / 2.0 / sides).sin()
}

#[test]
fn sharp_corners_are_creases_and_gentle_ones_only_silhouettes() {
    assert_length(&tube(6), rims(6.0) + 6.0);
    assert_length(&tube(24), rims(24.0) + 2.0);
    let flat = Camera { projection: Projection::Orthographic, ..camera() };
    let length = length_with(&mut EdgeFinder::default(), &quads(&tube(24)), (&flat, None));
    assert!((length - rims(24.0) - 2.0).abs() < 1e-3);
}

#[test]
fn winding_and_doubled_faces_change_nothing() {
    let mut faces = tube(24);
    faces.iter_mut().step_by(2).for_each(|face| face.reverse());
    assert_length(&faces, rims(24.0) + 2.0);
    faces.extend(faces.clone().into_iter().map(|[a, b, c, d]| [a, d, c, b]));
    assert_length(&faces, rims(24.0) + 2.0);
}

#[test]
fn a_warped_face_has_no_diagonal() {
    let warped = [Vec3::ZERO, vec3(1.0, 0.0, 0.5), vec3(1.0, 1.0, 0.0), vec3(0.0, 1.0, 0.5)];
    assert_length(&[warped], 4.0 * 1.25f32.sqrt());
}

#[test]
fn a_t_junction_is_no_border() {
    let small = |y| rectangle(vec3(2.0, y, 0.0), Vec3::X, Vec3::Y);
    assert_length(&[rectangle(Vec3::ZERO, 2.0 * Vec3::X, 2.0 * Vec3::Y), small(0.0), small(1.0)], 10.0);
}

#[test]
fn piercing_faces_meet_in_a_line() {
    let wall = rectangle(Vec3::ZERO, 4.0 * Vec3::X, 4.0 * Vec3::Y);
    assert_length(&[wall, rectangle(vec3(1.0, 1.5, -1.0), 2.0 * Vec3::X, 2.0 * Vec3::Z)], 16.0 + 8.0 + 2.0);
}

#[test]
fn a_section_has_a_rim() {
    let section = Section { point: DVec3::Y * 0.5, normal: DVec3::Y };
    let length = length_with(&mut EdgeFinder::default(), &quads(&tube(6)), (&camera(), Some(section)));
    assert!((length - 1.5 * rims(6.0) - 6.0).abs() < 1e-3);
}

#[test]
fn edges_follow_a_node_that_moves() {
    let (mut scene, mut finder) = (quads(&tube(6)), EdgeFinder::default());
    let before = length_with(&mut finder, &scene, (&camera(), None));
    scene.nodes_mut()[0].transform = DAffine3::from_scale(DVec3::splat(2.0));
    assert!((length_with(&mut finder, &scene, (&camera(), None)) - 2.0 * before).abs() < 1e-3);
}

#[test]
fn an_empty_scene_has_no_edges() {
    assert_length(&[], 0.0);
}
