//! The rival methods draw what the oracle does, keep their trees, and refuse what is too much.

use std::{f32::consts::TAU, sync::Arc};

use fastrand::Rng;
use impasto::{
    Camera, Cull, FrameStats, Framebuffer, InstructionSet, Method, Refusal, RenderError, Renderer, Scene,
    Section, Settings, Shade, Size,
    glam::{DAffine3, DVec3, Quat, Vec3},
    scene::{Material, Mesh, MeshData, Node, Projection},
};
use itertools::iproduct;

use crate::{
    made::{self, camera, head_on, mesh, on_black, point, size, soup},
    oracle::{Oracle, render},
};

const RIVALS: [Method; 6] =
    [Method::Bsp, Method::Octree, Method::Scanline, Method::Warnock, Method::Raycast, Method::Zbuffer];
const WITH_TREES: [Method; 3] = [Method::Bsp, Method::Octree, Method::Raycast];

#[track_caller]
fn assert_exact(scene: &Scene, camera: &Camera, settings: &Settings, case: u64) {
    let oracle = Oracle::new(scene, camera, settings, size());
    for method in RIVALS.into_iter().filter(|&method| Settings { method, ..*settings }.caveats().count() == 0)
    {
        let picture = render(scene, camera, &Settings { method, ..*settings }, size());
        assert_eq!(oracle.wrong_pixels(&picture), 0, "{method}, case {case}");
    }
}

/// For what the oracle forgives. Snapping moves the painter's edges, so a few pixels may differ.
#[track_caller]
fn assert_like_the_painter(scene: &Scene, camera: &Camera, settings: &Settings, methods: &[Method]) {
    let painted = render(scene, camera, settings, size());
    for &method in methods {
        let picture = render(scene, camera, &Settings { method, ..*settings }, size());
        let differing = picture.pixels().iter().zip(painted.pixels()).filter(|(a, b)| a != b).count();
        assert!(differing <= size().area() / 500, "{method} differs in {differing} pixels");
    }
}

fn draw(
    renderer: &mut Renderer,
    scene: &Scene,
    method: Method,
    size: Size,
) -> Result<FrameStats, RenderError> {
    renderer.render(
        scene,
        &head_on(),
        &Settings { method, ..Settings::default() },
        &mut Framebuffer::new(size),
    )
}

fn plain(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Mesh {
    mesh(triangles.into_iter().map(|corners| (corners.to_vec(), Material::default())))
}

/// The triangles of a surface over the unit square.
fn sheet([columns, rows]: [u16; 2], place: impl Fn(f32, f32) -> Vec3) -> Vec<[Vec3; 3]> {
    let cell = |(column, row)| {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, y)| {
            place(f32::from(column + x) / f32::from(columns), f32::from(row + y) / f32::from(rows))
        });
        [[a, b, c], [a, c, d]]
    };
    iproduct!(0..columns, 0..rows).flat_map(cell).collect()
}

fn tilted(x: f32, y: f32, z: f32) -> Vec3 {
    Quat::from_scaled_axis(Vec3::new(-0.9, 0.3, 0.2)) * Vec3::new(x, y, z)
}

#[test]
fn any_soup_matches_the_oracle_under_any_projection_culling_and_section() {
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let (mesh, mut scene) = (Arc::new(Mesh::new(made::soup_data(rng, 120, &[1.0]))), Scene::default());
        scene.add(Node::new(mesh.clone()));
        scene.add(Node::new(mesh).at(DAffine3::from_scale(DVec3::new(-0.9, 1.1, 0.8))));
        let projection = [Projection::Perspective, Projection::Orthographic][seed as usize % 2];
        let mut settings = on_black(Shade::Id);
        settings.geometry.section =
            (seed % 3 == 0).then(|| Section { point: DVec3::ZERO, normal: point(rng).into() });
        settings.geometry.cull = if seed < 4 { Cull::Back } else { Cull::Auto };
        assert_exact(&scene, &Camera { projection, ..camera(rng) }, &settings, seed);
    }
}

#[test]
fn glass_blends_in_the_true_order_unless_the_method_says_otherwise() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        assert_exact(&soup(rng, 120, &[1.0, 0.2, 0.5, 0.7]), &camera(rng), &on_black(Shade::Unlit), seed);
    }
}

