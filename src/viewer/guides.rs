//! Lines that help to read a model: a grid, the axes and a wireframe.
//!
//! They are ordinary meshes in extra nodes, so the renderer hides them behind faces as it would any line.

use std::sync::Arc;

use impasto::{
    Background, Scene,
    glam::{DAffine3, DQuat, DVec2, DVec3, Vec3, Vec3Swizzles},
    scene::{Bounds, Material, Mesh, MeshData, Node, Shape},
};
use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::navigation;

/// Red, green and blue for X, Y and Z.
pub const AXIS_COLOURS: [u32; 3] = [0xf0_6262, 0x7c_cf62, 0x5a_9cf5];
const WIRE_COLOUR: Vec3 = Vec3::new(0.09, 0.11, 0.16);
/// The grid fades out this many of the model's radii from its middle.
const GRID_REACH: f64 = 2.0;
/// The grid lies this many radii under the model, so that a model's own floor hides it.
const GRID_DROP: f64 = 1e-3;
/// How far the ordinary lines, and each tenth one, stand out from the background.
const GRID_CONTRAST: (f32, f32) = (0.13, 0.3);

/// Which guides are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Guides {
    pub grid: Option<Grid>,
    pub wireframe: bool,
}

/// A floor under a model, and the axes through the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub bounds: Bounds,
    pub up: DVec3,
    pub background: Background,
}

/// The wireframe of each mesh that has needed one, by its address. It must not outlive the meshes.
#[derive(Debug, Default)]
pub struct Wireframes(FxHashMap<usize, Arc<Mesh>>);

impl Guides {
    /// A copy of `scene` with the guides in it. The meshes are shared.
    pub fn added_to(&self, scene: &Scene, wireframes: &mut Wireframes) -> Scene {
        let mut dressed = scene.clone();
        for (id, node) in scene.ids().zip(scene.nodes()).filter(|_| self.wireframe) {
            if let Some(mesh) = node.mesh() {
                let lines = wireframes.0.entry(Arc::as_ptr(mesh).addr()).or_insert_with(|| wireframe(mesh));
                dressed.add(Node::new(lines.clone()).under(id).within(node.range.clone()));
            }
        }
        for node in self.grid.iter().flat_map(|grid| [Some(grid.floor()), grid.axes()]).flatten() {
            dressed.add(node);
        }
        dressed
    }
}

impl Grid {
    /// The side of a square: the power of ten that puts from 5 to 50 of them in the grid's reach.
    pub fn spacing(&self) -> f64 {
        10_f64.powf((self.reach() / 5.0).log10().floor())
    }

    fn reach(&self) -> f64 {
        GRID_REACH * navigation::radius(self.bounds)
    }

    /// The mesh counts in squares from a crossing near the model, so it is exact at any scale and offset.
    fn floor(&self) -> Node {
        let (upright, spacing) = (DQuat::from_rotation_arc(DVec3::Y, self.up), self.spacing());
        let level = self.bounds.transformed(&DAffine3::from_quat(upright.inverse()));
        let middle = level.centre().xz() / spacing;
        let (crossing, reach) = (middle.round(), self.reach() / spacing);

        let mut lines = MeshData::default();
        let steps = -reach.ceil() as i32..=reach.ceil() as i32;
        for (along, x, z) in iproduct!(DVec2::AXES, steps.clone(), steps) {
            let start = DVec2::new(x.into(), z.into());
            let is_tenth = (crossing + start).perp_dot(along) % 10.0 == 0.0;
            let contrast = if is_tenth { GRID_CONTRAST.1 } else { GRID_CONTRAST.0 };
            let strength =
                |end: DVec2| (1.0 - middle.distance_squared(crossing + end) / reach.powi(2)).max(0.0);
            let ends = [start, start + along];
            if ends.iter().any(|&end| strength(end) > 0.0) {
                let colours = ends.map(|end| self.against_background(contrast * strength(end) as f32));
                add_line(&mut lines, ends.map(|end| Vec3::new(end.x as f32, 0.0, end.y as f32)), colours);
            }
        }
        let height = level.centre().y - level.size().y / 2.0 - GRID_DROP * self.bounds.radius();
        let origin = upright * DVec3::new(crossing.x * spacing, height, crossing.y * spacing);
        let place = DAffine3::from_scale_rotation_translation(DVec3::splat(spacing), upright, origin);
        Node::new(unlit(lines, Vec3::ONE)).at(place)
    }

