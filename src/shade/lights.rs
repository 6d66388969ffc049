//! A key, a fill and a rim light that follow the camera.
//!
//! Directions are unit vectors towards the light, as right, up and forward. The lights and the eye
//! count as infinitely far, so the light on a surface depends on its normal alone.

use fearless_simd::prelude::*;
use glam::Vec3;

use crate::simd::{Floats, Ints, Vectors};

/// From above the camera's left shoulder.
const KEY: Vec3 = Vec3::new(-0.424, 0.606, -0.673);
/// Halfway between the key light and the eye: the normal that shows a highlight.
const HIGHLIGHT: Vec3 = Vec3::new(-0.2318, 0.3313, -0.9146);
/// From low on the right.
const FILL: Vec3 = Vec3::new(0.743, -0.159, -0.650);
/// From behind and above, to part a model from a dark background.
const RIM: Vec3 = Vec3::new(0.498, 0.548, 0.672);

const AMBIENT: f32 = 0.27;
const KEY_STRENGTH: f32 = 0.74;
const FILL_STRENGTH: f32 = 0.24;
const RIM_STRENGTH: f32 = 0.34;

/// The light that falls on sixteen points.
#[derive(Clone, Copy)]
pub(super) struct Light<S: Simd> {
    /// Multiplies the surface's colour.
    pub diffuse: Floats<S>,
    /// 1 less the cosine of the angle from the highlight.
    pub off_highlight: Floats<S>,
}

/// What is known of the light on sixteen points before they are shaded.
#[derive(Clone, Copy)]
pub(super) enum Lighting<S: Simd> {
    /// All lie on flat faces, which are lit once a tile.
    Found(Light<S>),
    /// It is found only for strips that prove to show.
    Normals(Vectors<S>),
}

impl<S: Simd> Lighting<S> {
    #[inline(always)]
    pub fn light(&self) -> Light<S> {
        match *self {
            Self::Found(light) => light,
            Self::Normals(normals) => Light::on(normals),
        }
    }
}

impl<S: Simd> Light<S> {
    /// `normals` may have any length, and face the camera.
    #[inline(always)]
    pub fn on(normals: Vectors<S>) -> Self {
        let per_length = (normals.dot(normals) + f32::MIN_POSITIVE).sqrt().recip();
        let direct = positive_part(normals.along(KEY * KEY_STRENGTH))
            + positive_part(normals.along(FILL * FILL_STRENGTH))
            + positive_part(normals.along(RIM * RIM_STRENGTH));
        Self {
            diffuse: direct * per_length + AMBIENT,
            off_highlight: normals.along(-HIGHLIGHT) * per_length + 1.0,
        }
    }

    /// Blinn's highlight, from 0 to 1. Both cosⁿ and (1 - n(1 - cos) / 8)⁸ are close to
    /// exp(-n(1 - cos)), and the second needs no power function.
    #[inline(always)]
    pub fn highlight(&self, shininess: f32) -> Floats<S> {
        // The floor keeps the eighth power clear of subnormal numbers, which are slow.
        let root = (self.off_highlight * (shininess / -8.0) + 1.0).max(1e-3);
        let fourth = (root * root) * (root * root);
        fourth * fourth
    }
}

/// Comparing the bits as integers leaves the processor's multipliers, which are the bottleneck, free.
#[inline(always)]
fn positive_part<S: Simd>(value: Floats<S>) -> Floats<S> {
    value.bitcast::<Ints<S>>().max(0).bitcast()
}
