//! Rules out the samples of a translucent piece that fall on clear parts of its texture, before they are shaded.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::{Coat, sampler::wrapped};
use crate::{
    scene::{Cells, Lanes, Texture},
    simd::Floats,
};

/// Where the sixteen 2×2 squares of a block fall on a texture. Making many before reading any lets the
/// processor overlap them.
pub(crate) struct Probe<'a, S: Simd> {
    cells: Cells<'a, S>,
    /// An upper bound for each square, in texels.
    size_squared: Floats<S>,
}

impl<'a, S: Simd> Probe<'a, S> {
    /// Probes the block round `middle`, unless too little of the texture is clear to repay a look.
    #[inline(always)]
    pub fn new(
        simd: S,
        Coat { surface, lane, .. }: Coat<'_>,
        texture: &'a Texture,
        middle: Vec2,
    ) -> Option<Self> {
        const ALONG: Lanes<f32> =
            Lanes([-3., -1., 1., 3., -3., -1., 1., 3., -3., -1., 1., 3., -3., -1., 1., 3.]);
        const DOWN: Lanes<f32> =
            Lanes([-3., -3., -3., -3., -1., -1., -1., -1., 1., 1., 1., 1., 3., 3., 3., 3.]);
        let clearance = texture.clearance()?;
        let (x, y): (Floats<S>, Floats<S>) = (ALONG.load(simd), DOWN.load(simd));
        let (x, y) = (x + middle.x, y + middle.y);
        let weight = surface.weight.at(lane, x, y);
        let divisor = weight.recip();
        let uv = [surface.uv[0].at(lane, x, y) * divisor, surface.uv[1].at(lane, x, y) * divisor];
        let most_divisor =
            (weight - surface.weight.gradient(lane).abs().element_sum() / 2.0).max(0.0).recip();
        let size_squared =
            (most_divisor * most_divisor) * (most_divisor * most_divisor) * surface.most_stretch.0[lane];
        Some(Self { cells: clearance.cells(wrapped(uv, texture)), size_squared })
    }

    /// The samples of the block, less the squares that surely fall where the texture is clear.
    #[inline(always)]
    pub fn may_show(&self) -> u64 {
        in_squares(!self.cells.are_clear(self.size_squared))
    }
}

/// The samples of a block, from a bit for each 2×2 square of them.
#[inline(always)]
fn in_squares(squares: u16) -> u64 {
    let mut spread = u64::from(squares);
    for (shift, kept) in [
        (24, 0x0000_00ff_0000_00ff),
        (12, 0x000f_000f_000f_000f),
        (2, 0x0033_0033_0033_0033),
        (1, 0x0055_0055_0055_0055),
    ] {
        spread = (spread | spread << shift) & kept;
    }
    spread * 0x0303
}
