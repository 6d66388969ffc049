//! Paints one tile's pieces.
//!
//! Opaque pieces overwrite each other with attributes rather than colours, so each pixel is lit and
//! textured once however often it is painted. Translucent pieces are then shaded and blended in turn.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    Background, Explain, TilePixels,
    canvas::Canvas,
    palette::{Looks, Palette, Pots},
};
use crate::{
    geometry::{CELLS, Frame, Packs, STRIP_X, STRIP_Y, STRIPS, Tile, block_corner, strip_of},
    overlap::Block,
    scene::Lanes,
    shade::{Attributes, Colours, Needs, Shade, ShadingQueue},
    simd::{Floats, Ints, Words, bits, four, mask},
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
            return canvas.fill(simd, style.background.pixel());
        }
        if style.shade == Shade::Id {
            paint_ids(frame, packs, blocks, &mut self.pixels);
        } else {
            let mut looks = Looks::new();
            let palette = self.pots.mix(simd, (frame, tile, style.shade), (packs, blocks), &mut looks);
            let (queue, pixels) = (&mut ShadingQueue::new(simd), &mut *self.pixels);
            pixels.fill(style.background.pixel());
            match palette.needs {
                Needs { tint: true, .. } => {
                    paint_blocks::<S, true, true>(simd, &palette, blocks, queue, pixels)
                }
                Needs { texture: true, .. } => {
                    paint_blocks::<S, true, false>(simd, &palette, blocks, queue, pixels)
                }
                Needs { .. } => paint_blocks::<S, false, false>(simd, &palette, blocks, queue, pixels),
            }
            blend_blocks(simd, &palette, blocks, queue, pixels);
        }
        if let Some(explain) = style.explain {
            explain.overlay((frame, &style.depths), packs, blocks, &mut self.pixels);
        }
        canvas.copy(simd, &self.pixels);
    }
}

/// Paints the opaque pieces. The constants leave out the attributes that no look in the tile needs.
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
                surface.paint(piece.polygon.lane(), needs, places(simd, index, strip), mask, &mut attributes[strip]);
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

/// Blends the translucent pieces.
#[simd]
fn blend_blocks<'a, S: Simd>(
    simd: S,
    palette: &'a Palette<'_>,
    blocks: &[Block; CELLS],
    queue: &mut ShadingQueue<'a, S>,
    pixels: &mut TilePixels,
) {
    let mut wet = WetStrip::new(simd, pixels, 0);
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| !block.glass().is_empty()) {
        for strip in 0..STRIPS {
            for piece in block.glass().iter().rev().filter(|piece| strip_of(piece.mask, strip) != 0) {
                let (surface, look) = palette.surface(piece.polygon);
                let (look, (slot, attributes), all) =
                    (palette.look(look), queue.take_slot(), mask(simd, u16::MAX));
                surface.paint(piece.polygon.lane(), look.needs, places(simd, index, strip), all, attributes);
                queue.push(slot, strip_of(piece.mask, strip), look, index * STRIPS + strip);
                if queue.is_full() {
                    wet.blend(simd, queue, pixels);
                }
            }
        }
    }
    wet.blend(simd, queue, pixels);
    wet.dry(pixels);
}

/// The strip that is being blended into. It stays in floats, so that rounding does not add up.
#[derive(Clone, Copy)]
struct WetStrip<S: Simd> {
    strip: usize,
    colours: Colours<S>,
}

impl<S: Simd> WetStrip<S> {
    #[inline(always)]
    fn new(simd: S, pixels: &mut TilePixels, strip: usize) -> Self {
        Self { strip, colours: Colours::unpack(pixels.strip_mut(strip).load(simd)) }
    }

    #[simd]
    fn blend(&mut self, simd: S, queue: &mut ShadingQueue<'_, S>, pixels: &mut TilePixels) {
        let mut wet = *self;
        queue.filter_textures(simd);
        for fragment in queue.fragments() {
            if queue.is_clear(fragment) {
                continue;
            }
            if fragment.strip != wet.strip {
                wet.dry(pixels);
                wet = Self::new(simd, pixels, fragment.strip);
            }
            wet.colours = queue.colours(fragment).over(wet.colours, mask(simd, fragment.lanes));
        }
        *self = wet;
        queue.clear();
    }

    #[inline(always)]
    fn dry(&self, pixels: &mut TilePixels) {
        *pixels.strip_mut(self.strip) = Lanes::of(self.colours.pack());
    }
}

/// The samples of one strip, from the tile's first.
#[inline(always)]
fn places<S: Simd>(simd: S, block: usize, strip: usize) -> [Floats<S>; 2] {
    let ((left, top), x, y): (_, Ints<S>, Ints<S>) =
        (block_corner(block), STRIP_X.load(simd), STRIP_Y.load(simd));
    [(x + left).to_float(), (y + (top + 2 * strip as i32)).to_float()]
}

fn paint_ids(frame: &Frame<'_>, packs: &Packs, blocks: &[Block; CELLS], pixels: &mut TilePixels) {
    const BLACK: u32 = 0xff00_0000;
    for (index, block) in blocks.iter().enumerate() {
        pixels.recolour(index, u64::MAX, |_| BLACK);
        for piece in block.opaque().iter().rev() {
            let first_face = packs.get(piece.polygon.pack()).1.start.face;
            let face = first_face.wrapping_add(frame.primitive(packs.primitive(piece.polygon)).face());
            pixels.recolour(index, piece.mask, |_| BLACK | face.wrapping_add(1));
        }
    }
}
