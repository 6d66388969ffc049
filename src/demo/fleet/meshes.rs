//! What the fleet looks like.

use std::{
    f32::consts::{PI, TAU},
    sync::Arc,
};

use glam::{Affine3A, Vec2, Vec3, vec3};

use crate::{
    demo::{
        palette::{self, IVORY, SAFFRON, rgb},
        sketch::{Sketch, around},
    },
    scene::{Material, Mesh, Wrap},
};

/// A dart that points along +Z. It is one material and under 16 triangles, and so one cluster.
pub fn ship(colour: Vec3, length: f32) -> Arc<Mesh> {
    let (nose, tail) = (vec3(0.0, 0.0, 0.5), vec3(0.0, 0.0, -0.35));
    let waist = [
        vec3(0.36, -0.03, -0.5),
        vec3(0.08, 0.05, -0.25),
        vec3(0.0, 0.2, -0.42),
        vec3(-0.08, 0.05, -0.25),
        vec3(-0.36, -0.03, -0.5),
        vec3(0.0, -0.08, -0.2),
    ];
    let mut sketch = Sketch::of_solids().faceted();
    let hull = Material { emission: colour * 0.3, ..palette::glazed(colour.lerp(IVORY, 0.2)) };
    sketch.material(hull).place(Affine3A::from_scale(Vec3::splat(length)));
    for (index, &corner) in waist.iter().enumerate() {
        let next = waist[(index + 1) % waist.len()];
        sketch.polygon([nose, corner, next]).polygon([tail, next, corner]);
    }
    sketch.finish()
}

/// An octahedron of light.
pub fn flare(size: f32) -> Arc<Mesh> {
    let profile = [(0.0, -0.7 * size), (0.6 * size, 0.0), (0.0, 0.7 * size)];
    let light = Material { opacity: 0.6, ..palette::light(SAFFRON.lerp(Vec3::ONE, 0.6)) };
    Sketch::of_solids().material(light).lathe(4, &profile).finish()
}

/// A gas giant of radius 1, whose belts waver. Its texture holds day and night.
pub fn planet() -> Arc<Mesh> {
    const BELTS: [Vec3; 5] = [rgb(0x27407c), rgb(0x3f7fb5), rgb(0x8cc7cf), rgb(0xf3e6c8), rgb(0xdf9468)];
    const SUN: Vec3 = vec3(-0.55, 0.75, 0.37);
    const NIGHT: Vec3 = vec3(0.1, 0.11, 0.2);
    let clouds = palette::painted(512, Wrap::Repeat, |Vec2 { x, y }| {
        let ripple =
            |across: f32, along: f32| ((x * across + y * along) * TAU + (y * 90.0).sin() * 2.0).sin();
        let latitude = y + 0.004 * ripple(5.0, 3.0) + 0.002 * ripple(13.0, -9.0) + 0.001 * ripple(29.0, 17.0);
        let tone = 0.48
            + 0.27 * (latitude * 31.0).sin()
            + 0.14 * (latitude * 83.0).sin()
            + 0.07 * (latitude * 211.0).sin();
        let (sine, cosine) = (y * PI).sin_cos();
        let daylight = (around(x, sine).with_y(-cosine).dot(SUN) * 1.3 + 0.1).clamp(0.0, 1.0);
        (palette::gradient(&BELTS, tone) * NIGHT.lerp(Vec3::ONE, daylight * (2.0 - daylight))).extend(1.0)
    });
    Sketch::of_solids().material(Material { unlit: true, ..clouds }).ball(Vec3::ZERO, 1.0, 128).finish()
}
