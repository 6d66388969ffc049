//! JPEG, through the image crate, whose encoder goes down a picture in blocks of 8 rows.

use std::{
    cell::RefCell,
    io::{self, Write},
};

use image::{GenericImageView, ImageError, Rgb, codecs::jpeg::JpegEncoder};

use super::bands::Bands;
use crate::Size;

/// Rendered edges are sharper than a photograph's, and ring at the usual 75.
const QUALITY: u8 = 92;

pub fn write(out: impl Write, bands: Bands<'_>) -> io::Result<()> {
    let picture = Banded { size: bands.size(), bands: RefCell::new(Ok(bands)) };
    JpegEncoder::new_with_quality(out, QUALITY).encode_image(&picture).map_err(|error| match error {
        ImageError::IoError(error) => error,
        other => io::Error::other(other),
    })?;
    picture.bands.into_inner().map(drop)
}

/// Bands as an image. Reading a pixel cannot fail, so an error is kept, and the rest is black.
struct Banded<'a> {
    size: Size,
    bands: RefCell<io::Result<Bands<'a>>>,
}

impl GenericImageView for Banded<'_> {
    type Pixel = Rgb<u8>;

    fn dimensions(&self) -> (u32, u32) {
        (self.size.width(), self.size.height())
    }

    #[inline]
    fn get_pixel(&self, x: u32, y: u32) -> Rgb<u8> {
        let mut state = self.bands.borrow_mut();
        let pixel = state.as_mut().map_or(Ok(0), |bands| Ok(bands.row(y)?[x as usize]));
        let pixel = pixel.map_err(|error| *state = Err(error)).unwrap_or(0);
        let [_, colour @ ..] = pixel.to_be_bytes();
        Rgb(colour)
    }
}
