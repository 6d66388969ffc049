//! What lies under a pixel.

use glam::{DVec3, UVec2};

use super::{Renderer, Settings};
use crate::{
    geometry::{Grid, Size, polygons},
    overlap::Contender,
    scene::{Camera, NodeId, Primitive, Scene},
};

/// The nearest primitive at a pixel, translucent or not.
#[derive(Clone, Copy, Debug)]
pub struct Hit<'a> {
    /// The node that places it.
    pub node: NodeId,
    /// The primitive, with its face, part and material.
    pub primitive: Primitive<'a>,
    /// Where the pixel's ray meets it, in the world.
    pub point: DVec3,
}

impl Renderer {
    /// Finds what a picture of `size` shows in column `x` of row `y`.
    pub fn pick<'a>(
        scene: &'a Scene,
        camera: &Camera,
        settings: &Settings,
        size: Size,
        x: u32,
        y: u32,
    ) -> Option<Hit<'a>> {
        camera.validate().ok().filter(|_| x < size.width() && y < size.height())?;
        let (frame, pixel) = (settings.frame(scene, camera, size), UVec2::new(x, y));
        let sample = pixel.as_dvec2() + 0.5;
        let (_, polygon) = polygons(&frame, &Grid { low: pixel, high: pixel + 1, columns: 1, rows: 1 })
            .into_iter()
            .map(|polygon| polygon.widened(&frame.view))
            .filter(|polygon| polygon.span(y).contains(&x))
            .map(|polygon| (Contender::of(&frame, &polygon), polygon))
            .reduce(
                |best, next| if next.0.lead_over(&best.0, sample).at(sample) > 0.0 { next } else { best },
            )?;
        Some(Hit {
            node: NodeId(polygon.primitive.of.node),
            primitive: frame.primitive(polygon.primitive),
            point: frame.view.to_world(sample.extend(polygon.plane.at(sample))),
        })
    }
}
