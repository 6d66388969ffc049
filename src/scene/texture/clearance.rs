//! How far each part of a cut-out texture lies from anything that shows.
//!
//! A card of leaves or a fence is mostly clear. One look here rules out what would take two bilinear
//! samples a pixel to find.

use std::collections::VecDeque;

use fearless_simd::{prelude::*, u8x16};
use glam::{IVec2, UVec2, Vec2};
use image::RgbaImage;
use itertools::iproduct;

use crate::simd::{Floats, Ints, splat};

/// With less of the texture ruled out than this, looking costs more than it saves.
const LEAST_CLEAR_SHARE: f32 = 0.2;

const PLACES: usize = (Clearance::MOST_CELLS * Clearance::MOST_CELLS) as usize;

/// A coarse grid over a texture, bottom row first.
#[derive(Debug)]
pub(crate) struct Clearance {
    cells: UVec2,
    /// For each, how many whole cells lie between it and any that shows, along either axis.
    gaps: Box<[u8; PLACES]>,
    /// The shorter side of a cell, in texels.
    cell_side: f32,
}

impl Clearance {
    /// Along the longer side. They then fit the nearest cache, and their distances a byte.
    const MOST_CELLS: u32 = 128;

    /// It is `None` unless much of the image is clear. Distances run round the edges, which can only
    /// shorten them, so they hold for every kind of wrap.
    pub(super) fn new(image: &RgbaImage) -> Option<Self> {
        let size = UVec2::from(image.dimensions());
        let cells = (size / size.max_element().div_ceil(Self::MOST_CELLS)).max(UVec2::ONE);
        let cell_size = size.as_vec2() / cells.as_vec2();
        let place = |cell: IVec2| (cell.y * Self::MOST_CELLS as i32 + cell.x) as usize;
        let (mut distances, mut front) = ([u8::MAX; PLACES], VecDeque::new());
        for (x, y, _) in image.enumerate_pixels().filter(|(.., texel)| texel[3] > 0) {
            let cell = (Vec2::new(x as f32 + 0.5, (size.y - y) as f32 - 0.5) / cell_size).as_ivec2();
            if std::mem::take(&mut distances[place(cell)]) != 0 {
                front.push_back(cell);
            }
        }
        while let Some(cell) = front.pop_front() {
            for (right, up) in iproduct!(-1..=1, -1..=1) {
                let next = (cell + IVec2::new(right, up)).rem_euclid(cells.as_ivec2());
                if distances[place(next)] == u8::MAX {
                    distances[place(next)] = distances[place(cell)] + 1;
                    front.push_back(next);
                }
            }
        }
        let gaps = Box::new(distances.map(|distance| distance.saturating_sub(1)));
        let is_clear = |&(x, y): &(u32, u32)| gaps[place(UVec2::new(x, y).as_ivec2())] > 0;
        let clear = iproduct!(0..cells.x, 0..cells.y).filter(is_clear).count() as f32
            / cells.element_product() as f32;
        (clear >= LEAST_CLEAR_SHARE).then_some(Self { cells, gaps, cell_side: cell_size.min_element() })
    }

    /// How many texels round some places, from 0 to 1, are clear.
    #[inline(always)]
    pub fn gaps<S: Simd>(&self, [u, v]: [Floats<S>; 2]) -> Floats<S> {
        let cells = self.cells.as_ivec2();
        let column = (u * cells.x as f32).to_int::<Ints<S>>().min(cells.x - 1);
        let row = (v * cells.y as f32).to_int::<Ints<S>>().min(cells.y - 1);
        let places = row * Self::MOST_CELLS as i32 + column;
        let gaps = u8x16::from_fn(
            places.simd,
            #[inline(always)]
            |lane| self.gaps[places.as_array()[lane] as usize % PLACES],
        );
        let ((low, high), simd) = (gaps.widen(), places.simd);
        let (low, high) = low.combine(high).widen();
        low.combine(high).bitcast::<Ints<S>>().to_float::<Floats<S>>() * splat(simd, self.cell_side)
    }
}
