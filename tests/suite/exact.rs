//! The painter draws what a ray caster would. Each property runs on a fixed list of seeds.

use std::sync::Arc;

use fastrand::Rng;
use impasto::{
    Camera, Cull, Framebuffer, InstructionSet, Renderer, Scene, Section, Settings, Shade, Size, Sort,
    glam::{DAffine3, DQuat, DVec3, Vec3},
    scene::{Material, Mesh, MeshData, Node, Projection},
};
use strum::VariantArray;

use crate::{
    made::{self, camera, on_black, point, size, soup},
    oracle::{Oracle, render},
};

const SEEDS: std::ops::Range<u64> = 0..12;
const MIXED_GLASS: [f32; 6] = [1.0, 0.2, 0.35, 0.5, 0.7, 0.05];

fn wrong_pixels(scene: &Scene, camera: &Camera, settings: &Settings) -> usize {
    Oracle::new(scene, camera, settings, size()).wrong_pixels(&render(scene, camera, settings, size()))
}

#[test]
fn any_soup_matches_the_oracle_with_every_sort() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (scene, camera) = (soup(rng, 300, &[1.0; 3]), camera(rng));
        let picture = render(&scene, &camera, &on_black(Shade::Id), size());
        assert_eq!(wrong_pixels(&scene, &camera, &on_black(Shade::Id)), 0, "seed {seed}");
        for &sort in Sort::VARIANTS {
            assert!(
                render(&scene, &camera, &Settings { sort, ..on_black(Shade::Id) }, size()) == picture,
                "seed {seed}, {sort}"
            );
        }
    }
}

#[test]
fn the_sort_alone_does_not() {
    let rng = &mut Rng::with_seed(1);
    let settings = Settings { overlap: false, ..on_black(Shade::Id) };
    assert!(wrong_pixels(&soup(rng, 300, &[1.0]), &made::head_on(), &settings) > 500);
}

#[test]
fn glass_blends_in_the_true_order() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (scene, camera) = (soup(rng, 150, &MIXED_GLASS), camera(rng));
        let sort = Sort::VARIANTS[seed as usize % Sort::VARIANTS.len()];
        assert_eq!(
            wrong_pixels(&scene, &camera, &Settings { sort, ..on_black(Shade::Unlit) }),
            0,
            "seed {seed}"
        );
    }
}

#[test]
fn there_is_no_limit_to_layers() {
    let pane = |layer: u16| {
        let corners = [(-9.0, -9.0), (9.0, -9.0), (0.0, 9.0)]
            .map(|(x, y)| Vec3::new(x, y, f32::from(layer * 7 % 300) / 300.0));
        (
            corners.to_vec(),
            Material { opacity: 0.01, ..Material::coloured(point(&mut Rng::with_seed(layer.into())).abs()) },
        )
    };
    let (scene, settings, size) =
        (made::mesh((0..300).map(pane)).into(), on_black(Shade::Unlit), Size::new(16, 16).unwrap());
    let picture = render(&scene, &made::head_on(), &settings, size);
    assert_eq!(Oracle::new(&scene, &made::head_on(), &settings, size).wrong_pixels(&picture), 0);
}

#[test]
fn projections_culling_sections_and_transforms_match_the_oracle() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let (mesh, mut scene) = (Arc::new(Mesh::new(made::soup_data(rng, 60, &[1.0]))), Scene::default());
        let mut parent = scene.add(Node::group());
        // Half of these mirror, and the last flattens.
        for flatten in [1.0, 1.0, 0.0] {
            let scale = (point(rng).signum() + point(rng) * 0.4) * Vec3::new(1.0, 1.0, flatten);
            let turn = DQuat::from_scaled_axis(point(rng).into());
            let place =
                DAffine3::from_scale_rotation_translation(scale.into(), turn, (point(rng) * 0.3).into());
            parent = scene.add(Node::new(mesh.clone()).at(place).under(parent));
        }
        let projection = [Projection::Perspective, Projection::Orthographic][seed as usize % 2];
        let mut settings = on_black(Shade::Id);
        settings.geometry.section =
            (seed % 3 == 0).then(|| Section { point: DVec3::ZERO, normal: point(rng).into() });
        let camera = Camera { projection, ..camera(rng) };
        assert_eq!(wrong_pixels(&scene, &camera, &settings), 0, "seed {seed}");

        // A flattened mesh has no front.
        scene.node_mut(parent).visible = false;
        settings.geometry.cull = Cull::Back;
        assert_eq!(wrong_pixels(&scene, &camera, &settings), 0, "seed {seed}, back faces culled");
    }
}

