//! Draws on a frame in place, and takes it all back afterwards.
//!
//! The overlay changes more often than a still picture does. Keeping just the pixels under it spares
//! a copy of the whole frame each time that it is shown.

use std::ops::Range;

use impasto::{
    Framebuffer,
    glam::{IVec2, Vec2},
};

use super::font::Font;

/// `0xRRGGBB`.
pub type Colour = u32;

/// Pixels from `min` up to but not including `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub min: IVec2,
    pub max: IVec2,
}

impl Rect {
    pub fn new(min: IVec2, size: IVec2) -> Self {
        Self { min, max: min + size }
    }

    pub fn size(self) -> IVec2 {
        self.max - self.min
    }

    fn within(self, other: Self) -> Self {
        Self { min: self.min.clamp(other.min, other.max), max: self.max.clamp(other.min, other.max) }
    }
}

/// The pixels that lay under the overlay, row by row.
#[derive(Debug, Default)]
pub struct Underlay {
    rows: Vec<Range<usize>>,
    pixels: Vec<u32>,
}

impl Underlay {
    /// Leaves `picture` as it was before the overlay was drawn on it.
    pub fn restore(&mut self, picture: &mut Framebuffer) {
        while let Some(row) = self.rows.pop() {
            let start = self.pixels.len() - row.len();
            picture.pixels_mut()[row].copy_from_slice(&self.pixels[start..]);
            self.pixels.truncate(start);
        }
    }
}

/// Draws within the area that was claimed last.
pub struct Canvas<'a> {
    pixels: &'a mut [u32],
    whole: Rect,
    claimed: Rect,
    underlay: &'a mut Underlay,
    font: &'a mut Font,
}

impl<'a> Canvas<'a> {
    pub fn new(picture: &'a mut Framebuffer, underlay: &'a mut Underlay, font: &'a mut Font) -> Self {
        let size = IVec2::new(picture.size().width() as i32, picture.size().height() as i32);
        let whole = Rect::new(IVec2::ZERO, size);
        Self { pixels: picture.pixels_mut(), whole, claimed: Rect::default(), underlay, font }
    }

    pub fn size(&self) -> IVec2 {
        self.whole.max
    }

    /// Saves what lies under `area`, and confines drawing to it.
    pub fn claim(&mut self, area: Rect) {
        self.claimed = area.within(self.whole);
        for row in self.rows(area) {
            self.underlay.pixels.extend_from_slice(&self.pixels[row.clone()]);
            self.underlay.rows.push(row);
        }
    }

    pub fn fill(&mut self, area: Rect, colour: Colour, opacity: f32) {
        for row in self.rows(area) {
            self.pixels[row].iter_mut().for_each(|pixel| *pixel = blend(*pixel, colour, opacity));
        }
    }

    /// Fills `area`, rounding its corners.
    pub fn card(&mut self, area: Rect, radius: i32, colour: Colour, opacity: f32) {
        let (inset, radius) = (IVec2::new(0, radius), radius as f32);
        self.fill(Rect { min: area.min + inset, max: area.max - inset }, colour, opacity);
        let (low, high) = (area.min.as_vec2() + radius, area.max.as_vec2() - radius);
        for top in [area.min.y, area.max.y - inset.y] {
            let strip = Rect::new(area.min.with_y(top), area.size().with_y(inset.y));
            self.shape(strip, colour, opacity, |point| point.distance(point.max(low).min(high)) - radius);
        }
    }

    /// A line with round ends; a disc, if they are the same.
    pub fn line(&mut self, from: Vec2, to: Vec2, radius: f32, colour: Colour) {
        let reach = radius + 1.0;
        let area =
            Rect { min: (from.min(to) - reach).as_ivec2(), max: (from.max(to) + reach + 1.0).as_ivec2() };
        let along = (to - from) / from.distance_squared(to).max(f32::MIN_POSITIVE);
        self.shape(area, colour, 1.0, |point| {
            point.distance(from.lerp(to, (point - from).dot(along).clamp(0.0, 1.0))) - radius
        });
    }

    /// Writes one line, in cells that are `cell` pixels wide.
    pub fn text(&mut self, text: &str, corner: IVec2, cell: i32, colour: Colour) {
        for (column, character) in (0..).zip(text.chars()) {
            for &(offset, coverage) in self.font.glyph(character, cell) {
                let at = corner + IVec2::new(column * cell, 0) + offset;
                if at.cmpge(self.claimed.min).all() && at.cmplt(self.claimed.max).all() {
                    let pixel = &mut self.pixels[(at.y * self.whole.max.x + at.x) as usize];
                    *pixel = blend(*pixel, colour, coverage);
                }
            }
        }
    }

    /// Fills the part of `area` where a signed distance is negative, with a smooth edge.
    fn shape(&mut self, area: Rect, colour: Colour, opacity: f32, distance: impl Fn(Vec2) -> f32) {
        let corner = area.within(self.claimed).min;
        for (y, row) in (corner.y..).zip(self.rows(area)) {
            for (x, pixel) in (corner.x..).zip(&mut self.pixels[row]) {
                let coverage = (0.5 - distance(IVec2::new(x, y).as_vec2() + 0.5)).clamp(0.0, 1.0);
                *pixel = blend(*pixel, colour, coverage * opacity);
            }
        }
    }

    fn rows(&self, area: Rect) -> impl Iterator<Item = Range<usize>> + use<> {
        let (Rect { min, max }, width) = (area.within(self.claimed), self.whole.max.x);
        (min.y..max.y).map(move |y| (y * width + min.x) as usize..(y * width + max.x.max(min.x)) as usize)
    }
}

/// Red and blue are blended together, with room between them for the products.
#[inline]
fn blend(under: u32, over: Colour, opacity: f32) -> u32 {
    let share = (opacity * 256.0) as u32;
    let mix = |mask: u32| (((over & mask) * share + (under & mask) * (256 - share)) >> 8) & mask;
    mix(0xff_00ff) | mix(0x00_ff00)
}
