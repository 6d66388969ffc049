//! Paints some pieces of one block with attributes rather than colours, to be shaded together.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;

use super::palette::Palette;
use crate::{
    geometry::CELLS,
    overlap::Piece,
    shade::{Attributes, Samples, ShadingQueue},
};

/// Queues what is left of `pieces`, which come back to front and each show in a sample at least.
#[inline(always)]
pub(super) fn queue_layer<'a, 'p, S: Simd>(
    simd: S,
    palette: &'a Palette<'_>,
    (block, pieces): (usize, impl Iterator<Item = &'p Piece> + Clone),
    queue: &mut ShadingQueue<'a, S>,
) {
    let coats = pieces.clone().map(
        #[inline(always)]
        |piece| palette.coat(piece),
    );
    Attributes::paint(queue.take_block(), palette.needs, &Samples::of_block(simd, block), coats);

    // Most layers have one look.
    let (mut covered, mut any, mut all) = (0, 0, u32::MAX);
    for piece in pieces.clone() {
        let look = palette.look_of(piece);
        (covered, any, all) = (covered | piece.mask, any | look, all & look);
    }
    if any == all {
        return queue.push(covered, palette.look(all), block);
    }
    let mut looks = ArrayVec::<(u32, u64), CELLS>::new();
    for piece in pieces {
        let (look, mut is_new) = (palette.look_of(piece), true);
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
