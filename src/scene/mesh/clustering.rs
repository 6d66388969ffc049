//! Orders primitives so that each run of [`CLUSTER_SIZE`] is compact and faces one way.
//!
//! Runs are halved near the median of whichever trait varies most, as in a k-d tree. A space-filling
//! curve is quicker to build, but its jumps make loose boxes, and every frame pays for those.
//! A general selection routine spends most of its time on mispredicted branches, so the medians are
//! found by sampling in long runs and by counting in short ones.

use std::ops::Range;

use glam::{Vec3, Vec3A, Vec4};
use rayon::prelude::*;

use super::{CLUSTER_SIZE, data::MeshData, normals::Facet};

/// Runs up to this long are also split by facing and size; longer ones by place alone.
const SHORT_RUN: usize = 16 * CLUSTER_SIZE;
/// Opposite normals count as 1.2 times the run's own length apart.
const FACING_WEIGHT: f32 = 0.6;
/// How many members of a long run are looked at to choose the split.
const SAMPLES: usize = 32;
/// Values closer than this many halvings of a short run's spread count as equal.
const BISECTIONS: usize = 12;
/// Shorter runs are not worth another thread.
const PARALLEL_RUN: usize = 4096;

#[derive(Clone, Copy)]
struct Member {
    centre: [f32; 3],
    primitive: u32,
}

/// The centre's coordinates and the size, then the normal's coordinates.
type Traits = [[f32; 4]; 2];

/// Every primitive once, in runs that make good clusters, and where each cluster's run lies.
pub(super) fn order(data: &MeshData, facets: &[Facet]) -> (Vec<u32>, Vec<Range<u32>>) {
    let (mut order, batches) = by_batch(data);
    let member = |&primitive: &u32| {
        let (low, high) = extent(data, primitive);
        Member { centre: Vec3::from(low.midpoint(high)).into(), primitive }
    };
    let mut members: Vec<Member> = order.par_iter().map(member).collect();
    let mut rest = &mut members[..];
    let runs: Vec<_> = batches.iter().filter_map(|batch| rest.split_off_mut(..batch.len())).collect();
    runs.into_par_iter().for_each(|run| split_long(run, data, facets));
    members.par_iter().map(|member| member.primitive).collect_into_vec(&mut order);
    let clusters = |Range { start, end }: Range<u32>| {
        (start..end).step_by(CLUSTER_SIZE).map(move |start| start..end.min(start + CLUSTER_SIZE as u32))
    };
    (order, batches.into_iter().flat_map(clusters).collect())
}

/// Every primitive once, with each shape and material together, and where each of those lies.
fn by_batch(data: &MeshData) -> (Vec<u32>, Vec<Range<u32>>) {
    let mut runs: Vec<(_, Range<u32>)> = Vec::new();
    for primitive in 0..data.corners.len() as u32 {
        match (runs.last_mut(), data.batch(primitive as usize)) {
            (Some((last, run)), batch) if *last == batch => run.end += 1,
            (_, batch) => runs.push((batch, primitive..primitive + 1)),
        }
    }
    runs.par_sort_unstable_by_key(|(batch, run)| (*batch, run.start));
    let (mut order, mut batches) = (Vec::with_capacity(data.corners.len()), Vec::new());
    for alike in runs.chunk_by(|a, b| a.0 == b.0) {
        let start = order.len() as u32;
        alike.iter().for_each(|(_, run)| order.extend(run.clone()));
        batches.push(start..order.len() as u32);
    }
    (order, batches)
}

#[inline(always)]
fn extent(data: &MeshData, primitive: u32) -> (Vec3A, Vec3A) {
    let [a, b, c] = data.points(primitive as usize);
    (a.min(b).min(c), a.max(b).max(c))
}

fn split_long(run: &mut [Member], data: &MeshData, facets: &[Facet]) {
    if run.len() <= SHORT_RUN {
        return arrange_short(run, data, facets);
    }
    let middle = halve_long(run);
    let (low, high) = run.split_at_mut(middle);
    if middle < PARALLEL_RUN {
        split_long(low, data, facets);
        split_long(high, data, facets);
    } else {
        rayon::join(|| split_long(low, data, facets), || split_long(high, data, facets));
    }
}

