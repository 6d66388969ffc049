//! Sixteen colours.

use fearless_simd::prelude::*;

use crate::simd::{Floats, Ints, Mask, Vectors, Words, splat};

/// Premultiplied red, green and blue, and alpha, each from 0 to 255.
#[derive(Clone, Copy)]
pub(crate) struct Colours<S: Simd> {
    pub rgb: Vectors<S>,
    pub alpha: Floats<S>,
}

impl<S: Simd> Colours<S> {
    /// From `0xAARRGGBB`.
    #[inline(always)]
    pub fn unpack(pixels: Words<S>) -> Self {
        let rgb = Vectors::new([channel(pixels >> 16), channel(pixels >> 8), channel(pixels)]);
        Self { rgb, alpha: channel(pixels >> 24) }
    }

    /// To `0xAARRGGBB`, rounded. The channels must be in range.
    #[inline(always)]
    pub fn pack(self) -> Words<S> {
        rounded(self.alpha) << 24
            | rounded(self.rgb.x) << 16
            | rounded(self.rgb.y) << 8
            | rounded(self.rgb.z) & 0xff
    }

    #[inline(always)]
    pub fn opaque(rgb: Vectors<S>) -> Self {
        Self { rgb, alpha: splat(rgb.x.simd, 255.0) }
    }

    /// These blended over `behind` in the lanes of `mask`, and `behind` itself in the others.
    #[inline(always)]
    pub fn over(self, behind: Self, mask: Mask<S>) -> Self {
        let through = self.alpha * (-1.0 / 255.0) + 1.0;
        Self {
            rgb: Vectors::select(mask, self.rgb + behind.rgb * through, behind.rgb),
            alpha: mask.select(self.alpha + behind.alpha * through, behind.alpha),
        }
    }
}

#[inline(always)]
fn channel<S: Simd>(low_byte: Words<S>) -> Floats<S> {
    (low_byte & 0xff).bitcast::<Ints<S>>().to_float()
}

/// Adding 2²³ rounds, and leaves the whole number in a float's low bits.
#[inline(always)]
fn rounded<S: Simd>(channel: Floats<S>) -> Words<S> {
    (channel + (1 << 23) as f32).to_bits()
}
