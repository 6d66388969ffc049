//! Shades translucent pieces and blends them, back to front.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{TilePixels, palette::Palette};
use crate::{
    geometry::{CELLS, PolygonId, STRIPS, block_middle},
    overlap::{Block, Piece},
    scene::Lanes,
    shade::{Attributes, Coat, Colours, Probe, Samples, ShadingQueue},
    simd::{four, mask, retain_unpredictably},
};

/// Enough to keep the processor busy, and few enough to stay in the nearest cache.
const PROBES_AT_ONCE: usize = 32;

/// A translucent piece, in a tile's list of them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glaze {
    samples: u64,
    polygon: PolygonId,
    look: u32,
    block: usize,
}

/// The block that is being blended into. It stays in floats, so that rounding does not add up.
struct WetBlock<S: Simd> {
    block: usize,
    strips: [Colours<S>; STRIPS],
}

#[simd]
pub(super) fn blend_glass<'a, S: Simd>(
    simd: S,
    palette: &'a Palette<'_>,
    (blocks, glazes): (&[Block; CELLS], &mut Vec<Glaze>),
    queue: &mut ShadingQueue<'a, S>,
    pixels: &mut TilePixels,
) {
    glazes.clear();
    for (block, pieces) in blocks.iter().map(Block::glass).enumerate() {
        glazes.extend(pieces.iter().rev().map(|&Piece { mask: samples, polygon, .. }| Glaze {
            samples,
            polygon,
            look: palette.look_of(polygon),
            block,
        }));
    }
    if palette.needs.texture {
        trim_clear(simd, palette, glazes);
    }
    let Some(first) = glazes.first() else { return };
    let mut wet = WetBlock::new(simd, pixels, first.block);
    let mut left = glazes.as_slice();
    while let Some(&Glaze { look, block, .. }) = left.first() {
        let look = palette.look(look);
        let (layer, covered) = take_layer(&mut left);
        // The short cut for flat faces rounds otherwise, and which share a layer depends on the sort.
        let coats = layer.iter().map(
            #[inline(always)]
            |glaze| Coat { is_flat: false, ..palette.coat(glaze.polygon, glaze.samples) },
        );
        Attributes::paint(queue.take_block(), look.needs, &Samples::of_block(simd, block), coats);
        queue.push(covered, look, block);
        if queue.is_full() {
            wet.blend(simd, queue, palette.needs.texture, pixels);
        }
    }
    wet.blend(simd, queue, palette.needs.texture, pixels);
    wet.dry(pixels);
}

/// Takes out what falls on clear parts of textures.
#[simd]
fn trim_clear<S: Simd>(simd: S, palette: &Palette<'_>, glazes: &mut Vec<Glaze>) {
    let mut probes = ArrayVec::<_, PROBES_AT_ONCE>::new();
    for glazes in glazes.chunks_mut(PROBES_AT_ONCE) {
        probes.clear();
        for (index, &Glaze { samples, polygon, look, block }) in glazes.iter().enumerate() {
            if let Some(texture) = palette.look(look).texture
                && let Some(probe) =
                    Probe::new(simd, palette.coat(polygon, samples), texture, block_middle(block))
            {
                probes.push((index, probe));
            }
        }
        for (index, probe) in &probes {
            glazes[*index].samples &= probe.may_show();
        }
    }
    let kept = retain_unpredictably(glazes, |glaze| glaze.samples != 0);
    glazes.truncate(kept);
}

/// Takes the first glazes of one block and look for as long as none overlap, and gives their samples.
/// Neighbours in one surface come together, and then cost as little to shade as one piece.
#[inline(always)]
fn take_layer<'a>(glazes: &mut &'a [Glaze]) -> (&'a [Glaze], u64) {
    let (all, mut covered) = (*glazes, 0);
    while let [next, rest @ ..] = glazes
        && (next.samples & covered == 0) & (next.block == all[0].block) & (next.look == all[0].look)
    {
        (*glazes, covered) = (rest, covered | next.samples);
    }
    (&all[..all.len() - glazes.len()], covered)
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
            let strip = fragment.strip as usize;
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
