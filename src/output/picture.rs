//! Framebuffers to image files.

use std::{
    io::{self, Write},
    path::Path,
};

use super::{OutputError, OutputFile, bands::Bands, jpeg, png};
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
    /// Encodes a picture.
    ///
    /// # Panics
    /// If `picture` is only a band of one.
    pub fn write(self, out: impl Write, picture: &Framebuffer) -> io::Result<()> {
        self.encode(out, Bands::whole(picture))
    }

    /// Encodes a picture of any size in bounded memory. `draw` fills one band of it after another.
    pub fn write_in_bands(
        self,
        out: impl Write,
        size: Size,
        draw: impl FnMut(&mut Framebuffer) -> io::Result<()>,
    ) -> io::Result<()> {
        self.encode(out, Bands::drawn(size, Box::new(draw))?)
    }

    /// The PNG format that loses nothing of `picture`.
    pub fn png_for(picture: &Framebuffer) -> Self {
        let common_bits = picture.pixels().iter().fold(u32::MAX, |bits, pixel| bits & pixel);
        Self::Png { alpha: common_bits >> 24 != 0xff }
    }

    fn encode(self, out: impl Write, bands: Bands<'_>) -> io::Result<()> {
        match self {
            Self::Png { alpha } => png::write(out, bands, alpha),
            Self::Jpeg => jpeg::write(out, bands),
        }
    }
}

/// Writes a whole picture as a PNG file.
pub fn save_png(path: &Path, picture: &Framebuffer) -> Result<(), OutputError> {
    OutputFile::create(path)?.fill(|out| PictureFormat::png_for(picture).write(out, picture))
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMATS: [PictureFormat; 3] =
        [PictureFormat::Png { alpha: false }, PictureFormat::Png { alpha: true }, PictureFormat::Jpeg];

    fn gradient(band: &mut Framebuffer) -> io::Result<()> {
        let (width, rows) = (band.size().width(), band.rows());
        for (y, row) in rows.zip(band.pixels_mut().chunks_mut(width as usize)) {
            row.fill(0xff00_0000 | (y * 997));
        }
        Ok(())
    }

    #[test]
    fn bands_give_the_same_file_as_the_whole() {
        let mut picture = Framebuffer::new(Size::new(16_400, 515).unwrap());
        gradient(&mut picture).unwrap();
        for format in FORMATS {
            let (mut whole, mut banded, mut bands) = (Vec::new(), Vec::new(), Vec::new());
            format.write(&mut whole, &picture).unwrap();
            let draw = |band: &mut Framebuffer| gradient(band).map(|()| bands.push(band.rows()));
            format.write_in_bands(&mut banded, picture.size(), draw).unwrap();
            assert_eq!(bands, [0..512, 512..515]);
            assert!(whole == banded);
        }
    }

    #[test]
    fn a_later_band_that_fails_is_an_error() {
        let size = Size::new(16_400, 515).unwrap();
        let draw = |band: &mut Framebuffer| match band.rows().start {
            0 => Ok(()),
            _ => Err(io::ErrorKind::TimedOut.into()),
        };
        for format in FORMATS {
            assert_eq!(
                format.write_in_bands(io::sink(), size, draw).unwrap_err().kind(),
                io::ErrorKind::TimedOut
            );
        }
    }

    #[test]
    fn running_out_of_room_at_any_byte_is_an_error() {
        let size = Size::new(9, 9).unwrap();
        for format in FORMATS {
            let mut room = Vec::new();
            format.write_in_bands(&mut room, size, gradient).unwrap();
            for length in 0..room.len() {
                let error = format.write_in_bands(&mut room[..length], size, gradient).unwrap_err();
                assert_eq!(error.kind(), io::ErrorKind::WriteZero, "{format:?} in {length} bytes");
            }
        }
    }
}
