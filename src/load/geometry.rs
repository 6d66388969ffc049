//! The last steps of every reader: from positions as the file states them to a placed mesh.

use std::sync::Arc;

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use super::{Cause, Quirk, limits, polygon, warning::Warnings};
use crate::scene::{Material, Mesh, MeshData, Node, Scene};

/// How many primitives are looked at to find the middle of a model.
const SAMPLES: usize = 255;

/// Indexed primitives, and where their origin lies in the file's coordinates.
#[derive(Clone, Debug)]
pub struct Geometry {
    /// The primitives, with positions near the origin.
    pub data: MeshData,
    /// What to add to each position to get the file's own.
    pub origin: DVec3,
}

impl Geometry {
    /// Cuts polygons, moves a distant model to the origin before its positions lose digits, and
    /// drops what is not finite. Every index in `data.corners` must be in range.
    pub(super) fn new(mut data: MeshData, positions: Vec<impl Position>, warnings: &mut Warnings) -> Self {
        polygon::unfold(&mut data, &positions);
        let origin = origin(&data.corners, &positions);
        data.positions = narrow(positions, origin);
        if !data.positions.par_iter().all(|position| position.is_finite()) {
            // A reader that knows the line has said so already.
            if !warnings.has(Quirk::BadPosition) {
                let unplaced = data.positions.iter().filter(|position| !position.is_finite());
                unplaced.for_each(|_| warnings.note(Quirk::BadPosition, None, ""));
            }
            drop_unplaced(&mut data);
        }
        Self { data, origin }
    }

    /// A node that draws it where the file puts it, unless there is nothing to draw.
    pub(super) fn into_node(self) -> Option<Node> {
        let place = DAffine3::from_translation(self.origin);
        (!self.data.corners.is_empty()).then(|| Node::new(Arc::new(Mesh::new(self.data))).at(place))
    }

    pub(super) fn into_scene(self) -> Result<Scene, Cause> {
        let (node, mut scene) = (self.into_node().ok_or(Cause::Empty)?, Scene::default());
        limits::check_clusters(node.mesh().map_or(0, |mesh| mesh.cluster_count()))?;
        scene.add(node);
        Ok(scene)
    }
}

/// A position in whichever precision its file has.
pub(super) trait Position: Copy + Into<DVec3> + Sync {}

impl Position for Vec3 {}
impl Position for DVec3 {}

/// Whether a position can be drawn.
pub(super) fn is_finite(position: DVec3) -> bool {
    position.as_vec3().is_finite()
}

/// On each axis, the median of the positions in use if that is far from zero for their spread.
/// A median, because a map often has a stray vertex at zero.
fn origin(corners: &[[u32; 3]], positions: &[impl Position]) -> DVec3 {
    let vertices = corners.iter().step_by(corners.len() / SAMPLES + 1).flatten();
    let used = vertices.filter_map(|&vertex| positions.get(vertex as usize).map(|&position| position.into()));
    let mut sample: Vec<DVec3> = used.filter(|&position| is_finite(position)).collect();
    if sample.is_empty() {
        return DVec3::ZERO;
    }
    DVec3::from_array([0, 1, 2].map(|axis| {
        sample.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
        let [low, median, high] = [1, 4, 7].map(|eighth| sample[sample.len() * eighth / 8][axis]);
        if median.abs() > 4.0 * (high - low) { median } else { 0.0 }
    }))
}

/// Works from the end, and gives memory back as it goes, so that both lists are never whole at once.
fn narrow(mut wide: Vec<impl Position>, origin: DVec3) -> Vec<Vec3> {
    const STEP: usize = 1 << 20;
    let mut narrow: Vec<Vec3> = bytemuck::zeroed_vec(wide.len());
    for (index, part) in narrow.chunks_mut(STEP).enumerate().rev() {
        let pairs = part.par_iter_mut().zip(&wide[index * STEP..]);
        pairs.for_each(|(to, &from)| *to = (from.into() - origin).as_vec3());
        wide.truncate(index * STEP);
        wide.shrink_to_fit();
    }
    narrow
}

fn drop_unplaced(data: &mut MeshData) {
    let is_placed = |&vertex: &u32| data.positions.get(vertex as usize).is_none_or(|p| p.is_finite());
    let kept: Vec<bool> = data.corners.iter().map(|corners| corners.iter().all(is_placed)).collect();
    if data.face_of.is_empty() {
        data.face_of = (0..kept.len() as u32).collect();
    }
    for list in [&mut data.corners, &mut data.corner_normals, &mut data.corner_uvs] {
        retain(list, &kept);
    }
    for list in [&mut data.material_of, &mut data.face_of, &mut data.smoothing_of] {
        retain(list, &kept);
    }
}

fn retain<T>(list: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    list.retain(|_| kept.next() == Some(&true));
}

/// A colour from 0 to 1, as vertices store it.
pub(super) fn to_byte_colour(colour: Vec3) -> [u8; 3] {
    colour.to_array().map(|value| (value * 255.0 + 0.5) as u8)
}

/// Colours run to 1 in most files, and to 255 or 65,535 in some, whatever type they declare. NaN is grey.
pub(super) fn to_byte_colours(colours: &[Vec3]) -> Vec<[u8; 3]> {
    let brightest = colours.iter().map(|colour| colour.max_element()).fold(0.0, f32::max);
    let full = [1.0, 255.0].into_iter().find(|full| brightest < 2.0 * full).unwrap_or(65_535.0);
    let plain = Material::default().colour;
    colours
        .iter()
        .map(|&colour| to_byte_colour(if colour.is_nan() { plain } else { colour / full }))
        .collect()
}
