//! Images laid out for filtering.
//!
//! Texels are premultiplied `0xAARRGGBB`, so that filtering never pulls in the colour of clear
//! texels. Each mip level repeats its first column and row at its far edges, so the four texels
//! of a bilinear sample are always two adjacent pairs.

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
    /// `height + 1` rows of `width + 1` texels.
    pub texels: Vec<u32>,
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
        let is_opaque = full.texels.iter().all(|texel| texel >> 24 == 0xff);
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
        let [blue, green, red, alpha] = self.levels[self.levels.len() - 1].texels[0].to_le_bytes();
        Vec4::from_array([red, green, blue, alpha].map(f32::from)) / 255.0
    }

    /// The levels, from full size down to one texel.
    pub(crate) fn levels(&self) -> &[MipLevel] {
        &self.levels
    }
}

impl MipLevel {
    fn from_fn(width: u32, height: u32, texel: impl Fn(u32, u32) -> u32) -> Self {
        let mut texels = Vec::with_capacity((width as usize + 1) * (height as usize + 1));
        for y in 0..height {
            texels.extend((0..width).map(|x| texel(x, y)));
            texels.push(texel(0, y));
        }
        texels.extend_from_within(..=width as usize);
        Self { width, height, texels }
    }

    pub fn texel(&self, x: u32, y: u32) -> u32 {
        self.texels[y as usize * (self.width as usize + 1) + x as usize]
    }

    fn halved(&self) -> Option<Self> {
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        // An odd size has one texel to spare: skipping it in the middle keeps the image centred.
        let source = |at: u32, size: u32| 2 * at + u32::from(size % 2 == 1 && 4 * at + 2 > size && size > 1);
        (self.width > 1 || self.height > 1).then(|| {
            Self::from_fn(width, height, |x, y| {
                let (x, y) = (source(x, self.width), source(y, self.height));
                mean([self.texel(x, y), self.texel(x + 1, y), self.texel(x, y + 1), self.texel(x + 1, y + 1)])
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
