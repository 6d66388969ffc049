//! The depth-sorting method on whole polygons (Newell, Newell and Sancha, 1972).
//!
//! It is the painter as textbooks give it: one order for the whole frame, found from the polygons'
//! outlines and planes, with no regard to pixels. [`whole`] finds the order, and this paints it.

use std::time::Instant;

use rayon::prelude::*;

use super::{Job, Refusal, bsp::paint_in_order, common::Surface};
use crate::{
    geometry::{Polygon, SUBPIXELS, View},
    overlap::whole,
    scene::Shape,
};

pub(crate) fn draw(job: &mut Job<'_>) -> Result<(), Refusal> {
    let (start, frame) = (Instant::now(), job.frame);
    // Lines cross each other and every face that they lie in, and would need millions of splits.
    let faces =
        whole::gather(&frame, &job.grid)?.into_par_iter().filter(|polygon| polygon.shape == Shape::Triangle);
    let rings = faces.flat_map_iter(|polygon| snapped(polygon, &frame.view));
    let (ordered, counts) = whole::order(&frame, rings.collect(), &job.grid)?;
    let ordering = start.elapsed();
    job.list(&ordered, |polygons, surfaces| {
        surfaces.extend(polygons.iter().filter_map(|polygon| Surface::new(&frame, polygon.clone())));
    })?;
    job.list_strokes()?;
    job.paint_tiles(paint_in_order)?;
    job.work.geometry = job.work.geometry.saturating_sub(ordering);
    job.work.visibility += ordering;
    job.work.overlap = counts;
    Ok(())
}

/// A polygon with its corners snapped as the painter's are, so that both close the same hairline
/// gaps. Snapping can dent a clipped ring, so that comes back as a fan of triangles.
fn snapped(mut polygon: Polygon, view: &View) -> impl Iterator<Item = Polygon> + use<> {
    let steps = f64::from(SUBPIXELS);
    for corner in &mut polygon.corners {
        *corner =
            (((corner.truncate() - view.centre) * steps).round() / steps + view.centre).extend(corner.z);
    }
    (2..polygon.corners.len()).map(move |last| Polygon {
        corners: [0, last - 1, last].iter().map(|&corner| polygon.corners[corner]).collect(),
        ..polygon
    })
}
