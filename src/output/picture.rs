//! Framebuffers to image files.

use std::{
    borrow::Borrow,
    io::{self, Write},
    path::Path,
};

use super::{OutputError, OutputFile, jpeg, png};
use crate::{Framebuffer, Size};

/// How a picture is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    /// PNG. Without alpha it is smaller and quicker to write.
    Png {
        /// Whether to keep the pixels' alpha.
        alpha: bool,
    },
    /// JPEG, which has no alpha.
    Jpeg,
}

impl PictureFormat {
    /// Encodes a picture that arrives as bands of rows, top first, holding one at a time.
    pub fn write<B: Borrow<Framebuffer>>(
        self,
        out: impl Write,
        size: Size,
        bands: impl IntoIterator<Item = io::Result<B>>,
    ) -> io::Result<()> {
        match self {
            Self::Png { alpha } => png::write(out, size, alpha, bands.into_iter()),
            Self::Jpeg => jpeg::write(out, size, bands.into_iter()),
        }
    }

    /// The PNG format that loses nothing of `picture`.
    pub fn png_for(picture: &Framebuffer) -> Self {
        let common_bits = picture.pixels().iter().fold(u32::MAX, |bits, pixel| bits & pixel);
        Self::Png { alpha: common_bits >> 24 != 0xff }
    }
}

/// Writes a whole picture as a PNG file.
pub fn save_picture(path: &Path, picture: &Framebuffer) -> Result<(), OutputError> {
    OutputFile::create(path)?
        .fill(|out| PictureFormat::png_for(picture).write(out, picture.size(), [Ok(picture)]))
}
