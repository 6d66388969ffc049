use std::{f32::consts::TAU, sync::Arc};

use fastrand::Rng;
use image::{Rgba, RgbaImage};
use impasto::{
    Background, Camera, Edges, Scene, Section, Settings, Shade,
    glam::{DVec3, Vec2, Vec3, vec3},
    scene::{Material, Mesh, MeshData, Node, Part, Projection, Texture, Wrap},
    vector::{Drawing, Format, Page},
};

use super::{assert_like_picture, difference, parse, rasterise, svg_of};
use crate::made::{self, camera, head_on, on_black, point, size, soup};

const SEEDS: std::ops::Range<u64> = 0..4;

/// A grid of squares, two triangles each, over the unit square.
fn sheet(side: u32, place: impl Fn(f32, f32) -> Vec3) -> MeshData {
    let share = |index: u32| index as f32 / side as f32;
    let points = (0..=side).flat_map(|row| (0..=side).map(move |column| (column, row)));
    let corners = (0..side * side).map(|square| square + square / side);
    MeshData {
        positions: points.map(|(column, row)| place(share(column), share(row))).collect(),
        corners: corners.flat_map(|a| [[a, a + 1, a + side + 2], [a, a + side + 2, a + side + 1]]).collect(),
        ..MeshData::default()
    }
}

fn square(side: u32, half_width: f32) -> MeshData {
    sheet(side, |u, v| vec3(2.0 * u - 1.0, 2.0 * v - 1.0, 0.0) * half_width)
}

fn ring() -> MeshData {
    sheet(32, |u, v| {
        let (around, through) = (Vec2::from_angle(TAU * (u % 1.0)), Vec2::from_angle(TAU * (v % 1.0)) * 0.3);
        (around * (0.6 + through.x)).extend(through.y)
    })
}

fn whole_page(scene: &Scene, settings: &Settings) -> String {
    svg_of(scene, &head_on(), settings, &Page::new(size()))
}

#[test]
fn piercing_faces_stay_right_when_magnified() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (scene, camera) = (soup(rng, 150, &[1.0; 5]), camera(rng));
        for zoom in [2, 8] {
            assert_like_picture(&scene, &camera, &on_black(Shade::Flat), zoom, 4);
        }
    }
}

#[test]
fn glass_blends_in_the_true_order() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (scene, camera) = (soup(rng, 60, &[1.0, 0.3, 0.3, 0.6]), camera(rng));
        assert_like_picture(&scene, &camera, &on_black(Shade::Unlit), 4, 6);
    }
}

#[test]
fn every_setting_of_the_view_reaches_a_drawing() {
    let scene = soup(&mut Rng::with_seed(5), 60, &[1.0; 4]);
    let camera = Camera { projection: Projection::Orthographic, ..head_on() };
    let mut settings = Settings { background: Background::Transparent, ..on_black(Shade::Flat) };
    settings.geometry.section = Some(Section { point: DVec3::ZERO, normal: DVec3::ONE });
    settings.geometry.opacity = 0.6;
    assert_like_picture(&scene, &camera, &settings, 4, 6);
    assert_like_picture(&scene, &camera, &on_black(Shade::Id), 4, 0);
}

#[test]
fn lines_and_points_pass_through_faces() {
    let rng = &mut Rng::with_seed(2);
    let primitives = (0..45).map(|index| {
        let corners = (0..=index % 3).map(|_| point(rng)).collect();
        (corners, Material { opacity: [1.0, 0.5][index % 2], ..Material::coloured(point(rng).abs()) })
    });
    assert_like_picture(&made::mesh(primitives).into(), &head_on(), &on_black(Shade::Unlit), 8, 6);
}

#[test]
fn coplanar_faces_follow_the_rule() {
    let rng = &mut Rng::with_seed(3);
    let mut on_slope = || point(rng).reject_from(vec3(0.3, 0.5, 1.0));
    let triangles = Vec::from_iter((0..30).map(|_| vec![on_slope(), on_slope(), on_slope()]));
    let coloured =
        |corners| (corners, Material { layer: rng.i8(0..2), ..Material::coloured(point(rng).abs()) });
    let scene = made::mesh(triangles.into_iter().map(coloured)).into();
    assert_like_picture(&scene, &head_on(), &on_black(Shade::Unlit), 4, 2);
}

#[test]
fn smooth_shading_and_vertex_colours_follow_the_picture() {
    let camera = Camera { eye: DVec3::new(0.0, -2.5, 2.0), ..head_on() };
    assert_like_picture(&Mesh::new(ring()).into(), &camera, &on_black(Shade::Smooth), 4, 8);
    let colours = vec![[255, 0, 0], [0, 255, 0], [0, 0, 255], [255; 3]];
    assert_like_picture(
        &Mesh::new(MeshData { colours, ..square(1, 1.0) }).into(),
        &camera,
        &on_black(Shade::Unlit),
        4,
        8,
    );
}

#[test]
fn no_background_leaks_between_faces_and_glass_blends_once() {
    for (opacity, green) in [(1.0, 200), (0.5, 100)] {
        let rng = &mut Rng::with_seed(4);
        let mut data = square(40, 2.0);
        let material = |_| Material { opacity, ..Material::coloured(point(rng).abs().with_y(200.0 / 255.0)) };
        data.materials = (0..20).map(material).collect();
        data.material_of = data.corners.iter().map(|_| rng.u32(..20)).collect();
        let pixels = rasterise(&whole_page(&Mesh::new(data).into(), &on_black(Shade::Unlit)), 1);
        let worst = pixels.iter().map(|pixel| pixel[1].abs_diff(green)).max();
        assert!(worst <= Some(3), "{worst:?} off at opacity {opacity}");
    }
}

