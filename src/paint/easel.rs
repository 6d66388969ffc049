//! Painting for the methods that find visible surfaces in their own way.
//!
//! They say, tile by tile, which [`Polygon`] shows where, and get the painter's shading.

use std::collections::HashMap;

use fearless_simd::Level;
use rustc_hash::FxBuildHasher;

use super::{Framebuffer, Painter, Style, for_each_canvas};
use crate::{
    geometry::{ClusterRef, Frame, Grid, Packs, Polygon, PolygonId, Tile},
    overlap::{Piece, PieceOrder},
    simd::dispatch,
};

/// Takes one tile's polygons, nearest first. Each goes behind all before it.
#[derive(Debug, Default)]
pub(crate) struct Easel {
    tile: Tile,
    packs: Packs,
    pack_of: HashMap<ClusterRef, usize, FxBuildHasher>,
    order: PieceOrder,
    painter: Painter,
}

/// An easel for each thread, kept from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct Easels(Vec<Easel>);

impl Easels {
    /// Paints every tile of `picture` with what `lay` puts on its easel. `lay` gets the tile's number.
    pub fn paint(
        &mut self,
        (frame, style, level): (&Frame<'_>, &Style, Level),
        picture: &mut Framebuffer,
        lay: impl Fn(usize, &mut Easel) + Sync,
    ) {
        let grid = Grid::new(picture.size(), picture.rows());
        for_each_canvas(
            picture,
            &mut self.0,
            &mut Vec::new(),
            |_| false,
            |easel, index, (): &mut (), canvas| {
                easel.tile = grid.tile(index);
                easel.packs.clear();
                easel.pack_of.clear();
                easel.order.clear();
                lay(index, easel);
                let pieces = (easel.tile, &easel.packs, &*easel.order.blocks);
                dispatch!(level, simd => easel.painter.paint(simd, (frame, style), pieces, canvas));
            },
        );
    }
}

impl Easel {
    pub fn tile(&self) -> Tile {
        self.tile
    }

    /// Lays some samples of one block behind all that is there.
    pub fn lay_samples(&mut self, frame: &Frame<'_>, polygon: &Polygon, block: usize, mask: u64) {
        if mask & !self.order.blocks[block].covered() == 0 {
            return;
        }
        let name = polygon.primitive;
        let pack = *self.pack_of.entry(name.of).or_insert_with(|| {
            self.packs.enter(frame, name.of.node);
            self.packs.push(name.of, 0)
        });
        let id = PolygonId::new(pack, name.lane.into());
        if polygon.is_front {
            self.packs.mark_front(id);
        }
        self.order.blocks[block]
            .lay_behind(Piece { mask, polygon: id, ..Piece::default() }, polygon.is_opaque);
    }
}
