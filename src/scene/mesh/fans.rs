//! The triangle corners around each position. Equal positions count as one, so seams do not show.

use glam::Vec3;
use rayon::prelude::*;

use super::data::{MeshData, position_hash};

pub(super) struct Fans {
    starts: Vec<u32>,
    /// Each is three times a triangle's index, plus the corner's.
    corners: Vec<u32>,
}

impl Fans {
    pub fn new(data: &MeshData) -> Self {
        let (fan_of, fans) = weld(&data.positions);
        let triangles =
            || data.corners.iter().enumerate().filter(|(_, corners)| corners[2] != MeshData::NONE);
        let mut starts = vec![0; fans + 1];
        for (_, vertices) in triangles() {
            vertices.iter().for_each(|&vertex| starts[fan_of[vertex as usize] as usize] += 1);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        // Filling each fan from its end leaves its start behind.
        let mut corners = vec![0; total as usize];
        for (triangle, vertices) in triangles() {
            for (corner, &vertex) in vertices.iter().enumerate() {
                let start = &mut starts[fan_of[vertex as usize] as usize];
                *start -= 1;
                corners[*start as usize] = (3 * triangle + corner) as u32;
            }
        }
        Self { starts, corners }
    }

    pub fn par_iter(&self) -> impl ParallelIterator<Item = &[u32]> {
        self.starts.par_windows(2).map(|ends| &self.corners[ends[0] as usize..ends[1] as usize])
    }
}

/// A number for each position, the same for equal ones, and how many numbers there are. The table
/// holds only indices, which makes it a quarter the size of a map and that much likelier in cache.
fn weld(positions: &[Vec3]) -> (Vec<u32>, usize) {
    const EMPTY: u32 = 0;
    let slots = 2 * positions.len() + 1;
    let mut table = vec![EMPTY; slots];
    let (mut numbers, mut count) = (Vec::with_capacity(positions.len()), 0);
    for (index, &position) in positions.iter().enumerate() {
        let mut slot = (((position_hash(position) >> 32) * slots as u64) >> 32) as usize;
        // NaN equals nothing, so a file full of it would otherwise probe ever further.
        let differs = |entry: u32| positions[entry as usize - 1] != position && !position.is_nan();
        while table[slot] != EMPTY && differs(table[slot]) {
            slot = if slot + 1 == slots { 0 } else { slot + 1 };
        }
        if table[slot] == EMPTY {
            table[slot] = index as u32 + 1;
            numbers.push(count);
            count += 1;
        } else {
            numbers.push(numbers[table[slot] as usize - 1]);
        }
    }
    (numbers, count as usize)
}
