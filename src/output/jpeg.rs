//! JPEG, a band at a time.

use std::{
    borrow::Borrow,
    cell::RefCell,
    io::{self, Write},
};

use image::{GenericImageView, ImageError, Rgb, codecs::jpeg::JpegEncoder};

use crate::{Framebuffer, Size};

/// Rendered edges are sharper than a photograph's, and ring at the usual 75.
const QUALITY: u8 = 92;

/// The encoder goes down the picture in blocks of 8 rows, so every band but the last must hold a
/// multiple of 8.
pub fn write<B: Borrow<Framebuffer>>(
    out: impl Write,
    size: Size,
    mut bands: impl Iterator<Item = io::Result<B>>,
) -> io::Result<()> {
    let current = next_band(&mut bands);
    let picture = Banded { size, state: RefCell::new((current, bands)) };
    JpegEncoder::new_with_quality(out, QUALITY).encode_image(&picture).map_err(into_io)?;
    picture.state.into_inner().0.map(drop)
}

fn into_io(error: ImageError) -> io::Error {
    match error {
        ImageError::IoError(error) => error,
        other => io::Error::other(other),
    }
}

fn next_band<B>(bands: &mut impl Iterator<Item = io::Result<B>>) -> io::Result<B> {
    bands.next().unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()))
}

/// An image that fetches each band as the encoder reaches it. It is black after an error.
struct Banded<B, I> {
    size: Size,
    state: RefCell<(io::Result<B>, I)>,
}

impl<B: Borrow<Framebuffer>, I: Iterator<Item = io::Result<B>>> GenericImageView for Banded<B, I> {
    type Pixel = Rgb<u8>;

    fn dimensions(&self) -> (u32, u32) {
        (self.size.width(), self.size.height())
    }

    fn get_pixel(&self, x: u32, y: u32) -> Rgb<u8> {
        let (current, rest) = &mut *self.state.borrow_mut();
        while let Ok(band) = &*current {
            let band = band.borrow();
            if band.rows().contains(&y) {
                let index = (y - band.rows().start) * self.size.width() + x;
                let [_, colour @ ..] = band.pixels()[index as usize].to_be_bytes();
                return Rgb(colour);
            }
            *current = next_band(rest);
        }
        Rgb([0; 3])
    }
}
