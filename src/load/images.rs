//! Decodes the images of a model's materials, in parallel and each once.

use std::{collections::HashMap, io::Cursor, path::PathBuf, sync::Arc};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage, imageops};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Cause, dds, input::read_named, limits};
use crate::scene::{Texture, Wrap};

/// The files that make one texture.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    pub colour: Option<PathBuf>,
    /// Gives its alpha if it has any, and otherwise its brightness.
    pub mask: Option<PathBuf>,
    pub wrap: Wrap,
}

/// As much of a texture as could be made, and why the rest could not.
#[derive(Default)]
pub(super) struct Outcome {
    pub texture: Option<Arc<Texture>>,
    pub failures: Vec<String>,
}

pub(super) fn make_all<'a>(recipes: impl Iterator<Item = &'a Recipe>) -> HashMap<&'a Recipe, Outcome> {
    let recipes: Vec<_> = recipes.unique().collect();
    recipes.into_par_iter().with_max_len(1).map(|recipe| (recipe, recipe.make())).collect()
}

impl Recipe {
    pub fn make(&self) -> Outcome {
        let mut failures = Vec::new();
        let mut open = |path: &PathBuf| {
            let image = read_named(path).and_then(|bytes| decode(&bytes));
            image.map_err(|cause| failures.push(format!("{}: {cause}", path.display()))).ok()
        };
        let (colour, mask) = (self.colour.as_ref().and_then(&mut open), self.mask.as_ref().and_then(open));
        let image = match mask {
            Some(mask) => Some(masked(colour, mask)),
            None => colour,
        };
        Outcome { texture: image.map(|image| Arc::new(Texture::new(&image, [self.wrap; 2]))), failures }
    }
}

/// Decodes an image by its content, whatever its name says.
pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage, Cause> {
    if bytes.starts_with(dds::SIGNATURE) {
        return dds::decode(bytes);
    }
    // TGA alone has no signature, so it is what remains when no other is recognised.
    let reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Tga).with_guessed_format()?;
    let format = reader.format();
    let decoder = reader.into_decoder().map_err(Cause::malformed)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height, bytes.len())?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(Cause::malformed)?.into_rgba8();
    // Writers of 32-bit TGA and BMP often leave the fourth byte unused.
    if matches!(format, Some(ImageFormat::Tga | ImageFormat::Bmp))
        && image.pixels().all(|pixel| pixel[3] == 0)
    {
        image.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    }
    Ok(image)
}

pub(super) fn check_size(width: u32, height: u32, file_bytes: usize) -> Result<(), Cause> {
    // One-bit PNG is the densest: deflate packs at most 1032 bytes into one.
    const MOST_PIXELS_PER_BYTE: u64 = 8 * 1032;
    limits::check(width.max(height).into(), limits::TEXTURE_SIDE, "texels along a side")?;
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 || pixels > MOST_PIXELS_PER_BYTE * file_bytes as u64 {
        return Err(Cause::Malformed(format!("{file_bytes} bytes cannot be an image of {width}x{height}")));
    }
    Ok(())
}

/// The colours with the lesser of their own alpha and the mask's, so that one cut-out never applies twice.
fn masked(colour: Option<RgbaImage>, mask: RgbaImage) -> RgbaImage {
    let colour =
        colour.unwrap_or_else(|| RgbaImage::from_pixel(mask.width(), mask.height(), [255; 4].into()));
    let size = (colour.width().max(mask.width()), colour.height().max(mask.height()));
    let [mut colour, mask] = [colour, mask].map(|image| {
        let fits = image.dimensions() == size;
        if fits { image } else { imageops::resize(&image, size.0, size.1, imageops::FilterType::Triangle) }
    });
    let has_alpha = mask.pixels().any(|pixel| pixel[3] < 255);
    for (pixel, mask) in colour.pixels_mut().zip(mask.pixels()) {
        pixel[3] = pixel[3].min(if has_alpha { mask[3] } else { image::Pixel::to_luma(mask)[0] });
    }
    colour
}
