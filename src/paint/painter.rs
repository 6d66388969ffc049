//! Paints one tile: the background, then the opaque pieces, then the translucent ones.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    Background, Explain, TilePixels,
    canvas::Canvas,
    glass::{Glaze, blend_glass},
    opaque::paint_opaque,
    palette::{Looks, Pots},
};
use crate::{
    geometry::{CELLS, Frame, Packs, Tile},
    overlap::Block,
    shade::{Shade, ShadingQueue},
};

/// How a frame is painted.
#[derive(Clone, Debug)]
pub(crate) struct Style {
    pub shade: Shade,
    pub background: Background,
    pub explain: Option<Explain>,
    /// The depths that [`Explain::Order`] spreads its colours over.
    pub depths: Range<f64>,
}

/// One thread's means of painting.
#[derive(Debug, Default)]
pub(crate) struct Painter {
    pots: Pots,
    glazes: Vec<Glaze>,
    pixels: Box<TilePixels>,
}

impl Painter {
    #[simd]
    pub fn paint<S: Simd>(
        &mut self,
        simd: S,
        (frame, style): (&Frame<'_>, &Style),
        (tile, packs, blocks): (Tile, &Packs, &[Block; CELLS]),
        canvas: &mut Canvas<'_>,
    ) {
        if packs.len() == 0 {
            return canvas.fill(style.background.pixel());
        }
        canvas.prefetch();
        if style.shade == Shade::Id {
            paint_ids(frame, packs, blocks, &mut self.pixels);
        } else {
            let mut looks = Looks::new();
            let palette = self.pots.mix(simd, (frame, tile, style.shade), (packs, blocks), &mut looks);
            let (queue, pixels) = (&mut ShadingQueue::new(simd), &mut *self.pixels);
            for (index, _) in blocks.iter().enumerate().filter(|(_, block)| block.covered() != u64::MAX) {
                pixels.fill(index, style.background.pixel());
            }
            paint_opaque(simd, &palette, blocks, queue, pixels);
            blend_glass(simd, &palette, (blocks, &mut self.glazes), queue, pixels);
        }
        if let Some(explain) = style.explain {
            explain.overlay((frame, &style.depths), packs, blocks, &mut self.pixels);
        }
        canvas.copy(simd, &self.pixels);
    }
}

fn paint_ids(frame: &Frame<'_>, packs: &Packs, blocks: &[Block; CELLS], pixels: &mut TilePixels) {
    const BLACK: u32 = 0xff00_0000;
    for (index, block) in blocks.iter().enumerate() {
        pixels.recolour(index, u64::MAX, |_| BLACK);
        for piece in block.opaque().iter().rev() {
            let face = packs.face(frame, piece.polygon);
            pixels.recolour(index, piece.mask, |_| BLACK | face.wrapping_add(1));
        }
    }
}
