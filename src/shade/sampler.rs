//! Trilinear filtering, sixteen samples at a time.

use fearless_simd::{prelude::*, u16x32, u32x4};

use crate::{
    scene::{MipLevel, Texture, Wrap},
    simd::{Floats, Ints, Words, bits, mask},
};

/// Weights are whole numbers out of 2 to this power, so that a channel's product fits 16 bits.
const WEIGHT_BITS: u32 = 8;
const WHOLE_WEIGHT: u16 = 1 << WEIGHT_BITS;

/// Where sixteen pixels fall on a texture.
#[derive(Clone, Copy)]
pub(crate) struct Footprints<S: Simd> {
    /// In texels of the full size.
    pub u: Floats<S>,
    pub v: Floats<S>,
    /// The square of the longest step in texels from a pixel to its neighbour.
    pub step_squared: Floats<S>,
}

/// Texels with each channel in 16 bits: blue and red, then green and alpha.
#[derive(Clone, Copy)]
struct Spread<S: Simd>([u16x32<S>; 2]);

/// The premultiplied `0xAARRGGBB` colours of `lanes`. The other lanes hold anything.
#[inline(always)]
pub(super) fn trilinear<S: Simd>(texture: &Texture, at: Footprints<S>, lanes: u16) -> Words<S> {
    let (simd, levels) = (at.u.simd, texture.levels());
    let (width, height) = texture.size();
    let u = wrapped(at.u * (width as f32).recip(), texture.wrap()[0]);
    let v = wrapped(at.v * (height as f32).recip(), texture.wrap()[1]);

    // A float's bits are close to its logarithm, here halved to undo the square.
    let detail = (at.step_squared.bitcast::<Ints<S>>() - 1f32.to_bits() as i32)
        >> (f32::MANTISSA_DIGITS - WEIGHT_BITS);
    let detail = detail.max(0).min((levels.len() as i32 - 1) << WEIGHT_BITS);
    let (level_of, coarseness) = (detail >> WEIGHT_BITS, detail & i32::from(WHOLE_WEIGHT - 1));

    // Neighbouring pixels nearly always share a level, so this runs once.
    let (mut colours, mut left) = (Words::splat(simd, 0), lanes);
    while left != 0 {
        let level = level_of.as_array()[left.trailing_zeros() as usize % 16];
        let on_level = left & bits(level_of.simd_eq(level));
        let mut texels = bilinear(&levels[level as usize], texture.wrap(), u, v);
        if on_level & bits(coarseness.simd_gt(0)) != 0 {
            texels = texels.mixed(bilinear(&levels[level as usize + 1], texture.wrap(), u, v), coarseness);
        }
        colours = mask(simd, on_level).select(texels.packed(), colours);
        left &= !on_level;
    }
    colours
}

/// Brings a coordinate within 0 to 1, though rounding or a NaN may leave it outside.
#[inline(always)]
fn wrapped<S: Simd>(coordinate: Floats<S>, wrap: Wrap) -> Floats<S> {
    match wrap {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Clamp => coordinate,
        Wrap::Mirror => (coordinate - (coordinate * 0.5).round_ties_even() * 2.0).abs(),
    }
}

#[inline(always)]
fn bilinear<S: Simd>(level: &MipLevel, wrap: [Wrap; 2], u: Floats<S>, v: Floats<S>) -> Spread<S> {
    let (x, y) = (fixed_point(u, level.width, wrap[0]), fixed_point(v, level.height, wrap[1]));
    let [bottom_left, top_left, bottom_right, top_right] =
        fetch(level, (y >> WEIGHT_BITS) * (level.width as i32 + 1) + (x >> WEIGHT_BITS));
    let (rightness, height) = (x & i32::from(WHOLE_WEIGHT - 1), y & i32::from(WHOLE_WEIGHT - 1));
    let bottom = Spread::new(bottom_left).mixed(Spread::new(bottom_right), rightness);
    bottom.mixed(Spread::new(top_left).mixed(Spread::new(top_right), rightness), height)
}

/// The place from the first texel's centre, in weights. Whatever comes in, it lies below `size` texels.
#[inline(always)]
fn fixed_point<S: Simd>(coordinate: Floats<S>, size: u32, wrap: Wrap) -> Ints<S> {
    let (whole, half) = ((size << WEIGHT_BITS) as i32, i32::from(WHOLE_WEIGHT / 2));
    let place = (coordinate * whole as f32).max(0.0).min(whole as f32).to_int::<Ints<S>>() - half;
    let place = if wrap == Wrap::Repeat {
        place.simd_lt(0).select(place + whole, place)
    } else {
        place.min(whole - 2 * half)
    };
    place.max(0).min(whole - 1)
}

/// The four texels around each place: one load for each, then a transpose.
#[inline(always)]
fn fetch<S: Simd>(level: &MipLevel, places: Ints<S>) -> [Words<S>; 4] {
    let simd = places.simd;
    let mut quads = [u32x4::splat(simd, 0); 16];
    for (quad, &place) in quads.iter_mut().zip(places.as_array()) {
        *quad = u32x4::load_array(simd, level.quad(place as usize));
    }
    let mut fours = [Words::splat(simd, 0); 4];
    for (four, [a, b, c, d]) in fours.iter_mut().zip(quads.as_chunks().0) {
        *four = a.combine(*b).combine(c.combine(*d));
    }
    let ((even_low, odd_low), (even_high, odd_high)) =
        (fours[0].deinterleave(fours[1]), fours[2].deinterleave(fours[3]));
    let ((first, third), (second, fourth)) =
        (even_low.deinterleave(even_high), odd_low.deinterleave(odd_high));
    [first, second, third, fourth]
}

impl<S: Simd> Spread<S> {
    #[inline(always)]
    fn new(texels: Words<S>) -> Self {
        let pairs: u16x32<S> = texels.bitcast();
        Self([pairs & 0xff, pairs >> 8])
    }

    #[inline(always)]
    fn packed(self) -> Words<S> {
        (self.0[0] | self.0[1] << 8).bitcast()
    }

    /// `weight` parts of `other`, and the rest of this.
    #[inline(always)]
    fn mixed(self, other: Self, weight: Ints<S>) -> Self {
        let theirs: u16x32<S> = (weight | weight << 16).bitcast();
        let ours = u16x32::splat(weight.simd, WHOLE_WEIGHT) - theirs;
        Self([
            (self.0[0] * ours + other.0[0] * theirs + WHOLE_WEIGHT / 2) >> WEIGHT_BITS,
            (self.0[1] * ours + other.0[1] * theirs + WHOLE_WEIGHT / 2) >> WEIGHT_BITS,
        ])
    }
}
