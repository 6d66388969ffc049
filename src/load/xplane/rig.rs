//! Poses an object's nodes from its datarefs, and chooses its levels of detail.

use std::ops::Range;

use super::animation::{Action, Dataref, Datarefs};
use crate::scene::{Node, NodeId};

/// Its methods take the object's own nodes, the first of which is node 0.
#[derive(Clone, Debug, Default)]
pub(in crate::load) struct Rig {
    datarefs: Datarefs,
    values: Vec<f64>,
    joints: Vec<(NodeId, Action)>,
    /// Each `ANIM_hide` and `ANIM_show`, with the one before it that decides when it does not.
    tests: Vec<(Action, Option<usize>)>,
    /// Meshes, each with the latest test before it. Only they are hidden, never their groups,
    /// because a part inside a hidden group can be shown again.
    parts: Vec<(NodeId, usize)>,
    levels: Vec<Level>,
    /// The nodes that draw nothing but lights.
    pub lights: Vec<NodeId>,
}

#[derive(Clone, Debug)]
struct Level {
    node: NodeId,
    range: Range<f64>,
    /// Of its largest primitives: 3 for triangles, down to 0 if it draws nothing.
    corners: usize,
}

impl Rig {
    pub(super) fn new(datarefs: Datarefs) -> Self {
        Self { values: vec![0.0; datarefs.list.len()], datarefs, ..Self::default() }
    }

    pub(super) fn add_joint(&mut self, node: NodeId, action: Action) {
        self.joints.push((node, action));
    }

    pub(super) fn add_test(&mut self, action: Action, previous: Option<usize>) -> usize {
        self.tests.push((action, previous));
        self.tests.len() - 1
    }

    pub(super) fn add_part(&mut self, node: NodeId, test: Option<usize>) {
        self.parts.extend(test.map(|test| (node, test)));
    }

    pub(super) fn add_level(&mut self, node: NodeId, range: Option<Range<f64>>, corners: usize) {
        self.levels.extend(range.map(|range| Level { node, range, corners }));
    }

    pub fn datarefs(&self) -> &[Dataref] {
        &self.datarefs.list
    }

    pub fn lods(&self) -> Vec<Range<f64>> {
        self.levels.iter().map(|level| level.range.clone()).collect()
    }

    /// Whether the object has that dataref.
    pub fn set(&mut self, dataref: &str, value: f64, nodes: &mut [Node]) -> bool {
        let Some(index) = self.datarefs.find(dataref) else { return false };
        self.values[index] = value;
        self.pose(nodes);
        true
    }

    pub(super) fn pose(&self, nodes: &mut [Node]) {
        for (node, action) in &self.joints {
            nodes[node.index()].transform = action.transform(&self.values);
        }
        let mut shown: Vec<bool> = Vec::with_capacity(self.tests.len());
        for (action, previous) in &self.tests {
            shown.push(action.visibility(&self.values).unwrap_or(previous.is_none_or(|test| shown[test])));
        }
        for &(node, test) in &self.parts {
            nodes[node.index()].visible = shown[test];
        }
    }

    /// Shows, at every distance, what is seen just inside one level's far end: that level alone if
    /// levels are selective, and those beyond it too if they are additive.
    pub fn pin(&self, lod: Option<usize>, nodes: &mut [Node]) {
        let pinned = lod.and_then(|lod| self.levels.get(lod).or(self.levels.last()));
        let distance = pinned.map(|level| level.range.end.next_down());
        for level in &self.levels {
            let node = &mut nodes[level.node.index()];
            node.visible = distance.is_none_or(|distance| level.range.contains(&distance));
            node.range = if pinned.is_some() { 0.0..f64::INFINITY } else { self.stretched(level) };
        }
    }

    /// A level's range, stretched over any distances next to it at which the simulator would show nothing, or
    /// nothing but the lights of an object that has faces.
    fn stretched(&self, Level { range, corners, .. }: &Level) -> Range<f64> {
        if self.levels.iter().any(|other| other.corners > *corners) {
            return range.clone();
        }
        let drawn = || self.levels.iter().filter(|other| other.corners == *corners).map(|other| &other.range);
        let start = if drawn().any(|other| other.start < range.start) { range.start } else { 0.0 };
        let beyond = drawn().filter(|other| other.end > range.end).map(|other| other.start.max(range.end));
        start..beyond.fold(f64::INFINITY, f64::min)
    }
}
