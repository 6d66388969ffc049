//! Pictures of how a frame was made, in place of the frame.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::{Background, Framebuffer, TilePixels};
use crate::{
    geometry::{CELLS, Frame, Packs},
    overlap::Block,
    simd::set_bits,
};

/// What to show of the painter's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Explain {
    /// The sorted order as a colour ramp, from blue (painted first) to yellow (painted last).
    Order,
    /// How many times each pixel is painted, from blue (once) to yellow (eight times or more).
    Overdraw,
    /// Where the overlap tests swapped (amber) and split (magenta).
    Repairs,
    /// In red, the pixels that the sort alone gets wrong.
    SortErrors,
}

const AMBER: u32 = 0xffff_b020;
const MAGENTA: u32 = 0xffff_30d0;
const RED: u32 = 0xffff_2020;
/// From dark blue to yellow, growing lighter all the way.
const RAMP: [[f32; 3]; 5] = [
    [40.0, 30.0, 120.0],
    [40.0, 100.0, 170.0],
    [30.0, 160.0, 150.0],
    [130.0, 205.0, 80.0],
    [250.0, 235.0, 50.0],
];
const MOST_OVERDRAW: usize = 8;

impl Explain {
    /// Draws over a painted tile. Sort errors take a second frame; see [`mark_differences`].
    pub(super) fn overlay(
        self,
        (frame, depths): (&Frame<'_>, &Range<f64>),
        packs: &Packs,
        blocks: &[Block; CELLS],
        pixels: &mut TilePixels,
    ) {
        for (index, block) in blocks.iter().enumerate() {
            let back_to_front = block.opaque().iter().rev().chain(block.glass().iter().rev());
            match self {
                Self::Order => back_to_front.for_each(|piece| {
                    let primitive = frame.primitive(packs.primitive(piece.polygon));
                    let corners = packs.get(piece.polygon.pack()).1.exact_corners(&primitive);
                    let depth = corners.iter().map(|corner| corner.z).sum::<f64>() / 3.0;
                    let colour = ramp(((depths.end - depth) / (depths.end - depths.start)) as f32);
                    pixels.recolour(index, piece.mask, |_| colour);
                }),
                Self::Overdraw => {
                    let mut coats = [0usize; CELLS];
                    back_to_front
                        .flat_map(|piece| set_bits(piece.mask))
                        .for_each(|sample| coats[sample] += 1);
                    for (sample, &coats) in coats.iter().enumerate().filter(|(_, coats)| **coats > 0) {
                        pixels.recolour(index, 1 << sample, |_| {
                            ramp((coats - 1) as f32 / (MOST_OVERDRAW - 1) as f32)
                        });
                    }
                }
                Self::Repairs => {
                    pixels.recolour(index, back_to_front.fold(0, |all, piece| all | piece.mask), muted);
                    pixels.recolour(index, block.repairs[0], |_| AMBER);
                    pixels.recolour(index, block.repairs[1], |_| MAGENTA);
                }
                Self::SortErrors => {}
            }
        }
    }
}

/// Makes `picture` red where it differs from `other`, and grey where both show the same surface.
pub(crate) fn mark_differences(picture: &mut Framebuffer, other: &Framebuffer, background: Background) {
    picture.pixels_mut().par_iter_mut().zip(other.pixels()).for_each(|(pixel, &other)| {
        if *pixel != other {
            *pixel = RED;
        } else if other != background.pixel() {
            *pixel = muted(other);
        }
    });
}

fn ramp(share: f32) -> u32 {
    let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f32;
    let low = (place as usize).min(RAMP.len() - 2);
    let colour = Vec3::from(RAMP[low]).lerp(RAMP[low + 1].into(), place - low as f32).as_u8vec3();
    u32::from_be_bytes([0xff, colour.x, colour.y, colour.z])
}

/// A dim grey that marks stand out from.
fn muted(pixel: u32) -> u32 {
    let [alpha, red, green, blue] = pixel.to_be_bytes().map(u32::from);
    alpha << 24 | ((red + 2 * green + blue) / 6 * 0x01_0101)
}
