//! Merges convex fragments into the outlines of their colours.
//!
//! Each side of a fragment leaves two *marks* on its line: one where it starts and one where it
//! ends. Summing the marks along a line cancels whatever two fragments share, however each was cut,
//! and joins what continues. As many sides still enter each corner as leave it, so what remains
//! always closes into loops that cover the same area. Two sides that are not seen to share a line
//! cost some bytes, and change nothing in the picture.

use std::cmp::Reverse;

use glam::{DVec2, IVec2};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    drawing::{Group, Pane, Patch},
    grid::{self, Path, snap},
};
use crate::overlap::whole::{Line, Ring};

/// Names a pane. Those that are painted earlier sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Glazing(Reverse<u32>);

/// Names a patch within its pane: the first face of its part, and its colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ink(u64);

#[derive(Clone, Copy, Debug)]
struct Mark {
    glazing: Glazing,
    line: u64,
    ink: Ink,
    at: IVec2,
    /// How many more sides start here than end.
    weight: i32,
}

/// The marks of some fragments.
#[derive(Debug, Default)]
pub(super) struct Marks(Vec<Mark>);

#[derive(Clone, Copy)]
struct Edge {
    /// That of no patch, for the outline of the whole pane.
    ink: Ink,
    from: IVec2,
    to: IVec2,
}

impl Glazing {
    pub fn new(depth: u16, opacity: u8) -> Self {
        let depth = if opacity == u8::MAX { u16::MAX } else { depth };
        Self(Reverse(u32::from(depth) << 8 | u32::from(opacity)))
    }
}

impl Ink {
    const OUTLINE: Self = Self(u64::MAX);

    pub fn new(part: Option<u32>, [red, green, blue]: [u8; 3]) -> Self {
        let part = part.map_or(0, |first_face| u64::from(first_face) + 1);
        Self(part << 24 | u64::from(u32::from_be_bytes([0, red, green, blue])))
    }

    fn part(self) -> Option<u32> {
        (self.0 >> 24).checked_sub(1).map(|first_face| first_face as u32)
    }

    fn colour(self) -> [u8; 3] {
        let [.., red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }
}

impl Marks {
    pub fn add(&mut self, ring: &Ring, glazing: Glazing, ink: Ink) {
        let mut to = snap(ring.sides()[0].start);
        for side in ring.sides().iter().rev() {
            let from = snap(side.start);
            if from != to {
                let line = name(&side.line);
                self.0.extend([(from, 1), (to, -1)].map(|(at, weight)| Mark {
                    glazing,
                    line,
                    ink,
                    at,
                    weight,
                }));
            }
            to = from;
        }
    }

    /// Sums the marks that coincide.
    pub fn cancel(&mut self) {
        let key = |mark: &Mark| (mark.line, mark.at.x, mark.at.y, mark.ink, mark.glazing);
        self.0.sort_unstable_by_key(key);
        self.0.dedup_by(|mark, kept| {
            let is_same = key(mark) == key(kept);
            kept.weight += if is_same { mark.weight } else { 0 };
            is_same
        });
        self.0.retain(|mark| mark.weight != 0);
        self.0.shrink_to_fit();
    }