#[test]
fn the_depth_buffer_blends_glass_rightly_only_if_it_does_not_cross() {
    let settings = Settings { method: Method::Zbuffer, ..on_black(Shade::Unlit) };
    let wrong_pixels = |slope: f32| {
        let pane = |(z, opacity, colour): (f32, f32, Vec3)| {
            let corners = [(-1.0, -1.0), (1.0, -1.0), (0.0, 1.0)]
                .map(|(x, y)| Vec3::new(x, y, z + colour.y * slope * x));
            (corners.to_vec(), Material { opacity, ..Material::coloured(colour) })
        };
        let panes = [(0.2, 0.5, Vec3::X), (-0.2, 0.5, Vec3::Y), (-0.4, 1.0, Vec3::Z), (-0.5, 0.5, Vec3::ONE)];
        let scene = mesh(panes.map(pane)).into();
        Oracle::new(&scene, &head_on(), &settings, size()).wrong_pixels(&render(
            &scene,
            &head_on(),
            &settings,
            size(),
        ))
    };
    assert_eq!(wrong_pixels(0.0), 0);
    assert!(wrong_pixels(1.0) > 20);
}

#[test]
fn decals_on_a_finely_cut_sloping_floor_follow_the_coplanar_rule() {
    let rng = &mut Rng::with_seed(2);
    let mut triangles = sheet([30, 30], |u, v| tilted(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0));
    for _ in 0..40 {
        let (corner, side) = (point(rng) * 0.8, 0.02 + 0.3 * rng.f32());
        let decal = sheet([2, 2], |u, v| tilted(corner.x + u * side, corner.y + v * side, 0.0));
        let at = rng.usize(..triangles.len());
        triangles.splice(at..at, decal);
    }
    let scene = plain(triangles).into();
    for eye in [DVec3::Z * 3.0, DVec3::new(0.5, -1.0, -2.5)] {
        assert_like_the_painter(
            &scene,
            &Camera::new(eye, DVec3::ZERO, DVec3::Y),
            &on_black(Shade::Id),
            &RIVALS,
        );
    }
}

#[test]
fn lines_and_points_take_their_places_among_faces_and_glass() {
    let rng = &mut Rng::with_seed(4);
    let primitive = |index: usize| {
        let material = Material { opacity: [1.0, 0.5][index % 2], ..Material::coloured(point(rng).abs()) };
        ((0..=index % 3).map(|_| point(rng)).collect(), material)
    };
    let scene = mesh((0..42).map(primitive)).into();
    assert_like_the_painter(&scene, &head_on(), &on_black(Shade::Id), &RIVALS);
    assert_like_the_painter(&scene, &head_on(), &on_black(Shade::Unlit), &RIVALS[..5]);
}

/// A translucent sheet shows a sample that is painted twice or not at all.
#[test]
fn edges_that_pass_through_samples_are_painted_exactly_once() {
    let mut settings = on_black(Shade::Unlit);
    settings.geometry.opacity = 0.5;
    let scene = plain(sheet([32, 32], |u, v| Vec3::new(4.0 * u - 2.0, 4.0 * v - 2.0, 0.0))).into();
    let camera = Camera { fov: 90.0, ..Camera::new(DVec3::Z, DVec3::ZERO, DVec3::Y) };
    for (method, height) in iproduct!(RIVALS, [160, 161]) {
        let picture =
            render(&scene, &camera, &Settings { method, ..settings }, Size::new(161, height).unwrap());
        assert!(picture.pixels().iter().all(|&pixel| pixel == 0xff66_6666), "{method}");
    }
}

#[test]
fn threads_instruction_sets_and_bands_change_nothing() {
    let rng = &mut Rng::with_seed(3);
    let scene = soup(rng, 200, &[1.0, 0.4]);
    for method in RIVALS {
        let settings = Settings { method, samples: 2, ..Settings::default() };
        let picture = render(&scene, &head_on(), &settings, size());
        let (pool, instructions) = (rayon::ThreadPoolBuilder::new().num_threads(5), InstructionSet::Baseline);
        let other = pool
            .build()
            .unwrap()
            .install(|| render(&scene, &head_on(), &Settings { instructions, ..settings }, size()));
        assert!(other == picture, "{method}");
        let mut band = Framebuffer::band(size(), 64..size().height());
        Renderer::default().render(&scene, &head_on(), &settings, &mut band).unwrap();
        assert!(picture.pixels().ends_with(band.pixels()), "{method}");
    }
}

