//! The default scene. Each group on the table defeats a depth sort in its own way.

use std::{
    f32::consts::{GOLDEN_RATIO, TAU},
    sync::Arc,
};

use glam::{Affine2, Affine3A, DVec2, DVec3, Quat, Vec2, Vec3};
use itertools::Itertools;

use super::{
    Demo,
    palette::{self, ACCENTS, BRASS, CORAL, INK, IVORY, SAFFRON, SAND, TEAL},
    shadows::Shadows,
    sketch::{Sketch, TETRAHEDRON, around, pointing},
};
use crate::scene::{Camera, Material, Mesh, Node, Scene, Wrap};

const TABLE_RADIUS: f32 = 6.0;

pub fn demo() -> Demo {
    let mut sketch = Sketch::default();
    lantern(&mut sketch, Vec3::new(0.0, 0.0, -1.2));
    tetrahedra(&mut sketch, Vec3::new(-3.6, 0.0, 0.2));
    pencils(&mut sketch, Vec3::new(0.1, 0.0, 2.6));
    paperweight(&mut sketch, Vec3::new(3.6, 0.0, 0.1));
    marbles(&mut sketch);
    let (things, mut scene) = (sketch.finish(), Scene::default());
    scene.add(Node::new(table(&Shadows::cast(&things, TABLE_RADIUS.into(), DVec2::new(0.5, -0.3)))));
    scene.add(Node::new(things));
    Demo::still(scene, Camera::new(DVec3::new(0.0, 6.4, 12.6), DVec3::new(0.0, 1.05, 0.0), DVec3::Y))
}

/// The top is a few large triangles, so a sort paints it over the small things that stand on it.
fn table(shadows: &Shadows) -> Arc<Mesh> {
    const SIDES: u32 = 96;
    const SHADE: Vec3 = Vec3::new(0.5, 0.52, 0.66);
    let top = palette::painted(1024, Wrap::Clamp, |uv| {
        (inlay(uv * 2.0 - 1.0) * (SHADE + (1.0 - SHADE) * shadows.at(uv))).extend(1.0)
    });
    let uv_transform =
        Affine2::from_translation(Vec2::splat(0.5)) * Affine2::from_scale(Vec2::splat(0.5 / TABLE_RADIUS));
    let mut sketch = Sketch::of_solids();
    sketch.material(Material { uv_transform, unlit: true, ..top });
    sketch.polygon((0..SIDES).map(|side| around(side as f32 / SIDES as f32, TABLE_RADIUS)));
    let rim = [
        (0.0, -0.4),
        (TABLE_RADIUS - 0.1, -0.4),
        (TABLE_RADIUS + 0.08, -0.25),
        (TABLE_RADIUS + 0.08, -0.06),
        (TABLE_RADIUS, 0.0),
    ];
    sketch.material(palette::metal(BRASS)).lathe(SIDES, &rim).finish()
}

/// A rosette of two crossing families of spirals in a dark border, on a disc of radius 1.
fn inlay(at: Vec2) -> Vec3 {
    const PETALS: f32 = 14.0;
    /// Edges blend over about a texel, of which a radius has 512.
    const SHARPNESS: f32 = 400.0;
    let step = |distance: f32| (distance * SHARPNESS + 0.5).clamp(0.0, 1.0);
    let (radius, angle) = (at.length(), at.to_angle());
    let [left, right] = [-1.0, 1.0].map(|hand| ((angle + hand * radius.ln()) * PETALS).sin());
    let tile = step(left.abs().min(right.abs()) * (left * right).signum() * radius / PETALS);
    let band = |inner: f32, outer: f32| step((radius - inner).min(outer - radius));
    let stone = IVORY.lerp(SAND, 0.45 * tile * step(0.88 - radius) + 0.35 * radius * radius);
    stone.lerp(INK, band(0.88, 0.888) + band(0.91, 0.975))
}

/// Three golden rectangles of glass that pierce one another. Their corners span an icosahedron.
fn lantern(sketch: &mut Sketch, foot: Vec3) {
    const SCALE: f32 = 1.08;
    let corner = Vec3::new(1.0, GOLDEN_RATIO, 0.0);
    let stand = [(0.9, 0.0), (0.9, 0.1), (0.8, 0.14), (0.3, 0.2), (0.16, 0.3), (0.14, 0.5), (0.0, 0.5)];
    sketch.place(Affine3A::from_translation(foot)).material(palette::glazed(INK * 1.3)).lathe(48, &stand);
    // It stands on a corner, and turns a diagonal to the front so that all three panes show.
    let [up, front] = [corner, Vec3::new(-1.0, 1.0, 1.0).reject_from(corner)].map(Vec3::normalize);
    let upright = Quat::from_rotation_axes(up.cross(front), up, front).inverse();
    let (upright, centre) =
        (Quat::from_rotation_y(0.1) * upright, foot.with_y(0.5 + corner.length() * SCALE));
    sketch.place(Affine3A::from_scale_rotation_translation(Vec3::splat(SCALE), upright, centre));

    let mut pane = [corner, corner.with_x(-1.0), -corner, -corner.with_x(-1.0)];
    let mut corners = Vec::new();
    for colour in [palette::PLUM, SAFFRON, CORAL] {
        sketch.material(Material { opacity: 0.68, ..palette::light(colour) }).polygon(pane);
        corners.extend(pane);
        pane = pane.map(|at| Vec3::new(at.z, at.x, at.y));
    }
    sketch.material(palette::metal(BRASS));
    for &corner in &corners {
        sketch.ball(corner, 0.08, 16);
    }
    for [&from, &to] in corners.iter().array_combinations().filter(|[a, b]| a.distance(**b) < 2.1) {
        sketch.rod(from, to, 0.028, 10);
    }
}

