//! Tells the formats apart: by signature where there is one, then by extension.

use super::{Cause, Context, Input, LoadError, gltf, obj, ply, stl, text, xplane};
use crate::Scene;

const UNKNOWN: &str = "not a format that impasto reads: OBJ, STL, PLY, glTF, GLB or X-Plane OBJ8";

type Reader = fn(Input<'_>, &mut Context<'_>) -> Result<Scene, LoadError>;

pub(super) fn read(input: Input<'_>, context: &mut Context<'_>) -> Result<Scene, LoadError> {
    let extension = context.path.extension().unwrap_or_default().to_ascii_lowercase();
    reader(&input, extension.to_str().unwrap_or_default())?(input, context)
}

fn reader(input: &Input<'_>, extension: &str) -> Result<Reader, Cause> {
    let head = text::decode(&input.head);
    let word = text::Scanner::new(head.trim_ascii_start()).word();
    let stl_size = stl::claimed_size(&input.head).filter(|_| input.is_binary());
    let unsupported = |problem: &str| Err(Cause::Unsupported(problem.into()));
    Ok(match extension {
        _ if stl_size.is_some() && stl_size == input.size => stl::read,
        _ if head.starts_with(b"glTF") || word.starts_with(b"{") && !input.is_binary() => gltf::read,
        _ if word == b"ply" => ply::read,
        _ if xplane::has_header(&head) => xplane::read,
        _ if head.starts_with(b"version https://git-lfs") => {
            return unsupported("this is a Git LFS pointer, not the model; `git lfs pull` fetches that");
        }
        _ if word.eq_ignore_ascii_case(b"solid") => stl::read,
        _ if word.starts_with(b"<") => return unsupported(UNKNOWN),
        "obj" => obj::read,
        "stl" => stl::read,
        "ply" => ply::read,
        "gltf" | "glb" => gltf::read,
        _ if !input.is_binary() => guess_obj,
        // A pipe has no length to hold a binary STL's claim against.
        "" if input.size.is_none() && stl::is_plausible(&input.head) => stl::read,
        _ => return unsupported(UNKNOWN),
    })
}

/// OBJ has no signature, so any text may be one. If it gives nothing, it was something else.
fn guess_obj(input: Input<'_>, context: &mut Context<'_>) -> Result<Scene, LoadError> {
    let is_blank = input.head.trim_ascii().is_empty();
    obj::read(input, context).map_err(|error| match error.cause {
        Cause::Empty if !is_blank => Cause::Unsupported(UNKNOWN.into()).into(),
        _ => error,
    })
}
