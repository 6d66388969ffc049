use fastrand::Rng;
use glam::{Quat, Vec3, dvec2, vec3};

use super::*;
use crate::{
    Camera, Scene, Settings,
    overlap::OverlapCounts,
    scene::{Material, Mesh, MeshData},
};

/// Orders triangles, checks every pair of the result against the rule, and returns the counts.
fn ordered(triangles: &[[Vec3; 3]], opacity: f32) -> OverlapCounts {
    let scene = Scene::from(Mesh::new(MeshData {
        positions: triangles.concat(),
        corners: (0..triangles.len() as u32)
            .map(|index| [0, 1, 2].map(|corner| 3 * index + corner))
            .collect(),
        materials: vec![Material { opacity, ..Material::default() }],
        ..MeshData::default()
    }));
    let (camera, size) = (Camera::new(DVec3::Z * 9.0, DVec3::ZERO, DVec3::Y), "200x200".parse().unwrap());
    let frame = Settings::default().frame(&scene, &camera, size);
    let grid = Grid::new(size, 0..200);
    let (polygons, counts) = order(&frame, polygons(&frame, &grid), &grid).unwrap();
    let ring = |polygon: &Polygon| Ring::through(polygon.corners.iter().map(|corner| corner.truncate()));
    for (place, later) in polygons.iter().enumerate() {
        for earlier in &polygons[..place] {
            let overlap = ring(later).zip(ring(earlier)).and_then(|(a, b)| a.within(b.lines()));
            if let Some(centre) =
                overlap.filter(|overlap| overlap.area() > 1e-3).map(|overlap| overlap.centre())
            {
                let lead = Contender::of(&frame, later).lead_over(&Contender::of(&frame, earlier), centre);
                assert!(lead.at(centre) > 0.0, "a polygon is painted over one that is in front of it");
            }
        }
    }
    counts
}

fn level(z: f32, reach: f32) -> [Vec3; 3] {
    [vec3(-reach, -reach, z), vec3(reach, -reach, z), vec3(0.0, reach, z)]
}

#[test]
fn the_two_sides_of_a_cut_make_up_the_ring() {
    let corners = [dvec2(0.0, 0.0), dvec2(4.0, 0.0), dvec2(4.0, 4.0), dvec2(0.0, 4.0)];
    let square = Ring::through(corners.into_iter()).unwrap();
    for (to, expected) in [(dvec2(4.0, 4.0), (3, 8.0)), (dvec2(4.0, 2.0), (4, 12.0))] {
        let line = Line::through(DVec2::ZERO, to);
        let [inside, outside] = [line, line.flipped()].map(|line| square.inside(&line));
        assert_eq!((inside.sides().len(), inside.area()), expected);
        assert_eq!(inside.area() + outside.area(), 16.0);
        assert!(inside.is_apart_from(&outside) && !inside.is_apart_from(&square));
    }
}

#[test]
fn a_wrong_sort_is_mended_by_a_swap_and_no_split() {
    let slope = [vec3(-2.0, -1.0, 2.0), vec3(2.0, -1.0, 2.0), vec3(0.0, 3.0, -6.0)];
    let counts = ordered(&[slope, level(-2.0, 0.5)], 0.5);
    assert_eq!((counts.pieces, counts.swaps, counts.splits), (2, 1, 0));
}

#[test]
fn a_cycle_is_split_and_what_is_hidden_is_dropped() {
    let plank = [vec3(-2.0, -0.7, -0.3), vec3(2.0, -0.9, 0.3), vec3(2.0, -0.5, 0.3)];
    let planks =
        [0.0, 1.0, 2.0].map(|third| plank.map(|corner| Quat::from_rotation_z(third * 2.094) * corner));
    assert!(ordered(&planks, 1.0).splits > 0);
    assert_eq!(ordered(&[&planks[..], &[level(1.0, 9.0)]].concat(), 1.0).pieces, 1);
}

#[test]
fn coplanar_and_degenerate_faces_need_no_split() {
    let mut triangles = vec![level(0.0, 1.0); 100];
    triangles.extend([[Vec3::ZERO; 3], [Vec3::ZERO, Vec3::X, Vec3::X * 2.0], [Vec3::ZERO, Vec3::Z, Vec3::Y]]);
    let (glass, solid) = (ordered(&triangles, 0.5), ordered(&triangles, 1.0));
    assert_eq!((glass.pieces, glass.splits, solid.pieces), (100, 0, 1));
}

#[test]
fn any_tangle_is_ordered() {
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        // On a coarse lattice, corners, edges and planes often coincide.
        let mut coordinate = || if seed % 2 == 0 { rng.f32() * 4.0 - 2.0 } else { f32::from(rng.i8(-2..=2)) };
        let triangles = [(); 14].map(|()| [(); 3].map(|()| Vec3::from([(); 3].map(|()| coordinate()))));
        assert!(ordered(&triangles, 0.5).splits > 0);
    }
}
