//! STL, binary and text. Z is up, as in the CAD programs and slicers that use it.
//!
//! stl_io reads the binary form. Its text reader stops at the first solid, refuses NaN normals and
//! capitals, and names no lines, so text goes through our own scanner, which needs one keyword.

use std::io::Cursor;

use glam::{DVec3, Vec3};

use super::{Cause, Context, Input, LoadError, geometry::Geometry, limits, polygon::fan, text::Scanner};
use crate::{Scene, scene::MeshData};

const HEADER_BYTES: usize = 84;
const TRIANGLE_BYTES: u64 = 50;

/// How long a binary file with this start says that it is.
pub(super) fn claimed_size(head: &[u8]) -> Option<u64> {
    let count = u32::from_le_bytes(*head.get(..HEADER_BYTES)?.last_chunk()?);
    Some(HEADER_BYTES as u64 + TRIANGLE_BYTES * u64::from(count))
}

/// Whether a binary file with this start has a number of triangles that could be loaded.
pub(super) fn is_plausible(head: &[u8]) -> bool {
    let count = |size| (size - HEADER_BYTES as u64) / TRIANGLE_BYTES;
    claimed_size(head).is_some_and(|size| (1..=limits::PRIMITIVES).contains(&count(size)))
}

pub(super) fn read(input: Input<'_>, context: &mut Context<'_>) -> Result<Scene, LoadError> {
    // Binary files may start with `solid` too, but their triangles soon have a zero byte.
    let geometry = if input.is_binary() {
        binary(input.into_bytes()?, context)?
    } else {
        text(&input.into_text()?.into_bytes()?, context)?
    };
    (context.progress)(0.4);
    let mut scene = geometry.into_scene()?;
    scene.up = DVec3::Z;
    Ok(scene)
}

fn binary(mut bytes: Vec<u8>, context: &mut Context<'_>) -> Result<Geometry, Cause> {
    let claimed = claimed_size(&bytes).ok_or(Cause::malformed("too short to be an STL file"))?;
    let count = (claimed - HEADER_BYTES as u64) / TRIANGLE_BYTES;
    if claimed > bytes.len() as u64 {
        let held = (bytes.len() - HEADER_BYTES) as u64 / TRIANGLE_BYTES;
        return Err(Cause::Malformed(format!(
            "the header claims {count} triangles, but the file holds {held}"
        )));
    }
    limits::check_counts(3 * count as usize, count as usize)?;
    // This keeps stl_io from taking a header that starts with `solid` for text.
    bytes[0] = 0;
    let mut positions = Vec::with_capacity(3 * count as usize);
    for triangle in stl_io::create_stl_reader(&mut Cursor::new(bytes))? {
        positions.extend(triangle?.vertices.map(|vertex| Vec3::from(vertex.0)));
    }
    let corners = (0..count as u32).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
    Ok(Geometry::new(MeshData { corners, ..MeshData::default() }, positions, &mut context.warnings))
}

fn text(text: &[u8], context: &mut Context<'_>) -> Result<Geometry, LoadError> {
    let mut scanner = Scanner::new(text);
    let (mut data, mut positions, mut outline) = (MeshData::default(), Vec::new(), Vec::new());
    while !scanner.rest.is_empty() {
        let word = scanner.word();
        if word.eq_ignore_ascii_case(b"vertex") {
            outline.push(positions.len() as u32);
            positions.push(position(&mut scanner).map_err(|cause| cause.at(scanner.line))?);
        } else if word.eq_ignore_ascii_case(b"endloop") {
            if outline.len() != 3 {
                return Err(
                    Cause::Malformed(format!("a facet has {} vertices", outline.len())).at(scanner.line)
                );
            }
            data.corners.extend(fan(&outline));
            outline.clear();
            limits::check_counts(positions.len(), data.corners.len())?;
        } else if word.is_empty() || word.eq_ignore_ascii_case(b"solid") {
            scanner.next_line();
        }
    }
    if !outline.is_empty() {
        scanner.warn(super::Quirk::Truncated, "");
    }
    context.warnings = scanner.warnings;
    Ok(Geometry::new(data, positions, &mut context.warnings))
}

fn position(scanner: &mut Scanner<'_>) -> Result<DVec3, Cause> {
    let coordinates = scanner.numbers()?.into_inner();
    coordinates.map(DVec3::from_array).map_err(|_| Cause::malformed("a vertex needs three coordinates"))
}
