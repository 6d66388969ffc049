//! The sky, the ground and the airliner.

use std::{f32::consts::FRAC_PI_2, sync::Arc};

use glam::{Affine3A, Vec3, vec3};
use itertools::iproduct;

use super::{RUNWAY_HALF_WIDTH, RUNWAY_LENGTH, RUNWAYS, TAXIWAY, TAXIWAY_HALF_WIDTH};
use crate::{
    demo::{
        palette::{self, CORAL, INK, IVORY, rgb},
        sketch::{Sketch, around, pointing},
    },
    scene::{Material, Mesh, Wrap},
};

const HORIZON: f32 = 4500.0;
const SIDES: u32 = 96;

/// A dome that faces inwards, behind a line of hills.
pub fn sky() -> Arc<Mesh> {
    const DUSK: [Vec3; 6] =
        [rgb(0xffc27a), rgb(0xf58f6c), rgb(0xb5608a), rgb(0x5a4a8c), rgb(0x27305f), rgb(0x161d3c)];
    const ROWS: u32 = 16;
    let dusk = palette::painted(128, Wrap::Clamp, |uv| {
        palette::gradient(&DUSK, uv.y.sqrt() * 1.5 - 0.15).extend(1.0)
    });
    let mut sketch = Sketch::of_solids();
    sketch.material(Material { unlit: true, ..dusk }).surface(SIDES, ROWS, |side, row| {
        let (rise, run) = (row as f32 / ROWS as f32 * FRAC_PI_2).sin_cos();
        around(-(side as f32) / SIDES as f32, run.max(0.0)).with_y(rise) * HORIZON
    });
    for (share, colour, peak) in [(0.97, rgb(0x8a5679), 190.0), (0.9, rgb(0x473a62), 90.0)] {
        sketch.material(palette::light(colour)).surface(4 * SIDES, 1, |side, row| {
            let foot = around(-(side as f32) / (4 * SIDES) as f32, HORIZON * share);
            let wave = |length: f32| ((foot.x + 0.6 * foot.z) / length + peak).sin();
            foot.with_y(
                row as f32 * peak * (0.6 + 0.3 * wave(420.0) + 0.15 * wave(150.0) + 0.05 * wave(47.0)),
            )
        });
    }
    sketch.finish()
}

/// Grass, pavement and paint lie in one plane, and their layers order them.
pub fn ground() -> Arc<Mesh> {
    let mut sketch = Sketch::of_solids();
    let rim = (0..SIDES).map(|side| around(side as f32 / SIDES as f32, HORIZON));
    sketch.material(palette::light(rgb(0x1d2b33))).polygon(rim);
    let strip = |sketch: &mut Sketch, x: f32, half_width: f32, near: f32, far: f32| {
        let [left, right] = [x - half_width, x + half_width];
        sketch
            .polygon([(left, near), (right, near), (right, far), (left, far)].map(|(x, z)| vec3(x, 0.0, z)));
    };
    sketch.material(Material { layer: 1, ..palette::light(rgb(0x34344a)) });
    for (runway, (x, half_width)) in
        iproduct!(RUNWAYS, [(0.0, RUNWAY_HALF_WIDTH), (TAXIWAY, TAXIWAY_HALF_WIDTH)])
    {
        strip(&mut sketch, runway + x, half_width + 2.0, 5.0, -RUNWAY_LENGTH - 5.0);
    }
    sketch.material(Material { layer: 2, ..palette::light(rgb(0x8d879c)) });
    for (runway, side) in iproduct!(RUNWAYS, [-1.0, 1.0]) {
        strip(&mut sketch, runway + side * (RUNWAY_HALF_WIDTH - 1.2), 0.35, 0.0, -RUNWAY_LENGTH);
        for key in 0..6 {
            strip(&mut sketch, runway + side * (2.4 + 3.2 * key as f32), 0.85, -3.0, -30.0);
        }
    }
    for (runway, dash) in iproduct!(RUNWAYS, 1..RUNWAY_LENGTH as u32 / 50) {
        strip(&mut sketch, runway, 0.45, -50.0 * dash as f32, -50.0 * dash as f32 - 30.0);
    }
    sketch.finish()
}

/// It stands on the origin and points along -Z.
pub fn airliner() -> Arc<Mesh> {
    const AXIS: f32 = 3.4;
    let mut sketch = Sketch::default();
    let fuselage = [
        (0.0, 0.0),
        (0.4, 0.1),
        (1.3, 5.0),
        (1.8, 9.0),
        (1.9, 12.0),
        (1.9, 29.0),
        (1.7, 31.5),
        (1.1, 33.6),
        (0.5, 34.6),
        (0.0, 35.0),
    ];
    let lengthwise = |at: Vec3| pointing(at, at + Vec3::NEG_Z);
    sketch.material(palette::glazed(IVORY)).place(lengthwise(vec3(0.0, AXIS, 17.0))).lathe(32, &fuselage);
    for side in [-1.0, 1.0] {
        aerofoil(&mut sketch, vec3(0.0, AXIS - 1.0, -1.0), vec3(side * 17.0, 1.8, 6.5), 7.0);
        aerofoil(&mut sketch, vec3(0.0, AXIS + 0.3, 13.5), vec3(side * 6.5, 0.7, 3.0), 3.6);
    }
    sketch.material(palette::glazed(CORAL));
    aerofoil(&mut sketch, vec3(0.0, AXIS + 0.5, 12.0), vec3(0.0, 7.0, 4.2), 6.0);
    for side in [-1.0, 1.0] {
        let nacelle = [(0.0, -0.9), (0.5, 0.2), (0.8, 0.2), (1.05, 2.0), (0.95, 3.8), (0.0, 3.2)];
        sketch.place(lengthwise(vec3(side * 5.5, 1.7, 0.0))).lathe(24, &nacelle);
    }
    sketch.material(palette::matte(INK * 0.5)).place(Affine3A::IDENTITY);
    for axle in [vec3(-3.0, 0.55, 2.0), vec3(3.0, 0.55, 2.0), vec3(0.0, 0.55, -13.0)] {
        sketch.rod(axle - Vec3::X * 0.5, axle + Vec3::X * 0.5, 0.55, 16).rod(
            axle,
            axle.with_y(2.7),
            0.14,
            10,
        );
    }
    sketch.finish()
}

/// A wing or fin that tapers from a `chord` at its root to a quarter of that at its tip.
fn aerofoil(sketch: &mut Sketch, root: Vec3, span: Vec3, chord: f32) {
    let thickness = Vec3::Z.cross(span).normalize() * chord * 0.06;
    let place =
        Affine3A::from_cols(thickness.into(), span.into(), (Vec3::Z * chord / 2.0).into(), root.into());
    sketch.place(place).lathe(16, &[(1.0, 0.0), (0.25, 1.0), (0.0, 1.0)]);
}
