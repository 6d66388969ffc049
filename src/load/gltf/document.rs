//! Parses and validates a glTF file's JSON, so that the library's accessors cannot panic later.

use std::borrow::Cow;

use gltf::{
    Document, Glb,
    json::{
        Path, Root,
        validation::{Error, Validate},
    },
};

use crate::load::{Cause, LoadError};

/// The extensions that a file may require.
const SUPPORTED: [&str; 5] = [
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];
const GLB_HEADER_BYTES: u32 = 12;

type Chunk<'a> = Cow<'a, [u8]>;

/// The document, and a GLB's binary chunk.
pub(super) fn parse(bytes: &[u8]) -> Result<(Document, Option<Chunk<'_>>), LoadError> {
    let (json, blob) = if bytes.starts_with(b"glTF") { unpack(bytes)? } else { (bytes.into(), None) };
    let mut root: Root = serde_json::from_slice(&json).map_err(|error| {
        let cause = Cause::Malformed(format!("not valid glTF 2.0: {error}"));
        LoadError { line: blob.is_none().then_some(error.line() as u64), ..cause.into() }
    })?;
    root.extensions_required.retain(|name| !SUPPORTED.contains(&name.as_str()));
    if !root.extensions_required.is_empty() {
        let names = root.extensions_required.join(", ");
        return Err(Cause::Unsupported(format!("it requires {names}, which impasto does not support")).into());
    }
    validate(&root)?;
    Ok((Document::from_json_without_validation(root), blob))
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
        // Bounds, unknown attributes, animations and cameras are not used here, so they may be wrong.
        let is_unused =
            path.contains(".attributes") || path.starts_with("animations") || path.starts_with("cameras");
        if !is_unused {
            first.get_or_insert_with(|| Cause::Malformed(format!("{path}: {error}")));
        }
    });
    first.map_or(Ok(()), Err)
}
