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
    overlap::{Block, Piece},
    shade::{Attributes, Colours, Needs, Shade},
    simd::{Floats, Ints, Words, bits, mask},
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
            return canvas.fill(style.background.pixel());
        }
        if style.shade == Shade::Id {
            paint_ids(frame, packs, blocks, &mut self.pixels);
        } else {
            let mut looks = Looks::new();
            let palette = self.pots.mix(simd, (frame, tile, style.shade), (packs, blocks), &mut looks);
            let (background, pixels) = (style.background.pixel(), &mut *self.pixels);
            match palette.needs {
                Needs { tint: true, .. } => {
                    paint_blocks::<S, true, true>(simd, &palette, blocks, background, pixels)
                }
                Needs { texture: true, .. } => {
                    paint_blocks::<S, true, false>(simd, &palette, blocks, background, pixels)
                }
                Needs { .. } => paint_blocks::<S, false, false>(simd, &palette, blocks, background, pixels),
            }
            blend_blocks(simd, &palette, blocks, pixels);
        }
        if let Some(explain) = style.explain {
            explain.overlay((frame, &style.depths), packs, blocks, &mut self.pixels);
        }
        canvas.copy(&self.pixels);
    }
}

#[simd]
fn paint_blocks<S: Simd, const TEXTURE: bool, const TINT: bool>(
    simd: S,
    palette: &Palette<'_>,
    blocks: &[Block; CELLS],
    background: u32,
    pixels: &mut TilePixels,
) {
    let needs = Needs { light: true, texture: TEXTURE, tint: TINT };
    for (index, block) in blocks.iter().enumerate() {
        let mut attributes = [Attributes::zero(simd); STRIPS];
        let mut looks = [Words::splat(simd, 0); STRIPS];
        for piece in block.opaque().iter().rev() {
            let (surface, look) = palette.surface(piece.polygon);
            for strip in 0..STRIPS {
                let mask = mask(simd, strip_of(piece.mask, strip));
                surface.paint(
                    piece.polygon.lane(),
                    needs,
                    places(simd, index, strip),
                    mask,
                    &mut attributes[strip],
                );
                looks[strip] = mask.select(Words::splat(simd, look), looks[strip]);
            }
        }
        for strip in 0..STRIPS {
            let (mut colours, mut left) = (Words::splat(simd, background), strip_of(block.covered(), strip));
            while left != 0 {
                let look = looks[strip].as_array()[left.trailing_zeros() as usize % 16];
                let lanes = left & bits(looks[strip].simd_eq(look));
                let shaded = palette.look(look).shade(&attributes[strip], lanes, needs);
                colours = mask(simd, lanes).select(Colours::opaque(shaded.rgb).pack(), colours);
                left &= !lanes;
            }
            pixels.set_strip(index, strip, colours);
        }
    }
}

#[simd]
fn blend_blocks<S: Simd>(simd: S, palette: &Palette<'_>, blocks: &[Block; CELLS], pixels: &mut TilePixels) {
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| !block.glass().is_empty()) {
        for strip in 0..STRIPS {
            let mut colours = Colours::unpack(pixels.strip(simd, index, strip));
            for piece in block.glass().iter().rev() {
                let lanes = strip_of(piece.mask, strip);
                if lanes != 0 {
                    colours = shade_piece(simd, palette, piece, places(simd, index, strip), lanes)
                        .over(colours, mask(simd, lanes));
                }
            }
            pixels.set_strip(index, strip, colours.pack());
        }
    }
}

#[inline(always)]
fn shade_piece<S: Simd>(
    simd: S,
    palette: &Palette<'_>,
    piece: &Piece,
    places: [Floats<S>; 2],
    lanes: u16,
) -> Colours<S> {
    let (surface, look) = palette.surface(piece.polygon);
    let (look, mut attributes) = (palette.look(look), Attributes::zero(simd));
    surface.paint(piece.polygon.lane(), look.needs, places, mask(simd, u16::MAX), &mut attributes);
    look.shade(&attributes, lanes, look.needs)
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
