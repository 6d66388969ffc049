//! Finds triangles that have a copy facing the other way.
//!
//! Some exporters make a face two-sided by writing it twice. Only the copy that faces the camera
//! is drawn, so that a translucent one blends once.

use rayon::prelude::*;

use super::data::{MeshData, Shape, position_hash, position_key};

/// The filter has this many pairs of bits for each primitive, so about one in twice as many passes it by chance.
const PAIRS_PER_PRIMITIVE: usize = 16;

/// Whether each primitive has a twin.
pub(super) fn find(data: &MeshData) -> Vec<bool> {
    let mut suspects = suspects(data);
    suspects.par_sort_unstable();
    let (mut has_twin, mut outlines) = (vec![false; data.corners.len()], Vec::new());
    for alike in suspects.chunk_by(|a, b| a.0 == b.0) {
        outlines.clear();
        outlines.extend(alike.iter().map(|&(_, primitive)| (outline(data, primitive as usize), primitive)));
        outlines.sort_unstable();
        for copies in outlines.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            if copies[0].0 != copies[copies.len() - 1].0 {
                copies.iter().for_each(|&(_, primitive)| has_twin[primitive as usize] = true);
            }
        }
    }
    has_twin
}

/// The triangles whose corners hash to a pair of bits that triangles of both windings have set,
/// each after the number of that pair.
fn suspects(data: &MeshData) -> Vec<(u32, u32)> {
    let pairs = (PAIRS_PER_PRIMITIVE * data.corners.len()).min(u32::MAX as usize / 2) as u64;
    let bit = |primitive| {
        let [a, b, c] = data.points(primitive);
        let (a, b, c) = (position_hash(a.into()), position_hash(b.into()), position_hash(c.into()));
        let pair = ((a.wrapping_add(b).wrapping_add(c) >> 32) * pairs) >> 32;
        2 * pair as u32 + u32::from((a > b) ^ (a > c) ^ (b > c))
    };
    let bits: Vec<u32> = (0..data.corners.len()).into_par_iter().map(bit).collect();
    let mut filter = vec![0u8; (2 * pairs).div_ceil(8) as usize];
    bits.iter().for_each(|&bit| filter[bit as usize / 8] |= 1 << (bit % 8));
    let is_suspect = |&(primitive, &bit): &(usize, &u32)| {
        filter[bit as usize / 8] >> ((bit ^ 1) % 8) & 1 == 1 && data.shape(primitive) == Shape::Triangle
    };
    bits.par_iter()
        .enumerate()
        .filter(is_suspect)
        .map(|(primitive, bit)| (bit / 2, primitive as u32))
        .collect()
}

/// A triangle's corners in sorted order, and whether sorting them reversed its winding.
fn outline(data: &MeshData, primitive: usize) -> ([[u32; 3]; 3], bool) {
    let mut corners = data.points(primitive).map(|point| position_key(point.into()));
    let [a, b, c] = corners;
    corners.sort_unstable();
    (corners, (a > b) ^ (a > c) ^ (b > c))
}
