//! Paints opaque pieces.
//!
//! They overwrite each other with attributes rather than colours, so each pixel is lit and textured
//! once, however often it is painted.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{TilePixels, palette::Palette};
use crate::{
    geometry::{CELLS, STRIPS, strip_of, strip_samples},
    overlap::Block,
    scene::Lanes,
    shade::{Attributes, Colours, Needs, ShadingQueue},
    simd::{Words, bits, four, mask},
};

#[inline(always)]
pub(super) fn paint_opaque<'a, S: Simd>(
    simd: S,
    palette: &'a Palette<'_>,
    blocks: &[Block; CELLS],
    queue: &mut ShadingQueue<'a, S>,
    pixels: &mut TilePixels,
) {
    match palette.needs {
        Needs { tint: true, .. } => paint_blocks::<S, true, true>(simd, palette, blocks, queue, pixels),
        Needs { texture: true, .. } => paint_blocks::<S, true, false>(simd, palette, blocks, queue, pixels),
        Needs { .. } => paint_blocks::<S, false, false>(simd, palette, blocks, queue, pixels),
    }
}

/// The constants leave out the attributes that no look in the tile needs.
#[simd]
fn paint_blocks<'a, S: Simd, const TEXTURE: bool, const TINT: bool>(
    simd: S,
    palette: &'a Palette<'_>,
    blocks: &[Block; CELLS],
    queue: &mut ShadingQueue<'a, S>,
    pixels: &mut TilePixels,
) {
    let needs = Needs { light: true, texture: TEXTURE, tint: TINT };
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| block.covered() != 0) {
        let mut attributes = four!(_strip => Attributes::zero(simd));
        let mut looks = [Words::splat(simd, 0); STRIPS];
        for piece in block.opaque().iter().rev() {
            let (surface, look) = palette.surface(piece.polygon);
            four!(strip => {
                let mask = mask(simd, strip_of(piece.mask, strip));
                surface.paint(piece.polygon.lane(), needs, strip_samples(simd, index, strip), mask, &mut attributes[strip]);
                looks[strip] = mask.select(Words::splat(simd, look), looks[strip]);
            });
        }
        let slots = four!(strip => {
            let (slot, stored) = queue.take_slot();
            stored.copy_from(&attributes[strip], needs);
            (slot, Lanes::of(looks[strip]))
        });
        for (strip, (slot, looks)) in slots.iter().enumerate() {
            let mut left = strip_of(block.covered(), strip);
            while left != 0 {
                let look = looks.0[left.trailing_zeros() as usize % 16];
                let lanes = left & bits(looks.load::<S, Words<S>>(simd).simd_eq(look));
                left &= !lanes;
                queue.push(*slot, lanes, palette.look(look), index * STRIPS + strip);
            }
        }
        if queue.is_full() {
            overwrite(simd, queue, TEXTURE, pixels);
        }
    }
    overwrite(simd, queue, TEXTURE, pixels);
}

#[simd]
fn overwrite<S: Simd>(simd: S, queue: &mut ShadingQueue<'_, S>, is_textured: bool, pixels: &mut TilePixels) {
    if is_textured {
        queue.filter_textures(simd);
    }
    for fragment in queue.fragments() {
        let (colours, strip) =
            (Colours::opaque(queue.colours(fragment).rgb).pack(), pixels.strip_mut(fragment.strip));
        *strip = Lanes::of(mask(simd, fragment.lanes).select(colours, strip.load(simd)));
    }
    queue.clear();
}
