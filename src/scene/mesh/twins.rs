//! Finds triangles that have a copy facing the other way.
//!
//! Some exporters make a face two-sided by writing it twice. Only the copy that faces the camera
//! is drawn, so that a translucent one blends once.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::data::{MeshData, Shape, position_key};

/// Whether each primitive has a twin.
pub(super) fn find(data: &MeshData) -> Vec<bool> {
    // The high half of each entry is a hash of the corners, the low half the primitive.
    let mut by_hash: Vec<u64> = (0..data.corners.len())
        .into_par_iter()
        .map(|primitive| FxBuildHasher.hash_one(outline(data, primitive).0) << 32 | primitive as u64)
        .collect();
    by_hash.par_sort_unstable();

    let mut has_twin = vec![false; data.corners.len()];
    for alike in by_hash.chunk_by(|a, b| a >> 32 == b >> 32).filter(|alike| alike.len() > 1) {
        let primitives = alike.iter().map(|&entry| entry as u32 as usize);
        let mut outlines: Vec<_> = primitives
            .filter(|&primitive| data.shape(primitive) == Shape::Triangle)
            .map(|primitive| (outline(data, primitive), primitive))
            .collect();
        outlines.sort_unstable();
        for copies in outlines.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            if copies[0].0 != copies[copies.len() - 1].0 {
                copies.iter().for_each(|&(_, primitive)| has_twin[primitive] = true);
            }
        }
    }
    has_twin
}

/// A triangle's corners in sorted order, and whether sorting them reversed its winding.
fn outline(data: &MeshData, primitive: usize) -> ([[u32; 3]; 3], bool) {
    let mut corners = data.points(primitive).map(position_key);
    let [a, b, c] = corners;
    corners.sort_unstable();
    (corners, (a > b) ^ (a > c) ^ (b > c))
}
