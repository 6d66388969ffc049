//! The depth-sorting method of Newell, Newell and Sancha (1972): sort, test, swap, split.
//!
//! The textbook swaps one pair at a time, and splits when it meets a polygon that it has swapped
//! before, which can go on for ever. Here the tests' verdicts make a graph, and sorting that
//! topologically does all the swaps at once. What is left are the true cycles, piercing pairs among
//! them. Each is cut by a line across the screen, whose two sides cannot hide each other and are
//! ordered on their own. The line is an edge or a crossing of the cycle's own polygons, and can
//! never cut them again, so the splitting ends.

use glam::DVec2;
use petgraph::{
    algo::kosaraju_scc,
    graph::{DiGraph, NodeIndex},
};
use rayon::prelude::*;

use super::{Cell, Cut, Fragment, Hidden, Line, Stage, Verdict};
use crate::{
    budget::{Budget, TooMuchWork},
    geometry::{Frame, Grid, Polygon},
    overlap::OverlapCounts,
};

/// Each takes about 100 bytes while the graph is sorted.
const MOST_PAIRS: u64 = 40_000_000;
/// Each takes about 400 bytes.
const MOST_SPLITS: u64 = 3_000_000;

/// Fragments, farthest first, with the pairs of them that may overlap. In a pair the farther is first.
#[derive(Default)]
struct Tangle {
    fragments: Vec<Fragment>,
    pairs: Vec<[u32; 2]>,
    /// Where one of the pairs pierces, if that is known.
    crossings: Vec<Line>,
}

enum Step {
    Paint(Box<Fragment>),
    Split(Tangle),
}

/// A frame's polygons in painting order, back to front, without those that are wholly hidden.
pub(crate) fn order(
    frame: &Frame<'_>,
    rings: Vec<Polygon>,
    grid: &Grid,
) -> Result<(Vec<Polygon>, OverlapCounts), TooMuchWork> {
    let stage = Stage::new(frame, rings, grid);
    let (mut counts, mut ordered) = (OverlapCounts::default(), Vec::new());
    let splits = Budget::new(MOST_SPLITS, "splits");

    // The next to be painted is on top.
    let mut steps = Vec::new();
    stage.sort(stage.tangle()?, &mut steps, &mut counts)?;
    while let Some(step) = steps.pop() {
        match step {
            Step::Paint(fragment) => ordered.push(stage.polygon_of(&fragment)),
            Step::Split(cycle) => match cycle.cutting_line() {
                Some(line) => {
                    let halves = [line, line.flipped()].map(|line| cycle.inside(&line));
                    let cuts = (halves[0].fragments.len() + halves[1].fragments.len())
                        .saturating_sub(cycle.fragments.len());
                    splits.spend(cuts)?;
                    counts.splits += cuts as u64;
                    halves.into_iter().try_for_each(|half| stage.sort(half, &mut steps, &mut counts))?;
                }
                // They cover one area and tie with each other in a circle, so any order is as good.
                None => ordered.extend(cycle.fragments.iter().map(|fragment| stage.polygon_of(fragment))),
            },
        }
    }
    counts.pieces = ordered.len() as u64;
    Ok((ordered, counts))
}

impl Stage {
    /// The polygons that show, sorted by their farthest depths, and the pairs that share a cell.
    fn tangle(&self) -> Result<Tangle, TooMuchWork> {
        let shown = self.shown()?;
        let mut places = vec![0; self.polygons.len()];
        shown.iter().zip(0..).for_each(|(&polygon, place)| places[polygon as usize] = place);

        let budget = Budget::new(MOST_PAIRS, "pairs of polygons that may overlap");
        let pairs_in = |cell: &Cell| {
            self.tests.spend(cell.members.len().pow(2) / 2)?;
            let in_cell = cell.members.iter().filter_map(|&member| self.part_in(member, &cell.rect));
            let (in_cell, mut pairs): (Vec<_>, _) = (in_cell.collect(), Vec::new());
            for (index, this) in in_cell.iter().enumerate() {
                let near = in_cell[..index].iter().filter(|other| this.rect.meets(&other.rect));
                let before = pairs.len();
                pairs.extend(near.filter(|other| !this.ring.is_apart_from(&other.ring)).map(|other| {
                    let [a, b] = [this, other].map(|fragment| places[fragment.polygon as usize]);
                    [u32::min(a, b), u32::max(a, b)]
                }));
                budget.spend(pairs.len() - before)?;
            }
            Ok(pairs)
        };
        // A polygon is painted whole, so it must come before what hides it, wherever that is.
        let cells = self.cells(&shown, Hidden::Kept)?;
        let mut pairs = cells.par_iter().map(pairs_in).collect::<Result<Vec<_>, _>>()?.concat();
        pairs.par_sort_unstable();
        pairs.dedup();
        let fragments = shown.par_iter().filter_map(|&polygon| self.whole(polygon)).collect();
        Ok(Tangle { fragments, pairs, crossings: Vec::new() })
    }

