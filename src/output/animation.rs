//! Framebuffers to animated image files, which loop for ever.

use std::io::{self, Write};

use rayon::prelude::*;

use super::png::{encoder, pack};
use crate::{Framebuffer, Size};

/// The palette is learnt from one pixel in this many, as the gif crate advises.
const PALETTE_SAMPLING: i32 = 10;
/// Browsers slow a GIF down if its frames are shorter than this, in hundredths of a second.
const LEAST_GIF_DELAY: u16 = 2;

/// How an animation is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnimationFormat {
    /// Animated PNG, which loses nothing.
    Png {
        /// Whether to keep the pixels' alpha.
        alpha: bool,
    },
    /// GIF, with 256 colours a frame, and pixels that are either opaque or clear.
    Gif,
}

impl AnimationFormat {
    /// Encodes whole pictures of one size, to be shown `rate` a second, holding a few at a time.
    pub fn write(
        self,
        out: impl Write,
        size: Size,
        rate: u16,
        frames: impl ExactSizeIterator<Item = io::Result<Framebuffer>>,
    ) -> io::Result<()> {
        match self {
            Self::Png { alpha } => write_png(out, size, alpha, rate, frames),
            Self::Gif => write_gif(out, size, rate, frames).map_err(|error| match error {
                gif::EncodingError::Io(error) => error,
                other => io::Error::other(other),
            }),
        }
    }
}

fn write_png(
    out: impl Write,
    size: Size,
    alpha: bool,
    rate: u16,
    frames: impl ExactSizeIterator<Item = io::Result<Framebuffer>>,
) -> io::Result<()> {
    let write = || {
        let mut encoder = encoder(out, size, alpha);
        encoder.set_animated(frames.len() as u32, 0)?;
        encoder.set_frame_delay(1, rate)?;
        let (mut writer, mut bytes) = (encoder.write_header()?, Vec::new());
        for frame in frames {
            writer.write_image_data(pack(frame?.pixels(), alpha, &mut bytes))?;
        }
        writer.finish()
    };
    write().map_err(|error| match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    })
}

fn write_gif(
    out: impl Write,
    size: Size,
    rate: u16,
    mut frames: impl Iterator<Item = io::Result<Framebuffer>>,
) -> Result<(), gif::EncodingError> {
    const { assert!(Size::MAX_SIDE <= u16::MAX as u32) };
    let mut encoder = gif::Encoder::new(out, size.width() as u16, size.height() as u16, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let delay = ((100.0 / f32::from(rate)).round() as u16).max(LEAST_GIF_DELAY);
    loop {
        // Choosing a palette takes longer than drawing, so each thread takes a frame.
        let batch = frames.by_ref().take(rayon::current_num_threads()).collect::<io::Result<Vec<_>>>()?;
        if batch.is_empty() {
            return encoder.into_inner().map(drop);
        }
        for frame in batch.par_iter().map(|picture| gif_frame(picture, delay)).collect::<Vec<_>>() {
            encoder.write_lzw_pre_encoded_frame(&frame)?;
        }
    }
}

fn gif_frame(picture: &Framebuffer, delay: u16) -> gif::Frame<'static> {
    let mut image = picture.to_image();
    let (width, height) = (image.width() as u16, image.height() as u16);
    let mut frame = gif::Frame::from_rgba_speed(width, height, &mut image, PALETTE_SAMPLING);
    frame.make_lzw_pre_encoded();
    gif::Frame { delay, dispose: gif::DisposalMethod::Background, ..frame }
}
