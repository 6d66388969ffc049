//! Trilinear filtering, sixteen samples at a time.
//!
//! A pixel takes from the two mip levels on either side of its own level of detail. So a strip is the
//! sum of two [`Tap`]s, or just one where the texture is magnified.

use fearless_simd::{prelude::*, u16x32};

use super::Colours;
use crate::{
    scene::{Level, Pyramid, Quads, Texture, Wrap},
    simd::{Floats, Ints, Vectors, Words, bits, mask},
};

/// Weights are whole numbers out of 2 to this power, so that a channel's sum fits 16 bits.
const WEIGHT_BITS: u32 = 8;
const WHOLE: u32 = 1 << WEIGHT_BITS;
/// The greatest sum of a channel.
pub(super) const WHITE: f32 = (255 * WHOLE) as f32;

/// Where sixteen pixels fall on a texture.
#[derive(Clone, Copy)]
pub(crate) struct Footprints<S: Simd> {
    pub u: Floats<S>,
    pub v: Floats<S>,
    /// The square of the longest step in texels from a pixel to its neighbour.
    pub step_squared: Floats<S>,
}

/// Which texels one strip needs, and their weights.
pub(super) struct Lookup<'a, S: Simd> {
    finer: Tap<'a, S>,
    coarser: Option<Tap<'a, S>>,
    /// In the low byte, the coarser's weight.
    detail: Words<S>,
}

/// Sixteen bilinear samples.
struct Tap<'a, S: Simd> {
    quads: Quads<'a, S>,
    /// In the low bytes, how far right and how far up each sample lies in its quad.
    shares: [Words<S>; 2],
}

/// Weighted sums of texels, with 16 bits a channel: blue and red, then green and alpha. The first
/// also holds 256 times the second, which saves masking it off each texel.
#[derive(Clone, Copy)]
pub(super) struct TexelSums<S: Simd>([u16x32<S>; 2]);

impl<'a, S: Simd> Lookup<'a, S> {
    /// Only `lanes` are sure to come out right.
    #[inline(always)]
    pub fn new(texture: &'a Texture, at: &Footprints<S>, lanes: u16) -> Self {
        // A float's bits are close to its logarithm, here halved to undo the square.
        let (pyramid, one) = (texture.pyramid(), 1f32.to_bits() as i32);
        let logarithm: Words<S> = (at.step_squared.bitcast::<Ints<S>>().max(one) - one).bitcast();
        let detail = (logarithm >> (f32::MANTISSA_DIGITS - WEIGHT_BITS)).min(pyramid.top() * WHOLE);
        let level = pyramid.levels(detail >> WEIGHT_BITS);
        let is_magnified = lanes & bits(logarithm.simd_ne(0)) == 0;
        let uv = wrapped([at.u, at.v], texture);
        Self {
            finer: Tap::new(pyramid, &level, uv),
            coarser: if is_magnified { None } else { Some(Tap::new(pyramid, &level.next(), uv)) },
            detail,
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        self.finer.quads.prefetch();
        if let Some(coarser) = &self.coarser {
            coarser.quads.prefetch();
        }
    }

    #[inline(always)]
    pub fn sums(&self) -> TexelSums<S> {
        let mut sums = TexelSums::zero(self.detail.simd);
        let beyond = in_both_halves(self.detail & 0xff);
        self.finer.add_to(&mut sums, u16x32::splat(beyond.simd, WHOLE as u16) - beyond);
        if let Some(coarser) = &self.coarser {
            coarser.add_to(&mut sums, beyond);
        }
        sums
    }
}

/// Brings coordinates within 0 to 1. A NaN may come out as anything.
#[inline(always)]
pub(super) fn wrapped<S: Simd>([u, v]: [Floats<S>; 2], texture: &Texture) -> [Floats<S>; 2] {
    match texture.wrap() {
        [Wrap::Repeat, Wrap::Repeat] => [folded(u, Wrap::Repeat), folded(v, Wrap::Repeat)],
        [along_u, along_v] => [folded(u, along_u), folded(v, along_v)],
    }
}

#[inline(always)]
fn folded<S: Simd>(coordinate: Floats<S>, wrap: Wrap) -> Floats<S> {
    match wrap {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Clamp => coordinate.max(0.0).min(1.0),
        Wrap::Mirror => (coordinate - (coordinate * 0.5).round_ties_even() * 2.0).abs(),
    }
}

impl<'a, S: Simd> Tap<'a, S> {
    /// `u` and `v` run from 0 to 1.
    #[inline(always)]
    fn new(pyramid: &'a Pyramid, level: &Level<Words<S>>, [u, v]: [Floats<S>; 2]) -> Self {
        let (x, y) = (in_weights(u, level.width), in_weights(v, level.height));
        let quads = pyramid.quads(level, [(x >> WEIGHT_BITS) & 0xffff, (y >> WEIGHT_BITS) & 0xffff]);
        Self { quads, shares: [x, y] }
    }

    #[inline(always)]
    fn add_to(&self, sums: &mut TexelSums<S>, weight: u16x32<S>) {
        let quad = self.quads.fetch();
        let (rightness, height) =
            (in_both_halves(self.shares[0] & 0xff), in_both_halves(self.shares[1] & 0xff));
        let top = share(weight, height);
        let bottom = weight - top;
        let (top_right, bottom_right) = (share(top, rightness), share(bottom, rightness));
        let weights = [bottom - bottom_right, top - top_right, bottom_right, top_right];
        for (texels, weight) in quad.into_iter().zip(weights) {
            let channels: u16x32<S> = texels.bitcast();
            sums.0 = [sums.0[0] + channels * weight, sums.0[1] + (channels >> 8) * weight];
        }
    }
}

/// How many texels a coordinate lies from the centre of the border's. Adding 2¹⁵ leaves that in a float's
/// low bits, as 15.8 fixed point.
#[inline(always)]
fn in_weights<S: Simd>(coordinate: Floats<S>, texels: Words<S>) -> Words<S> {
    let texels = texels.bitcast::<Ints<S>>().to_float::<Floats<S>>();
    (coordinate * texels + (0.5 + (1 << 15) as f32)).to_bits()
}

/// The low 16 bits of each lane, twice.
#[inline(always)]
fn in_both_halves<S: Simd>(value: Words<S>) -> u16x32<S> {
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

    /// Takes `other`'s in some lanes.
    #[inline(always)]
    pub fn overwrite(&mut self, lanes: u16, other: Self) {
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = mask(other.simd, lanes).select(other.bitcast::<Words<S>>(), own.bitcast()).bitcast();
        }
    }

    /// Whether all of `lanes` are wholly clear.
    #[inline(always)]
    pub fn are_clear(&self, lanes: u16) -> bool {
        lanes & bits(self.0[1].bitcast::<Words<S>>().simd_gt(0xffff)) == 0
    }

    /// In 256ths of the usual steps, up to [`WHITE`].
    #[inline(always)]
    pub fn fine_colours(&self) -> Colours<S> {
        let [blue_red, green_alpha]: [Words<S>; 2] =
            [(self.0[0] - (self.0[1] << 8)).bitcast(), self.0[1].bitcast()];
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
    sum.bitcast::<Ints<S>>().to_float::<Floats<S>>()
}
