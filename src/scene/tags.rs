//! Tags each object to the room that it stands in.
//!
//! An object is a root node with all that it carries. Touching any of its nodes takes its tag
//! away, and an object without one is always drawn, so a tag is never wrong.

use super::{Bounds, NodeId, PortalId, RoomId, Rooms, Scene, rooms::Tag};

impl Scene {
    /// The floor plan, which is empty unless one was set.
    pub fn rooms(&self) -> &Rooms {
        &self.rooms
    }

    /// Replaces the floor plan, and tags every object.
    pub fn set_rooms(&mut self, rooms: Rooms) {
        self.rooms = rooms;
        self.tags.clear();
        self.tag_rooms();
    }

    /// Opens or closes a portal of the floor plan. A door that is ajar is open.
    pub fn set_open(&mut self, portal: PortalId, is_open: bool) {
        self.rooms.set_open(portal, is_open);
    }

    /// Tags each root node that has changed, or whose descendants have, to the room that holds
    /// them all, or to the two whose doorway they stand in. Call it after moving things: until
    /// then they are drawn whichever rooms are in sight.
    pub fn tag_rooms(&mut self) {
        self.tags.resize(self.nodes.len(), Tag::Stale);
        let mut extents = vec![Bounds::EMPTY; self.nodes.len()];
        let stale = (0..self.nodes.len()).filter(|&index| self.tags[self.root(index)] == Tag::Stale);
        for placed in stale.flat_map(|index| self.shown(index..index + 1)) {
            let extent = &mut extents[self.root(placed.node)];
            *extent = extent.union(placed.bounds());
        }
        for (tag, extent) in self.tags.iter_mut().zip(extents).filter(|(tag, _)| **tag == Tag::Stale) {
            *tag = if extent.is_empty() { Tag::Nowhere } else { self.rooms.tag(extent) };
        }
    }

    /// The room that a node's object is tagged to, or one of the two that it stands astride.
    pub fn room_of(&self, node: NodeId) -> Option<RoomId> {
        match self.tags.get(self.root(node.index()))? {
            Tag::In([room, _]) => Some(*room),
            Tag::Stale | Tag::Nowhere => None,
        }
    }

    pub(super) fn untag(&mut self, node: NodeId) {
        if !self.tags.is_empty() {
            let root = self.root(node.index());
            if let Some(tag) = self.tags.get_mut(root) {
                *tag = Tag::Stale;
            }
        }
    }

    fn root(&self, index: usize) -> usize {
        self.lineage(index).last().unwrap_or(index)
    }
}
