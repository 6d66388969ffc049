//! Paints opaque pieces.
//!
//! They overwrite each other with attributes rather than colours, so each pixel is lit and textured
//! once, however often it is painted.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{TilePixels, layer::queue_layer, palette::Palette};
use crate::{
    geometry::CELLS,
    overlap::Block,
    scene::Lanes,
    shade::{Colours, ShadingQueue},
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
        queue_layer(simd, palette, (index, block.opaque(), block.covered()), queue);
        if queue.is_full() {
            overwrite(simd, queue, palette.needs.texture, pixels);
        }
    }
    overwrite(simd, queue, palette.needs.texture, pixels);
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
