//! Lights, textures, anti-aliasing and the views that explain.

use std::{f32::consts::FRAC_PI_8, sync::Arc};

use image::{Rgba, RgbaImage};
use impasto::{
    Background, Explain, Framebuffer, Scene, Settings, Shade, Size, Sort,
    glam::{Quat, Vec2, Vec3},
    scene::{Material, Mesh, MeshData, Texture, Wrap},
};

use crate::{
    made::{self, head_on, on_black, size},
    oracle::render,
};

/// A square from -1 to 1, leaning back by `lean`, with `repeats` of a texture along each side.
fn square(lean: f32, repeats: f32, material: Material) -> MeshData {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
    MeshData {
        positions: corners.map(|(x, y)| Vec3::new(x, y, -y * lean)).to_vec(),
        uvs: corners.map(|corner| (Vec2::from(corner) + 1.0) / 2.0 * repeats).to_vec(),
        corners: vec![[0, 1, 2], [0, 2, 3]],
        corner_uvs: vec![[0, 1, 2], [0, 2, 3]],
        materials: vec![material],
        ..MeshData::default()
    }
}

fn textured(side: u32, wrap: Wrap, texel: impl Fn(u32, u32) -> [u8; 4]) -> Material {
    oblong([side; 2], wrap, texel)
}

fn oblong([width, height]: [u32; 2], wrap: Wrap, texel: impl Fn(u32, u32) -> [u8; 4]) -> Material {
    let texture = Texture::new(&RgbaImage::from_fn(width, height, |x, y| Rgba(texel(x, y))), [wrap; 2]);
    Material { texture: Some(Arc::new(texture)), ..Material::coloured(Vec3::ONE) }
}

fn unlit(data: MeshData) -> Framebuffer {
    render(&Mesh::new(data).into(), &head_on(), &on_black(Shade::Unlit), size())
}

fn at(picture: &Framebuffer, x: u32, y: u32) -> [u8; 4] {
    picture.to_image()[(x, y)].0
}

#[test]
fn textures_and_vertex_colours_are_perspective_correct() {
    // The middle of a leaning square is still in the middle of the picture, though its top is shorter.
    let ramp = textured(256, Wrap::Clamp, |x, y| [x as u8, 255 - y as u8, 0, 255]);
    let colours = vec![[0, 0, 0], [255, 0, 0], [255, 255, 0], [0, 255, 0]];
    for data in
        [square(1.5, 1.0, ramp), MeshData { colours, ..square(1.5, 1.0, Material::coloured(Vec3::ONE)) }]
    {
        let picture = unlit(data);
        let [red, green, ..] = at(&picture, 69, 50);
        assert!(red.abs_diff(128) <= 1 && green.abs_diff(128) <= 1, "{red} {green}");
        assert!(at(&picture, 90, 50)[0] > 170 && at(&picture, 69, 30)[1] > 170);
    }
}

#[test]
fn a_fine_texture_fades_to_its_mean() {
    let checks = textured(64, Wrap::Repeat, |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] });
    let picture = unlit(square(0.5, 7.3, checks));
    assert!((40..100).all(|x| at(&picture, x, 50)[0].abs_diff(128) <= 1));
}

#[test]
fn each_wrap_continues_a_texture_in_its_own_way() {
    let reds = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror].map(|wrap| {
        let picture =
            unlit(square(0.0, 2.0, textured(16, wrap, |x, _| [if x < 8 { 0 } else { 255 }, 0, 0, 255])));
        [32, 57, 81, 106].map(|x| at(&picture, x, 50)[0])
    });
    assert_eq!(reds, [[0, 255, 0, 255], [0, 255, 255, 255], [0, 255, 255, 0]]);
}

#[test]
fn texture_alpha_blends_or_cuts_out_and_clear_texels_lend_no_colour() {
    let alphas = textured(4, Wrap::Clamp, |x, _| {
        [[255, 0, 0, 0], [0, 255, 0, 64], [0, 255, 0, 192], [0, 255, 0, 255]][x as usize]
    });
    let greens = |material| {
        let picture = unlit(square(0.0, 1.0, material));
        assert!(picture.pixels().iter().all(|pixel| pixel & 0xff_0000 == 0));
        [25, 57, 81, 113].map(|x| at(&picture, x, 50)[1] / 16)
    };
    assert_eq!(greens(alphas.clone()), [0, 4, 11, 15]);
    assert_eq!(greens(Material { alpha_cutoff: Some(0.5), ..alphas }), [0, 0, 15, 15]);
}

#[test]
fn skipping_the_clear_parts_of_a_cut_out_changes_nothing() {
    for seed in 0..90 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let sides = [rng.u32(40..400), if seed % 5 == 0 { rng.u32(1..9) } else { rng.u32(40..400) }];
        let sides = if seed % 2 == 0 { sides.map(u32::next_power_of_two) } else { sides };
        let wrap = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror][seed as usize % 3];
        let dots = [(); 3].map(|()| (rng.u32(..sides[0]), rng.u32(..sides[1])));
        let (lean, repeats) = (rng.f32() * 3.0, rng.f32().powi(2) * 8.0);
        let roll = Quat::from_rotation_z(rng.u8(0..8) as f32 * FRAC_PI_8);
        let is_dot = |x: u32, y: u32| dots.iter().any(|dot| x.abs_diff(dot.0) + y.abs_diff(dot.1) < 9);
        let card = |material| square(lean, repeats, material);
        assert!(skipping_changes_nothing((sides, wrap), is_dot, card, roll), "seed {seed}");
    }
}