#[test]
fn scenes_of_any_size_look_the_same() {
    let rng = &mut Rng::with_seed(5);
    let (data, camera) = (made::soup_data(rng, 100, &[1.0]), camera(rng));
    let at_scale = |scale: f32| {
        let positions = data.positions.iter().map(|position| position * scale).collect();
        let (scene, scale) = (Mesh::new(MeshData { positions, ..data.clone() }).into(), f64::from(scale));
        let camera = Camera {
            eye: camera.eye * scale,
            target: camera.target * scale,
            near: camera.near * scale,
            ..camera
        };
        render(&scene, &camera, &Settings::default(), size())
    };
    assert!(at_scale(2f32.powi(-30)) == at_scale(1.0));
    assert!(at_scale(2f32.powi(40)) == at_scale(1.0));
}

#[test]
fn sorts_with_a_memory_stay_exact_while_polygons_enter_and_leave() {
    let rng = &mut Rng::with_seed(7);
    let (scene, settings) = (soup(rng, 400, &[1.0]), on_black(Shade::Id));
    let angles = [0.0, 0.0, 0.001, 0.002, 0.05, 0.3, 3.4, 3.41, 0.0f64];
    let path = angles.map(|angle| {
        Camera::new(DVec3::X * angle * 0.1, DVec3::new(angle.sin(), 0.0, angle.cos()), DVec3::Y)
    });
    for &sort in Sort::VARIANTS {
        let (mut renderer, mut picture) = (Renderer::default(), Framebuffer::new(size()));
        for camera in &path {
            let stats =
                renderer.render(&scene, camera, &Settings { sort, ..settings }, &mut picture).unwrap();
            assert!(stats.sort == sort || (sort == Sort::Auto && stats.sort != Sort::None));
            assert_eq!(Oracle::new(&scene, camera, &settings, size()).wrong_pixels(&picture), 0, "{sort}");
        }
    }
}

/// A translucent sheet shows a sample that is painted twice or not at all.
#[test]
fn shared_edges_are_painted_exactly_once() {
    const SIDE: u32 = 24;
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        // Even seeds put corners exactly on samples; odd ones reach behind the eye and past the guard band.
        let (step, jitter) = if seed % 2 == 0 { (0.125, 0.0) } else { (2f32.powi(rng.i32(-2..8)), 0.3) };
        let mut data = MeshData::default();
        for (row, column) in itertools::iproduct!(0..=SIDE, 0..=SIDE) {
            let place =
                Vec3::new(column as f32, row as f32, 0.0) - (SIDE / 2) as f32 + point(rng) * jitter * 0.5;
            data.positions.push(place.with_z(0.0) * step);
            let [a, b, c, d] = [0, 1, SIDE + 2, SIDE + 1].map(|offset| row * (SIDE + 1) + column + offset);
            data.corners.extend([[a, b, c], [d, c, a]].into_iter().filter(|_| row < SIDE && column < SIDE));
        }
        data.materials.push(Material { opacity: 0.5, ..Material::coloured(Vec3::ONE) });
        let camera = if seed % 2 == 0 {
            Camera { fov: 90.0, ..Camera::new(DVec3::Z, DVec3::ZERO, DVec3::Y) }
        } else {
            Camera::new(point(rng).with_z(1.0).as_dvec3() * 0.3, DVec3::ZERO, DVec3::Y)
        };
        let picture =
            render(&Mesh::new(data).into(), &camera, &on_black(Shade::Unlit), Size::new(161, 160).unwrap());
        assert!(picture.pixels().iter().all(|&pixel| pixel == 0xff80_8080), "seed {seed}");
    }
}

#[test]
fn threads_instruction_sets_and_bands_change_nothing() {
    let demo = impasto::demo::Demo::open(impasto::demo::DEFAULT).unwrap();
    let rng = &mut Rng::with_seed(3);
    for (scene, camera) in [(demo.scene(), demo.camera()), (&soup(rng, 5000, &MIXED_GLASS), camera(rng))] {
        let settings = Settings { samples: 2, ..Settings::default() };
        let picture = render(scene, &camera, &settings, size());
        for (threads, &instructions) in [1, 3, 7].into_iter().zip(InstructionSet::VARIANTS) {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let other =
                pool.install(|| render(scene, &camera, &Settings { instructions, ..settings }, size()));
            assert!(other == picture, "{threads} threads, {instructions}");
        }
        let mut band = Framebuffer::band(size(), 64..size().height());
        Renderer::default().render(scene, &camera, &settings, &mut band).unwrap();
        assert!(picture.pixels().ends_with(band.pixels()));
    }
}