    /// None for a model that is far from the origin, such as one in map coordinates.
    fn axes(&self) -> Option<Node> {
        let mut lines = MeshData::default();
        for (axis, colour) in Vec3::AXES.into_iter().zip(AXIS_COLOURS) {
            let [_, colour @ ..] = colour.to_be_bytes();
            add_line(&mut lines, [Vec3::ZERO, axis], [colour; 2]);
        }
        let (offset, reach) = (self.bounds.centre().length(), self.reach());
        let place = DAffine3::from_scale(DVec3::splat(offset + reach / GRID_REACH));
        (offset < reach).then(|| Node::new(unlit(lines, Vec3::ONE)).at(place))
    }

    fn against_background(&self, contrast: f32) -> [u8; 3] {
        let [_, rgb @ ..] = self.background.pixel().to_be_bytes();
        let background = Vec3::from(rgb.map(f32::from));
        let opposite = if background.element_sum() < 3.0 * 128.0 { Vec3::splat(255.0) } else { Vec3::ZERO };
        background.lerp(opposite, contrast).round().as_u8vec3().to_array()
    }
}

/// Each side of each face, once. A side that one face has twice is a diagonal that cut it into triangles.
fn wireframe(mesh: &Mesh) -> Arc<Mesh> {
    let mut sides = Vec::with_capacity(3 * mesh.counts().triangles as usize);
    for triangle in mesh.primitives().filter(|primitive| primitive.shape() == Shape::Triangle) {
        let [a, b, c] = triangle.corners().map(|corner| (corner + 0.0).to_array().map(f32::to_bits));
        sides.extend(
            [(a, b), (b, c), (c, a)].map(|(from, to)| ([from.min(to), from.max(to)], triangle.face())),
        );
    }
    sides.par_sort_unstable();
    let outlines = sides.iter().dedup_with_count().filter(|&(count, _)| count == 1).map(|(_, side)| side.0);
    let positions = outlines.dedup().flatten().map(|end| Vec3::from(end.map(f32::from_bits))).collect_vec();
    let corners =
        (0..positions.len() as u32).step_by(2).map(|from| [from, from + 1, MeshData::NONE]).collect();
    unlit(MeshData { positions, corners, ..MeshData::default() }, WIRE_COLOUR)
}

fn add_line(lines: &mut MeshData, ends: [Vec3; 2], colours: [[u8; 3]; 2]) {
    let first = lines.positions.len() as u32;
    lines.corners.push([first, first + 1, MeshData::NONE]);
    lines.positions.extend(ends);
    lines.colours.extend(colours);
}

fn unlit(lines: MeshData, colour: Vec3) -> Arc<Mesh> {
    let materials = vec![Material { unlit: true, ..Material::coloured(colour) }];
    Arc::new(Mesh::new(MeshData { materials, ..lines }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn two_triangles(face_of: [u32; 2]) -> Scene {
        Scene::from(Mesh::new(MeshData {
            positions: vec![Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y],
            corners: vec![[0, 1, 2], [0, 2, 3]],
            face_of: face_of.to_vec(),
            ..MeshData::default()
        }))
    }

    #[test]
    fn a_wireframe_has_shared_sides_once_and_no_diagonals() {
        let guides = Guides { wireframe: true, ..Guides::default() };
        let lines = |faces| guides.added_to(&two_triangles(faces), &mut Wireframes::default()).counts().lines;
        assert_eq!((lines([0, 1]), lines([0, 0])), (5, 4));
    }

    #[test]
    fn the_grid_lies_just_under_a_model_of_any_size_and_place() {
        for (size, offset, up) in iproduct!([1e-9, 1.0, 1e12], [0.0, 6e6], [DVec3::Y, DVec3::Z, DVec3::NEG_X])
        {
            let bounds =
                Bounds { min: DVec3::splat(offset * size), max: DVec3::splat((offset + 1.0) * size) };
            let mut scene = Scene::default();
            scene.add(Grid { bounds, up, background: Background::default() }.floor());
            let gap = (bounds.centre() - scene.bounds().centre()).dot(up) / size - 0.5;
            assert!((0.0..0.01).contains(&gap), "size {size}, offset {offset}, up {up}: {gap}");
            assert!((100..20_000).contains(&scene.counts().lines));
        }
    }
}