#[test]
fn hidden_faces_are_dropped_and_neighbours_merged() {
    let settings = on_black(Shade::Flat);
    let plain = whole_page(&Mesh::new(square(1, 0.9)).into(), &settings);
    let mut scene = Scene::from(Mesh::new(square(32, 0.9)));
    let behind = ring().positions.iter().map(|&place| place - Vec3::Z).collect();
    scene.append(Mesh::new(MeshData { positions: behind, ..ring() }).into());
    assert_eq!(whole_page(&scene, &settings), plain);
}

#[test]
fn a_face_that_shows_only_between_pixels_is_kept() {
    let strip = |left: f32, right: f32, z: f32, colour| {
        let data = sheet(1, |u, v| vec3(left + (right - left) * u, 4.0 * v - 2.0, z));
        Scene::from(Mesh::new(MeshData { materials: vec![Material::coloured(colour)], ..data }))
    };
    // The slit is a quarter of a pixel wide.
    let mut scene = strip(-2.0, 0.002, 0.0, Vec3::Z);
    scene.append(strip(0.007, 2.0, 0.0, Vec3::Z));
    scene.append(strip(-0.5, 0.5, -1.0, Vec3::X));
    assert!(rasterise(&whole_page(&scene, &on_black(Shade::Unlit)), 8).contains(&[255, 0, 0, 255]));
}

#[test]
fn a_textured_face_takes_its_average_colour_and_says_so() {
    let checks =
        RgbaImage::from_fn(16, 16, |x, y| Rgba([[200, 0, 0, 255], [0, 0, 100, 255]][(x + y) as usize % 2]));
    let texture = Some(Arc::new(Texture::new(&checks, [Wrap::Repeat; 2])));
    let data = square(1, 2.0);
    let scene = Scene::from(Mesh::new(MeshData {
        materials: vec![Material { texture, ..Material::coloured(Vec3::ONE) }],
        uvs: data.positions.iter().map(|place| place.truncate()).collect(),
        corner_uvs: data.corners.clone(),
        ..data
    }));
    let settings = on_black(Shade::Unlit);
    assert!(
        rasterise(&whole_page(&scene, &settings), 1)
            .iter()
            .all(|&pixel| difference(pixel, [100, 0, 50, 255]) <= 2)
    );
    let caveat =
        |scene| Drawing::new(scene, &head_on(), &settings, &Page::new(size()), &|_| {}).unwrap().caveat();
    assert!(caveat(&scene).is_some() && caveat(&Mesh::new(ring()).into()).is_none());
}

#[test]
fn cropping_leaves_ink_on_every_side() {
    let page = Page { crop: true, ..Page::new(size()) };
    let settings = Settings { background: Background::Transparent, ..Settings::default() };
    let svg = svg_of(&Mesh::new(square(1, 0.5)).into(), &head_on(), &settings, &page);
    assert_eq!(parse(&svg).size().to_int_size().dimensions(), (51, 51));
    assert!(rasterise(&svg, 1).iter().all(|pixel| pixel[3] > 0));
    let empty = svg_of(&Scene::default(), &head_on(), &settings, &page);
    assert_eq!(parse(&empty).size().to_int_size().dimensions(), (size().width(), size().height()));
}

#[test]
fn names_stay_text() {
    let name = "</title><script>&amp;]]>\u{1}(é\\";
    let parts = vec![Part { name: name.into(), first_face: 0 }];
    let scene = Mesh::new(MeshData { parts, ..ring() }).into();
    let svg =
        svg_of(&scene, &head_on(), &on_black(Shade::Flat), &Page { title: name.into(), ..Page::new(size()) });
    let document = resvg::usvg::roxmltree::Document::parse(&svg).unwrap();
    let titles =
        document.descendants().filter(|node| node.has_tag_name("title")).filter_map(|node| node.text());
    assert_eq!(Vec::from_iter(titles), [&name.replace('\u{1}', "\u{fffd}"); 2]);
}

#[test]
fn any_number_of_threads_writes_the_same_bytes() {
    let scene = soup(&mut Rng::with_seed(6), 1200, &[1.0, 1.0, 0.5]);
    let settings = Settings { edges: Some(Edges::default()), ..on_black(Shade::Flat) };
    let files = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let drawing = Drawing::new(&scene, &head_on(), &settings, &Page::new(size()), &|_| {}).unwrap();
            let mut bytes = Vec::new();
            [Format::Svg, Format::Pdf]
                .into_iter()
                .for_each(|format| drawing.write(format, &mut bytes).unwrap());
            bytes
        })
    };
    assert!(files(1) == files(5));
}

#[test]
fn a_scene_past_the_limit_is_refused() {
    let (mesh, mut scene) = (Arc::new(Mesh::new(ring())), Scene::default());
    (0..5000).for_each(|_| _ = scene.add(Node::new(mesh.clone())));
    let refusal =
        Drawing::new(&scene, &head_on(), &Settings::default(), &Page::new(size()), &|_| {}).unwrap_err();
    assert_eq!(refusal.to_string(), "the scene is past the limit of 10 million triangles, lines and points");
}
