//! Joins runs of edges into long paths, so that a pen seldom lifts and dashes run on round curves.

use glam::IVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    drawing::Strokes,
    grid::{self, Path, STEPS, snap},
    runs::Run,
};
use crate::overlap::whole::Stage;

/// A shorter gap in a segment, in pixels, is closed.
const LEAST_GAP: f64 = 0.125;
/// A hidden edge shows for a moment where it leaves a visible corner. A part of a segment that is
/// shorter than this, in pixels, would only make the pen lift.
const LEAST_STUB: f64 = 0.25;
/// Hidden lines are this much thinner than visible ones, as in technical drawing.
const HIDDEN_WIDTH: f32 = 0.5;
/// The lengths of a dash and a gap, in widths of a visible line.
const DASHES: [f32; 2] = [3.0, 2.5];

/// The strokes that a pen of some colour and width in pixels makes of all cells' runs.
pub(super) fn strokes(stage: &Stage, mut runs: Vec<Run>, (colour, width): ([u8; 3], f32)) -> Vec<Strokes> {
    // Shares are never negative, so their bits are in order.
    runs.par_sort_by_key(|run| (std::cmp::Reverse(run.depth), run.segment, run.along.start.abs().to_bits()));
    runs.dedup_by(|run, kept| {
        let continues = (run.depth, run.segment) == (kept.depth, kept.segment)
            && (run.along.start <= kept.along.end
                || run.ends(stage)[0].distance(kept.ends(stage)[1]) < LEAST_GAP);
        kept.along.end = if continues { run.along.end.max(kept.along.end) } else { kept.along.end };
        continues
    });
    runs.retain(|run| {
        let [from, to] = run.ends(stage);
        run.along == (0.0..1.0) || from.distance(to) >= LEAST_STUB
    });
    let width = width * STEPS as f32;
    let strokes = |runs: &[Run]| {
        let links = runs.iter().map(|run| run.ends(stage).map(snap)).filter(|[from, to]| from != to);
        let visible =
            Strokes { depth: runs[0].depth, colour, width, dashes: None, paths: join(links.collect()) };
        if visible.depth != Run::HIDDEN {
            return visible;
        }
        let dashes = Some(DASHES.map(|length| length * width));
        Strokes { depth: 0, width: width * HIDDEN_WIDTH, dashes, ..visible }
    };
    runs.par_chunk_by(|a, b| a.depth == b.depth)
        .map(strokes)
        .filter(|strokes| !strokes.paths.is_empty())
        .collect()
}

/// Paths that use each link once. They start where an odd number of links meet, which is where some
/// path must end, and go as straight on as they can. A closed one ends on its first corner.
fn join(mut links: Vec<[IVec2; 2]>) -> Vec<Path> {
    links.iter_mut().for_each(|link| link.sort_by_key(|end| (end.y, end.x)));
    links.sort_unstable_by_key(|link| link.map(|end| (end.y, end.x)));
    links.dedup();
    let mut onward = FxHashMap::<IVec2, SmallVec<[IVec2; 2]>>::default();
    for &[from, to] in &links {
        onward.entry(from).or_default().push(to);
        onward.entry(to).or_default().push(from);
    }
    let mut paths = Vec::new();
    for needs_odd in [true, false] {
        for start in links.as_flattened() {
            if onward[start].len() % 2 == 1 || !(needs_odd || onward[start].is_empty()) {
                paths.push(walk(*start, &mut onward));
            }
        }
    }
    paths
}

fn walk(start: IVec2, onward: &mut FxHashMap<IVec2, SmallVec<[IVec2; 2]>>) -> Path {
    let (mut path, mut here, mut heading) = (vec![start], start, IVec2::X);
    loop {
        let straightness = |to: &IVec2| (to - here).as_vec2().normalize().dot(heading.as_vec2());
        let Some(&next) = onward[&here].iter().max_by(|a, b| straightness(a).total_cmp(&straightness(b)))
        else {
            return path;
        };
        for (from, to) in [(here, next), (next, here)] {
            onward.entry(from).and_modify(|ends| ends.retain(|end| *end != to));
        }
        grid::extend(&mut path, next, true);
        (here, heading) = (next, next - here);
    }
}
