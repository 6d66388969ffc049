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
    overlap::Block,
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
    let mut looks = ArrayVec::new();
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| block.covered() != 0) {
        let coats = block.opaque().iter().rev().map(
            #[inline(always)]
            |piece| palette.coat(piece),
        );
        Attributes::paint(queue.take_block(), palette.needs, &Samples::of_block(simd, index), coats);
        if let Some(look) = palette.only_look() {
            queue.push(block.covered(), look, index);
        } else {
            paint_looks(palette, block, &mut looks);
            for &(look, samples) in &looks {
                queue.push(samples, palette.look(look), index);
            }
        }
        if queue.is_full() {
            overwrite(simd, queue, palette.needs.texture, pixels);
        }
    }
    overwrite(simd, queue, palette.needs.texture, pixels);
}

/// Lists a block's looks, each with the samples that it is left with.
#[inline(always)]
fn paint_looks(palette: &Palette<'_>, block: &Block, looks: &mut ArrayVec<(u32, u64), CELLS>) {
    looks.clear();
    for piece in block.opaque().iter().rev() {
        let (look, mut is_new) = (palette.look_of(piece), true);
        for (known, samples) in looks.iter_mut() {
            *samples = if *known == look { *samples | piece.mask } else { *samples & !piece.mask };
            is_new &= *known != look;
        }
        if is_new {
            looks.push((look, piece.mask));
        }
    }
}

#[simd]
fn overwrite<S: Simd>(simd: S, queue: &mut ShadingQueue<'_, S>, is_textured: bool, pixels: &mut TilePixels) {
    if is_textured {
        queue.filter_textures(simd);
    }
    for fragment in queue.fragments() {
        let (colours, strip) =
            (Colours::opaque(queue.colours(fragment).rgb).pack(), pixels.strip_mut(fragment.strip.into()));
        *strip = Lanes::of(mask(simd, fragment.lanes).select(colours, strip.load(simd)));
    }
    queue.clear();
}