    pub fn corner_count(&self) -> usize {
        self.0.len() / 2
    }
}

/// The same for a line either way round, and nearly always for one that differs only by rounding.
/// Lines of one name lie within 1/100 pixel of each other on the largest page.
fn name(line: &Line) -> u64 {
    /// No model favours this direction, at which the choice between the two ways round flips.
    const ASKEW: DVec2 = DVec2::new(0.851_37, 0.524_57);
    const STEPS: [f64; 2] = [(1 << 23) as f64, 1024.0];
    let (along, across) = (line.normal.dot(ASKEW), line.normal.perp_dot(ASKEW));
    let direction = across / (along.abs() + across.abs());
    let rounded = |value: f64| (value * along.signum() + f64::from(1 << 30) + 0.5) as u32;
    u64::from(rounded(direction * STEPS[0])) << 32 | u64::from(rounded(line.offset * STEPS[1]))
}

/// The panes that all cells' marks make.
pub(super) fn panes(cells: Vec<Marks>, name_of: impl Fn(u32) -> Option<String> + Sync) -> Vec<Pane> {
    let mut marks = Vec::with_capacity(cells.iter().map(|marks| marks.0.len()).sum());
    cells.into_iter().for_each(|cell| marks.extend(cell.0));
    marks.par_sort_unstable_by_key(|mark| (mark.glazing, mark.line));
    let panes = marks.par_chunk_by_mut(|a, b| a.glazing == b.glazing);
    panes.filter_map(|marks| pane(marks, &name_of)).collect()
}

fn pane(marks: &mut [Mark], name_of: &impl Fn(u32) -> Option<String>) -> Option<Pane> {
    let Glazing(Reverse(glazing)) = marks[0].glazing;
    let lines = marks.par_chunk_by_mut(|a, b| a.line == b.line);
    let mut edges = lines.fold(Vec::new, add_edges).collect::<Vec<_>>().concat();
    edges.par_sort_unstable_by_key(|edge| (edge.ink, edge.from.y, edge.from.x, edge.to.y, edge.to.x));
    let traced = edges.par_chunk_by(|a, b| a.ink == b.ink).map(|edges| (edges[0].ink, loops(edges)));
    let mut traced: Vec<_> = traced.filter(|(_, loops)| !loops.is_empty()).collect();

    let (_, mut outline) = traced.pop_if(|(ink, _)| *ink == Ink::OUTLINE).unwrap_or_default();
    outline.retain(|path| traced.len() > 1 && !is_crack(path));
    let by_part = traced.into_iter().chunk_by(|(ink, _)| ink.part());
    let group = |(part, patches): (Option<u32>, _)| {
        let patch = |(ink, loops): (Ink, _)| Patch { colour: ink.colour(), loops };
        Group { name: part.and_then(name_of), patches: Iterator::map(patches, patch).collect() }
    };
    let groups: Vec<_> = by_part.into_iter().map(group).collect();
    (!groups.is_empty()).then_some(Pane {
        depth: (glazing >> 8) as u16,
        opacity: glazing as u8,
        outline,
        groups,
    })
}

/// Adds what is left along one line, of all patches together and of each.
fn add_edges(mut edges: Vec<Edge>, marks: &mut [Mark]) -> Vec<Edge> {
    let grow = |[low, high]: [IVec2; 2], mark: &Mark| [low.min(mark.at), high.max(mark.at)];
    let [low, high] = marks.iter().fold([IVec2::MAX, IVec2::MIN], grow);
    let axis = (high - low).max_position();
    let along = |mark: &Mark| (mark.at[axis], mark.at[1 - axis]);
    marks.sort_unstable_by_key(along);
    sum(marks, Ink::OUTLINE, &mut edges);
    marks.sort_unstable_by_key(|mark| (mark.ink, along(mark)));
    marks.chunk_by(|a, b| a.ink == b.ink).for_each(|marks| sum(marks, marks[0].ink, &mut edges));
    edges
}

/// `marks` are in order along their line.
fn sum(marks: &[Mark], ink: Ink, edges: &mut Vec<Edge>) {
    let (mut last, mut open) = (IVec2::ZERO, 0i32);
    for marks in marks.chunk_by(|a, b| a.at == b.at) {
        let (here, weight) = (marks[0].at, marks.iter().map(|mark| mark.weight).sum::<i32>());
        if weight != 0 {
            let (from, to) = if open > 0 { (last, here) } else { (here, last) };
            edges.extend(std::iter::repeat_n(Edge { ink, from, to }, open.unsigned_abs() as usize));
            (last, open) = (here, open + weight);
        }
    }
}

/// Follows edges, which are sorted by their starts, into loops.
fn loops(edges: &[Edge]) -> Vec<Path> {
    let mut unused = FxHashMap::with_capacity_and_hasher(edges.len(), Default::default());
    unused.extend(edges.chunk_by(|a, b| a.from == b.from).map(|fan| (fan[0].from, fan.iter())));
    let mut leave = |corner: IVec2| Some(unused.get_mut(&corner)?.next()?.to);
    let (mut loops, mut path) = (Vec::new(), Path::new());
    for start in edges.iter().map(|edge| edge.from) {
        let mut corner = start;
        path.clear();
        while let Some(next) = leave(corner) {
            grid::extend(&mut path, corner, false);
            corner = next;
            if corner == start {
                break;
            }
        }
        grid::extend(&mut path, start, false);
        path.pop();
        if path.len() > 2 {
            loops.push(path.clone());
        }
    }
    loops
}

/// Whether a loop is on average thinner than the grid: a crack in a model, widened by rounding.
fn is_crack(path: &Path) -> bool {
    let sides = || path.iter().map(|corner| corner.as_dvec2()).circular_tuple_windows::<(_, _)>();
    sides().map(|(from, to)| from.perp_dot(to)).sum::<f64>().abs()
        < sides().map(|(from, to)| from.distance(to)).sum()
}
