//! How much a file may hold. Past any of these it is refused, before memory is set aside for it.

use super::Cause;

/// Bytes in one file.
pub const FILE_BYTES: u64 = 16 << 30;
/// Bytes in one line of an OBJ file, with its continuations.
pub const LINE_BYTES: u64 = 256 << 20;
/// Positions, normals or texture coordinates in one file.
pub const VERTICES: u64 = 250_000_000;
/// Triangles, lines and points in one file.
pub const PRIMITIVES: u64 = 250_000_000;
/// Corners of one polygon.
pub const POLYGON_CORNERS: u64 = 1_000_000;
/// Materials in one file.
pub const MATERIALS: u64 = 1_000_000;
/// Texels along either side of a texture.
pub const TEXTURE_SIDE: u32 = 16_384;

pub(super) fn check(count: u64, limit: u64, what: &'static str) -> Result<(), Cause> {
    if count > limit { Err(Cause::TooLarge { what, limit }) } else { Ok(()) }
}
