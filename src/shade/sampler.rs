//! Trilinear filtering, sixteen samples at a time.
//!
//! A pixel takes from each mip level by how close that is to its own level of detail. So a strip is a
//! sum of [`Tap`]s, one for each level that any of its pixels needs: usually one or two.

use fearless_simd::{prelude::*, u16x32};

use super::Colours;
use crate::{
    scene::{MipLevel, Quads, Texture, Wrap},
    simd::{Floats, Ints, Vectors, Words, bits, mask},
};

/// Weights are whole numbers out of 2 to this power, so that a channel's sum fits 16 bits.
const WEIGHT_BITS: u32 = 8;
const WHOLE: i32 = 1 << WEIGHT_BITS;

/// Where sixteen pixels fall on a texture.
#[derive(Clone, Copy)]
pub(crate) struct Footprints<S: Simd> {
    /// In texels of the full size.
    pub u: Floats<S>,
    pub v: Floats<S>,
    /// The square of the longest step in texels from a pixel to its neighbour.
    pub step_squared: Floats<S>,
}

/// The levels that one strip has yet to tap.
pub(super) struct Lookup<'a, S: Simd> {
    levels: &'a [MipLevel],
    /// From 0 to a whole weight.
    u: Floats<S>,
    v: Floats<S>,
    /// The level of detail, in weights.
    detail: Ints<S>,
    lanes: u16,
    next: Option<i32>,
}

/// Sixteen bilinear samples of one level.
pub(super) struct Tap<'a, S: Simd> {
    pub quads: Quads<'a, S>,
    /// In weights, from the first texel of the level's border.
    x: Ints<S>,
    y: Ints<S>,
    weight: Ints<S>,
    /// Which sums it is for.
    pub slot: usize,
}

/// Weighted sums of texels, with 16 bits a channel: blue and red, then green and alpha.
#[derive(Clone, Copy)]
pub(super) struct TexelSums<S: Simd>([u16x32<S>; 2]);

impl<'a, S: Simd> Lookup<'a, S> {
    #[inline(always)]
    pub fn new(texture: &'a Texture, at: &Footprints<S>, lanes: u16) -> Self {
        let levels = texture.levels();
        // A float's bits are close to its logarithm, here halved to undo the square.
        let detail = (at.step_squared.bitcast::<Ints<S>>() - 1f32.to_bits() as i32)
            >> (f32::MANTISSA_DIGITS - WEIGHT_BITS);
        let detail = detail.max(0).min((levels.len() as i32 - 1) * WHOLE);
        let finest = mask(detail.simd, lanes).select(detail, Ints::splat(detail.simd, i32::MAX)).reduce_min()
            >> WEIGHT_BITS;
        let ([along_u, along_v], per_texel) = (texture.wrap(), texture.texel_size());
        let (u, v) = (wrapped(at.u * per_texel.x, along_u), wrapped(at.v * per_texel.y, along_v));
        Self { levels, u, v, detail, lanes, next: Some(finest) }
    }

    #[inline(always)]
    pub fn next_tap(&mut self, slot: usize) -> Option<Tap<'a, S>> {
        let number = self.next?;
        let (level, beyond) = (&self.levels[number as usize], self.detail - number * WHOLE);
        self.next = (self.lanes & bits(beyond.simd_gt(0)) != 0).then_some(number + 1);

        // The border puts the first texel's centre one texel in, which is half a texel more than it was.
        let (size, half) = (level.extent, (WHOLE / 2) as f32);
        let (x, y): (Ints<S>, Ints<S>) =
            ((self.u * size.x + half).to_int(), (self.v * size.y + half).to_int());
        let quads = level.quads(((y >> WEIGHT_BITS) * level.stride() as i32 + (x >> WEIGHT_BITS)).bitcast());
        let weight = mask(x.simd, self.lanes).select((-beyond.abs() + WHOLE).max(0), Ints::splat(x.simd, 0));
        Some(Tap { quads, x, y, weight, slot })
    }
}

/// Brings any coordinate, even a NaN, within 0 to 1, and gives it in weights.
#[inline(always)]
fn wrapped<S: Simd>(coordinate: Floats<S>, wrap: Wrap) -> Floats<S> {
    let folded = match wrap {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Clamp => coordinate,
        Wrap::Mirror => (coordinate - (coordinate * 0.5).round_ties_even() * 2.0).abs(),
    };
    folded.max_precise(0.0).min(1.0) * WHOLE as f32
}

impl<S: Simd> Tap<'_, S> {
    #[inline(always)]
    pub fn add_to(&self, sums: &mut TexelSums<S>) {
        let (weight, rightness, height) =
            (in_both_halves(self.weight), in_both_halves(self.x) & 0xff, in_both_halves(self.y) & 0xff);
        let top = share(weight, height);
        let bottom = weight - top;
        let (top_right, bottom_right) = (share(top, rightness), share(bottom, rightness));
        let weights = [bottom - bottom_right, top - top_right, bottom_right, top_right];
        for (texels, weight) in self.quads.fetch().into_iter().zip(weights) {
            let channels: u16x32<S> = texels.bitcast();
            sums.0 = [sums.0[0] + (channels & 0xff) * weight, sums.0[1] + (channels >> 8) * weight];
        }
    }
}

/// The low 16 bits of each lane, twice.
#[inline(always)]
fn in_both_halves<S: Simd>(value: Ints<S>) -> u16x32<S> {
    (value & 0xffff | value << 16).bitcast()
}

#[inline(always)]
fn share<S: Simd>(weight: u16x32<S>, fraction: u16x32<S>) -> u16x32<S> {
    (weight * fraction + WHOLE as u16 / 2) >> WEIGHT_BITS
}

impl<S: Simd> TexelSums<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([u16x32::splat(simd, 0); 2])
    }

    /// Whether all of `lanes` are wholly clear.
    #[inline(always)]
    pub fn are_clear(&self, lanes: u16) -> bool {
        lanes & bits(self.0[1].bitcast::<Words<S>>().simd_gt(0xffff)) == 0
    }

    #[inline(always)]
    pub fn colours(&self) -> Colours<S> {
        let [blue_red, green_alpha]: [Words<S>; 2] = [self.0[0].bitcast(), self.0[1].bitcast()];
        let rgb = Vectors::new([
            channel(blue_red >> 16),
            channel(green_alpha & 0xffff),
            channel(blue_red & 0xffff),
        ]);
        Colours { rgb, alpha: channel(green_alpha >> 16) }
    }
}

#[inline(always)]
fn channel<S: Simd>(sum: Words<S>) -> Floats<S> {
    sum.bitcast::<Ints<S>>().to_float::<Floats<S>>() * (WHOLE as f32).recip()
}