/// Parts a run along its longest axis, and tells where. Any whole number of clusters near the middle
/// will do, so only a thin band round the sample's median needs an exact selection.
fn halve_long(run: &mut [Member]) -> usize {
    // An odd step keeps the sample from falling into step with a grid's rows.
    let step = (run.len() / SAMPLES - 1) | 1;
    let sample: [Vec3A; SAMPLES] = std::array::from_fn(|index| run[index * step].centre.into());
    let (low, high) =
        sample.iter().fold((Vec3A::MAX, Vec3A::MIN), |(low, high), &c| (low.min(c), high.max(c)));
    let axis = (high - low).max_position();
    let mut values = sample.map(|centre| centre[axis]);
    values.sort_unstable_by(f32::total_cmp);
    let reach = 1 + CLUSTER_SIZE / step;
    let start = partition(run, |member| member.centre[axis] < values[SAMPLES / 2 - reach]);
    let end =
        start + partition(&mut run[start..], |member| member.centre[axis] <= values[SAMPLES / 2 + reach]);

    let exact = (run.len() / 2).next_multiple_of(CLUSTER_SIZE);
    let (first, last) = (start.next_multiple_of(CLUSTER_SIZE), end - end % CLUSTER_SIZE);
    let near = exact.max(first).min(last);
    let is_fair = first <= last && near.abs_diff(exact) < run.len() / 4;
    let (band, middle) = if is_fair { (start..end, near) } else { (0..run.len(), exact) };
    if band.contains(&middle) {
        let place = middle - band.start;
        run[band].select_nth_unstable_by(place, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
    }
    middle
}

fn arrange_short(run: &mut [Member], data: &MeshData, facets: &[Facet]) {
    let members = run.to_vec();
    let traits = |member: &Member| {
        let ((low, high), [x, y, z]) = (extent(data, member.primitive), member.centre);
        [[x, y, z, (high - low).max_element()], facets[member.primitive as usize].normal().extend(0.0).into()]
    };
    let traits: Vec<Traits> = members.iter().map(traits).collect();
    let mut places: Vec<u32> = (0..run.len() as u32).collect();
    split_short(&mut places, &traits);
    run.iter_mut().zip(places).for_each(|(slot, place)| *slot = members[place as usize]);
}

fn split_short(places: &mut [u32], traits: &[Traits]) {
    if places.len() <= CLUSTER_SIZE {
        return;
    }
    let (widest, range) = widest_trait(places, traits);
    let value = |&place: &u32| traits[place as usize].as_flattened()[widest];
    let mut values = [0.0; SHORT_RUN];
    values.iter_mut().zip(&*places).for_each(|(slot, place)| *slot = value(place));
    let middle = (places.len() / 2).next_multiple_of(CLUSTER_SIZE);
    let band = bracket(&values[..places.len()], middle, range);
    let below = partition(places, |place| value(place) < band.start);
    if below < middle {
        partition(&mut places[below..], |place| value(place) <= band.end);
    }
    let (low, high) = places.split_at_mut(middle);
    split_short(low, traits);
    split_short(high, traits);
}

/// The index of the trait that varies most, and its range.
fn widest_trait(places: &[u32], traits: &[Traits]) -> (usize, Range<f32>) {
    let (mut low, mut high) = ([Vec4::MAX; 2], [Vec4::MIN; 2]);
    for &place in places {
        for (half, &values) in traits[place as usize].iter().enumerate() {
            (low[half], high[half]) = (low[half].min(values.into()), high[half].max(values.into()));
        }
    }
    let place = high[0] - low[0];
    let facing = (high[1] - low[1]) * place.truncate().max_element() * FACING_WEIGHT;
    let (half, spread) = if facing.max_element() > place.max_element() { (1, facing) } else { (0, place) };
    let index = spread.max_position();
    (4 * half + index, low[half][index]..high[half][index])
}

/// Narrows a range until `count` values lie below its start, or the values inside it count as equal.
fn bracket(values: &[f32], count: usize, mut range: Range<f32>) -> Range<f32> {
    for _ in 0..BISECTIONS {
        let pivot = 0.5 * range.start + 0.5 * range.end;
        let below = values.iter().map(|&value| u32::from(value < pivot)).sum::<u32>() as usize;
        if below == count {
            return pivot..pivot;
        }
        range = if below < count { pivot..range.end } else { range.start..pivot };
    }
    range
}

/// Moves the items that pass to the front, without a branch, and counts them.
#[inline(always)]
fn partition<T: Copy>(items: &mut [T], passes: impl Fn(&T) -> bool) -> usize {
    let mut passed = 0;
    for index in 0..items.len() {
        let item = items[index];
        let step = usize::from(passes(&item));
        items[index] = items[passed];
        items[passed] = item;
        passed += step;
    }
    passed
}
