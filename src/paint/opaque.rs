//! Paints opaque pieces.
//!
//! They overwrite each other with attributes rather than colours, so each pixel is lit and textured
//! once, however often it is painted.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{TilePixels, palette::Palette};
use crate::{
    geometry::CELLS,
    overlap::{Block, Piece},
    scene::Lanes,
    shade::{Attributes, Colours, Samples, ShadingQueue},
    simd::mask,
};

#[simd]
pub(super) fn paint_opaque<'a, S: Simd>(
    simd: S,
    palette: &'a Palette<'_>,
    blocks: &[Block; CELLS],
    queue: &mut ShadingQueue<'a, S>,
    pixels: &mut TilePixels,
) {
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| block.covered() != 0) {
        queue_block(simd, palette, (index, block.opaque(), block.covered()), queue);
        if queue.is_full() {
            overwrite(simd, queue, palette.needs.texture, pixels);
        }
    }
    overwrite(simd, queue, palette.needs.texture, pixels);
}

/// Paints the pieces of one block with attributes, and queues what is left of each look.
#[inline(always)]
fn queue_block<'a, S: Simd>(
    simd: S,
    palette: &'a Palette<'_>,
    (block, pieces, covered): (usize, &[Piece], u64),
    queue: &mut ShadingQueue<'a, S>,
) {
    let coats = pieces.iter().rev().map(
        #[inline(always)]
        |piece| palette.coat(piece.polygon, piece.mask),
    );
    Attributes::paint(queue.take_block(), palette.needs, &Samples::of_block(simd, block), coats);

    if let Some(look) = palette.only_look() {
        return queue.push(covered, look, block);
    }
    let mut looks = ArrayVec::<(u32, u64), CELLS>::new();
    for piece in pieces.iter().rev() {
        let (look, mut is_new) = (palette.look_of(piece.polygon), true);
        for (known, samples) in &mut looks {
            *samples = if *known == look { *samples | piece.mask } else { *samples & !piece.mask };
            is_new &= *known != look;
        }
        if is_new {
            looks.push((look, piece.mask));
        }
    }
    for &(look, samples) in &looks {
        queue.push(samples, palette.look(look), block);
    }
}

#[simd]
fn overwrite<S: Simd>(simd: S, queue: &mut ShadingQueue<'_, S>, is_textured: bool, pixels: &mut TilePixels) {
    if is_textured {
        queue.filter_textures(simd);
    }
    for fragment in queue.fragments() {
        let (colours, strip) =
            (Colours::opaque(queue.colours(fragment).rgb).pack(), pixels.strip_mut(fragment.strip as usize));
        *strip = Lanes::of(mask(simd, fragment.lanes).select(colours, strip.load(simd)));
    }
    queue.clear();
}
