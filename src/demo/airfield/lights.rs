//! The lights, each with two levels of detail that share its lamp.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3, vec3};
use itertools::iproduct;

use super::{RUNWAY_HALF_WIDTH, RUNWAY_LENGTH, RUNWAYS, TAXIWAY, TAXIWAY_HALF_WIDTH};
use crate::{
    demo::{
        palette::{self, INK, SAFFRON, rgb},
        sketch::{Sketch, around},
    },
    scene::{Bounds, Material, Mesh, Node, Scene},
};

/// Beyond this distance a light is not drawn.
const RANGE: f64 = 500.0;
/// Within this distance its fittings are.
const DETAIL_RANGE: f64 = 70.0;
/// Neighbours that share a parent, so that one test rejects them all from afar.
const STRETCH: usize = 30;
const LAMP_HEIGHT: f32 = 0.5;

/// A rectangle of lights of one colour, beside a runway whose threshold is the origin.
struct Bank {
    colour: Vec3,
    xs: Vec<f32>,
    /// The z of the first row and of the last, and how many rows there are.
    rows: (f32, f32, u32),
}

/// 2,000 lights.
fn banks() -> [Bank; 7] {
    let [white, green, red, blue] = [0xffeec2, 0x5cf79b, 0xff5a4a, 0x5b8cff].map(rgb);
    let both_sides = |xs: &[f32]| xs.iter().flat_map(|&x| [-x, x]).collect();
    let bar: Vec<_> = (0..30).map(|place| (place as f32 / 14.5 - 1.0) * RUNWAY_HALF_WIDTH).collect();
    let taxiway = vec![TAXIWAY - TAXIWAY_HALF_WIDTH, TAXIWAY + TAXIWAY_HALF_WIDTH];
    [
        Bank { colour: white, xs: both_sides(&[RUNWAY_HALF_WIDTH]), rows: (-8.0, -RUNWAY_LENGTH, 300) },
        Bank { colour: SAFFRON, xs: both_sides(&[9.0, 10.5, 12.0]), rows: (-15.0, -900.0, 60) },
        Bank { colour: green, xs: bar.clone(), rows: (2.0, 2.0, 1) },
        Bank { colour: red, xs: bar, rows: (-RUNWAY_LENGTH - 2.0, 0.0, 1) },
        Bank { colour: white, xs: both_sides(&[1.0, 3.0]), rows: (15.0, 900.0, 60) },
        Bank { colour: blue, xs: taxiway, rows: (0.0, -RUNWAY_LENGTH, 270) },
        Bank { colour: green, xs: vec![TAXIWAY], rows: (0.0, -RUNWAY_LENGTH, 200) },
    ]
}

pub fn add_to(scene: &mut Scene) {
    let fittings = fittings();
    for Bank { colour, xs, rows: (first, last, count) } in banks() {
        let (lamp, glare) = (lamp(colour), glare(colour));
        let z = |row: u32| first + (last - first) * row as f32 / (count - 1).max(1) as f32;
        let spots: Vec<DVec3> = iproduct!(0..count, xs).map(|(row, x)| vec3(x, 0.0, z(row)).into()).collect();
        for (runway, spots) in iproduct!(RUNWAYS, spots.chunks(STRETCH)) {
            let extent: Bounds = spots.iter().copied().collect();
            let middle = DAffine3::from_translation(extent.centre() + DVec3::X * f64::from(runway));
            let stretch = scene.add(Node::group().at(middle).within(0.0..RANGE + extent.radius()));
            for &spot in spots {
                let place = DAffine3::from_translation(spot - extent.centre());
                let light = scene.add(Node::new(lamp.clone()).under(stretch).at(place).within(0.0..RANGE));
                scene.add(Node::new(fittings.clone()).under(light).within(0.0..DETAIL_RANGE));
                scene.add(Node::new(glare.clone()).under(light).within(DETAIL_RANGE..RANGE));
            }
        }
    }
}

/// The bulb, and the pool of light that it casts.
fn lamp(colour: Vec3) -> Arc<Mesh> {
    let mut sketch = Sketch::of_solids();
    sketch.material(palette::light(colour.lerp(Vec3::ONE, 0.3))).ball(Vec3::Y * LAMP_HEIGHT, 0.15, 10);
    sketch.material(Material { layer: 3, ..palette::pool(colour, 0.55) }).decal(1.7).finish()
}

/// A bolted foot, a stem, and a cage around a glass globe.
fn fittings() -> Arc<Mesh> {
    let mut sketch = Sketch::of_solids();
    let stem = [
        (0.22, 0.0),
        (0.22, 0.03),
        (0.07, 0.06),
        (0.04, 0.1),
        (0.04, 0.22),
        (0.2, 0.3),
        (0.2, 0.34),
        (0.0, 0.34),
    ];
    sketch.material(palette::glazed(SAFFRON * 0.8)).lathe(20, &stem);
    sketch.lathe(20, &[(0.0, 0.69), (0.21, 0.69), (0.21, 0.71), (0.0, 0.77)]).material(palette::metal(INK));
    for rib in 0..6 {
        let foot = around(rib as f32 / 6.0, 0.185);
        sketch.rod(foot, foot.with_y(0.05), 0.018, 6).rod(foot.with_y(0.34), foot.with_y(0.69), 0.008, 6);
    }
    sketch.material(palette::glass(Vec3::ONE, 0.15)).lathe(20, &[(0.17, 0.34), (0.17, 0.69)]).finish()
}

/// What stands in for the fittings from afar, where they are lost in the light.
fn glare(colour: Vec3) -> Arc<Mesh> {
    let glow = Material { opacity: 0.7, ..palette::light(colour) };
    Sketch::of_solids().material(glow).ball(Vec3::Y * LAMP_HEIGHT, 0.36, 6).finish()
}
