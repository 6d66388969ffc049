//! glTF 2.0 and GLB: the default scene, at rest.

mod accessor;
mod document;
mod material;
mod mesh;
mod resource;

use glam::{DAffine3, DQuat, DVec3, Mat4};
use gltf::{Document, scene::Transform};
use itertools::Itertools;
use rayon::prelude::*;

use self::document::Parsed;
use super::{Cause, Context, Input, LoadError, Quirk, limits, warning::Warnings};
use crate::{
    Scene,
    scene::{Node, NodeId},
};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// A node of the file, and the place of its parent in the list that holds both.
type Visit<'a> = (gltf::Node<'a>, Option<usize>);

pub(super) fn read(input: Input<'_>, context: &mut Context<'_>) -> Result<Scene, LoadError> {
    let bytes = input.into_text()?.into_bytes()?;
    let Parsed { document, blob, translations } = document::parse(&bytes)?;
    let buffers = resource::buffers(&document, blob, context)?;
    let visits = visit(&document)?;
    let meshes: Vec<_> = match document.nodes().len() {
        0 => document.meshes().collect(),
        _ => visits.iter().filter_map(|(node, _)| node.mesh()).unique_by(|mesh| mesh.index()).collect(),
    };
    mesh::check_size(&meshes)?;
    let materials = material::read_all(&document, &meshes, &buffers, context);
    (context.progress)(0.5);
    let build = |mesh: &gltf::Mesh<'_>| {
        let mut warnings = Warnings::default();
        let node = mesh::read(mesh, &buffers, &materials, &mut warnings)?.into_node();
        Ok((mesh.index(), node, warnings))
    };
    let mut placed = vec![None; document.meshes().len()];
    for built in meshes.par_iter().map(build).collect::<Vec<Result<_, Cause>>>() {
        let (index, node, warnings) = built?;
        placed[index] = node;
        context.warnings.append(warnings, 0);
    }
    if visits.iter().any(|(node, _)| node.skin().is_some()) {
        context.warnings.note(Quirk::NotApplied, None, "skins; their meshes are drawn as they were bound");
    }
    if document.extensions_used().any(|name| name == INSTANCING) {
        context.warnings.note(Quirk::NotApplied, None, format!("{INSTANCING}; each such mesh is drawn once"));
    }
    Ok(arrange(&visits, &placed, &translations)?)
}

/// The nodes of the default scene, parents first.
fn visit(document: &Document) -> Result<Vec<Visit<'_>>, Cause> {
    let mut roots: Vec<_> = match document.default_scene().or(document.scenes().next()) {
        Some(scene) => scene.nodes().collect(),
        None => {
            let children =
                document.nodes().flat_map(|node| node.children()).map(|child| child.index()).counts();
            document.nodes().filter(|node| !children.contains_key(&node.index())).collect()
        }
    };
    roots.reverse();
    let mut pending: Vec<_> = roots.into_iter().map(|node| (node, None, 1)).collect();
    let (mut visits, mut is_seen) = (Vec::new(), vec![false; document.nodes().len()]);
    while let Some((node, parent, depth)) = pending.pop() {
        if std::mem::replace(&mut is_seen[node.index()], true) {
            return Err(Cause::Malformed(format!(
                "node {} has two parents, or is its own ancestor",
                node.index()
            )));
        }
        limits::check(depth, limits::DEPTH, "nested nodes")?;
        let children = node.children().map(|child| (child, Some(visits.len()), depth + 1));
        pending.extend(children.collect_vec().into_iter().rev());
        visits.push((node, parent));
    }
    Ok(visits)
}

/// Builds the hierarchy. `meshes` holds a node for each mesh of the file that is to be drawn.
fn arrange(visits: &[Visit<'_>], meshes: &[Option<Node>], translations: &[DVec3]) -> Result<Scene, Cause> {
    let mesh_of = |node: &gltf::Node<'_>| meshes[node.mesh()?.index()].clone();
    let drawn: Vec<Node> = match visits {
        [] => meshes.iter().flatten().cloned().collect(),
        _ => visits.iter().filter_map(|(node, _)| mesh_of(node)).collect(),
    };
    if drawn.is_empty() {
        return Err(Cause::Empty);
    }
    limits::check_clusters(drawn.iter().filter_map(Node::mesh).map(|mesh| mesh.cluster_count()).sum())?;
    let (mut scene, mut groups) = (Scene::default(), Vec::<NodeId>::new());
    for (node, parent) in visits {
        let group = Node::group().at(transform(node, translations[node.index()])?);
        let group = scene.add(parent.map_or(group.clone(), |parent| group.under(groups[parent])));
        groups.push(group);
        if let Some(mesh) = mesh_of(node) {
            scene.add(mesh.under(group));
        }
    }
    if visits.is_empty() {
        drawn.into_iter().for_each(|node| _ = scene.add(node));
    }
    Ok(scene)
}

fn transform(node: &gltf::Node<'_>, translation: DVec3) -> Result<DAffine3, Cause> {
    let transform = match node.transform() {
        Transform::Matrix { matrix } => {
            DAffine3 { translation, ..DAffine3::from_mat4(Mat4::from_cols_array_2d(&matrix).as_dmat4()) }
        }
        Transform::Decomposed { rotation, scale, .. } => {
            let rotation = glam::Vec4::from(rotation)
                .as_dvec4()
                .try_normalize()
                .map_or(DQuat::IDENTITY, DQuat::from_vec4);
            DAffine3::from_scale_rotation_translation(scale.map(f64::from).into(), rotation, translation)
        }
    };
    let problem = || Cause::Malformed(format!("the transform of node {} is not finite", node.index()));
    transform.is_finite().then_some(transform).ok_or_else(problem)
}