#[test]
fn a_cut_out_that_is_foreshortened_diagonally_keeps_its_soft_edges() {
    for step in 0..60 {
        let card = |material| {
            let mut card = square(0.0, 0.3 + 0.02 * step as f32, material);
            card.uvs.iter_mut().for_each(|uv| uv.y *= 6.0);
            card
        };
        let (is_band, roll) = (|_, y| (32..128).contains(&y), Quat::from_rotation_z(2.0 * FRAC_PI_8));
        assert!(skipping_changes_nothing(([256; 2], Wrap::Repeat), is_band, card, roll), "step {step}");
    }
}

/// Compares a cut-out with one that has nothing to skip: an alpha of 1 is black, but not clear.
fn skipping_changes_nothing(
    (sides, wrap): ([u32; 2], Wrap),
    shows: impl Fn(u32, u32) -> bool,
    card: impl Fn(Material) -> MeshData,
    roll: Quat,
) -> bool {
    let [sparse, whole] = [0, 1].map(|least_alpha| {
        let mut card =
            card(oblong(sides, wrap, |x, y| if shows(x, y) { [255; 4] } else { [0, 0, 0, least_alpha] }));
        card.positions.iter_mut().for_each(|corner| *corner = roll * *corner);
        unlit(card)
    });
    sparse == whole
}

#[test]
fn both_sides_of_a_face_are_lit_alike_and_by_their_slope() {
    let grey = |data: MeshData, shade| {
        at(&render(&Mesh::new(data).into(), &head_on(), &on_black(shade), size()), 69, 50)[0]
    };
    for shade in [Shade::Smooth, Shade::Flat] {
        let [upward, downward] = [1.0, -1.0].map(|lean| square(lean, 1.0, Material::default()));
        let back = MeshData { corners: vec![[2, 1, 0], [3, 2, 0]], ..upward.clone() };
        assert_eq!(grey(back, shade), grey(upward.clone(), shade));
        assert!(grey(upward, shade) > grey(downward, shade) + 40);
    }
}

#[test]
fn a_flat_face_is_lit_as_one_whose_normals_all_but_agree() {
    let [flat, smooth] = [0.0, 0.004].map(|bend| {
        let normals = [-1.0, 0.0, 1.0, 2.0].map(|turn| Vec3::new(bend * turn - 0.2, 0.3, 0.9).normalize());
        let square = square(0.5, 1.0, Material::default());
        let data = MeshData { normals: normals.to_vec(), corner_normals: square.corners.clone(), ..square };
        render(&Mesh::new(data).into(), &head_on(), &on_black(Shade::Smooth), size()).to_image()
    });
    assert!(flat[(69, 50)][0] > 200);
    assert!(flat.iter().zip(smooth.iter()).all(|(flat, smooth)| flat.abs_diff(*smooth) <= 2));
}

#[test]
fn anti_aliasing_smooths_outlines_and_leaves_no_seam() {
    let scene = Mesh::new(square(0.7, 1.0, Material::coloured(Vec3::X))).into();
    for samples in [2, 4, 8, 16] {
        let settings = Settings { samples, background: Background::Transparent, ..on_black(Shade::Unlit) };
        let image = render(&scene, &head_on(), &settings, Size::new(200, 140).unwrap()).to_image();
        assert!(image.pixels().filter(|pixel| (1..255).contains(&pixel[3])).count() > 50);
        assert!(image.pixels().all(|pixel| pixel[3] == 0 || pixel.0[..3] == [255, 0, 0]));
        assert!(itertools::iproduct!(60..140, 40..110).all(|place| image[place][3] == 255));
    }
}

#[test]
fn the_explaining_views_show_where_the_sort_is_wrong() {
    let crossed = [0.8, -0.8].map(|lean| {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (0.0, 1.0)].map(|(x, y)| Vec3::new(x, y, x * lean));
        (corners.to_vec(), Material::coloured(Vec3::new(0.0, 0.5 + lean / 2.0, 1.0)))
    });
    let count = |scene: &Scene, explain, colour: u32| {
        let picture = render(
            scene,
            &head_on(),
            &Settings { explain: Some(explain), sort: Sort::Radix, ..on_black(Shade::Unlit) },
            size(),
        );
        picture.pixels().iter().filter(|&&pixel| pixel == colour).count()
    };
    let (one, both) = (made::mesh([crossed[0].clone()]).into(), made::mesh(crossed).into());
    assert_eq!(count(&one, Explain::SortErrors, 0xffff_2020), 0);
    let errors = count(&both, Explain::SortErrors, 0xffff_2020);
    assert!(errors > 1000);
    assert_eq!(
        count(&both, Explain::Repairs, 0xffff_b020) + count(&both, Explain::Repairs, 0xffff_30d0),
        errors
    );
    assert_eq!(
        count(&one, Explain::Overdraw, 0xff28_1e78) + count(&one, Explain::Overdraw, 0xff00_0000),
        size().area()
    );
}

#[test]
fn a_replay_paints_the_far_polygons_first() {
    let pane = |z: f32, colour| {
        (
            vec![Vec3::new(-1.0, -1.0, z), Vec3::new(1.0, -1.0, z), Vec3::new(0.0, 1.0, z)],
            Material::coloured(colour),
        )
    };
    let scene = made::mesh([pane(1.0, Vec3::X), pane(-1.0, Vec3::Z)]).into();
    let middles = [0.0, 0.5, 1.0].map(|share| {
        at(
            &render(&scene, &head_on(), &Settings { replay: Some(share), ..on_black(Shade::Unlit) }, size()),
            69,
            50,
        )
    });
    assert_eq!(middles, [[0, 0, 0, 255], [0, 0, 255, 255], [255, 0, 0, 255]]);
}