    fn shown(&self) -> Result<Vec<u32>, TooMuchWork> {
        let shown_in = |cell| {
            let visible = self.visible(cell)?;
            let translucent = visible.translucent.iter().map(|(whole, _)| whole);
            Ok(visible.opaque.iter().chain(translucent).map(|fragment| fragment.polygon).collect())
        };
        let cells = self.cells(&Vec::from_iter(0..self.polygons.len() as u32), Hidden::Dropped)?;
        let mut shown = cells.par_iter().map(shown_in).collect::<Result<Vec<Vec<_>>, _>>()?.concat();
        shown.par_sort_unstable_by_key(|&polygon| (self.extent(polygon).far.to_bits(), polygon));
        shown.dedup();
        Ok(shown)
    }

    /// Tests a tangle's pairs, and adds its fragments and cycles to `steps`, nearest first.
    fn sort(
        &self,
        tangle: Tangle,
        steps: &mut Vec<Step>,
        counts: &mut OverlapCounts,
    ) -> Result<(), TooMuchWork> {
        let Tangle { fragments, pairs, .. } = tangle;
        self.tests.spend(pairs.len())?;
        let mut before = DiGraph::<(), ()>::with_capacity(fragments.len(), pairs.len());
        let nodes: Vec<_> = fragments.iter().map(|_| before.add_node(())).collect();
        let mut overlaps = Vec::with_capacity(pairs.len());
        for pair in pairs {
            let [far, near] = pair.map(|place| place as usize);
            let verdict = self.judge(&fragments[far], &fragments[near], counts);
            if matches!(verdict, Verdict::Behind | Verdict::Piercing(_)) {
                before.add_edge(nodes[far], nodes[near], ());
            }
            if matches!(verdict, Verdict::InFront | Verdict::Piercing(_)) {
                before.add_edge(nodes[near], nodes[far], ());
            }
            counts.swaps += u64::from(verdict == Verdict::InFront);
            overlaps.extend((verdict != Verdict::Apart).then_some((pair, verdict)));
        }

        // For each fragment, its step and its place there.
        let mut homes = vec![(0, 0); fragments.len()];
        for mut members in kosaraju_scc(&before) {
            members.sort_unstable();
            members.iter().zip(0..).for_each(|(member, place)| homes[member.index()] = (steps.len(), place));
            let fragment = |member: &NodeIndex| fragments[member.index()].clone();
            steps.push(match &members[..] {
                [alone] => Step::Paint(Box::new(fragment(alone))),
                _ => Step::Split(Tangle {
                    fragments: members.iter().map(fragment).collect(),
                    ..Tangle::default()
                }),
            });
        }
        for (pair, verdict) in overlaps {
            let [(step, far), (other_step, near)] = pair.map(|place| homes[place as usize]);
            if let (true, Step::Split(cycle)) = (step == other_step, &mut steps[step]) {
                cycle.pairs.push([far, near]);
                cycle.crossings.extend(if let Verdict::Piercing(line) = verdict { Some(line) } else { None });
            }
        }
        Ok(())
    }

    fn polygon_of(&self, fragment: &Fragment) -> Polygon {
        let parent = self.polygon(fragment.polygon);
        let lifted = |corner: DVec2| corner.extend(parent.plane.at(corner));
        Polygon { corners: fragment.ring.corners().map(lifted).collect(), ..*parent }
    }
}

impl Tangle {
    /// A line that cuts some fragment: a crossing, which must be cut anyway, or else an edge. One
    /// from the middle of the lists tends to halve the cycle.
    fn cutting_line(&self) -> Option<Line> {
        let cuts = |line: &Line, fragment: &Fragment| fragment.ring.against(line) == Cut::Across;
        let edge_across = |&[a, b]: &[u32; 2]| {
            let [a, b] = [a, b].map(|place| &self.fragments[place as usize]);
            a.ring.lines().find(|line| cuts(line, b)).or_else(|| b.ring.lines().find(|line| cuts(line, a)))
        };
        let crossing =
            from_middle(&self.crossings).find(|line| self.fragments.iter().any(|each| cuts(line, each)));
        crossing.copied().or_else(|| from_middle(&self.pairs).find_map(edge_across))
    }

    fn inside(&self, line: &Line) -> Self {
        let mut half = Self::default();
        let mut keep = |fragment: &Fragment| {
            half.fragments.push(fragment.clone().within([*line])?);
            Some(half.fragments.len() as u32 - 1)
        };
        let places: Vec<_> = self.fragments.iter().map(&mut keep).collect();
        half.pairs = self
            .pairs
            .iter()
            .filter_map(|&[a, b]| Some([places[a as usize]?, places[b as usize]?]))
            .collect();
        half
    }
}

fn from_middle<T>(items: &[T]) -> impl Iterator<Item = &T> {
    let (first, second) = items.split_at(items.len() / 2);
    second.iter().chain(first)
}
