//! Cuts a tile's polygons into pieces, and keeps each block's in order.

use fearless_simd::prelude::*;
use glam::{DVec2, IVec2};

use super::{
    Block, OverlapCounts, Piece,
    block::PlaneSide,
    contenders::{Contenders, on_cells},
    rule::nearness_margin,
};
use crate::{
    geometry::{
        BLOCK_SIDE, CELLS, Frame, Outline, Packs, PolygonId, Polygons, STRIPS, Tile, Visit, block_corner,
    },
    scene::{Lanes, Shape},
    simd::{Floats, bits, set_bits},
};

/// A polygon that reaches more blocks than this repays a look at each block's edges and depths first.
const MOST_BLOCKS_UNSURVEYED: u32 = 4;

/// What settling a tile's polygons needs.
#[derive(Clone, Copy)]
pub(crate) struct Settling<'a> {
    pub frame: &'a Frame<'a>,
    pub packs: &'a Packs,
    pub tile: Tile,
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

    /// Puts the pieces of one polygon in their places.
    #[inline(always)]
    pub fn settle<S: Simd>(&mut self, simd: S, settling: &Settling<'_>, polygons: &Polygons, lane: usize) {
        let whole = Piece {
            mask: u64::MAX,
            polygon: PolygonId::new(polygons.pack, lane),
            near: polygons.near.0[lane] * nearness_margin(&settling.frame.view, polygons.shape),
            far: polygons.far.0[lane],
        };
        let blocks =
            polygons.outlines.blocks(lane) & self.open_to(simd, &[Floats::splat(simd, whole.near); STRIPS]);
        if blocks == 0 {
            self.counts.by_depth_extent += 1;
            return;
        }
        let outline = polygons.outlines.outline(simd, lane);
        if blocks.count_ones() > MOST_BLOCKS_UNSURVEYED {
            return self.settle_large(simd, settling, polygons, whole, &outline, blocks);
        }
        for block in set_bits(blocks) {
            self.place(
                simd,
                settling,
                block,
                Piece { mask: outline.samples(block), ..whole },
                polygons.is_opaque,
            );
        }
    }

    /// Gives each piece the depths of its own block, and skips the blocks that the edges rule out.
    #[inline(always)]
    fn settle_large<S: Simd>(
        &mut self,
        simd: S,
        settling: &Settling<'_>,
        polygons: &Polygons,
        whole: Piece,
        outline: &Outline<S>,
        blocks: u64,
    ) {
        let (touched, filled) = outline.touched_and_filled();
        let margin = nearness_margin(&settling.frame.view, polygons.shape);
        let (mut near, mut far) =
            ([Floats::splat(simd, whole.near); STRIPS], [Floats::splat(simd, whole.far); STRIPS]);
        if polygons.shape == Shape::Triangle && blocks & touched != 0 {
            let plane = self.contenders.plane(settling.frame, settling.packs, whole.polygon);
            // Samples span seven pixels; the eighth covers snapping and rounding.
            let (side, middle) =
                (BLOCK_SIDE as f64, settling.tile.first_sample() + (BLOCK_SIDE - 1) as f64 / 2.0);
            let spread = (plane.gradient.abs().element_sum() * side / 2.0) as f32;
            for (strip, middle) in on_cells(simd, &plane, middle, side).into_iter().enumerate() {
                near[strip] = ((middle + spread).max(whole.far) * margin).min(whole.near);
                far[strip] = (middle - spread).min(whole.near / margin).max(whole.far);
            }
        }
        let (open, near, far) = (self.open_to(simd, &near), near.map(Lanes::of), far.map(Lanes::of));
        for block in set_bits(blocks & touched & open) {
            let mask = if filled >> block & 1 == 1 { u64::MAX } else { outline.samples(block) };
            let (strip, lane) = (block / 16 % STRIPS, block % 16);
            let piece = Piece { mask, near: near[strip].0[lane], far: far[strip].0[lane], ..whole };
            self.place(simd, settling, block, piece, polygons.is_opaque);
        }
    }

    #[inline(always)]
    fn place<S: Simd>(
        &mut self,
        simd: S,
        settling: &Settling<'_>,
        index: usize,
        piece: Piece,
        is_opaque: bool,
    ) {
        if piece.mask == 0 {
            return;
        }
        let (index, counts) = (index % CELLS, &mut self.counts);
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
            block.settle_opaque(piece, doubt, counts);
            self.horizons[index / 16].0[index % 16] = block.horizon();
        } else {
            block.settle_glass(piece, doubt, counts);
        }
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

impl<S: Simd> PlaneSide for Doubt<'_, S> {
    #[inline(always)]
    fn in_front_of(&mut self, other: PolygonId) -> u64 {
        let Settling { frame, packs, tile, .. } = *self.settling;
        let corner = tile.first_sample() + DVec2::from(IVec2::from(block_corner(self.block)));
        self.contenders.in_front(self.simd, (frame, packs), [self.polygon, other], corner)
    }
}
