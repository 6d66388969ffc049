//! Images laid out for filtering.
//!
//! Texels are premultiplied `0xAARRGGBB`, so that filtering never pulls in the colour of clear
//! texels. Each is stored together with the one above it, and each row repeats its first column at
//! its end, so the four texels of a bilinear sample are always one 16-byte load. That doubles the
//! memory, and is far quicker than four gathers.

use glam::Vec4;
use image::RgbaImage;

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
}

/// One size of a texture, bottom row first.
pub(crate) struct MipLevel {
    pub width: u32,
    pub height: u32,
    /// `height` rows of `width + 1` texels, each followed by the one above it.
    pairs: Vec<[u32; 2]>,
}

impl Texture {
    /// Builds the mip levels of `image`. `wrap` is for u, then v.
    ///
    /// # Panics
    /// If the image has no pixels.
    pub fn new(image: &RgbaImage, wrap: [Wrap; 2]) -> Self {
        let (width, height) = image.dimensions();
        assert!(width > 0 && height > 0, "a texture needs a pixel");
        let full = MipLevel::from_fn(width, height, |x, y| premultiply(image[(x, height - 1 - y)].0));
        let is_opaque = full.pairs.iter().all(|[texel, _]| texel >> 24 == 0xff);
        Self { levels: std::iter::successors(Some(full), MipLevel::halved).collect(), wrap, is_opaque }
    }

    /// Width and height in texels.
    pub fn size(&self) -> (u32, u32) {
        (self.levels[0].width, self.levels[0].height)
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
        let [blue, green, red, alpha] = self.levels[self.levels.len() - 1].texel(0, 0).to_le_bytes();
        Vec4::from_array([red, green, blue, alpha].map(f32::from)) / 255.0
    }

    /// The levels, from full size down to one texel.
    pub(crate) fn levels(&self) -> &[MipLevel] {
        &self.levels
    }
}

impl MipLevel {
    fn from_fn(width: u32, height: u32, texel: impl Fn(u32, u32) -> u32) -> Self {
        let stride = width as usize + 1;
        let mut pairs = Vec::with_capacity(stride * height as usize);
        for y in 0..height {
            pairs.extend((0..width).map(|x| [texel(x, y), 0]));
            pairs.push([texel(0, y), 0]);
        }
        for above in (stride..pairs.len()).chain(0..stride) {
            let below = above.checked_sub(stride).unwrap_or(pairs.len() - stride + above);
            pairs[below][1] = pairs[above][0];
        }
        Self { width, height, pairs }
    }

    pub fn texel(&self, x: u32, y: u32) -> u32 {
        self.pairs[self.place(x, y)][0]
    }

    /// A texel and the one above it, then the same to their right.
    #[inline(always)]
    pub fn quad(&self, place: usize) -> [u32; 4] {
        let [left, right] = self.pairs[place..place + 2] else { unreachable!() };
        bytemuck::cast([left, right])
    }

    fn place(&self, x: u32, y: u32) -> usize {
        y as usize * (self.width as usize + 1) + x as usize
    }

    fn halved(&self) -> Option<Self> {
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        // An odd size has one texel to spare: skipping it in the middle keeps the image centred.
        let source = |at: u32, size: u32| 2 * at + u32::from(size % 2 == 1 && 4 * at + 2 > size && size > 1);
        (self.width > 1 || self.height > 1).then(|| {
            Self::from_fn(width, height, |x, y| {
                mean(self.quad(self.place(source(x, self.width), source(y, self.height))))
            })
        })
    }
}

impl std::fmt::Debug for MipLevel {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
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
