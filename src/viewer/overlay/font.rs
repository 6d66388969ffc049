//! A monospaced outline font, rasterised at the size that it is shown, so that it is crisp at any scale.

use ab_glyph::{Font as _, FontRef, PxScale, ScaleFont};
use impasto::glam::IVec2;
use rustc_hash::FxHashMap;

/// Blending sRGB values thins light text on a dark ground; this power of the coverage makes up for it.
const WEIGHT: f32 = 0.75;

/// The glyphs that have been drawn so far.
pub struct Font {
    outlines: FontRef<'static>,
    glyphs: FxHashMap<(char, i32), Glyph>,
}

/// The pixels that a glyph touches, from the top left of its cell, and how much of each it covers.
pub type Glyph = Vec<(IVec2, f32)>;

impl Default for Font {
    fn default() -> Self {
        let outlines = FontRef::try_from_slice(epaint_default_fonts::HACK_REGULAR).expect("a built-in font");
        Self { outlines, glyphs: FxHashMap::default() }
    }
}

impl Font {
    /// The height of a line of cells that are `width` pixels wide.
    pub fn line_height(width: i32) -> i32 {
        width * 9 / 4
    }

    /// A character in a cell `width` pixels wide. Whole pixels give every copy the same sharp image.
    pub fn glyph(&mut self, character: char, width: i32) -> &Glyph {
        let outlines = &self.outlines;
        self.glyphs.entry((character, width)).or_insert_with(|| rasterise(outlines, character, width))
    }
}

fn rasterise(outlines: &FontRef<'_>, character: char, width: i32) -> Glyph {
    let x = width as f32 / outlines.as_scaled(1.0).h_advance(outlines.glyph_id('0'));
    // Stretching the font a little puts the tops of small letters on a pixel's edge.
    let small_letter = outlines.outline(outlines.glyph_id('x')).map_or(1.0, |x| x.bounds.height().abs());
    let small_height = small_letter * x / outlines.height_unscaled();
    let scale = PxScale { x, y: x * small_height.round() / small_height };
    let baseline = (Font::line_height(width) as f32 * 0.74).round();

    let mut pixels = Glyph::new();
    let placed = outlines.glyph_id(character).with_scale_and_position(scale, (0.0, baseline));
    if let Some(outline) = outlines.outline_glyph(placed) {
        let corner = outline.px_bounds().min;
        let corner = IVec2::new(corner.x as i32, corner.y as i32);
        outline.draw(|x, y, coverage| {
            if coverage > 0.01 {
                pixels.push((corner + IVec2::new(x as i32, y as i32), coverage.min(1.0).powf(WEIGHT)));
            }
        });
    }
    pixels
}
