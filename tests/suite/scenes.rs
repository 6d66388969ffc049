//! The scene's machinery and the built-in scenes, as they are drawn.

use std::sync::Arc;

use fastrand::Rng;
use impasto::{
    Camera, FrameCounts, Framebuffer, Renderer, Scene, Section, Settings, Shade, Size, Sort,
    demo::{self, Demo, DemoError},
    glam::{DAffine3, DVec3, dvec3},
    scene::{Mesh, Node, Projection, Rooms},
};
use itertools::Itertools;
use strum::VariantArray;

use crate::oracle::Oracle;

fn draw(
    renderer: &mut Renderer,
    scene: &Scene,
    camera: &Camera,
    settings: &Settings,
) -> (Framebuffer, FrameCounts) {
    let mut picture = Framebuffer::new(Size::new(256, 144).unwrap());
    let stats = renderer.render(scene, camera, settings, &mut picture).unwrap();
    (picture, stats.counts)
}

fn picture(demo: &Demo, settings: &Settings) -> Framebuffer {
    draw(&mut Renderer::default(), demo.scene(), &demo.camera(), settings).0
}

/// The share of pixels that differ.
fn difference(one: &Framebuffer, other: &Framebuffer) -> f64 {
    one.pixels().iter().zip(other.pixels()).filter(|(a, b)| a != b).count() as f64 / one.pixels().len() as f64
}

fn crowd(triangles: u32) -> Arc<Mesh> {
    demo::crowd(triangles).nodes()[0].mesh().unwrap().clone()
}

#[test]
fn every_scene_fills_its_view_and_is_a_function_of_time() {
    let settings = Settings::default();
    for entry in demo::list() {
        let mut demo = Demo::open(entry.name).unwrap();
        let empty = draw(&mut Renderer::default(), &Scene::default(), &demo.camera(), &settings).0;
        let start = picture(&demo, &settings);
        assert!(difference(&start, &empty) > 0.05, "{}", entry.name);
        let [direct, _, again, rewound] = [2.0, 3.5, 2.0, f64::NAN].map(|seconds| {
            demo.set_time(seconds);
            picture(&demo, &settings)
        });
        assert!(direct == again && rewound == start, "{}", entry.name);
        assert_eq!(direct != start, demo.is_moving(), "{}", entry.name);
    }
}

#[test]
fn a_crowd_has_exactly_the_triangles_in_its_name() {
    for triangles in [1, 10, 1001] {
        let demo = Demo::open(&format!("crowd-{triangles}")).unwrap();
        assert_eq!(demo.scene().counts().triangles, triangles);
    }
    for count in ["0", "", "-4", "ten", "99999999999"] {
        assert_eq!(Demo::open(&format!("crowd-{count}")).unwrap_err(), DemoError::CrowdSize(count.into()));
    }
}

#[test]
fn a_sort_alone_breaks_the_scenes_that_say_so() {
    for (name, least) in [(demo::DEFAULT, 0.02), ("swap", 0.02), ("split", 0.02), ("cycle", 0.001)] {
        let demo = Demo::open(name).unwrap();
        let [exact, sorted] =
            [true, false].map(|overlap| picture(&demo, &Settings { overlap, ..Settings::default() }));
        assert!(difference(&exact, &sorted) > least, "{name}");
    }
}

/// Each sort draws the frame before too, so that the delta sorts have an order to repair.
#[test]
fn moving_scenes_match_the_oracle_with_every_sort() {
    let (size, by_id) = (Size::new(96, 54).unwrap(), Settings { shade: Shade::Id, ..Settings::default() });
    for name in ["monsters", "monsters-inside", "airfield", "fleet"] {
        let mut demo = Demo::open(name).unwrap();
        let mut camera = demo.camera();
        let mut frames = [9.0, 9.02].map(|seconds| {
            demo.set_time(seconds);
            demo.scene().clone()
        });
        if name == "fleet" {
            // The oracle is too slow for the whole fleet, and cannot judge ships far smaller than a pixel.
            camera = Camera { target: camera.eye + dvec3(0.0, -0.05, -0.2), fov: 10.0, ..camera };
            for node in frames.iter_mut().flat_map(|scene| scene.nodes_mut()) {
                node.visible &= node.transform.translation.distance(camera.eye) < 0.5;
            }
        }
        let pictures: Vec<_> = Sort::VARIANTS
            .iter()
            .map(|&sort| {
                let (mut renderer, mut picture) = (Renderer::default(), Framebuffer::new(size));
                for scene in &frames {
                    renderer.render(scene, &camera, &Settings { sort, ..by_id }, &mut picture).unwrap();
                }
                picture
            })
            .collect();
        assert!(pictures.iter().all_equal(), "{name}");
        assert!(pictures[0].pixels().iter().unique().count() > 50, "{name} shows too few faces");
        assert_eq!(Oracle::new(&frames[1], &camera, &by_id, size).wrong_pixels(&pictures[0]), 0, "{name}");
    }
}

