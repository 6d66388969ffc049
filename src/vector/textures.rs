//! The one colour that stands for each textured face's texture.

use fearless_simd::Level;
use glam::{DVec4, Vec4};
use rayon::prelude::*;

use crate::{
    Shade,
    geometry::{Frame, Polygon},
    shade::Swatch,
};

/// The mean texel of each polygon's whole face, so that a face does not show how it was triangulated.
/// It is empty if no polygon has a texture.
pub(super) struct MeanTexels(Vec<Vec4>);

impl MeanTexels {
    pub fn new(frame: &Frame<'_>, polygons: &[Polygon], level: Level) -> Self {
        let sample = |swatch: &mut Swatch<'_>, (number, polygon): (usize, &Polygon)| {
            let face = (polygon.primitive.of.node, frame.primitive(polygon.primitive).face());
            swatch.mean_texel(polygon).map(|(texel, area)| (face, number, texel.as_dvec4() * area, area))
        };
        let sampled =
            polygons.par_iter().enumerate().map_init(|| Swatch::new(frame, Shade::Unlit, level), sample);
        let mut sampled: Vec<_> = sampled.flatten_iter().collect();
        sampled.par_sort_unstable_by_key(|&(face, number, ..)| (face, number));

        let mut means = vec![Vec4::ZERO; if sampled.is_empty() { 0 } else { polygons.len() }];
        for face in sampled.chunk_by(|a, b| a.0 == b.0) {
            let area = face.iter().map(|&(.., area)| area).sum::<f64>().max(f64::MIN_POSITIVE);
            let mean = face.iter().map(|&(.., sum, _)| sum / area).sum::<DVec4>().as_vec4();
            face.iter().for_each(|&(_, number, ..)| means[number] = mean);
        }
        Self(means)
    }

    /// It means nothing for a polygon with no texture.
    pub fn of(&self, polygon: usize) -> Vec4 {
        self.0.get(polygon).copied().unwrap_or_default()
    }
}
