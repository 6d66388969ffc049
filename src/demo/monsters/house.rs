//! A grid of square rooms, with a sliding door in every inner wall.
//!
//! Sizes are in metres, and are exact in binary so that each room's mesh fits its box exactly.
//! A point of the floor is a `Vec2` of x and z.

use std::sync::Arc;

use glam::{Affine2, Affine3A, DAffine3, DMat3, DVec3, IVec2, Vec2, Vec3, vec3};
use itertools::iproduct;

use crate::{
    demo::{
        palette::{self, ACCENTS, INK, IVORY},
        sketch::{Sketch, pointing},
    },
    scene::{Bounds, Material, Mesh, Node, NodeId, PortalId, Rooms, Scene, Wrap},
};

/// The radius of the pedestal in the middle of each room.
pub const PEDESTAL: f32 = 0.5;
const GRID: IVec2 = IVec2::new(5, 4);
/// From a room's middle to the middle of its walls.
const HALF_ROOM: f32 = 4.0;
const HALF_WALL: f32 = 0.125;
const HALF_DOOR: f32 = 1.0;
const DOOR_HEIGHT: f32 = 2.375;
const HEIGHT: f32 = 2.75;
/// The floor's thickness, which is more than the walls'.
const SLAB: f32 = 0.5;

#[derive(Debug)]
pub struct House {
    pub rooms: Rooms,
    pub doors: Vec<Door>,
}

#[derive(Debug)]
pub struct Door {
    pub portal: PortalId,
    pub middle: Vec2,
    /// The axis that passes through it.
    across: Vec2,
}

fn cells() -> impl Iterator<Item = IVec2> {
    iproduct!(0..GRID.y, 0..GRID.x).map(|(z, x)| IVec2::new(x, z))
}

fn middle_of(cell: IVec2) -> Vec2 {
    (cell.as_vec2() * 2.0 + 1.0) * HALF_ROOM
}

/// A point of the floor, raised by `height`.
pub fn raised(at: Vec2, height: f32) -> Vec3 {
    vec3(at.x, height, at.y)
}

/// The middle of every room.
pub fn middles() -> impl Iterator<Item = Vec2> {
    cells().map(middle_of)
}

/// The middle of the room that holds `at`.
fn middle_near(at: Vec2) -> Vec2 {
    middle_of((at / (2.0 * HALF_ROOM)).as_ivec2())
}

/// Whether the wall on one `side` of the room around `middle` has a door.
fn has_door(middle: Vec2, side: Vec2) -> bool {
    let beyond = middle + side * 2.0 * HALF_ROOM;
    beyond.min_element() > 0.0 && beyond.cmplt(middle_of(GRID)).all()
}

const SIDES: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];

/// The middle of each door of the room that holds `at`, and the way out through it.
pub fn exits(at: Vec2) -> impl Iterator<Item = (Vec2, Vec2)> {
    let middle = middle_near(at);
    SIDES
        .into_iter()
        .filter(move |&side| has_door(middle, side))
        .map(move |side| (middle + side * HALF_ROOM, side))
}

/// The nearest point to `at` where a circle of `radius` is clear of the walls.
pub fn clear_of_walls(at: Vec2, radius: f32) -> Vec2 {
    let middle = middle_near(at);
    let in_room = (at - middle)
        .map(|offset| offset.clamp(HALF_WALL + radius - HALF_ROOM, HALF_ROOM - HALF_WALL - radius));
    let in_doorways = exits(at).map(|(door, side)| {
        let off_centre = (at - door).dot(side.perp());
        at - side.perp() * (off_centre - off_centre.clamp(radius - HALF_DOOR, HALF_DOOR - radius))
    });
    in_doorways.fold(
        middle + in_room,
        |best, other| if other.distance(at) < best.distance(at) { other } else { best },
    )
}

impl House {
    pub fn new() -> Self {
        let standing = |middle: Vec2, half_size: Vec2, height| Bounds {
            min: raised(middle - half_size, -SLAB).into(),
            max: raised(middle + half_size, height).into(),
        };
        let mut rooms = Rooms::with_walls(SLAB.into());
        let ids: Vec<_> =
            middles().map(|at| rooms.add(standing(at, Vec2::splat(HALF_ROOM), HEIGHT))).collect();
        let id = |cell: IVec2| ids[(cell.y * GRID.x + cell.x) as usize];
        let inner_walls =
            iproduct!(cells(), IVec2::AXES).filter(|&(cell, axis)| (cell + axis).cmplt(GRID).all());
        let doors = inner_walls.map(|(cell, axis)| {
            let (middle, across) = (middle_of(cell) + axis.as_vec2() * HALF_ROOM, axis.as_vec2());
            let opening = standing(middle, across.perp().abs() * HALF_DOOR, DOOR_HEIGHT);
            Door { portal: rooms.join(id(cell), id(cell + axis), opening), middle, across }
        });
        Self { doors: doors.collect(), rooms }
    }