/// Cameras stand in rooms, in doorways, inside walls and outdoors.
#[test]
fn rooms_never_change_the_picture() {
    let (mut demo, mut renderer) = (Demo::open("monsters").unwrap(), Renderer::default());
    let (house, mut clusters) = (demo.scene().bounds(), [0, 0]);
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut within = |margin: f64| {
            house.min - margin + (house.size() + 2.0 * margin) * dvec3(rng.f64(), rng.f64(), rng.f64())
        };
        let mut camera = Camera::new(within(if seed % 4 == 0 { 1.0 } else { -0.5 }), within(0.0), DVec3::Y);
        camera.fov = 20.0 + 100.0 * rng.f64();
        let mut settings =
            Settings { shade: if rng.bool() { Shade::Id } else { Shade::Unlit }, ..Settings::default() };
        match seed % 10 {
            1 => camera.near = 3.0 * rng.f64(),
            2 => (camera.projection, camera.fov) = (Projection::Orthographic, 3.0),
            3 => settings.geometry.opacity = 0.5,
            5 => settings.geometry.section = Some(Section { point: DVec3::Y, normal: DVec3::Y }),
            6 => settings.samples = 4,
            _ => {}
        }
        demo.set_time(seed as f64 / 5.0);
        let mut open_plan = demo.scene().clone();
        open_plan.set_rooms(Rooms::default());
        let [with, without] =
            [demo.scene(), &open_plan].map(|scene| draw(&mut renderer, scene, &camera, &settings));
        assert!(with.0 == without.0, "seed {seed}");
        clusters = [clusters[0] + with.1.clusters, clusters[1] + without.1.clusters];
    }
    assert!(clusters[0] * 4 < clusters[1] * 3, "rooms rejected too little: {clusters:?}");
}

#[test]
fn a_node_that_did_not_move_costs_the_delta_sorts_no_moves() {
    let camera = Camera::new(DVec3::Z * 6.0, DVec3::ZERO, DVec3::Y);
    for sort in [Sort::Delta, Sort::ParallelDelta, Sort::Linked] {
        let moves = |has_backdrop: bool, turn: f64| {
            let (mut scene, mut renderer) = (Scene::default(), Renderer::default());
            let mover = scene.add(Node::new(crowd(4000)));
            if has_backdrop {
                scene.add(Node::new(crowd(8000)).at(DAffine3::from_translation(DVec3::NEG_Z * 3.0)));
            }
            let settings = Settings { sort, ..Settings::default() };
            // The first frames find which clusters are hidden, and so what the lists hold.
            for _ in 0..4 {
                draw(&mut renderer, &scene, &camera, &settings);
            }
            scene.node_mut(mover).transform = DAffine3::from_rotation_y(turn);
            let counts = draw(&mut renderer, &scene, &camera, &settings).1.sort;
            assert_eq!(counts.fallbacks, 0, "{sort}");
            counts.moves
        };
        assert_eq!(moves(true, 0.0), 0, "{sort}");
        assert!(moves(false, 0.001) > 0, "{sort}");
        // A linked list's cursor steps over still items on its way to place those that came into view.
        assert!(sort == Sort::Linked || moves(true, 0.001) <= moves(false, 0.001), "{sort}");
    }
}

#[test]
fn the_airfield_has_8000_lights_of_which_those_out_of_range_are_not_drawn() {
    let demo = Demo::open("airfield").unwrap();
    let is_light = |node: &Node| node.range == (0.0..500.0);
    assert_eq!(demo.scene().nodes().iter().filter(|node| is_light(node)).count(), 8000);
    let mut dark = demo.scene().clone();
    dark.nodes_mut().iter_mut().filter(|node| is_light(node)).for_each(|light| light.visible = false);
    for (height, shows_lights) in [(480.0, true), (501.0, false)] {
        let camera = Camera::new(DVec3::Y * height, DVec3::ZERO, DVec3::NEG_Z);
        let clusters =
            |scene| draw(&mut Renderer::default(), scene, &camera, &Settings::default()).1.clusters;
        assert_eq!(clusters(demo.scene()) > clusters(&dark), shows_lights, "from {height} m");
    }
}

#[test]
fn the_fleet_has_a_flare_for_each_pair_of_ships_that_meet() {
    let mut demo = Demo::open("fleet").unwrap();
    for seconds in [0.0, 100.0, 1e6] {
        demo.set_time(seconds);
        let pairs = demo.broad_phase().unwrap().pairs as usize;
        let shown = demo.scene().nodes().iter().filter(|node| node.visible).count();
        assert!(pairs > 0);
        assert_eq!(shown, 200_000 + pairs + 1, "ships, flares and the planet, at {seconds} s");
    }
}
