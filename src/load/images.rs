//! Decodes the images of a model's materials, in parallel and each once.

use std::{collections::HashMap, io::Cursor, path::PathBuf, sync::Arc};

use image::{DynamicImage, ImageFormat, ImageReader, Limits, RgbaImage, imageops};
use itertools::Itertools;
use rayon::prelude::*;

use super::{Cause, input::read_named, limits};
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
    // TGA alone has no signature, so it is what remains when no other is recognised.
    let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Tga).with_guessed_format()?;
    let mut allowed = Limits::no_limits();
    allowed.max_image_width = Some(limits::TEXTURE_SIDE);
    allowed.max_image_height = Some(limits::TEXTURE_SIDE);
    allowed.max_alloc = Some(4 * u64::from(limits::TEXTURE_SIDE).pow(2));
    reader.limits(allowed);
    let image = reader.decode().map(DynamicImage::into_rgba8).map_err(Cause::malformed)?;
    if image.is_empty() { Err(Cause::malformed("the image has no pixels")) } else { Ok(image) }
}

/// The colours with the mask's alpha in place of their own, so that one cut-out never applies twice.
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
        pixel[3] = if has_alpha { mask[3] } else { image::Pixel::to_luma(mask)[0] };
    }
    colour
}
