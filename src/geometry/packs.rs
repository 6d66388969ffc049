//! The clusters that one tile has taken up.

use super::{ClusterRef, Frame, Placement, PrimitiveRef};
use crate::scene::CLUSTER_SIZE;

/// A cluster as one tile knows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pack {
    pub of: ClusterRef,
    placement: u32,
    /// A bit for each primitive that faces the camera.
    pub front: u16,
}

/// Names one polygon of a tile's [`Packs`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PolygonId(u32);

/// Every cluster that a tile has taken up, numbered in that order.
#[derive(Debug, Default)]
pub(crate) struct Packs {
    packs: Vec<Pack>,
    placements: Vec<Placement>,
    /// The node of the last placement.
    node: Option<u32>,
}

impl PolygonId {
    #[inline(always)]
    pub fn new(pack: usize, lane: usize) -> Self {
        Self((pack * CLUSTER_SIZE + lane) as u32)
    }

    #[inline(always)]
    pub fn pack(self) -> usize {
        self.0 as usize / CLUSTER_SIZE
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % CLUSTER_SIZE
    }
}

impl Packs {
    pub fn clear(&mut self) {
        self.packs.clear();
        self.placements.clear();
        self.node = None;
    }

    /// The placement of a node that is drawn, which the next packs will share.
    #[inline(always)]
    pub fn enter(&mut self, frame: &Frame<'_>, node: u32) -> &Placement {
        if self.node.replace(node) != Some(node) {
            self.placements.extend(frame.placement(node));
        }
        &self.placements[self.placements.len() - 1]
    }

    /// Adds a cluster of the node last entered, and returns its number.
    #[inline(always)]
    pub fn push(&mut self, of: ClusterRef, front: u16) -> usize {
        self.packs.push(Pack { of, placement: self.placements.len() as u32 - 1, front });
        self.packs.len() - 1
    }

    pub fn mark_front(&mut self, polygon: PolygonId) {
        self.packs[polygon.pack()].front |= 1 << polygon.lane();
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.packs.len()
    }

    #[inline(always)]
    pub fn get(&self, pack: usize) -> (Pack, &Placement) {
        let pack = self.packs[pack];
        (pack, &self.placements[pack.placement as usize])
    }

    /// The number of a polygon's face in the whole scene.
    pub fn face(&self, frame: &Frame<'_>, polygon: PolygonId) -> u32 {
        self.get(polygon.pack()).1.start.face.saturating_add(frame.primitive(self.primitive(polygon)).face())
    }

    #[inline(always)]
    pub fn primitive(&self, polygon: PolygonId) -> PrimitiveRef {
        PrimitiveRef { of: self.packs[polygon.pack()].of, lane: polygon.lane() as u8 }
    }
}
