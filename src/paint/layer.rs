//! Paints some pieces of one block with attributes rather than colours, to be shaded together.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;

use super::palette::Palette;
use crate::{
    geometry::CELLS,
    overlap::Piece,
    shade::{Attributes, Samples, ShadingQueue},
};

/// Queues what is left of `pieces`, which are nearest first and each show in one of the `covered` samples.
#[inline(always)]
pub(super) fn queue_layer<'a, S: Simd>(
    simd: S,
    palette: &'a Palette<'_>,
    (block, pieces, covered): (usize, &[Piece], u64),
    queue: &mut ShadingQueue<'a, S>,
) {
    let coats = pieces.iter().rev().map(
        #[inline(always)]
        |piece| palette.coat(piece),
    );
    Attributes::paint(queue.take_block(), palette.needs, &Samples::of_block(simd, block), coats);

    if let Some(look) = palette.only_look() {
        return queue.push(covered, look, block);
    }
    let mut looks = ArrayVec::<(u32, u64), CELLS>::new();
    for piece in pieces.iter().rev() {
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
