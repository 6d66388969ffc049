//! STL, binary and text. Z is up, as in the CAD programs and slicers that use it.
//!
//! stl_io reads the binary form. Its text reader stops at the first solid, refuses NaN normals and
//! capitals, and names no lines, so text goes through our own scanner, which needs one keyword.

use std::io::Cursor;

use glam::{DVec3, Vec3};

use super::{
    Cause, Context, Input, LoadError, Quirk,
    blocks::Blocks,
    geometry::{Geometry, Position},
    limits,
    text::Scanner,
};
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
    claimed_size(head).is_some_and(|size| (1..=limits::PRIMITIVES).contains(&triangles_in(size)))
}

fn triangles_in(size: u64) -> u64 {
    (size - HEADER_BYTES as u64) / TRIANGLE_BYTES
}

pub(super) fn read(input: Input<'_>, context: &mut Context<'_>) -> Result<Scene, LoadError> {
    // Binary files may start with `solid` too, but soon have a zero byte. So has a text whose name is padded.
    let has_text_facet = memchr::memmem::find(&input.head.to_ascii_lowercase(), b"outer loop").is_some();
    let geometry = if input.is_binary() && !has_text_facet {
        binary(input.into_bytes()?, context)?
    } else {
        text(input.into_text()?, context)?
    };
    (context.progress)(0.4);
    let mut scene = geometry.into_scene()?;
    scene.up = DVec3::Z;
    Ok(scene)
}

fn binary(mut bytes: Vec<u8>, context: &mut Context<'_>) -> Result<Geometry, Cause> {
    let claimed =
        claimed_size(&bytes).map(triangles_in).ok_or(Cause::malformed("too short to be an STL file"))?;
    let held = triangles_in(bytes.len() as u64);
    if claimed > held {
        return Err(Cause::Malformed(format!(
            "the header claims {claimed} triangles, but the file holds {held}"
        )));
    }
    // A writer that streams may leave its count behind; others pad the file, with less than whole triangles or with zeros.
    let spare = &bytes[HEADER_BYTES + (claimed * TRIANGLE_BYTES) as usize..];
    let is_undercounted =
        spare.len().is_multiple_of(TRIANGLE_BYTES as usize) && spare.iter().any(|&byte| byte != 0);
    let count = if is_undercounted { held } else { claimed } as usize;
    limits::check_counts(3 * count, count)?;
    if is_undercounted {
        context.warnings.note(Quirk::Uncounted, None, format!("{held}, not {claimed}"));
    }
    // stl_io goes by the count, and takes a header that starts with `solid` for text.
    bytes[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&(count as u32).to_le_bytes());
    bytes[0] = 0;
    let mut positions = Vec::with_capacity(3 * count);
    for triangle in stl_io::create_stl_reader(&mut Cursor::new(bytes))? {
        positions.extend(triangle?.vertices.map(|vertex| Vec3::from(vertex.0)));
    }
    Ok(soup(positions, context))
}

fn text(input: Input<'_>, context: &mut Context<'_>) -> Result<Geometry, LoadError> {
    let (mut blocks, mut solids, mut lines) = (Blocks::new(input.into_reader()), Solids::default(), 0);
    while let Some(block) = blocks.take(1)?.pop() {
        let mut scanner = Scanner::new(&block);
        solids.read(&mut scanner).map_err(|cause| cause.at(lines + scanner.line))?;
        context.warnings.append(scanner.warnings, lines);
        lines += scanner.line - 1;
    }
    if solids.is_open {
        context.warnings.note(Quirk::Truncated, lines, "");
    }
    solids.positions.truncate(solids.finished);
    Ok(soup(solids.positions, context))
}

/// Every three positions are a triangle.
fn soup(positions: Vec<impl Position>, context: &mut Context<'_>) -> Geometry {
    let corners = (0..positions.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Geometry::new(MeshData { corners, ..MeshData::default() }, positions, &mut context.warnings)
}

/// What a text has given so far.
#[derive(Default)]
struct Solids {
    positions: Vec<DVec3>,
    /// How many of them belong to whole facets.
    finished: usize,
    /// Whether a solid has vertices and no end yet.
    is_open: bool,
}

impl Solids {
    fn read(&mut self, scanner: &mut Scanner<'_>) -> Result<(), Cause> {
        while !scanner.rest.is_empty() {
            let word = scanner.word();
            if word.eq_ignore_ascii_case(b"vertex") {
                self.positions.push(position(scanner)?);
                self.is_open = true;
            } else if word.eq_ignore_ascii_case(b"endloop") {
                let corners = self.positions.len() - self.finished;
                if corners != 3 {
                    return Err(Cause::Malformed(format!("a facet has {corners} vertices")));
                }
                self.finished += corners;
                limits::check_counts(self.finished, self.finished / 3)?;
            } else if word.is_empty() || word.eq_ignore_ascii_case(b"solid") {
                scanner.next_line();
            } else if word.eq_ignore_ascii_case(b"endsolid") {
                self.is_open = false;
                scanner.next_line();
            }
        }
        Ok(())
    }
}

fn position(scanner: &mut Scanner<'_>) -> Result<DVec3, Cause> {
    let coordinates = scanner.numbers()?.into_inner();
    coordinates.map(DVec3::from_array).map_err(|_| Cause::malformed("a vertex needs three coordinates"))
}
