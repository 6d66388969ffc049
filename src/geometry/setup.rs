//! Turns a tile's visits into polygons that can be sorted and covered.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    Bins, Frame, Packs, Tile, Visit,
    coverage::{Outlines, SampleRects},
    project::{Sides, Triangles},
};
use crate::{
    scene::{CLUSTER_SIZE, Lanes, Shape},
    simd::{Floats, bits, greatest, least},
};

/// Which of a polygon's depths it is sorted by. The picture shows it only with the overlap tests off.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum DepthKey {
    /// Its farthest corner.
    Far,
    /// Its nearest corner.
    Near,
    /// The mean of its corners.
    #[default]
    Centre,
}

/// The polygons of one visit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Polygons {
    pub outlines: Outlines,
    /// The nearness of each one's nearest corner, with its margin, and of its farthest.
    pub near: Lanes<f32>,
    pub far: Lanes<f32>,
    /// The bits of the depth to sort by, which order as the depths do.
    pub keys: Lanes<u32>,
    /// Those that are drawn and whose rectangles hold a sample.
    pub lanes: u16,
    pub shape: Shape,
    pub is_opaque: bool,
    /// Their number in the tile's [`Packs`].
    pub pack: usize,
    /// With the lane added, names a polygon from frame to frame.
    pub first_id: u32,
}

/// What setting up needs, besides the visits.
#[derive(Clone, Copy)]
pub(crate) struct SetUp<'a> {
    pub frame: &'a Frame<'a>,
    pub bins: &'a Bins,
    pub key: DepthKey,
    /// Polygons with a lesser key are left out.
    pub least_key: f32,
    /// By shape, what to multiply the greatest nearness by, to allow for ties.
    pub margins: [f32; 3],
}

/// The polygons of some visits. Its storage outlasts [`Self::clear`].
#[derive(Debug, Default)]
pub(crate) struct Batch {
    storage: Vec<Polygons>,
    len: usize,
}

impl DepthKey {
    #[inline(always)]
    fn of<S: Simd>(self, depths: [Floats<S>; 3]) -> Floats<S> {
        match self {
            Self::Far => greatest(depths),
            Self::Near => least(depths),
            Self::Centre => (depths[0] + depths[1] + depths[2]) * (1.0 / 3.0),
        }
    }
}

impl Batch {
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn polygons(&self) -> &[Polygons] {
        &self.storage[..self.len]
    }

    /// Transforms, culls and sets up the primitives of one visit.
    #[simd]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        set_up: &SetUp<'_>,
        tile: Tile,
        visit: &Visit,
        packs: &mut Packs,
    ) {
        let SetUp { frame, bins, key, least_key, margins } = *set_up;
        let (mesh, placement) = (frame.mesh(visit.of.node), packs.enter(frame, visit.of.node));
        let cluster = &mesh.clusters[visit.of.cluster as usize];
        let corners = bins.corners(simd, visit, mesh, placement);
        let triangles = Triangles::project(&frame.view, corners, cluster.shape, visit.part % 2);

        let facing = triangles.facing(Sides::new(frame, mesh, cluster, placement));
        let rects = SampleRects::new(&triangles, tile);
        let keys = key.of(triangles.depth);
        let lanes = visit.lanes & facing.drawn & rects.occupied() & bits(keys.simd_ge(least_key));
        if lanes == 0 {
            return;
        }
        mesh.prefetch_attributes(visit.of.cluster as usize);
        if self.len == self.storage.len() {
            self.storage.push(Polygons::default());
        }
        let polygons = &mut self.storage[self.len];
        self.len += 1;
        polygons.outlines.set(&triangles, facing.clockwise, &rects, tile);
        polygons.near = Lanes::of(greatest(triangles.nearness) * margins[cluster.shape as usize]);
        polygons.far = Lanes::of(least(triangles.nearness));
        polygons.keys = Lanes::of(keys.to_bits());
        polygons.lanes = lanes;
        polygons.shape = cluster.shape;
        polygons.is_opaque = visit.is_opaque;
        let place = (placement.start.cluster + visit.of.cluster) * Visit::PARTS + u32::from(visit.part);
        polygons.first_id = place * CLUSTER_SIZE as u32;
        polygons.pack = packs.push(visit.of, facing.front);
    }
}
