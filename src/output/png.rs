//! PNG, a row at a time.

use std::{
    cell::RefCell,
    io::{self, Write},
};

use super::bands::Bands;
use crate::{Size, paint::straight_rgba};

/// Bytes of compressed data in a chunk: few enough to stay in cache while they are summed and written.
const CHUNK_BYTES: usize = 1 << 16;

pub fn write(out: impl Write, mut bands: Bands<'_>, alpha: bool) -> io::Result<()> {
    let size = bands.size();
    let failure = RefCell::new(None);
    let check = || failure.take().map_or(Ok(()), Err);
    let mut writer = encoder(Deferred { out, failure: &failure }, size, alpha).write_header()?;
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES)?;
    let mut bytes = Vec::new();
    for y in 0..size.height() {
        stream.write_all(pack(bands.row(y)?, alpha, &mut bytes))?;
        check()?;
    }
    stream.finish()?;
    writer.finish()?;
    check()
}

pub fn encoder<W: Write>(out: W, size: Size, alpha: bool) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(out, size.width(), size.height());
    encoder.set_color(if alpha { png::ColorType::Rgba } else { png::ColorType::Rgb });
    encoder.set_compression(png::Compression::Fastest);
    encoder
}

/// Lays pixels out in `bytes` as RGB, or as RGBA with straight alpha.
pub fn pack<'a>(pixels: &[u32], alpha: bool, bytes: &'a mut Vec<u8>) -> &'a [u8] {
    bytes.resize(pixels.len() * if alpha { 4 } else { 3 }, 0);
    if alpha {
        for (rgba, &pixel) in bytes.as_chunks_mut().0.iter_mut().zip(pixels) {
            *rgba = straight_rgba(pixel);
        }
    } else {
        for (rgb, pixel) in bytes.as_chunks_mut().0.iter_mut().zip(pixels) {
            let [_, colour @ ..] = pixel.to_be_bytes();
            *rgb = colour;
        }
    }
    bytes
}

/// Keeps write errors from the stream encoder, which loses those of its last chunk.
struct Deferred<'a, W> {
    out: W,
    failure: &'a RefCell<Option<io::Error>>,
}

impl<W: Write> Deferred<'_, W> {
    fn attempt(&mut self, action: impl FnOnce(&mut W) -> io::Result<()>) {
        let mut failure = self.failure.borrow_mut();
        if failure.is_none() {
            *failure = action(&mut self.out).err();
        }
    }
}

impl<W: Write> Write for Deferred<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|out| out.write_all(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(W::flush);
        Ok(())
    }
}