#[test]
fn a_tree_is_kept_until_a_node_moves() {
    let mut renderer = Renderer::default();
    for method in WITH_TREES {
        let mut scene = soup(&mut Rng::with_seed(5), 100, &[1.0]);
        let first = draw(&mut renderer, &scene, method, size()).unwrap();
        assert!(!first.build.is_zero() && first.counts.method.nodes > 0);
        assert_eq!(draw(&mut renderer, &scene, method, size()).unwrap().build, first.build);

        scene.nodes_mut()[0].transform = DAffine3::from_rotation_y(2.0);
        let (settings, mut picture) = (Settings { method, ..on_black(Shade::Id) }, Framebuffer::new(size()));
        renderer.render(&scene, &head_on(), &settings, &mut picture).unwrap();
        assert_eq!(Oracle::new(&scene, &head_on(), &settings, size()).wrong_pixels(&picture), 0, "{method}");
    }
}

#[test]
fn convex_bodies_make_trees_of_modest_size() {
    let cylinder = sheet([2_000, 1], |u, v| tilted((u * TAU).cos(), 4.0 * v, (u * TAU).sin()));
    let cone = sheet([2_000, 1], |u, v| tilted(v * (u * TAU).cos(), v, v * (u * TAU).sin()));
    let ball = sheet([60, 60], |u, v| {
        Quat::from_rotation_y(u * TAU) * Quat::from_rotation_z(v * TAU / 2.0) * Vec3::Y
    });
    for (shape, triangles) in [("cylinder", cylinder), ("cone", cone), ("ball", ball)] {
        let (most, scene) = (20 * triangles.len() as u64, plain(triangles).into());
        let stats = draw(&mut Renderer::default(), &scene, Method::Bsp, size()).expect(shape);
        assert!(stats.counts.method.fragments < most, "{shape}: {:?}", stats.counts.method);
    }
}

#[test]
fn a_scene_with_no_area_draws_the_background() {
    for (method, scene) in
        iproduct!(RIVALS, &[Scene::default(), plain([[Vec3::ZERO, Vec3::X, Vec3::X * 2.0]]).into()])
    {
        let picture = render(scene, &head_on(), &Settings { method, ..on_black(Shade::Unlit) }, size());
        assert!(picture.pixels().iter().all(|&pixel| pixel == 0xff00_0000), "{method}");
    }
}

#[test]
fn too_many_faces_or_layers_are_refused() {
    let refusal = |scene: &Scene, method| match draw(
        &mut Renderer::default(),
        scene,
        method,
        Size::new(999, 999).unwrap(),
    ) {
        Err(RenderError::Refused { reason, .. }) => reason,
        other => panic!("{method} gave {other:?}"),
    };
    let pane = [Vec3::new(-9.0, -9.0, 0.0), Vec3::new(9.0, -9.0, 0.0), Vec3::Y * 9.0];
    let (panes, mut scene) = (Arc::new(plain([pane; 2_000])), Scene::default());
    scene.add(Node::new(panes.clone()));
    RIVALS.into_iter().for_each(|method| assert!(matches!(refusal(&scene, method), Refusal::Layers(_))));
    (0..5_000).for_each(|_| _ = scene.add(Node::new(panes.clone())));
    RIVALS
        .into_iter()
        .for_each(|method| assert!(matches!(refusal(&scene, method), Refusal::Primitives { .. })));
}

#[test]
fn thousands_of_translucent_points_in_one_pixel_are_refused() {
    let scene = Scene::from(Mesh::new(MeshData {
        positions: (0..3_000).map(|index| Vec3::Z * index as f32 / 3_000.0).collect(),
        corners: (0..3_000).map(|index| [index, MeshData::NONE, MeshData::NONE]).collect(),
        ..MeshData::default()
    }));
    for method in [Method::Newell, Method::Bsp, Method::Octree, Method::Raycast] {
        let mut settings = Settings { method, ..Settings::default() };
        settings.geometry.opacity = 0.5;
        let outcome =
            Renderer::default().render(&scene, &head_on(), &settings, &mut Framebuffer::new(size()));
        assert_eq!(outcome.unwrap_err(), RenderError::Refused { method, reason: Refusal::Stack });
    }
}
