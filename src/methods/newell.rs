//! The depth-sorting method on whole polygons (Newell, Newell and Sancha, 1972).
//!
//! It is the painter as textbooks give it: one order for the whole frame, found from the polygons'
//! outlines and planes, with no regard to pixels. [`whole`] finds the order, and this paints it.

use std::time::Instant;

use super::{Job, Refusal, bsp::paint_in_order, common::Surface};
use crate::overlap::whole;

pub(crate) fn draw(job: &mut Job<'_>) -> Result<(), Refusal> {
    let (start, frame) = (Instant::now(), job.frame);
    let (ordered, counts) = whole::order(&frame, &job.grid)?;
    let ordering = start.elapsed();
    job.list(&ordered, |polygons, surfaces| {
        surfaces.extend(polygons.iter().filter_map(|polygon| Surface::new(&frame, polygon.clone())));
    })?;
    job.paint_tiles(paint_in_order);
    job.work.geometry = job.work.geometry.saturating_sub(ordering);
    job.work.visibility += ordering;
    job.work.overlap = counts;
    Ok(())
}
