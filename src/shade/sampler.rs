//! Trilinear filtering, sixteen samples at a time.
//!
//! A pixel takes from each mip level by how close that is to its own level of detail. So a strip is a
//! sum of [`Tap`]s, one for each level that any of its pixels needs: usually one or two.

use std::ops::Range;

use fearless_simd::{prelude::*, u16x32};

use super::Colours;
use crate::{
    scene::{Clearance, MipLevel, Quads, Texture, Wrap},
    simd::{Floats, Ints, Vectors, Words, bits, mask},
};

const WEIGHT_BITS: u32 = MipLevel::PART_BITS;
const WHOLE: i32 = 1 << WEIGHT_BITS;

/// Where sixteen pixels fall on a texture.
#[derive(Clone, Copy)]
pub(crate) struct Footprints<S: Simd> {
    pub u: Floats<S>,
    pub v: Floats<S>,
    /// The square of the longest step in texels from a pixel to its neighbour.
    pub step_squared: Floats<S>,
}

/// What one strip's taps have in common.
pub(super) struct Lookup<'a, S: Simd> {
    levels: &'a [MipLevel],
    /// From 0 to 1.
    u: Floats<S>,
    v: Floats<S>,
    /// The level of detail, in weights. In lanes that are not wanted it is far from every level.
    detail: Ints<S>,
}

/// Sixteen bilinear samples of one level.
pub(super) struct Tap<'a, S: Simd> {
    pub quads: Quads<'a, S>,
    /// From the low end: a byte of how far right the sample lies in its quad, a byte of how far up,
    /// and the level's weight.
    shares: Ints<S>,
    /// Which sums it is for.
    pub slot: usize,
}

/// Weighted sums of texels, with 16 bits a channel: blue and red, then green and alpha. The first
/// also holds 256 times the second, which saves masking it off each texel.
#[derive(Clone, Copy)]
pub(super) struct TexelSums<S: Simd>([u16x32<S>; 2]);

impl<S: Simd> Footprints<S> {
    /// The levels that any of `lanes` takes from.
    #[inline(always)]
    pub(super) fn levels(&self, texture: &Texture, lanes: u16) -> Range<u8> {
        let (detail, simd) = (self.detail(texture), self.u.simd);
        let finest = mask(simd, lanes).select(detail, Ints::splat(simd, i32::MAX)).reduce_min();
        let coarsest = mask(simd, lanes).select(detail, Ints::splat(simd, 0)).reduce_max();
        (finest >> WEIGHT_BITS) as u8..((coarsest + 2 * WHOLE - 1) >> WEIGHT_BITS) as u8
    }

    #[inline(always)]
    fn detail(&self, texture: &Texture) -> Ints<S> {
        // A float's bits are close to its logarithm, here halved to undo the square.
        let bits = self.step_squared.bitcast::<Ints<S>>().max(1f32.to_bits() as i32);
        let detail = (bits - 1f32.to_bits() as i32) >> (f32::MANTISSA_DIGITS - WEIGHT_BITS);
        detail.min((texture.levels().len() as i32 - 1) * WHOLE)
    }
}

impl<'a, S: Simd> Lookup<'a, S> {
    #[inline(always)]
    pub fn new(texture: &'a Texture, at: &Footprints<S>, lanes: u16) -> Self {
        let ([u, v], simd) = (wrapped([at.u, at.v], texture), at.u.simd);
        let detail = mask(simd, lanes).select(at.detail(texture), Ints::splat(simd, -WHOLE));
        Self { levels: texture.levels(), u, v, detail }
    }

    #[inline(always)]
    pub fn tap(&self, number: u8, slot: usize) -> Tap<'a, S> {
        let level = &self.levels[usize::from(number)];
        // The border puts the first texel's centre one texel in, which is half a texel more than it was.
        let (size, half) = (level.extent, (WHOLE / 2) as f32);
        let (x, y): (Ints<S>, Ints<S>) =
            ((self.u * size.x + half).to_int(), (self.v * size.y + half).to_int());
        let quads = level.quads(((y >> WEIGHT_BITS) * level.stride() as i32 + (x >> WEIGHT_BITS)).bitcast());
        let weight = (-(self.detail - i32::from(number) * WHOLE).abs() + WHOLE).max(0);
        Tap { quads, shares: x & 0xff | (y << 8) & 0xff00 | weight << 16, slot }
    }
}

/// A bit for each place that has anything but clear texels within reach of a 2×2 square of pixels,
/// which are at most `step` texels apart.
#[inline(always)]
pub(super) fn may_show<S: Simd>(
    texture: &Texture,
    clearance: &Clearance,
    uv: [Floats<S>; 2],
    step: Floats<S>,
) -> u16 {
    let ([u, v], cells, (width, height)) = (wrapped(uv, texture), clearance.cells.as_ivec2(), texture.size());
    let column = (u * cells.x as f32).to_int::<Ints<S>>().min(cells.x - 1);
    let row = (v * cells.y as f32).to_int::<Ints<S>>().min(cells.y - 1);
    let gaps = clearance.gaps(row * Clearance::MOST_CELLS as i32 + column);
    // The coarser level's texels are the next power of two above the step. A sample reaches one and a
    // half of those; where halving rounds down, they are up to twice as wide, and one out of place.
    let coarse_texel: Floats<S> = ((step.max(0.5) * 2.0).to_bits() & f32::INFINITY.to_bits()).bitcast();
    let reach = if width.is_power_of_two() && height.is_power_of_two() { 1.5 } else { 4.0 };
    !bits((step + coarse_texel * reach).simd_lt(gaps))
}

/// Brings coordinates within 0 to 1. A NaN may come out as anything.
#[inline(always)]
fn wrapped<S: Simd>([u, v]: [Floats<S>; 2], texture: &Texture) -> [Floats<S>; 2] {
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

impl<S: Simd> Tap<'_, S> {
    #[inline(always)]
    pub fn add_to(&self, sums: &mut TexelSums<S>) {
        let quad = self.quads.fetch();
        let (place, weight) = (in_both_halves(self.shares), in_both_halves(self.shares >> 16));
        let (rightness, top) = (place & 0xff, share(weight, place >> 8));
        let bottom = weight - top;
        let (top_right, bottom_right) = (share(top, rightness), share(bottom, rightness));
        let weights = [bottom - bottom_right, top - top_right, bottom_right, top_right];
        for (texels, weight) in quad.into_iter().zip(weights) {
            let channels: u16x32<S> = texels.bitcast();
            sums.0 = [sums.0[0] + channels * weight, sums.0[1] + (channels >> 8) * weight];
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
    sum.bitcast::<Ints<S>>().to_float::<Floats<S>>() * (WHOLE as f32).recip()
}
