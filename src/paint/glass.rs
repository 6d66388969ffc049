//! Shades translucent pieces and blends them, back to front.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{TilePixels, layer::queue_layer, palette::Palette};
use crate::{
    geometry::{CELLS, STRIPS},
    overlap::{Block, Piece},
    scene::Lanes,
    shade::{Colours, Samples, ShadingQueue},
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
    (blocks, glazes): (&[Block; CELLS], &mut Vec<Piece>),
    queue: &mut ShadingQueue<'a, S>,
    pixels: &mut TilePixels,
) {
    let Some(first) = blocks.iter().position(|block| !block.glass().is_empty()) else { return };
    let mut wet = WetBlock::new(simd, pixels, first);
    // Listing every block first keeps the branches of the next loop from waiting on these look-ups.
    let mut ends = [0; CELLS + 1];
    glazes.clear();
    for (index, block) in blocks.iter().enumerate() {
        add_glazes(palette, block, &Samples::of_block(simd, index), glazes);
        ends[index + 1] = glazes.len();
    }
    for (index, &[start, end]) in ends.array_windows().enumerate() {
        let mut left = &glazes[start..end];
        while !left.is_empty() {
            let (layer, covered) = take_layer(&mut left);
            queue_layer(simd, palette, (index, layer, covered), queue);
            if queue.is_full() {
                wet.blend(simd, queue, palette.needs.texture, pixels);
            }
        }
    }
    wet.blend(simd, queue, palette.needs.texture, pixels);
    wet.dry(pixels);
}

/// Lists a block's pieces, without what falls on clear parts of their textures.
#[inline(always)]
fn add_glazes<S: Simd>(palette: &Palette<'_>, block: &Block, at: &Samples<S>, glazes: &mut Vec<Piece>) {
    for piece in block.glass() {
        let mask = match palette.look(palette.look_of(piece)).texture {
            Some(texture) => palette.coat(piece).without_clear(texture, at),
            None => piece.mask,
        };
        // Which are clear cannot be predicted, so this does not branch on it.
        glazes.push(Piece { mask, ..*piece });
        glazes.truncate(glazes.len() - usize::from(mask == 0));
    }
}

/// Takes the farthest pieces for as long as none overlap, and gives their samples. Neighbours in one
/// surface come together, and then cost as little to shade as one piece.
#[inline(always)]
fn take_layer<'a>(pieces: &mut &'a [Piece]) -> (&'a [Piece], u64) {
    let (all, mut covered) = (*pieces, 0);
    while let [nearer @ .., farthest] = pieces
        && farthest.mask & covered == 0
    {
        (*pieces, covered) = (nearer, covered | farthest.mask);
    }
    (&all[pieces.len()..], covered)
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
