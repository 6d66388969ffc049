//! Builds the scene: a group for each level of detail, a node for each transform, and under them a
//! mesh for each run of batches that move together.
//!
//! A mesh keeps each material's triangles together, so state that the file interleaves costs a frame
//! nothing. Runs that recur, as the far view does in each level of detail, share one mesh.

use std::{collections::HashMap, sync::Arc};

use itertools::Itertools;
use rayon::prelude::*;

use super::{
    animation::Effect,
    look::Looks,
    program::{Batch, Kind, Program, Section, Step},
    rig::Rig,
    state::Slot,
};
use crate::{
    Scene,
    load::{Cause, geometry::to_byte_colour, limits},
    scene::{Material, Mesh, MeshData, Node, NodeId},
};

/// A batch with this many primitives is worth a mesh of its own if that lets it be shared.
const WORTH_SHARING: u64 = 256;

/// Where the commands have got to in the hierarchy.
#[derive(Clone, Copy, PartialEq)]
struct Place {
    parent: NodeId,
    /// The latest of the rig's tests that applies here.
    test: Option<usize>,
}

/// Batches that follow each other in one place.
struct Run {
    place: Place,
    batches: Vec<Batch>,
}

pub(super) fn build(program: &Program, looks: &Looks<'_>) -> Result<(Scene, Rig), Cause> {
    let (mut scene, mut rig) = (Scene::default(), Rig::new(program.datarefs.clone()));
    let mut placed = Vec::new();
    for section in &program.sections {
        walk(section, &mut scene, &mut rig, &mut placed);
    }
    let runs = into_runs(placed);
    let distinct: Vec<&[Batch]> = runs.iter().map(|run| &run.batches[..]).unique().collect();
    let build = |batches| (batches, Arc::new(Mesh::new(mesh_data(batches, program, looks))));
    let meshes: HashMap<_, _> = distinct.into_par_iter().map(build).collect();
    if meshes.is_empty() {
        return Err(Cause::Empty);
    }
    limits::check_clusters(runs.iter().map(|run| meshes[&run.batches[..]].cluster_count()).sum())?;
    for Run { place, batches } in &runs {
        let node = scene.add(Node::new(meshes[&batches[..]].clone()).under(place.parent));
        rig.add_part(node, place.test);
        rig.lights.extend(batches.iter().all(|batch| batch.kind.corners() == 1).then_some(node));
    }
    rig.pose(scene.nodes_mut());
    rig.pin(None, scene.nodes_mut());
    Ok((scene, rig))
}

/// Adds a section's groups, and lists what it draws in them.
fn walk(section: &Section, scene: &mut Scene, rig: &mut Rig, placed: &mut Vec<(Place, Batch)>) {
    let root = scene.add(Node::group());
    let (mut place, mut outer) = (Place { parent: root, test: None }, Vec::new());
    let before = placed.len();
    for step in &section.steps {
        match step {
            Step::Begin => outer.push(place),
            Step::End => place = outer.pop().unwrap_or(place),
            Step::Animate(action) if matches!(action.effect, Effect::Show(..)) => {
                place.test = Some(rig.add_test(action.clone(), place.test));
            }
            Step::Animate(action) => {
                place.parent = scene.add(Node::group().under(place.parent));
                rig.add_joint(place.parent, action.clone());
            }
            Step::Draw(batch) if batch.kind == Kind::Smoke || batch.state.has(Slot::Undrawn) => {}
            Step::Draw(batch) => {
                placed.push((place, Batch { state: batch.state.visible_part(), ..batch.clone() }))
            }
        }
    }
    let kinds = placed[before..].iter().map(|(_, batch)| batch.kind.corners());
    rig.add_level(root, section.range.clone(), kinds.max().unwrap_or(0));
}

fn into_runs(placed: Vec<(Place, Batch)>) -> Vec<Run> {
    let uses = placed.iter().map(|(_, batch)| batch).counts();
    let stands_alone = |batch: &Batch| batch.primitives() >= WORTH_SHARING && uses[batch] > 1;
    let joins = |(place, a): &(Place, Batch), (next, b): &(Place, Batch)| {
        let are_alike = (a.kind == Kind::Triangles) == (b.kind == Kind::Triangles);
        place == next && are_alike && !stands_alone(a) && !stands_alone(b)
    };
    let run = |run: &[(Place, Batch)]| Run {
        place: run[0].0,
        batches: run.iter().map(|(_, b)| b.clone()).collect(),
    };
    placed.chunk_by(joins).map(run).collect()
}

fn mesh_data(batches: &[Batch], program: &Program, looks: &Looks<'_>) -> MeshData {
    if batches[0].kind == Kind::Triangles {
        surfaces(batches, program, looks)
    } else {
        strokes(batches, program)
    }
}

fn surfaces(batches: &[Batch], program: &Program, looks: &Looks<'_>) -> MeshData {
    let mut data = MeshData::default();
    let (mut materials, mut numbers) = (HashMap::new(), rustc_hash::FxHashMap::default());
    for batch in batches {
        let material = *materials.entry(batch.state).or_insert_with(|| {
            data.materials.push(looks.material(&batch.state));
            data.materials.len() as u32 - 1
        });
        for &[a, b, c] in program.indices[batch.slice.clone()].as_chunks().0 {
            // The simulator's front faces run clockwise.
            let corners = [a, c, b].map(|index| {
                *numbers.entry(index).or_insert_with(|| {
                    let vertex = program.vertices[index as usize];
                    data.positions.push(vertex.position);
                    data.normals.push(vertex.normal);
                    data.uvs.push(vertex.uv);
                    data.positions.len() as u32 - 1
                })
            });
            data.corners.push(corners);
            data.corner_normals.push(if batch.state.has(Slot::Flat) { [MeshData::NONE; 3] } else { corners });
        }
        data.material_of.resize(data.corners.len(), material);
    }
    MeshData {
        corner_uvs: data.corners.clone(),
        smoothing_of: vec![MeshData::FLAT; data.corners.len()],
        ..data
    }
}

fn strokes(batches: &[Batch], program: &Program) -> MeshData {
    let material =
        Material { name: "lines and lights".into(), unlit: true, ..Material::coloured(glam::Vec3::ONE) };
    let mut data = MeshData { materials: vec![material], ..MeshData::default() };
    for batch in batches {
        let (first, corners) = (data.positions.len() as u32, batch.kind.corners());
        for at in batch.slice.clone() {
            let spot = match batch.kind {
                Kind::Lines => program.line_vertices[program.indices[at] as usize],
                Kind::Lights => program.lights[at],
                _ => program.single_lights[at],
            };
            data.positions.push(spot.position);
            // Values near 10 are codes for a light that pulses, and negative ones for one that flashes.
            data.colours.push(to_byte_colour(spot.colour.abs()));
        }
        let primitive =
            |start| [start, if corners == 2 { start + 1 } else { MeshData::NONE }, MeshData::NONE];
        data.corners.extend((first..data.positions.len() as u32).step_by(corners).map(primitive));
    }
    data
}
