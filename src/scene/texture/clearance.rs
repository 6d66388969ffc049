//! How far each part of a cut-out texture lies from anything that shows.
//!
//! A card of leaves or a fence is mostly clear. One look here rules out what would take two bilinear
//! samples a pixel to find.

use std::collections::VecDeque;

use fearless_simd::{prelude::*, u8x16};
use glam::{IVec2, UVec2, Vec2};
use image::RgbaImage;
use itertools::iproduct;

use crate::simd::{Floats, Ints, bits};

/// With less of the texture ruled out than this, looking costs more than it saves.
const LEAST_CLEAR_SHARE: f32 = 0.2;

const PLACES: usize = (Clearance::MOST_CELLS * Clearance::MOST_CELLS) as usize;

/// A coarse grid over a texture, bottom row first.
#[derive(Debug)]
pub(crate) struct Clearance {
    cells: Vec2,
    last_cell: IVec2,
    /// For each, how many whole cells lie between it and any that shows, along either axis.
    gaps: Box<[u8; PLACES]>,
    /// The shorter side of a cell, in texels.
    cell_side: f32,
    /// How far a trilinear sample reads, in texels of its finer level.
    pub filter_reach: f32,
}

/// Sixteen of its cells.
pub(crate) struct Cells<'a, S: Simd> {
    of: &'a Clearance,
    places: Ints<S>,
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
        // That is one and a half of the coarser level's. Where halving rounds down, they are up to twice
        // as wide, and take in one more.
        let filter_reach = if size.x.is_power_of_two() && size.y.is_power_of_two() { 3.0 } else { 10.0 };
        (clear >= LEAST_CLEAR_SHARE).then_some(Self {
            cells: cells.as_vec2(),
            last_cell: cells.as_ivec2() - 1,
            gaps,
            cell_side: cell_size.min_element(),
            filter_reach,
        })
    }

    /// The cells at some places, from 0 to 1.
    #[inline(always)]
    pub fn cells<S: Simd>(&self, [u, v]: [Floats<S>; 2]) -> Cells<'_, S> {
        let column = (u * self.cells.x).to_int::<Ints<S>>().min(self.last_cell.x);
        let row = (v * self.cells.y).to_int::<Ints<S>>().min(self.last_cell.y);
        Cells { of: self, places: row * Self::MOST_CELLS as i32 + column }
    }
}

impl<S: Simd> Cells<'_, S> {
    /// A bit for each that has only clear texels within some distance.
    #[inline(always)]
    pub fn are_clear_within(&self, texels: Floats<S>) -> u16 {
        let gaps = u8x16::from_fn(
            texels.simd,
            #[inline(always)]
            |lane| self.of.gaps[self.places.as_array()[lane] as usize % PLACES],
        );
        let (low, high) = gaps.widen();
        let (low, high) = low.combine(high).widen();
        bits(
            texels
                .simd_lt(low.combine(high).bitcast::<Ints<S>>().to_float::<Floats<S>>() * self.of.cell_side),
        )
    }
}