/// The compound of five tetrahedra, in which every face pierces others.
fn tetrahedra(sketch: &mut Sketch, foot: Vec3) {
    const SCALE: f32 = 0.85;
    let axis = Vec3::new(0.0, 1.0, GOLDEN_RATIO).normalize();
    let centre = foot.with_y(Vec3::ONE.dot(axis) * SCALE);
    for (index, colour) in ACCENTS.into_iter().enumerate() {
        let turn = Quat::from_rotation_y(index as f32 * TAU / 5.0) * Quat::from_rotation_arc(axis, Vec3::Y);
        sketch.place(Affine3A::from_scale_rotation_translation(Vec3::splat(SCALE), turn, centre));
        sketch.material(palette::glazed(colour));
        for face in TETRAHEDRON {
            sketch.polygon(face);
        }
    }
}

/// Three pencils, each resting on the next: a cycle.
fn pencils(sketch: &mut Sketch, centre: Vec3) {
    const RADIUS: f32 = 0.115;
    for (index, colour) in [CORAL, palette::COBALT, SAFFRON].into_iter().enumerate() {
        let turns = index as f32 / 3.0 + 0.125;
        let (middle, along) = (centre + around(turns, 0.42), around(turns + 0.25, 1.0));
        let (end, tip) = ((middle - along * 1.6).with_y(RADIUS), (middle + along * 1.9).with_y(0.66));
        let length = end.distance(tip);
        let (shoulder, lead) = ((RADIUS, length - 0.55), (RADIUS * 0.35, length - 0.19));
        sketch.place(pointing(end, tip)).material(Material::coloured(colour));
        sketch.lathe(6, &[(0.0, 0.0), (RADIUS, 0.0), shoulder]).lathe(6, &[lead, (0.0, length)]);
        sketch.material(palette::matte(SAND)).lathe(6, &[shoulder, lead]);
    }
}

/// A trefoil knot in a ball of glass.
fn paperweight(sketch: &mut Sketch, foot: Vec3) {
    const RADIUS: f32 = 1.25;
    const STEPS: u32 = 144;
    const SIDES: u32 = 16;
    let knot = |step: u32| {
        let turns = (step % STEPS) as f32 / STEPS as f32;
        let swirl = around(3.0 * turns, 0.29);
        around(2.0 * turns, 0.62 + swirl.x).with_y(swirl.z)
    };
    let tilt = Quat::from_rotation_y(-0.35) * Quat::from_rotation_x(1.1);
    sketch.place(Affine3A::from_rotation_translation(tilt, foot.with_y(RADIUS)));
    sketch.material(palette::glazed(TEAL)).surface(SIDES, STEPS, |side, step| {
        let along = (knot(step + 1) - knot(step + STEPS - 1)).normalize();
        let (out, ring) = (along.cross(Vec3::Y).normalize(), around(side as f32 / SIDES as f32, 0.17));
        knot(step) + out * ring.x + out.cross(along) * ring.z
    });
    sketch.material(palette::glass(palette::COBALT.lerp(Vec3::ONE, 0.6), 0.16)).ball(Vec3::ZERO, RADIUS, 64);
    let cup = [(0.75, 0.0), (0.75, 0.08), (0.66, 0.12), (0.68, 0.22), (0.0, 0.0)];
    sketch.place(Affine3A::from_translation(foot)).material(palette::metal(BRASS)).lathe(48, &cup);
}

fn marbles(sketch: &mut Sketch) {
    let marbles = [(3.0, 2.5, 0.42), (-2.7, 2.7, 0.34), (3.9, 2.2, 0.24), (-3.5, 2.4, 0.21), (2.5, 3.3, 0.2)];
    sketch.place(Affine3A::IDENTITY);
    for ((x, z, radius), colour) in marbles.into_iter().zip(ACCENTS.into_iter().cycle().skip(2)) {
        sketch.material(palette::glass(colour, 0.5)).ball(Vec3::new(x, radius, z), radius, 40);
    }
}
