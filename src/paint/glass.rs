//! Shades translucent pieces and blends them, back to front.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{TilePixels, palette::Palette};
use crate::{
    geometry::{CELLS, STRIPS, strip_of, strip_samples},
    overlap::Block,
    scene::Lanes,
    shade::{Colours, ShadingQueue},
    simd::{four, mask},
};

/// The block that is being blended into. It stays in floats, so that rounding does not add up.
struct WetBlock<S: Simd> {
    block: usize,
    strips: [Colours<S>; STRIPS],
}

#[simd]
pub(super) fn blend_glass<'a, S: Simd>(
    simd: S,
    palette: &'a Palette<'_>,
    blocks: &[Block; CELLS],
    queue: &mut ShadingQueue<'a, S>,
    pixels: &mut TilePixels,
) {
    let Some(first) = blocks.iter().position(|block| !block.glass().is_empty()) else { return };
    let mut wet = WetBlock::new(simd, pixels, first);
    for (index, block) in blocks.iter().enumerate().skip(first) {
        for piece in block.glass().iter().rev() {
            let (surface, look) = palette.surface(piece.polygon);
            let (look, all) = (palette.look(look), mask(simd, u16::MAX));
            four!(strip => {
                let (slot, attributes) = queue.take_slot();
                surface.paint(piece.polygon.lane(), look.needs, strip_samples(simd, index, strip), all, attributes);
                queue.push(slot, strip_of(piece.mask, strip), look, index * STRIPS + strip);
            });
            if queue.is_full() {
                wet.blend(simd, queue, pixels);
            }
        }
    }
    wet.blend(simd, queue, pixels);
    wet.dry(pixels);
}

impl<S: Simd> WetBlock<S> {
    #[inline(always)]
    fn new(simd: S, pixels: &mut TilePixels, block: usize) -> Self {
        Self {
            block,
            strips: four!(strip => Colours::unpack(pixels.strip_mut(block * STRIPS + strip).load(simd))),
        }
    }

    #[simd]
    fn blend(&mut self, simd: S, queue: &mut ShadingQueue<'_, S>, pixels: &mut TilePixels) {
        queue.retain(|_, fragment| fragment.lanes != 0);
        queue.filter_textures(simd);
        queue.retain(ShadingQueue::shows);
        for fragment in queue.fragments() {
            if fragment.strip / STRIPS != self.block {
                self.dry(pixels);
                *self = Self::new(simd, pixels, fragment.strip / STRIPS);
            }
            let behind = &mut self.strips[fragment.strip % STRIPS];
            *behind = queue.colours(fragment).over(*behind, mask(simd, fragment.lanes));
        }
        queue.clear();
    }

    #[inline(always)]
    fn dry(&self, pixels: &mut TilePixels) {
        four!(strip => *pixels.strip_mut(self.block * STRIPS + strip) = Lanes::of(self.strips[strip].pack()));
    }
}
