//! How much a file may hold. Past any of these it is refused, before memory is set aside for it.

use super::Cause;
use crate::{Scene, scene::CLUSTER_SIZE};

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
/// Triangles, lines and lights that one X-Plane object draws, each reuse of a slice included.
pub const XPLANE_PRIMITIVES: u64 = 50_000_000;
/// Levels of detail in one X-Plane object.
pub const LODS: u64 = 256;
/// Nodes or animations nested in each other.
pub const DEPTH: u64 = 1000;
/// Texels along either side of a texture.
pub const TEXTURE_SIDE: u64 = 16_384;

pub(super) fn check(count: u64, limit: u64, what: &'static str) -> Result<(), Cause> {
    if count > limit { Err(Cause::TooLarge { what, limit }) } else { Ok(()) }
}

pub(super) fn check_counts(vertices: usize, primitives: usize) -> Result<(), Cause> {
    check(vertices as u64, VERTICES, "vertices")?;
    check(primitives as u64, PRIMITIVES, "triangles, lines and points")
}

/// Instances can place far more than their file holds.
pub(super) fn check_clusters(clusters: usize) -> Result<(), Cause> {
    let primitives = |clusters: usize| clusters as u64 * CLUSTER_SIZE as u64;
    check(primitives(clusters), primitives(Scene::MAX_CLUSTERS), "triangles, lines and points in a scene")
}
