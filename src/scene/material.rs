//! What a surface looks like.

use std::sync::Arc;

use glam::{Affine2, Vec3};

use super::Texture;

/// A surface's look. Colours are sRGB values from 0 to 1, and are lit and blended as such.
#[derive(Clone, Debug)]
pub struct Material {
    /// The name in the file.
    pub name: String,
    /// Multiplies the texture and the vertex colours.
    pub colour: Vec3,
    /// 1 hides what lies behind, 0 is invisible. Multiplies the texture's alpha.
    pub opacity: f32,
    /// The colour of highlights.
    pub specular: Vec3,
    /// The Blinn-Phong exponent: higher gives smaller highlights.
    pub shininess: f32,
    /// Added to the lit colour.
    pub emission: Vec3,
    /// Colour and alpha.
    pub texture: Option<Arc<Texture>>,
    /// Applied to texture coordinates when a mesh is built.
    pub uv_transform: Affine2,
    /// If set, texture alpha at or above it is opaque, and below it clear.
    pub alpha_cutoff: Option<f32>,
    /// The format says that back faces are not drawn.
    pub one_sided: bool,
    /// Lights do not touch it.
    pub unlit: bool,
    /// Of two coplanar faces, the one with the higher layer is on top.
    pub layer: i8,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            colour: Vec3::splat(0.8),
            opacity: 1.0,
            specular: Vec3::splat(0.18),
            shininess: 40.0,
            emission: Vec3::ZERO,
            texture: None,
            uv_transform: Affine2::IDENTITY,
            alpha_cutoff: None,
            one_sided: false,
            unlit: false,
            layer: 0,
        }
    }
}

impl Material {
    /// An opaque material of one colour.
    pub fn coloured(colour: Vec3) -> Self {
        Self { colour, ..Self::default() }
    }

    /// Whether nothing shows through it anywhere.
    pub fn is_opaque(&self) -> bool {
        self.opacity >= 1.0 && self.texture.as_ref().is_none_or(|texture| texture.is_opaque())
    }
}
