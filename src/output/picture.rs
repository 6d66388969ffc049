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

#[cfg(test)]
mod tests {
    use super::*;

    const FORMATS: [PictureFormat; 3] =
        [PictureFormat::Png { alpha: false }, PictureFormat::Png { alpha: true }, PictureFormat::Jpeg];

    fn gradient(size: Size, rows: std::ops::Range<u32>) -> io::Result<Framebuffer> {
        let mut band = Framebuffer::band(size, rows.clone());
        for (index, pixel) in (rows.start * size.width()..).zip(band.pixels_mut()) {
            *pixel = 0xff00_0000 | (index * 997);
        }
        Ok(band)
    }

    #[test]
    fn bands_give_the_same_file_as_the_whole() {
        let size = Size::new(13, 37).unwrap();
        for format in FORMATS {
            let (mut whole, mut banded) = (Vec::new(), Vec::new());
            format.write(&mut whole, size, [gradient(size, 0..37)]).unwrap();
            format
                .write(&mut banded, size, [0..16, 16..32, 32..37].map(|rows| gradient(size, rows)))
                .unwrap();
            assert_eq!(whole, banded);
            assert!(format.write(io::sink(), size, [gradient(size, 0..16)]).is_err());
        }
    }

    #[test]
    fn running_out_of_room_at_any_byte_is_an_error() {
        let size = Size::new(9, 9).unwrap();
        for format in FORMATS {
            let mut room = Vec::new();
            format.write(&mut room, size, [gradient(size, 0..9)]).unwrap();
            for length in 0..room.len() {
                let error = format.write(&mut room[..length], size, [gradient(size, 0..9)]).unwrap_err();
                assert_eq!(error.kind(), io::ErrorKind::WriteZero, "{format:?} in {length} bytes");
            }
        }
    }
}
