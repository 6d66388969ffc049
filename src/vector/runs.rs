//! The runs of edges that are visible, behind glass or hidden, in one cell.

use std::ops::Range;

use glam::DVec2;

use crate::{
    budget::TooMuchWork,
    overlap::whole::{Cell, Fragment, Line, Stage, Verdict},
};

/// Faces hide this many pixels past their rims. Edges have `f32` ends, and without it one that runs
/// right behind the seam between two faces could slip through.
const OVERHANG: f64 = 1e-3;
/// Runs that keep this close together, in pixels, are one line drawn twice.
const COINCIDENT: f64 = 1.0 / 32.0;

/// A part of a segment.
#[derive(Clone, Debug)]
pub(super) struct Run {
    /// The segment's number in the [`Stage`].
    pub segment: u32,
    /// Within 0 to 1.
    pub along: Range<f64>,
    /// How many panes of glass lie in front, or [`Self::HIDDEN`].
    pub depth: u16,
}

impl Run {
    pub const HIDDEN: u16 = u16::MAX - 1;
    const REPEATED: u16 = u16::MAX;

    pub fn ends(&self, stage: &Stage) -> [DVec2; 2] {
        let [from, to] = ends(stage, self.segment);
        [self.along.start, self.along.end].map(|share| from.lerp(to, share))
    }
}

fn ends(stage: &Stage, segment: u32) -> [DVec2; 2] {
    [0, 1].map(|end| stage.polygon(segment).corners[end].truncate())
}

/// The runs of a cell's segments among its visible fragments. No two coincide.
pub(super) fn in_cell(
    stage: &Stage,
    cell: &Cell,
    fragments: &[Fragment],
    keeps_hidden: bool,
) -> Result<Vec<Run>, TooMuchWork> {
    let (mut runs, mut parts) = (Vec::new(), Vec::new());
    for &segment in cell.members.iter().filter(|&&member| stage.is_segment(member)) {
        stage.tests.spend(fragments.len() + runs.len())?;
        let Some(along) = clip(ends(stage, segment), 0.0..1.0, cell.rect.lines(), 0.0) else { continue };
        parts.push(Run { segment, along: along.clone(), depth: 0 });
        for fragment in fragments {
            if let Some(covered) = covered(stage, segment, along.clone(), fragment) {
                let is_opaque = stage.polygon(fragment.polygon).is_opaque;
                deepen(&mut parts, covered, if is_opaque { Run::HIDDEN } else { fragment.depth + 1 });
            }
        }
        runs.extend(parts.drain(..).filter(|run| keeps_hidden || run.depth != Run::HIDDEN));
    }
    Ok(without_repeats(stage, runs))
}

/// The part of a segment that lies behind a fragment.
fn covered(stage: &Stage, segment: u32, along: Range<f64>, fragment: &Fragment) -> Option<Range<f64>> {
    let ends = ends(stage, segment);
    let along = clip(ends, along, fragment.rect.lines().into_iter().chain(fragment.ring.lines()), OVERHANG)?;
    match stage.by_depth_extent(segment, fragment.polygon) {
        Some(verdict) => (verdict == Verdict::Behind).then_some(along),
        None => clip(ends, along, [stage.where_behind(segment, fragment.polygon)], 0.0),
    }
}

/// The part of `along` that is inside all of `lines`, or no further outside than `slack`.
fn clip(
    ends: [DVec2; 2],
    mut along: Range<f64>,
    lines: impl IntoIterator<Item = Line>,
    slack: f64,
) -> Option<Range<f64>> {
    for line in lines {
        let [from, to] = ends.map(|end| line.height(end) + slack);
        match (from >= 0.0, to >= 0.0) {
            (true, true) => {}
            (true, false) => along.end = along.end.min(from / (from - to)),
            (false, true) => along.start = along.start.max(from / (from - to)),
            (false, false) => return None,
        }
    }
    (!along.is_empty()).then_some(along)
}

/// Makes what `runs` have of `along` at least `depth` deep.
fn deepen(runs: &mut Vec<Run>, along: Range<f64>, depth: u16) {
    for index in 0..runs.len() {
        let run = runs[index].clone();
        let shared = run.along.start.max(along.start)..run.along.end.min(along.end);
        if run.depth < depth && !shared.is_empty() {
            let rest = [run.along.start..shared.start, shared.end..run.along.end];
            runs.extend(rest.into_iter().filter(|along| !along.is_empty()).map(|along| Run { along, ..run }));
            runs[index] = Run { along: shared, depth, ..run };
        }
    }
}

/// Of runs that coincide, keeps the least deep.
fn without_repeats(stage: &Stage, mut runs: Vec<Run>) -> Vec<Run> {
    runs.sort_by_key(|run| (run.depth, run.segment));
    let (mut kept, mut parts) = (Vec::<(Run, [DVec2; 2])>::new(), Vec::new());
    for run in runs {
        let (segment, [from, to]) = (run.segment, ends(stage, run.segment));
        let line = Line::through(from, to);
        parts.push(run);
        for (_, [start, end]) in kept.iter().filter(|(other, _)| other.segment != segment) {
            let shares = [start, end].map(|end| (end - from).dot(to - from) / from.distance_squared(to));
            if [start, end].iter().all(|&&end| line.height(end).abs() < COINCIDENT) {
                deepen(&mut parts, shares[0].min(shares[1])..shares[0].max(shares[1]), Run::REPEATED);
            }
        }
        let fresh = parts.drain(..).filter(|part| part.depth != Run::REPEATED);
        kept.extend(fresh.map(|part| (part.clone(), part.ends(stage))));
    }
    kept.into_iter().map(|(run, _)| run).collect()
}