    /// Adds the rooms to `scene`, and returns each door's leaf.
    pub fn build(&self, scene: &mut Scene) -> Vec<NodeId> {
        let floors = ACCENTS.map(floor);
        for (cell, middle) in cells().zip(middles()) {
            let accent = (cell.x + 2 * cell.y) as usize % ACCENTS.len();
            let mesh = room(middle, ACCENTS[accent], floors[accent].clone());
            scene.add(Node::new(mesh).at(DAffine3::from_translation(raised(middle, 0.0).into())));
        }
        // A leaf is larger than its hole, and thinner than the wall that it slides into.
        let corner = vec3(HALF_WALL / 2.0, DOOR_HEIGHT + HALF_WALL, HALF_DOOR + HALF_WALL);
        let leaf = Sketch::of_solids()
            .material(palette::plaster(INK * 1.5))
            .cuboid((-corner).with_y(-HALF_WALL), corner)
            .finish();
        let leaves = self.doors.iter().map(|_| scene.add(Node::new(leaf.clone()))).collect();
        scene.set_rooms(self.rooms.clone());
        leaves
    }
}

impl Door {
    /// Where the leaf is when the door is open by a share of `opening`.
    pub fn leaf_place(&self, opening: f32) -> DAffine3 {
        let [across, along] = [self.across, self.across.perp()].map(|axis| raised(axis, 0.0).as_dvec3());
        let slid = self.middle + self.across.perp() * opening * 2.0 * HALF_DOOR;
        DAffine3::from_mat3_translation(DMat3::from_cols(across, DVec3::Y, along), raised(slid, 0.0).into())
    }
}

fn floor(accent: Vec3) -> Material {
    let tiles = palette::painted(128, Wrap::Repeat, |uv| {
        let is_dark = (uv - 0.5).abs().element_sum() < 0.5;
        IVORY.lerp(accent, if is_dark { 0.3 } else { 0.12 }).extend(1.0)
    });
    Material { uv_transform: Affine2::from_scale(Vec2::splat(0.75)), ..tiles }
}

fn room(middle: Vec2, accent: Vec3, floor: Material) -> Arc<Mesh> {
    let mut sketch = Sketch::of_solids();
    let corners = SIDES.map(|side| (side + side.perp()) * HALF_ROOM);
    sketch.material(floor).polygon(corners.into_iter().rev().map(|at| raised(at, 0.0)));
    sketch.material(palette::plaster(IVORY)).polygon(corners.map(|at| raised(at, HEIGHT)));
    sketch.material(palette::matte(INK)).cuboid(raised(corners[2], -SLAB), raised(corners[0], -HALF_WALL));

    let wall = |sketch: &mut Sketch, side: Vec2, [from, to]: [f32; 2], [low, high]: [f32; 2]| {
        let inner = raised(side * (HALF_ROOM - HALF_WALL) + side.perp() * from, low);
        let outer = raised(side * HALF_ROOM + side.perp() * to, high);
        sketch.cuboid(inner.min(outer), inner.max(outer));
    };
    sketch.material(palette::plaster(IVORY.lerp(accent, 0.55)));
    for (side, end) in iproduct!(SIDES, [-1.0, 1.0]) {
        let gap = if has_door(middle, side) { HALF_DOOR } else { 0.0 };
        wall(&mut sketch, side, [end * gap, end * HALF_ROOM], [-HALF_WALL, DOOR_HEIGHT]);
    }
    sketch.material(palette::plaster(IVORY));
    for side in SIDES {
        wall(&mut sketch, side, [-HALF_ROOM, HALF_ROOM], [DOOR_HEIGHT, HEIGHT]);
    }

    sketch.material(palette::shadow()).decal(PEDESTAL * 1.9);
    let pedestal = [(PEDESTAL, 0.0), (PEDESTAL, 0.12), (0.25, 0.2), (0.2, 0.6), (0.36, 0.7), (0.0, 0.7)];
    sketch.material(palette::glazed(INK)).lathe(24, &pedestal);
    sketch.material(palette::glass(accent, 0.55));
    for (lean, size) in [(Vec3::Y, 1.0), (vec3(0.6, 1.0, 0.1), 0.7), (vec3(-0.4, 1.0, 0.5), 0.6)] {
        let foot = Vec3::Y * 0.65;
        sketch.place(pointing(foot, foot + lean) * Affine3A::from_scale(Vec3::splat(size)));
        sketch.lathe(6, &[(0.0, 0.0), (0.22, 0.9), (0.0, 1.2)]);
    }
    sketch.finish()
}
