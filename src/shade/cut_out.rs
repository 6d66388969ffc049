//! Rules out the samples of a translucent piece that fall on clear parts of its texture, before they are shaded.

use fearless_simd::prelude::*;

use super::{Coat, Samples, sampler::wrapped};
use crate::{
    scene::{Clearance, Lanes, Texture},
    simd::{Floats, bits, splat},
};

impl Coat<'_> {
    /// Its samples in a block, less those 2×2 squares of them that surely fall where `texture` is clear.
    #[inline(always)]
    pub fn without_clear<S: Simd>(&self, texture: &Texture, block: &Samples<S>) -> u64 {
        const ALONG: Lanes<f32> =
            Lanes([-3., -1., 1., 3., -3., -1., 1., 3., -3., -1., 1., 3., -3., -1., 1., 3.]);
        const DOWN: Lanes<f32> =
            Lanes([-3., -3., -3., -3., -1., -1., -1., -1., 1., 1., 1., 1., 3., 3., 3., 3.]);
        let Some(clearance) = texture.clearance() else { return self.samples };
        let (Self { surface, lane, samples }, simd) = (*self, block.x.simd);
        let (x, y): (Floats<S>, Floats<S>) = (ALONG.load(simd), DOWN.load(simd));
        let (x, y) = (x + block.middle.x, y + block.middle.y);
        let weight = surface.weight.at(lane, x, y);
        let divisor = weight.recip();
        let uv = [surface.uv[0].at(lane, x, y) * divisor, surface.uv[1].at(lane, x, y) * divisor];
        let least_weight = (weight - surface.weight.gradient(lane).abs().element_sum() / 2.0).max(0.0);
        let step = splat(simd, surface.stretch(lane, block.middle).sqrt()) / (least_weight * least_weight);
        samples & in_squares(may_show(texture, clearance, uv, step))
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

/// A bit for each place that has anything but clear texels within reach of a 2×2 square of pixels,
/// which are at most `step` texels apart.
#[inline(always)]
fn may_show<S: Simd>(texture: &Texture, clearance: &Clearance, uv: [Floats<S>; 2], step: Floats<S>) -> u16 {
    let (gaps, (width, height)) = (clearance.gaps(wrapped(uv, texture)), texture.size());
    // The coarser level's texels are the next power of two above the step. A sample reaches one and a
    // half of those; where halving rounds down, they are up to twice as wide, and take in one more.
    let coarse_texel: Floats<S> = ((step.max(0.5) * 2.0).to_bits() & f32::INFINITY.to_bits()).bitcast();
    let reach = if width.is_power_of_two() && height.is_power_of_two() { 1.5 } else { 5.0 };
    !bits((step + coarse_texel * reach).simd_lt(gaps))
}
