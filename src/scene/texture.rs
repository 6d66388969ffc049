//! Images laid out for filtering.
//!
//! Texels are premultiplied `0xAARRGGBB`, so that filtering never pulls in the colour of clear
//! texels. Each level has a border of the texels that lie beyond its edges, and stores each texel with
//! the one above it. The four texels of a bilinear sample are then always one 16-byte load, which
//! doubles the memory and is far quicker than four gathers.

use glam::{UVec2, Vec2, Vec4};
use image::RgbaImage;

use crate::simd::prefetch;

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// The edge's texels.
    Clamp,
    /// The texture, flipped each time.
    Mirror,
}

/// An image with its mip levels. Coordinates run from (0, 0) at the bottom left to (1, 1).
#[derive(Debug)]
pub struct Texture {
    levels: Vec<MipLevel>,
    wrap: [Wrap; 2],
    is_opaque: bool,
    texel_size: Vec2,
}

/// One size of a texture, bottom row first.
pub(crate) struct MipLevel {
    pub size: UVec2,
    /// `size.y + 1` rows of `size.x + 2` texels, each followed by the one above it.
    pairs: Vec<[u32; 2]>,
}

impl Texture {
    /// The longest side, in texels. Filtering counts 256ths of a texel in `f32`.
    pub const MAX_SIDE: u32 = 1 << 15;
    pub(crate) const MOST_LEVELS: usize = Self::MAX_SIDE.ilog2() as usize + 1;

    /// Builds the mip levels of `image`. `wrap` is for u, then v.
    ///
    /// # Panics
    /// If the image has no pixels, or a side is longer than [`Self::MAX_SIDE`].
    pub fn new(image: &RgbaImage, wrap: [Wrap; 2]) -> Self {
        let size = UVec2::from(image.dimensions());
        assert!(
            size.min_element() > 0 && size.max_element() <= Self::MAX_SIDE,
            "no texture can be {size} texels"
        );
        let full = MipLevel::from_fn(size, wrap, |x, y| premultiply(image[(x, size.y - 1 - y)].0));
        let is_opaque = full.pairs.iter().all(|[texel, _]| texel >> 24 == 0xff);
        let levels = std::iter::successors(Some(full), |level| level.halved(wrap)).collect();
        Self { levels, wrap, is_opaque, texel_size: size.as_vec2().recip() }
    }

    /// Width and height in texels.
    pub fn size(&self) -> (u32, u32) {
        self.levels[0].size.into()
    }

    /// Whether every texel is opaque.
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    /// What lies beyond the edges, along u and v.
    pub fn wrap(&self) -> [Wrap; 2] {
        self.wrap
    }

    /// The mean of all texels: premultiplied red, green, blue and alpha, from 0 to 1.
    pub fn average(&self) -> Vec4 {
        let [blue, green, red, alpha] = self.levels[self.levels.len() - 1].pairs[0][0].to_le_bytes();
        Vec4::from_array([red, green, blue, alpha].map(f32::from)) / 255.0
    }

    /// A texel's share of the width and of the height.
    pub(crate) fn texel_size(&self) -> Vec2 {
        self.texel_size
    }

    /// The levels, from full size down to one texel.
    pub(crate) fn levels(&self) -> &[MipLevel] {
        &self.levels
    }
}

impl MipLevel {
    fn from_fn(size: UVec2, wrap: [Wrap; 2], texel: impl Fn(u32, u32) -> u32) -> Self {
        let ([left, right], [below, above]) = (wrap[0].borders(size.x), wrap[1].borders(size.y));
        let row = |y| [left].into_iter().chain(0..size.x).chain([right]).map(move |x| (x, y));
        let mut last: Vec<u32> = row(below).map(|(x, y)| texel(x, y)).collect();
        let mut pairs = Vec::with_capacity(last.len() * (size.y as usize + 1));
        for y in (0..size.y).chain([above]) {
            pairs.extend(last.iter_mut().zip(row(y)).map(|(lower, (x, y))| {
                let upper = texel(x, y);
                [std::mem::replace(lower, upper), upper]
            }));
        }
        Self { size, pairs }
    }

    /// Places in a row, with its borders.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.size.x as usize + 2
    }

    /// A texel and the one above it, then the same to their right.
    #[inline(always)]
    pub fn quad(&self, place: usize) -> [u32; 4] {
        let [left, right] = self.pairs[place..place + 2] else { unreachable!() };
        bytemuck::cast([left, right])
    }

    #[inline(always)]
    pub fn prefetch(&self, place: usize) {
        prefetch(self.pairs.as_ptr().wrapping_add(place));
    }

    fn halved(&self, wrap: [Wrap; 2]) -> Option<Self> {
        // An odd size has one texel to spare: skipping it in the middle keeps the image centred.
        let source = |at: u32, size: u32| {
            1 + 2 * at as usize + usize::from(size % 2 == 1 && 4 * at + 2 > size && size > 1)
        };
        (self.size != UVec2::ONE).then(|| {
            Self::from_fn((self.size / 2).max(UVec2::ONE), wrap, |x, y| {
                mean(self.quad(source(y, self.size.y) * self.stride() + source(x, self.size.x)))
            })
        })
    }
}

impl Wrap {
    /// The texels that lie just before the first of `size`, and just after the last.
    fn borders(self, size: u32) -> [u32; 2] {
        if self == Self::Repeat { [size - 1, 0] } else { [0, size - 1] }
    }
}

impl std::fmt::Debug for MipLevel {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}x{}", self.size.x, self.size.y)
    }
}

fn premultiply([red, green, blue, alpha]: [u8; 4]) -> u32 {
    let scale = |value: u8| ((u32::from(value) * u32::from(alpha) + 127) / 255) as u8;
    u32::from_le_bytes([scale(blue), scale(green), scale(red), alpha])
}

fn mean(texels: [u32; 4]) -> u32 {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    let two_channels = |shift: u32| {
        let sum: u32 = texels.iter().map(|texel| (texel >> shift) & EVEN_BYTES).sum();
        (((sum + 0x0002_0002) >> 2) & EVEN_BYTES) << shift
    };
    two_channels(0) | two_channels(8)
}
