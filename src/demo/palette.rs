//! The colours and finishes that the built-in scenes share.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use image::RgbaImage;
use rayon::prelude::*;

use crate::scene::{Material, Texture, Wrap};

pub const CORAL: Vec3 = rgb(0xf0604d);
pub const SAFFRON: Vec3 = rgb(0xf9b934);
pub const TEAL: Vec3 = rgb(0x1fb5a8);
pub const COBALT: Vec3 = rgb(0x3d74db);
pub const PLUM: Vec3 = rgb(0xa559b8);
pub const IVORY: Vec3 = rgb(0xf6eedd);
pub const SAND: Vec3 = rgb(0xe0c9a4);
pub const INK: Vec3 = rgb(0x2b3550);
pub const BRASS: Vec3 = rgb(0xd9a750);
/// The bright colours, in an order in which neighbours differ well.
pub const ACCENTS: [Vec3; 5] = [CORAL, TEAL, SAFFRON, COBALT, PLUM];

/// The colour written `0xRRGGBB`.
pub const fn rgb(hex: u32) -> Vec3 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Vec3::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

/// The colour a `share` of the way along evenly spaced stops.
pub fn gradient(stops: &[Vec3], share: f32) -> Vec3 {
    let along = share.clamp(0.0, 1.0) * (stops.len() - 1) as f32;
    stops[along as usize].lerp(stops[along.ceil() as usize], along.fract())
}

/// A colour that lights do not touch.
pub fn light(colour: Vec3) -> Material {
    Material { unlit: true, ..Material::coloured(colour) }
}

/// A round stain that fades from `opacity` in its middle, for a decal that lies on a floor.
pub fn pool(colour: Vec3, opacity: f32) -> Material {
    let fading = painted(32, Wrap::Clamp, |uv| {
        let inside = (1.0 - (uv - 0.5).length_squared() * 4.4).max(0.0);
        colour.extend(opacity * inside.powi(3))
    });
    Material { unlit: true, layer: 1, ..fading }
}

pub fn shadow() -> Material {
    pool(INK, 0.55)
}

pub fn matte(colour: Vec3) -> Material {
    Material { specular: Vec3::ZERO, ..Material::coloured(colour) }
}

/// Matte, and lit in part by the light that a room throws back.
pub fn plaster(colour: Vec3) -> Material {
    Material { emission: colour * 0.5, ..matte(colour * 0.5) }
}

pub fn glazed(colour: Vec3) -> Material {
    Material { specular: Vec3::splat(0.55), shininess: 70.0, ..Material::coloured(colour) }
}

pub fn metal(colour: Vec3) -> Material {
    Material { specular: colour * 0.8, shininess: 18.0, ..Material::coloured(colour * 0.85) }
}

/// Glass glows a little, so that a pane turned from the light keeps its colour.
pub fn glass(colour: Vec3, opacity: f32) -> Material {
    Material { opacity, emission: colour * 0.6, specular: Vec3::ONE, ..glazed(colour * 0.55) }
}

/// A matte material whose colour and alpha are `paint` of the texture coordinates.
pub fn painted(size: u32, wrap: Wrap, paint: impl Fn(Vec2) -> Vec4 + Sync) -> Material {
    let mut image = RgbaImage::new(size, size);
    image.as_chunks_mut().0.par_iter_mut().enumerate().for_each(|(index, texel)| {
        let (x, y) = (index as u32 % size, index as u32 / size);
        let uv = Vec2::new(x as f32 + 0.5, (size - y) as f32 - 0.5) / size as f32;
        *texel = (paint(uv) * 255.0 + 0.5).to_array().map(|channel| channel as u8);
    });
    Material { texture: Some(Arc::new(Texture::new(&image, [wrap; 2]))), ..matte(Vec3::ONE) }
}
