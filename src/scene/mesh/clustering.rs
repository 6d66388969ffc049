//! Orders primitives so that each run of [`CLUSTER_SIZE`] is compact and faces one way.
//!
//! Runs are halved at the median of whichever trait varies most, as in a k-d tree. A space-filling
//! curve is quicker to build, but its jumps make loose boxes, and every frame pays for those.

use rayon::prelude::*;

use super::{CLUSTER_SIZE, data::MeshData, normals::Facet};

/// Runs up to this long are also split by facing and size; longer ones by place alone.
const SHORT_RUN: usize = 16 * CLUSTER_SIZE;
/// Opposite normals count as 1.2 times the run's own length apart.
const FACING_WEIGHT: f32 = 0.6;
/// How many members of a run are looked at to choose the split.
const SAMPLES: usize = 64;
/// Shorter runs are not worth another thread.
const PARALLEL_RUN: usize = 8192;

#[derive(Clone, Copy)]
struct Member {
    /// The centre's coordinates, the normal's, then the size.
    traits: [f32; 7],
    primitive: u32,
}

/// Every primitive once, with each shape and material together, in runs that make good clusters.
pub(super) fn order(data: &MeshData, facets: &[Facet]) -> Vec<u32> {
    let member = |primitive: usize| {
        let [a, b, c] = data.points(primitive);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let (centre, normal) = (low.midpoint(high), facets[primitive].normal);
        let size = (high - low).max_element();
        let traits = [centre.x, centre.y, centre.z, normal.x, normal.y, normal.z, size];
        Member { traits, primitive: primitive as u32 }
    };
    let batch = |member: &Member| super::batch(data, member.primitive);
    let mut members: Vec<Member> = (0..data.corners.len()).into_par_iter().map(member).collect();
    members.par_sort_unstable_by_key(|member| (batch(member), member.primitive));
    members.par_chunk_by_mut(|a, b| batch(a) == batch(b)).for_each(split);
    members.par_iter().map(|member| member.primitive).collect()
}

fn split(run: &mut [Member]) {
    if run.len() <= CLUSTER_SIZE {
        return;
    }
    let (widest, middle) = (widest_trait(run), (run.len() / 2).next_multiple_of(CLUSTER_SIZE));
    run.select_nth_unstable_by(middle, |a, b| a.traits[widest].total_cmp(&b.traits[widest]));
    let (low, high) = run.split_at_mut(middle);
    if middle < PARALLEL_RUN {
        split(low);
        split(high);
    } else {
        rayon::join(|| split(low), || split(high));
    }
}

fn widest_trait(run: &[Member]) -> usize {
    let (mut low, mut high) = (run[0].traits, run[0].traits);
    for member in run.iter().step_by(run.len().div_ceil(SAMPLES)) {
        for (index, &value) in member.traits.iter().enumerate() {
            (low[index], high[index]) = (low[index].min(value), high[index].max(value));
        }
    }
    let spread = |index: usize| high[index] - low[index];
    let facing = spread(0).max(spread(1)).max(spread(2)) * FACING_WEIGHT;
    let weights = [1.0, 1.0, 1.0, facing, facing, facing, 1.0];
    let candidates = if run.len() <= SHORT_RUN { 0..7 } else { 0..3 };
    candidates.max_by(|&a, &b| (spread(a) * weights[a]).total_cmp(&(spread(b) * weights[b]))).unwrap_or(0)
}
