//! Finds what the nodes draw, and where.
//!
//! The walk takes a run of nodes in order and keeps the transforms of the current node's ancestors,
//! so each node costs one product. A node that is hidden, out of range or in a rejected room is
//! stepped over together with all its descendants that follow it.

use std::ops::Range;

use glam::{DAffine3, DVec3};
use smallvec::SmallVec;

use super::{Instance, Node, Scene, rooms::Tag};

/// What one frame's camera can see.
#[derive(Clone, Debug)]
pub(crate) struct Sight {
    pub(super) eye: DVec3,
    /// Whether each room may show.
    pub(super) rooms: Vec<bool>,
}

/// Yields the instances of a run of nodes.
#[derive(Debug)]
pub(super) struct Walk<'a, 'b> {
    scene: &'a Scene,
    /// Without one, only hidden nodes are left out.
    sight: Option<&'b Sight>,
    nodes: Range<usize>,
    /// A line of descent from a root: each node's index, and its transform to the world.
    ancestors: SmallVec<[(usize, DAffine3); 4]>,
}

/// The index of a node that is left out with its descendants.
struct Rejected(usize);

impl Sight {
    #[inline]
    fn admits(&self, node: &Node, origin: DVec3, tag: Option<&Tag>) -> bool {
        let is_shut_off = matches!(tag, Some(Tag::In(rooms)) if rooms.iter().all(|room| self.rooms.get(room.index()) == Some(&false)));
        !is_shut_off && node.is_in_range(origin, self.eye)
    }
}

impl<'a, 'b> Walk<'a, 'b> {
    pub fn new(scene: &'a Scene, nodes: Range<usize>, sight: Option<&'b Sight>) -> Self {
        Self { scene, sight, nodes, ancestors: SmallVec::new() }
    }

    /// A node's transform to the world. Its parent, if it has one, is the last of the ancestors.
    #[inline]
    fn place(&self, index: usize) -> Result<DAffine3, Rejected> {
        let node = &self.scene.nodes[index];
        let to_world = self.ancestors.last().map_or(node.transform, |(_, parent)| *parent * node.transform);
        let admits = |sight: &Sight| sight.admits(node, to_world.translation, self.scene.tags.get(index));
        if node.visible && self.sight.is_none_or(admits) { Ok(to_world) } else { Err(Rejected(index)) }
    }

    /// Makes the ancestors end in `parent`.
    fn descend_to(&mut self, parent: usize) -> Result<(), Rejected> {
        let mut missing = SmallVec::<[usize; 8]>::new();
        let mut line = self.scene.lineage(parent).peekable();
        // Parents come before their children, so both lists are in order.
        while line.peek() != self.ancestors.last().map(|(index, _)| index) {
            if line.peek() > self.ancestors.last().map(|(index, _)| index) {
                missing.extend(line.next());
            } else {
                self.ancestors.pop();
            }
        }
        for index in missing.into_iter().rev() {
            self.ancestors.push((index, self.place(index)?));
        }
        Ok(())
    }

    #[inline]
    fn visit(&mut self, index: usize) -> Result<DAffine3, Rejected> {
        match self.scene.nodes[index].parent {
            Some(parent) => self.descend_to(parent.index())?,
            None => self.ancestors.clear(),
        }
        self.place(index)
    }
}

impl<'a> Iterator for Walk<'a, '_> {
    type Item = Instance<'a>;

    #[inline]
    fn next(&mut self) -> Option<Instance<'a>> {
        while let Some(index) = self.nodes.next() {
            match (self.visit(index), self.scene.nodes[index].mesh.as_deref()) {
                (Ok(to_world), Some(mesh)) => {
                    return Some(Instance { mesh, to_world, node: index, start: self.scene.starts[index] });
                }
                (Ok(_), None) => {}
                (Err(Rejected(node)), _) => {
                    self.nodes.start = self.nodes.start.max(self.scene.family_ends[node] as usize);
                }
            }
        }
        None
    }
}
