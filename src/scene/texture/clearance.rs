//! How far each part of a cut-out texture lies from anything that shows.
//!
//! A card of leaves or a fence is mostly clear. One look here rules out what would take two bilinear
//! samples a pixel to find.

use std::collections::VecDeque;

use glam::{IVec2, UVec2, Vec2};
use image::RgbaImage;
use itertools::iproduct;

/// Cells along the longer side. They then fit the nearest cache, and their distances a byte.
const MOST_CELLS: u32 = 128;
/// With less of the texture ruled out than this, looking costs more than it saves.
const LEAST_CLEAR_SHARE: f32 = 0.2;

/// A coarse grid over a texture, bottom row first.
#[derive(Debug)]
pub(crate) struct Clearance {
    pub cells: UVec2,
    /// For each, how many whole cells lie between it and any that shows, along either axis.
    gaps: Vec<u8>,
    /// The shorter side of a cell, in texels.
    pub cell_side: f32,
}

impl Clearance {
    /// It is `None` unless much of the image is clear. Distances run round the edges, which can only
    /// shorten them, so they hold for every kind of wrap.
    pub(super) fn new(image: &RgbaImage) -> Option<Self> {
        let size = UVec2::from(image.dimensions());
        let cells = (size / size.max_element().div_ceil(MOST_CELLS)).max(UVec2::ONE);
        let cell_size = size.as_vec2() / cells.as_vec2();
        let place = |cell: IVec2| (cell.y * cells.x as i32 + cell.x) as usize;
        let (mut distances, mut front) = (vec![u8::MAX; cells.element_product() as usize], VecDeque::new());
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
        let gaps: Vec<_> = distances.into_iter().map(|distance| distance.saturating_sub(1)).collect();
        let clear = gaps.iter().filter(|&&gap| gap > 0).count() as f32 / gaps.len() as f32;
        (clear >= LEAST_CLEAR_SHARE).then_some(Self { cells, gaps, cell_side: cell_size.min_element() })
    }

    /// The gap round a cell, counted row by row; 0 for a place that is none.
    #[inline(always)]
    pub fn gap(&self, place: i32) -> u8 {
        self.gaps.get(place as usize).copied().unwrap_or(0)
    }
}
