//! Hands clusters to the tiles that they reach.
//!
//! A small cluster goes by its box, unread: each tile transforms it only if nothing hides it there.
//! A large or clipped one is transformed here, so that each tile hears only of its own triangles.

mod by_cluster;
mod by_node;
mod by_triangle;
mod share;

use std::num::NonZeroU32;

use fearless_simd::{Level, prelude::*};
use rayon::prelude::*;

use self::share::Share;
use super::{BlockRect, ClusterRef, Frame, Grid, Placement, culling::Frustum};
use crate::{
    scene::{Mesh, Shape, Sight},
    simd::{Vectors, dispatch},
};

/// Each thread gets several shares of the scene, since some are out of view.
const SHARES_PER_THREAD: usize = 4;
/// Fewer clusters than this are not worth waking a thread for.
const LEAST_SHARE: usize = 256;

/// A cluster's call on one tile.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Visit {
    pub of: ClusterRef,
    /// No corner is nearer.
    pub nearness: f32,
    /// Its nearness within the tile, roughly: what it is sorted by.
    pub typical: f32,
    pub rect: BlockRect,
    /// The primitives that may reach the tile.
    pub lanes: u16,
    /// Tells a cluster's visits to one tile apart: 0 for whole triangles, then each round of
    /// fragments. Lines and points take two numbers, one for each half of their rectangles.
    pub part: u8,
    pub shape: Shape,
    pub is_opaque: bool,
    share: u16,
    /// If the mesh's own corners do not serve: 1 + the place of the clipped ones in the share.
    fragment: Option<NonZeroU32>,
}

/// Every tile's visits, in the scene's order.
#[derive(Debug, Default)]
pub(crate) struct Bins {
    shares: Vec<Share>,
}

/// One task of filling the bins.
struct Binner<'a> {
    frame: &'a Frame<'a>,
    grid: &'a Grid,
    frustum: &'a Frustum,
    sight: &'a Sight,
    share: &'a mut Share,
}

impl Visit {
    /// Clipping leaves up to nine corners, which make seven fragments.
    pub const PARTS: u32 = 8;
}

impl Bins {
    pub fn fill(&mut self, frame: &Frame<'_>, grid: &Grid, level: Level) {
        let starts = frame.scene.starts();
        let total = starts[starts.len() - 1].cluster as usize;
        let count = (total / LEAST_SHARE).clamp(1, rayon::current_num_threads() * SHARES_PER_THREAD);
        self.shares.resize_with(count, Share::default);
        let (frustum, sight) = (&Frustum::new(&frame.view, grid), &frame.sight());
        self.shares.par_iter_mut().enumerate().for_each(|(index, share)| {
            share.begin(index as u16);
            let clusters = (total * index / count) as u32..(total * (index + 1) / count) as u32;
            dispatch!(level, simd => Binner { frame, grid, frustum, sight, share }.add_clusters(simd, clusters));
            share.group_by_tile(grid.tile_count());
        });
    }

    pub fn is_empty(&self, tile: usize) -> bool {
        self.shares.iter().all(|share| share.visits(tile).is_empty())
    }

    /// Replaces `visits` by one tile's.
    pub fn gather(&self, tile: usize, visits: &mut Vec<Visit>) {
        visits.clear();
        for share in &self.shares {
            visits.extend_from_slice(share.visits(tile));
        }
    }

    /// A visit's homogeneous corners.
    #[inline(always)]
    pub fn corners<S: Simd>(
        &self,
        simd: S,
        visit: &Visit,
        mesh: &Mesh,
        placement: &Placement,
    ) -> [Vectors<S>; 3] {
        match visit.fragment {
            None => placement.corners(simd, &mesh.positions[visit.of.cluster as usize]),
            Some(number) => {
                self.shares[usize::from(visit.share)].fragment_corners(simd, number.get() as usize - 1)
            }
        }
    }
}

/// How many triangles draw one primitive.
fn halves(shape: Shape) -> u8 {
    if shape == Shape::Triangle { 1 } else { 2 }
}
