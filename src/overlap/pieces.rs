//! Cuts a tile's polygons into pieces, and keeps each block's in order.

use std::cmp::Reverse;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::{DVec2, IVec2};

use super::{
    Block, OverlapCounts, Piece,
    block::PlaneSide,
    contenders::{Contenders, on_cells},
    rule::nearness_margin,
    stack::Stack,
};
use crate::{
    geometry::{BLOCK_SIDE, CELLS, Frame, Packs, PolygonId, Polygons, STRIPS, Tile, Visit, block_corner},
    scene::{Lanes, Shape},
    simd::{Floats, bits, set_bits},
};

/// A polygon that reaches more blocks than this repays a look at each block's edges and depths first.
const MOST_BLOCKS_UNSURVEYED: u32 = 8;
/// Large translucent polygons can lie in another order in every block, and mending that swap by swap is
/// quadratic. So a block with more pieces than this sorts them by their depths there first.
const MOST_GLASS_UNSORTED: usize = 48;
/// Lines keep their width, so from afar all of a model's fall in one block and tie with each other.
/// With more translucent pieces there than the first number, each is tested against only the second.
const SWARM: (usize, usize) = (2048, 32);
/// How many pieces wait to be placed together. More would act on staler horizons.
const WAITING_PIECES: usize = 128;

/// What settling a tile's polygons needs.
#[derive(Clone, Copy)]
pub(crate) struct Settling<'a> {
    pub frame: &'a Frame<'a>,
    pub packs: &'a Packs,
    pub tile: Tile,
    pub batch: &'a [Polygons],
    /// If not, each polygon goes behind those before it.
    pub is_tested: bool,
}

/// The ordered pieces of one tile.
#[derive(Debug)]
pub(crate) struct PieceOrder {
    pub blocks: Box<[Block; CELLS]>,
    /// Each block's [`Block::horizon`], laid out for vectors.
    horizons: [Lanes<f32>; STRIPS],
    contenders: Contenders,
    /// Blocks that small polygons may cover, each polygon by its place in the batch.
    candidates: Stack<(PolygonId, u8), WAITING_PIECES>,
    waiting: Stack<(Piece, u8), { WAITING_PIECES + 1 }>,
    /// By block.
    unplaced_glass: [Vec<Piece>; CELLS],
    pub counts: OverlapCounts,
}

/// One piece's plane-side test.
struct Doubt<'a, S> {
    simd: S,
    settling: &'a Settling<'a>,
    contenders: &'a mut Contenders,
    polygon: PolygonId,
    block: usize,
}

impl Default for PieceOrder {
    fn default() -> Self {
        Self {
            blocks: Box::new(std::array::from_fn(|_| Block::default())),
            horizons: Default::default(),
            contenders: Contenders::default(),
            candidates: Stack::default(),
            waiting: Stack::default(),
            unplaced_glass: std::array::from_fn(|_| Vec::new()),
            counts: OverlapCounts::default(),
        }
    }
}

impl PieceOrder {
    pub fn clear(&mut self) {
        self.blocks.iter_mut().for_each(Block::clear);
        self.horizons = Default::default();
        self.contenders.clear();
    }

    /// How many pieces there are to paint.
    pub fn len(&self) -> usize {
        self.blocks.iter().map(|block| block.opaque().len() + block.glass().len()).sum()
    }

    /// Whether opaque pieces already hide all that a visit could bring.
    #[inline(always)]
    pub fn hides<S: Simd>(&self, simd: S, frame: &Frame<'_>, visit: &Visit) -> bool {
        let near = visit.nearness * nearness_margin(&frame.view, visit.shape);
        visit.rect.blocks() & self.open_to(simd, &[Floats::splat(simd, near); STRIPS]) == 0
    }

    /// Puts the pieces of some polygons in their places. Each is named by its place in the batch, and
    /// all are opaque or none is.
    ///
    /// What happens to a small polygon cannot be predicted, so small ones go through each step
    /// together, in loops that do not branch on them.
    #[simd]
    pub fn settle<S: Simd>(
        &mut self,
        simd: S,
        settling: &Settling<'_>,
        sorted: &[PolygonId],
        is_opaque: bool,
    ) {
        for &polygon in sorted {
            let polygons = &settling.batch[polygon.pack()];
            let near = Floats::splat(simd, polygons.near.0[polygon.lane()]);
            let mut blocks = polygons.outlines.blocks(polygon.lane()) & self.open_to(simd, &[near; STRIPS]);
            self.counts.by_depth_extent += u64::from(blocks == 0);
            let is_large = blocks.count_ones() > MOST_BLOCKS_UNSURVEYED;
            if is_large || self.candidates.room() <= MOST_BLOCKS_UNSURVEYED as usize {
                self.cut_candidates(simd, settling);
                if !is_large || self.waiting.room() <= CELLS {
                    self.place_waiting(simd, settling, is_opaque);
                }
            }
            if is_large {
                self.cut_large(simd, settling, polygon, blocks);
                self.place_waiting(simd, settling, is_opaque);
                continue;
            }
            // Four at a time, which is all that most have.
            loop {
                for _ in 0..4 {
                    self.candidates.push_if(blocks != 0, (polygon, blocks.trailing_zeros() as u8));
                    blocks &= blocks.wrapping_sub(1);
                }
                if blocks == 0 {
                    break;
                }
            }
        }
        self.cut_candidates(simd, settling);
        self.place_waiting(simd, settling, is_opaque);
    }

