//! A material as one frame shades it.

use fearless_simd::prelude::*;
use glam::{Vec3, Vec4};

use super::{
    Attributes, Colours, Needs, Shade,
    sampler::{TexelSums, WHITE},
};
use crate::{
    geometry::Frame,
    scene::{Lanes, Material, Mesh, Shape, Texture},
    simd::{Vectors, splat, three},
};

/// Below this a highlight would wash over the whole surface. Exporters write `Ns 0` for none.
const LEAST_SHININESS: f32 = 8.0;

/// How attributes become colour.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Look<'a> {
    /// Premultiplied red, green, blue and alpha. A texel's sums times this run from 0 to 255.
    colour: Vec4,
    /// These two are `None` if they are black, and then cost nothing.
    specular: Option<Vec3>,
    emission: Option<Vec3>,
    shininess: f32,
    pub texture: Option<&'a Texture>,
    alpha_cutoff: Option<f32>,
    pub needs: Needs,
}

impl<'a> Look<'a> {
    /// The look of a mesh's primitives of one shape and material. Lines and points take no light
    /// and no texture.
    pub fn new(
        frame: &Frame<'_>,
        shade: Shade,
        (mesh, material): (&Mesh, &'a Material),
        shape: Shape,
    ) -> Self {
        let is_face = shape == Shape::Triangle;
        let texture = material.texture.as_deref().filter(|_| is_face);
        let light = is_face && !material.unlit && shade != Shade::Unlit;
        let unit = |colour: Vec3| colour.max(Vec3::ZERO).min(Vec3::ONE);
        let unless_black = |colour: Vec3| (colour != Vec3::ZERO).then_some(colour);
        let opacity = (material.opacity * frame.view.settings.opacity).clamp(0.0, 1.0);
        // A broad highlight is dimmed, as it spreads the same light over more of the surface.
        let gloss = (material.shininess / (4.0 * LEAST_SHININESS)).clamp(0.0, 1.0);
        Self {
            colour: unit(material.colour).extend(1.0) * opacity * (255.0 / WHITE),
            specular: unless_black(unit(material.specular) * gloss),
            emission: unless_black(unit(material.emission)),
            shininess: material.shininess.max(LEAST_SHININESS),
            texture,
            alpha_cutoff: material.alpha_cutoff,
            needs: Needs { light, texture: texture.is_some(), tint: !mesh.colours.is_empty() },
        }
    }

    /// From 0 to 1.
    pub(super) fn opacity(&self) -> f32 {
        self.colour.w * (WHITE / 255.0)
    }

    #[inline(always)]
    pub(super) fn shade<S: Simd>(&self, attributes: &Attributes<S>, texels: &TexelSums<S>) -> Colours<S> {
        let white = splat(attributes.tint.simd, WHITE);
        let white = Colours { rgb: Vectors::new([white; 3]), alpha: white };
        let mut base = if self.needs.texture { self.cut_out(texels.fine_colours()) } else { white };
        if self.needs.tint {
            base.rgb = base.rgb * Colours::unpack(attributes.tint).rgb * Vec3::splat(1.0 / 255.0);
        }
        let (mut rgb, alpha) = (base.rgb * self.colour.truncate(), base.alpha * self.colour.w);
        if self.needs.light {
            // Each arm finds the light itself, so that a matt look compiles without the highlight's part.
            let mut lit = match self.specular {
                None => rgb * attributes.lighting.light().diffuse,
                Some(specular) => {
                    let light = attributes.lighting.light();
                    rgb * light.diffuse
                        + Vectors::new([light.highlight(self.shininess) * alpha; 3]) * specular
                }
            };
            if let Some(emission) = self.emission {
                lit = lit + Vectors::new([alpha; 3]) * emission;
            }
            // Positive floats order as their bits do, and a NaN's are greater than any.
            rgb =
                Vectors::new(three!(channel => lit.axes()[channel].to_bits().min(alpha.to_bits()).bitcast()));
        }
        Colours { rgb, alpha }
    }

    /// The mean of some samples of the texture: premultiplied red, green, blue and alpha, from 0 to 1.
    #[inline(always)]
    pub(super) fn mean_texel<S: Simd>(&self, samples: &TexelSums<S>) -> Vec4 {
        let texels = self.cut_out(samples.fine_colours());
        let mean = |Lanes(values): Lanes<f32>| values.iter().sum::<f32>() / values.len() as f32;
        Vec3::from(texels.rgb.to_lanes().map(mean)).extend(mean(Lanes::of(texels.alpha))) / WHITE
    }

    /// The same with one texel in place of any texture. Its alpha is rounded coarsely, so that
    /// neighbouring faces often share it.
    pub(super) fn with_texel(self, texel: Vec4) -> Self {
        const ALPHA_STEPS: f32 = 8.0;
        if !self.needs.texture {
            return self;
        }
        let alpha = (texel.w * ALPHA_STEPS).round() / ALPHA_STEPS;
        Self {
            colour: self.colour * (texel.truncate() / texel.w.max(f32::MIN_POSITIVE)).extend(1.0) * alpha,
            texture: None,
            needs: Needs { texture: false, ..self.needs },
            ..self
        }
    }

    /// Makes each texel opaque or clear, if the material asks for that.
    #[inline(always)]
    fn cut_out<S: Simd>(&self, texels: Colours<S>) -> Colours<S> {
        let Some(cutoff) = self.alpha_cutoff else { return texels };
        // A wholly clear texel has no colour to keep, whatever the cutoff.
        let (simd, is_kept) =
            (texels.alpha.simd, texels.alpha.simd_ge((cutoff * WHITE).max(f32::MIN_POSITIVE)));
        let alpha = is_kept.select(splat(simd, WHITE), splat(simd, 0.0));
        Colours { rgb: texels.rgb * (alpha / texels.alpha.max(WHITE / 255.0)), alpha }
    }
}
