//! A frame by one of the painter's rivals.

use super::{FrameStats, RenderError, Settings};
use crate::{
    geometry::Frame,
    methods::{Job, Refusal, Work, Workshop},
    paint::{Framebuffer, Style},
    sort::Sort,
};

/// Draws one sample of each pixel by `method`, and adds what that took to `stats`.
pub(super) fn draw(
    method: fn(&mut Job<'_>) -> Result<(), Refusal>,
    workshop: &mut Workshop,
    (frame, settings, style): (&Frame<'_>, &Settings, &Style),
    picture: &mut Framebuffer,
    stats: &mut FrameStats,
) -> Result<(), RenderError> {
    let mut job = workshop.job((frame, style, settings.instructions.level()), picture);
    method(&mut job).map_err(|reason| RenderError::Refused { method: settings.method, reason })?;
    let Work { build, tree, geometry, visibility, shading, surfaces, counts, overlap } = job.work;
    (stats.sort, stats.build) = (Sort::None, build);
    stats.times.cull += tree;
    stats.times.geometry += geometry;
    stats.times.overlap += visibility;
    stats.times.paint += shading;
    stats.counts.polygons += surfaces;
    stats.counts.method += counts;
    stats.counts.overlap += overlap;
    Ok(())
}
