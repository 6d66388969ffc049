//! The picture in memory.

use std::ops::Range;

use image::RgbaImage;
use rayon::prelude::*;

use crate::geometry::Size;

/// Pixels in a cache line. Rows that start on one let threads paint neighbouring tiles undisturbed.
const ALIGNMENT: usize = 16;

/// Rows of premultiplied `0xAARRGGBB` pixels, top first: a whole picture, or a band of one.
#[derive(Clone, Debug)]
pub struct Framebuffer {
    size: Size,
    rows: Range<u32>,
    storage: Vec<u32>,
    start: usize,
}

impl Framebuffer {
    /// A whole picture, transparent at first.
    pub fn new(size: Size) -> Self {
        Self::band(size, 0..size.height())
    }

    /// Some rows of a picture, so that a very large one can be drawn in bounded memory.
    ///
    /// # Panics
    /// If `rows` is empty or reaches past the picture.
    pub fn band(size: Size, rows: Range<u32>) -> Self {
        assert!(!rows.is_empty() && rows.end <= size.height(), "rows {rows:?} are not in a {size} picture");
        let storage = vec![0; size.width() as usize * rows.len() + ALIGNMENT];
        let start = storage.as_ptr().align_offset(ALIGNMENT * size_of::<u32>()).min(ALIGNMENT);
        Self { size, rows, storage, start }
    }

    /// Makes this the next band down, which may be shorter, in the same memory.
    pub(crate) fn move_down(&mut self) {
        self.rows = self.rows.end..self.size.height().min(self.rows.end + self.rows.len() as u32);
        self.storage.truncate(self.size.width() as usize * self.rows.len() + ALIGNMENT);
    }

    /// The size of the whole picture.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The rows of the picture that are held here.
    pub fn rows(&self) -> Range<u32> {
        self.rows.clone()
    }

    /// The pixels, row after row.
    pub fn pixels(&self) -> &[u32] {
        &self.storage[self.span()]
    }

    /// The pixels, to draw over.
    pub fn pixels_mut(&mut self) -> &mut [u32] {
        let span = self.span();
        &mut self.storage[span]
    }

    /// The pixels with straight alpha, as image files hold them.
    pub fn to_image(&self) -> RgbaImage {
        let mut image = RgbaImage::new(self.size.width(), self.rows.len() as u32);
        let (bytes, _) = image.as_chunks_mut();
        bytes.par_iter_mut().zip(self.pixels()).for_each(|(rgba, &pixel)| *rgba = straight_rgba(pixel));
        image
    }

    fn span(&self) -> Range<usize> {
        self.start..self.start + self.storage.len() - ALIGNMENT
    }
}

impl PartialEq for Framebuffer {
    fn eq(&self, other: &Self) -> bool {
        (self.size, &self.rows, self.pixels()) == (other.size, &other.rows, other.pixels())
    }
}

pub(crate) fn straight_rgba(pixel: u32) -> [u8; 4] {
    let [alpha, red, green, blue] = pixel.to_be_bytes();
    if alpha == u8::MAX || alpha == 0 {
        return [red, green, blue, alpha];
    }
    let divide =
        |value: u8| ((u32::from(value) * 255 + u32::from(alpha) / 2) / u32::from(alpha)).min(255) as u8;
    [divide(red), divide(green), divide(blue), alpha]
}
