//! The depth buffer (Straßer, 1974; Catmull, 1974).
//!
//! Each sample remembers the nearness of what it shows, and a surface takes the samples where it is
//! nearer. Order does not matter, so nothing is sorted and the cost follows the number of polygons and
//! the area that they cover. The buffer is one tile's, which keeps it in the cache.
//!
//! One depth cannot order several layers. Translucent surfaces are sorted by their middles and blended
//! in that order, as games do, which is wrong where they cross or differ much in size.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    Job, Refusal,
    common::{Sheet, Surface, TileJob, sample},
};
use crate::{
    geometry::{Frame, TILE_SIDE},
    simd::{Floats, Words, bits, dispatch, mask, set_bits},
};

/// Samples tested at once.
const LANES: usize = 16;

pub(crate) fn draw(job: &mut Job<'_>) -> Result<(), Refusal> {
    job.list_scene()?;
    let (frame, level) = (job.frame, job.level);
    job.paint_tiles(|tile| dispatch!(level, simd => draw_tile(simd, &frame, tile)))
}

#[simd]
fn draw_tile<S: Simd>(simd: S, frame: &Frame<'_>, job: &mut TileJob<'_>) {
    let Some(margin) = job.surfaces.iter().map(|surface| surface.margin).reduce(f32::max) else { return };
    let mut buffer = DepthBuffer { nearness: [[0.0; TILE_SIDE]; TILE_SIDE], margin };
    let mut glass = Vec::new();
    for (surface, id) in job.surfaces.iter().zip(0..) {
        if surface.polygon.is_opaque {
            buffer.draw(simd, job, id);
        } else {
            glass.push((middle_depth(frame, surface), surface.contender.precedence, id));
        }
    }
    glass.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    for (_, _, id) in glass {
        buffer.draw(simd, job, id);
    }
}

/// The depth of the whole primitive's middle, which clipping does not change.
fn middle_depth(frame: &Frame<'_>, surface: &Surface) -> f64 {
    let name = surface.polygon.primitive;
    let corners =
        frame.placement(name.of.node).map(|placement| placement.exact_corners(&frame.primitive(name)));
    corners.iter().flatten().map(|corner| corner.z / 3.0).sum()
}

struct DepthBuffer {
    nearness: [[f32; TILE_SIDE]; TILE_SIDE],
    /// Two values within this ratio are too close to call, and go to the coplanar rule.
    margin: f32,
}

impl DepthBuffer {
    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, job: &mut TileJob<'_>, id: u32) {
        job.surfaces[id as usize].for_each_span(
            job.tile,
            #[inline(always)]
            |row, columns| self.draw_span(simd, job, id, row, columns),
        );
    }

    #[inline(always)]
    fn draw_span<S: Simd>(&mut self, simd: S, job: &mut TileJob<'_>, id: u32, row: u32, columns: Range<u32>) {
        let (surface, (start, y)) = (job.surfaces[id as usize], job.sheet.place(columns.start, row));
        let (plane, end) = (surface.polygon.plane, start + columns.len());
        let (first, step) = (plane.at(sample(columns.start, row)) as f32, plane.gradient.x as f32);
        let in_span = u64::MAX >> (TILE_SIDE - columns.len()) << start;
        job.counts.depth_tests += columns.len() as u64;

        for x in (start / LANES..end.div_ceil(LANES)).map(|vector| vector * LANES) {
            let along = Floats::from_fn(simd, |lane| lane as f32) + (x as f32 - start as f32);
            let new = (along * step + first).max(surface.far).min(surface.near);
            let held = &mut self.nearness[y][x..x + LANES];
            let (old, lanes) = (Floats::from_slice(simd, held), (in_span >> x) as u16);
            let mut won = lanes & bits(new.simd_gt(old * self.margin));
            let column = |lane: usize| job.tile.corner.x + (x + lane) as u32;
            let owners = &mut job.sheet.owners(y)[x..x + LANES];
            for lane in set_bits(lanes & !won & bits(old.simd_le(new * self.margin))) {
                won |= u16::from(wins_tie(surface, job.surfaces, owners[lane], column(lane), row)) << lane;
            }

            job.counts.writes += u64::from(won.count_ones());
            if surface.polygon.is_opaque {
                mask(simd, won).select(new, old).store_slice(held);
                let before = Words::from_slice(simd, owners);
                mask(simd, won).select(Words::splat(simd, id), before).store_slice(owners);
            } else {
                set_bits(won).for_each(|lane| job.sheet.glaze(id, row, column(lane)..column(lane) + 1));
            }
        }
    }
}

fn wins_tie(surface: &Surface, surfaces: &[&Surface], owner: u32, column: u32, row: u32) -> bool {
    owner == Sheet::NOBODY || surface.is_in_front(surfaces[owner as usize], sample(column, row))
}
