//! Parses and validates a glTF file's JSON, so that the library's accessors cannot panic later.

use std::borrow::Cow;

use glam::DVec3;
use gltf::{
    Document, Glb,
    json::{
        Path, Root,
        validation::{Error, Validate},
    },
};
use serde_json::{Map, Value};

use crate::load::{Cause, LoadError};

/// The extensions that a file may require.
const SUPPORTED: [&str; 7] = [
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
const GLB_HEADER_BYTES: u32 = 12;

type Chunk<'a> = Cow<'a, [u8]>;

/// A file's JSON, and a GLB's binary chunk.
pub(super) struct Parsed<'a> {
    pub document: Document,
    pub blob: Option<Chunk<'a>>,
    /// Each node's. The library's have 32 bits, which is half a metre on a map of the Earth.
    pub translations: Vec<DVec3>,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Parsed<'_>, LoadError> {
    let (json, blob) = if bytes.starts_with(b"glTF") { unpack(bytes)? } else { (bytes.into(), None) };
    let refusal = |error: serde_json::Error| {
        let line = Some(error.line() as u64).filter(|&line| line > 0 && blob.is_none());
        LoadError { line, ..Cause::Malformed(format!("not valid glTF 2.0: {error}")).into() }
    };
    let mut json: Map<String, Value> = serde_json::from_slice(&json).map_err(refusal)?;
    mend(&mut json);
    let translations =
        json.get("nodes").and_then(Value::as_array).into_iter().flatten().map(translation).collect();
    let mut root: Root = serde_json::from_value(json.into()).map_err(refusal)?;
    root.extensions_required.retain(|name| !SUPPORTED.contains(&name.as_str()));
    if !root.extensions_required.is_empty() {
        let names = root.extensions_required.join(", ");
        return Err(Cause::Unsupported(format!("it requires {names}, which impasto does not support")).into());
    }
    validate(&root)?;
    Ok(Parsed { document: Document::from_json_without_validation(root), blob, translations })
}

/// The library refuses an empty scene, and an animation that extensions aim at something but a node.
fn mend(json: &mut Map<String, Value>) {
    json.remove("animations");
    let scenes = json.get_mut("scenes").and_then(Value::as_array_mut).into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
}

fn translation(node: &Value) -> DVec3 {
    let (numbers, first) = node.get("matrix").map_or((&node["translation"], 0), |matrix| (matrix, 12));
    [0, 1, 2].map(|axis| numbers[first + axis].as_f64().unwrap_or(0.0)).into()
}

fn unpack(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>), Cause> {
    let claimed =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map_or(0, |length| u32::from_le_bytes(*length));
    if claimed < GLB_HEADER_BYTES || claimed as usize > bytes.len() {
        return Err(Cause::Malformed(format!(
            "the header claims {claimed} bytes, but the file has {}",
            bytes.len()
        )));
    }
    let glb = Glb::from_slice(&bytes[..claimed as usize]).map_err(Cause::malformed)?;
    Ok((glb.json, glb.bin))
}

fn validate(root: &Root) -> Result<(), Cause> {
    // The library's own validation indexes by these before it checks them.
    let mut attributes =
        root.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|p| p.attributes.values());
    if let Some(index) = attributes.find(|index| index.value() >= root.accessors.len()) {
        return Err(Cause::Malformed(format!("a mesh uses accessor {index}, which does not exist")));
    }
    let mut first = None;
    root.validate(root, Path::new, &mut |path: &dyn Fn() -> Path, error: Error| {
        let path = path().0;
        // Bounds, unknown attributes and cameras are not used here, so they may be wrong.
        let is_unused = path.contains(".attributes") || path.starts_with("cameras");
        if !is_unused {
            first.get_or_insert_with(|| Cause::Malformed(format!("{path}: {error}")));
        }
    });
    first.map_or(Ok(()), Err)
}