    /// Finds the masks of the candidates.
    #[inline(always)]
    fn cut_candidates<S: Simd>(&mut self, simd: S, settling: &Settling<'_>) {
        for &(polygon, block) in self.candidates.iter() {
            let (polygons, lane) = (&settling.batch[polygon.pack()], polygon.lane());
            let mask = polygons.outlines.samples(simd, lane, block.into());
            self.waiting.push_if(mask != 0, (Piece { mask, ..Piece::whole(polygons, lane) }, block));
        }
        self.candidates.truncate(0);
    }

    /// Skips the blocks that the edges rule out, and gives each piece the depths of its own block.
    #[inline(always)]
    fn cut_large<S: Simd>(&mut self, simd: S, settling: &Settling<'_>, polygon: PolygonId, blocks: u64) {
        let (polygons, lane) = (&settling.batch[polygon.pack()], polygon.lane());
        let whole = Piece::whole(polygons, lane);
        let (touched, filled) = polygons.outlines.touched_and_filled(simd, lane);
        let (mut near, mut far) =
            ([Floats::splat(simd, whole.near); STRIPS], [Floats::splat(simd, whole.far); STRIPS]);
        if polygons.shape == Shape::Triangle && blocks & touched != 0 {
            let plane = self.contenders.plane(settling.frame, settling.packs, whole.polygon);
            let margin = nearness_margin(&settling.frame.view, Shape::Triangle);
            // Samples span seven pixels; the eighth covers snapping and rounding.
            let (side, middle) =
                (BLOCK_SIDE as f64, settling.tile.first_sample() + (BLOCK_SIDE - 1) as f64 / 2.0);
            let spread = (plane.gradient.abs().element_sum() * side / 2.0) as f32;
            for (strip, middle) in on_cells(simd, &plane, middle, side).into_iter().enumerate() {
                near[strip] = ((middle + spread).max(whole.far) * margin).min(whole.near);
                far[strip] = (middle - spread).min(whole.near / margin).max(whole.far);
            }
        }
        let (open, near, far) = (blocks & self.open_to(simd, &near), near.map(Lanes::of), far.map(Lanes::of));
        let piece = |block: usize, mask| {
            let (strip, lane) = (block / 16 % STRIPS, block % 16);
            (Piece { mask, near: near[strip].0[lane], far: far[strip].0[lane], ..whole }, block as u8)
        };
        for block in set_bits(open & touched & !filled) {
            let mask = polygons.outlines.samples(simd, lane, block);
            self.waiting.push_if(mask != 0, piece(block, mask));
        }
        for block in set_bits(open & filled) {
            self.waiting.push_if(true, piece(block, u64::MAX));
        }
    }

    #[simd]
    fn place_waiting<S: Simd>(&mut self, simd: S, settling: &Settling<'_>, is_opaque: bool) {
        let mut counts = OverlapCounts::default();
        for &(piece, index) in self.waiting.iter() {
            let index = usize::from(index) % CELLS;
            let block = &mut self.blocks[index];
            let doubt = &mut Doubt {
                simd,
                settling,
                contenders: &mut self.contenders,
                polygon: piece.polygon,
                block: index,
            };
            if !settling.is_tested {
                block.lay_behind(piece, is_opaque);
            } else if is_opaque {
                block.settle_opaque(piece, doubt, &mut counts);
                self.horizons[index / 16].0[index % 16] = block.horizon();
            } else {
                self.unplaced_glass[index].push(piece);
            }
        }
        self.counts += counts;
        self.waiting.truncate(0);
    }

    /// Places the translucent pieces, once all polygons have been settled.
    #[simd]
    pub fn finish<S: Simd>(&mut self, simd: S, settling: &Settling<'_>) {
        let mut counts = OverlapCounts::default();
        let has_strokes = settling.batch.iter().any(|polygons| polygons.shape != Shape::Triangle);
        for (index, (block, pieces)) in self.blocks.iter_mut().zip(&mut self.unplaced_glass).enumerate() {
            if pieces.len() > MOST_GLASS_UNSORTED {
                pieces.sort_unstable_by_key(|piece| Reverse((piece.near + piece.far).to_bits()));
            }
            let reach = if has_strokes && pieces.len() > SWARM.0 { SWARM.1 } else { usize::MAX };
            for piece in pieces.drain(..) {
                let contenders = &mut self.contenders;
                block.settle_glass(
                    piece,
                    reach,
                    &mut Doubt { simd, settling, contenders, polygon: piece.polygon, block: index },
                    &mut counts,
                );
            }
        }
        self.counts += counts;
    }

    /// The blocks in which something of the given nearness might show.
    #[inline(always)]
    fn open_to<S: Simd>(&self, simd: S, nearness: &[Floats<S>; STRIPS]) -> u64 {
        let mut open = 0;
        for (strip, (near, horizon)) in nearness.iter().zip(&self.horizons).enumerate() {
            open |= u64::from(bits(near.simd_ge(horizon.load::<S, Floats<S>>(simd)))) << (16 * strip);
        }
        open
    }
}

impl Piece {
    /// What all the pieces of a polygon start from.
    #[inline(always)]
    fn whole(polygons: &Polygons, lane: usize) -> Self {
        let polygon = PolygonId::new(polygons.pack, lane);
        let (near, far) = (polygons.near.0[lane], polygons.far.0[lane]);
        Self { mask: u64::MAX, polygon, near, far, farthest_yet: far }
    }
}

impl<S: Simd> PlaneSide for Doubt<'_, S> {
    #[inline(always)]
    fn in_front_of(&mut self, other: PolygonId) -> u64 {
        let Settling { frame, packs, tile, .. } = *self.settling;
        let corner = tile.first_sample() + DVec2::from(IVec2::from(block_corner(self.block)));
        self.contenders.in_front(self.simd, (frame, packs), [self.polygon, other], corner)
    }
}
