//! Images laid out for filtering.
//!
//! Texels are premultiplied `0xAARRGGBB`, so that filtering never pulls in the colour of clear
//! texels.

mod clearance;
mod pyramid;

use glam::{UVec2, Vec4};
use image::{Rgba, RgbaImage};

pub(crate) use clearance::{Cells, Clearance};
pub(crate) use pyramid::{Level, Pyramid, Quads};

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
    pyramid: Pyramid,
    wrap: [Wrap; 2],
    is_opaque: bool,
    clearance: Option<Clearance>,
}

impl Texture {
    /// The longest side, in texels. Filtering counts 256ths of a texel in the 23 bits of an `f32`.
    pub const MAX_SIDE: u32 = (1 << 15) - 1;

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
        let pyramid = Pyramid::new(size, wrap, |x, y| premultiply(image[(x, size.y - 1 - y)].0));
        let is_opaque = image.pixels().all(|pixel| pixel[3] == u8::MAX);
        let clearance = if is_opaque { None } else { Clearance::new(&pyramid, wrap) };
        Self { pyramid, wrap, is_opaque, clearance }
    }

    /// Width and height in texels.
    pub fn size(&self) -> (u32, u32) {
        self.pyramid.size().into()
    }

    /// Whether every texel is opaque.
    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    /// What lies beyond the edges, along u and v.
    pub fn wrap(&self) -> [Wrap; 2] {
        self.wrap
    }

    /// The full-size texels, premultiplied, top row first.
    pub fn to_image(&self) -> RgbaImage {
        let (width, height) = self.size();
        RgbaImage::from_fn(width, height, |x, y| {
            let [blue, green, red, alpha] = self.pyramid.texel(x, height - 1 - y).to_le_bytes();
            Rgba([red, green, blue, alpha])
        })
    }

    /// The mean of all texels: premultiplied red, green, blue and alpha, from 0 to 1.
    pub fn average(&self) -> Vec4 {
        let [blue, green, red, alpha] = self.pyramid.apex().to_le_bytes();
        Vec4::from_array([red, green, blue, alpha].map(f32::from)) / 255.0
    }

    /// Where nothing shows, if that is much of it.
    pub(crate) fn clearance(&self) -> Option<&Clearance> {
        self.clearance.as_ref()
    }

    pub(crate) fn pyramid(&self) -> &Pyramid {
        &self.pyramid
    }
}

impl Wrap {
    /// The texel at a place in a row of `size`, or beyond it. A mirror shows only texels that are nearer
    /// still, so its edge stands for them.
    #[inline]
    fn nearby(self, at: i32, size: u32) -> u32 {
        match at.cast_unsigned() {
            inside if inside < size => inside,
            _ if self == Self::Repeat => at.rem_euclid(size as i32) as u32,
            _ => at.clamp(0, size as i32 - 1) as u32,
        }
    }

    /// The texels that lie just before the first of `size`, and just after the last.
    fn borders(self, size: u32) -> [u32; 2] {
        [-1, size as i32].map(|at| self.nearby(at, size))
    }
}

fn premultiply([red, green, blue, alpha]: [u8; 4]) -> u32 {
    let scale = |value: u8| ((u32::from(value) * u32::from(alpha) + 127) / 255) as u8;
    u32::from_le_bytes([scale(blue), scale(green), scale(red), alpha])
}
