//! Joins the primitives of a glTF mesh into one mesh of ours.

use std::collections::HashMap;

use glam::{DVec2, DVec3, Vec3};
use gltf::{Primitive, Semantic, mesh::Mode};
use itertools::Itertools;

use super::{
    accessor::Accessor,
    material::{Look, Looks, to_srgb},
    resource::Buffers,
};
use crate::{
    load::{
        Cause, Quirk,
        geometry::{Geometry, to_byte_colour},
        limits,
        polygon::{fan, strip},
        warning::Warnings,
    },
    scene::{MeshData, Part},
};

const NONE: u32 = MeshData::NONE;

/// Primitives can share accessors, so the file's size says little about theirs.
pub(super) fn check_size(meshes: &[gltf::Mesh<'_>]) -> Result<(), Cause> {
    let size = |primitive: Primitive<'_>| {
        let count =
            primitive.indices().or(primitive.get(&Semantic::Positions)).map_or(0, |list| list.count());
        if primitive.mode() == Mode::Triangles { count / 3 } else { count }
    };
    limits::check_counts(
        0,
        meshes.iter().flat_map(|mesh| mesh.primitives()).map(size).fold(0, usize::saturating_add),
    )
}

pub(super) fn read(
    mesh: &gltf::Mesh<'_>,
    buffers: &Buffers<'_>,
    looks: &Looks,
    warnings: &mut Warnings,
) -> Result<Geometry, Cause> {
    let (mut data, mut positions, mut slots) = (MeshData::default(), Vec::new(), HashMap::new());
    data.parts.extend(mesh.name().map(|name| Part { name: name.into(), first_face: 0 }));
    for primitive in mesh.primitives() {
        let look = &looks[&primitive.material().index()];
        add(&primitive, look, buffers, &mut data, &mut positions)?;
        let slot = *slots.entry(primitive.material().index()).or_insert_with(|| {
            data.materials.push(look.material.clone());
            data.materials.len() as u32 - 1
        });
        data.material_of.resize(data.corners.len(), slot);
        limits::check_counts(positions.len(), data.corners.len())?;
    }
    if mesh.weights().is_some_and(|weights| weights.iter().any(|&weight| weight != 0.0)) {
        warnings.note(Quirk::NotApplied, None, "morph targets");
    }
    if !data.colours.is_empty() {
        data.colours.resize(positions.len(), [255; 3]);
    }
    if !data.normals.is_empty() {
        data.corner_normals = data.corners.clone();
    }
    if !data.uvs.is_empty() {
        data.corner_uvs = data.corners.clone();
    }
    // The format asks for flat shading wherever normals are missing.
    data.smoothing_of = vec![MeshData::FLAT; data.corners.len()];
    Ok(Geometry::new(data, positions, warnings))
}

fn add(
    primitive: &Primitive<'_>,
    look: &Look,
    buffers: &Buffers<'_>,
    data: &mut MeshData,
    positions: &mut Vec<Vec3>,
) -> Result<(), Cause> {
    let open =
        |accessor: Option<gltf::Accessor<'_>>| accessor.map(|a| Accessor::new(&a, buffers)).transpose();
    let Some(places) = open(primitive.get(&Semantic::Positions))? else { return Ok(()) };
    let mut indices: Vec<u32> = match open(primitive.indices())? {
        Some(list) => (0..list.count).map(|at| list.get::<1>(at)[0] as u32).collect(),
        None => (0..places.count as u32).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= places.count) {
        return Err(Cause::Malformed(format!(
            "index {index} is out of range: its mesh has {} vertices",
            places.count
        )));
    }
    let first = positions.len();
    let used = renumber(&mut indices, first as u32);
    let vertices = || used.iter().map(|&vertex| vertex as usize);
    positions.extend(vertices().map(|vertex| DVec3::from(places.get(vertex)).as_vec3()));
    if let Some(normals) = open(primitive.get(&Semantic::Normals))? {
        data.normals.resize(first, Vec3::ZERO);
        data.normals.extend(vertices().map(|vertex| DVec3::from(normals.get(vertex)).as_vec3()));
    }
    if let Some(uvs) = open(look.uv_set.and_then(|set| primitive.get(&Semantic::TexCoords(set))))? {
        data.uvs.resize(first, Default::default());
        data.uvs.extend(vertices().map(|vertex| DVec2::from(uvs.get(vertex)).as_vec2()));
    }
    if let Some(colours) = open(primitive.get(&Semantic::Colors(0)))? {
        data.colours.resize(first, [255; 3]);
        let colour = |vertex| to_byte_colour(to_srgb(DVec3::from(colours.get(vertex)).as_vec3()));
        data.colours.extend(vertices().map(colour));
    }
    connect(primitive.mode(), &indices, &mut data.corners);
    Ok(())
}

/// Lists the vertices to copy, which are never more than the indices, and points those at the copies.
fn renumber(indices: &mut [u32], first: u32) -> Vec<u32> {
    let Some((low, high)) = indices.iter().copied().minmax().into_option() else { return Vec::new() };
    if ((high - low) as usize) < indices.len() {
        indices.iter_mut().for_each(|index| *index = *index - low + first);
        return (low..=high).collect();
    }
    indices.iter_mut().zip(first..).map(|(index, copy)| std::mem::replace(index, copy)).collect()
}

fn connect(mode: Mode, indices: &[u32], corners: &mut Vec<[u32; 3]>) {
    let line = |(&from, &to)| [from, to, NONE];
    match mode {
        Mode::Points => corners.extend(indices.iter().map(|&point| [point, NONE, NONE])),
        Mode::Lines => corners.extend(indices.iter().tuples().map(line)),
        Mode::LineStrip => corners.extend(indices.iter().tuple_windows().map(line)),
        Mode::LineLoop => corners.extend(indices.iter().chain(indices.first()).tuple_windows().map(line)),
        Mode::Triangles => corners.extend(indices.as_chunks().0),
        Mode::TriangleFan => corners.extend(fan(indices)),
        Mode::TriangleStrip => corners.extend(strip(indices)),
    }
}
