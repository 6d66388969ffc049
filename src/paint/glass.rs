//! Shades translucent pieces and blends them, back to front.

use std::iter;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{TilePixels, palette::Palette};
use crate::{
    geometry::{CELLS, STRIPS},
    overlap::{Block, Piece},
    scene::Lanes,
    shade::{Attributes, Coat, Colours, Samples, ShadingQueue},
    simd::{four, mask},
};

/// A tile's translucent pieces, each after the number of its block.
pub(super) type Glazes = Vec<(usize, Piece)>;

/// The block that is being blended into. It stays in floats, so that rounding does not add up.
struct WetBlock<S: Simd> {
    block: usize,
    strips: [Colours<S>; STRIPS],
}

#[simd]
pub(super) fn blend_glass<'a, S: Simd>(
    simd: S,
    palette: &'a Palette<'_>,
    (blocks, glazes): (&[Block; CELLS], &mut Glazes),
    queue: &mut ShadingQueue<'a, S>,
    pixels: &mut TilePixels,
) {
    list_glazes(simd, palette, blocks, glazes);
    let Some(&(first, _)) = glazes.first() else { return };
    let mut wet = WetBlock::new(simd, pixels, first);
    for &(block, ref piece) in &*glazes {
        let look = palette.look(palette.look_of(piece));
        let coat = iter::once(Coat { samples: u64::MAX, ..palette.coat(piece) });
        Attributes::paint(queue.take_block(), look.needs, &Samples::of_block(simd, block), coat);
        queue.push(piece.mask, look, block);
        if queue.is_full() {
            wet.blend(simd, queue, palette.needs.texture, pixels);
        }
    }
    wet.blend(simd, queue, palette.needs.texture, pixels);
    wet.dry(pixels);
}

/// Lists the pieces of each block, back to front, without what falls on clear parts of their textures.
#[inline(always)]
fn list_glazes<S: Simd>(simd: S, palette: &Palette<'_>, blocks: &[Block; CELLS], glazes: &mut Glazes) {
    glazes.clear();
    for (index, block) in blocks.iter().enumerate() {
        for piece in block.glass().iter().rev() {
            let mask = match palette.look(palette.look_of(piece)).texture {
                Some(texture) => palette.coat(piece).without_clear(texture, &Samples::of_block(simd, index)),
                None => piece.mask,
            };
            // Which are clear cannot be predicted, so this does not branch on it.
            glazes.push((index, Piece { mask, ..*piece }));
            glazes.truncate(glazes.len() - usize::from(mask == 0));
        }
    }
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
    fn blend(
        &mut self,
        simd: S,
        queue: &mut ShadingQueue<'_, S>,
        is_textured: bool,
        pixels: &mut TilePixels,
    ) {
        if is_textured {
            queue.filter_textures(simd);
            queue.drop_clear();
        }
        for fragment in queue.fragments() {
            let strip = usize::from(fragment.strip);
            if strip / STRIPS != self.block {
                self.dry(pixels);
                *self = Self::new(simd, pixels, strip / STRIPS);
            }
            let behind = &mut self.strips[strip % STRIPS];
            *behind = queue.colours(fragment).over(*behind, mask(simd, fragment.lanes));
        }
        queue.clear();
    }

    #[inline(always)]
    fn dry(&self, pixels: &mut TilePixels) {
        four!(strip => *pixels.strip_mut(self.block * STRIPS + strip) = Lanes::of(self.strips[strip].pack()));
    }
}
