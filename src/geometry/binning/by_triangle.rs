//! Bins the primitives of a large or a clipped cluster by their own outlines.

use std::num::NonZeroU32;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::{DVec3, Vec3};

use super::{
    Binner, Visit, halves,
    share::{Corners, Span},
};
use crate::{
    geometry::{
        TILE_SIDE, Tile,
        clip::inside,
        coverage::SampleRects,
        project::{SUBPIXELS, Sides, Triangles},
    },
    scene::Shape,
    simd::{Floats, Ints, Vectors, bits, greatest, least, mask, set_bits, splat, three},
};

impl Binner<'_> {
    /// Gives each tile the primitives whose rectangles and edges do not rule it out.
    #[simd]
    pub fn add_triangles<S: Simd>(&mut self, simd: S, visit: Visit, sides: Sides, corners: [Vectors<S>; 3]) {
        let grid = self.grid;
        for half in 0..halves(sides.shape) {
            let triangles = Triangles::project(&self.frame.view, corners, sides.shape, half);
            let facing = triangles.facing(sides);
            let rects = SampleRects::new(&triangles, Tile { corner: grid.low, size: grid.high - grid.low });
            let lanes = visit.lanes & facing.drawn & rects.occupied();
            if lanes == 0 {
                continue;
            }
            let [columns, rows] = rects.around(lanes).map(Span);
            let (near, far) = (greatest(triangles.nearness), least(triangles.nearness));

            // Each edge is tested at the tile's corner that favours it most, with a pixel to spare.
            let edges = three!(from => triangles.edge(from, facing.clockwise));
            let reach = (TILE_SIDE / 2 + 1) as f32 * SUBPIXELS;
            let favour = three!(edge => (edges[edge][0].abs() + edges[edge][1].abs()) * reach);
            for row in rows.tiles() {
                let (in_row, y) = (lanes & reaching(rects.rows, row), middle(row, grid.low.y));
                let on_row = three!(edge => (-triangles.y[edge] + y) * edges[edge][1]);
                for column in columns.tiles() {
                    let x = middle(column, grid.low.x);
                    let values = three!(edge => (-triangles.x[edge] + x) * edges[edge][0] + on_row[edge]);
                    let lanes = in_row
                        & reaching(rects.columns, column)
                        & bits(least(three!(edge => values[edge] + favour[edge])).simd_ge(0.0));
                    if lanes != 0 {
                        // Each edge's value is the weight of the corner across from it.
                        let (weights, [a, b, c]) = (Vectors::new(values), triangles.nearness);
                        let in_middle = weights.dot(Vectors::new([c, a, b])) / weights.along(Vec3::ONE);
                        let (nearness, typical) = (
                            greatest_of(near, lanes),
                            greatest_of(in_middle.max_precise(far).min(near), lanes),
                        );

                        let visit = Visit { lanes, nearness, typical, part: visit.part + half, ..visit };
                        self.share.push(grid, (column, row), (columns, rows), visit);
                    }
                }
            }
        }
    }

    /// The same for a cluster of which some primitives may need clipping.
    #[simd]
    pub fn add_clipped<S: Simd>(&mut self, simd: S, visit: Visit, sides: Sides, corners: [Vectors<S>; 3]) {
        let (mut seen, mut whole) = (visit.lanes, visit.lanes);
        for (&outer, &guard) in self.frustum.seen.iter().zip(&self.frustum.unclipped) {
            seen &= bits(greatest(three!(corner => inside(corners[corner], outer))).simd_ge(0.0));
            whole &= bits(least(three!(corner => inside(corners[corner], guard))).simd_ge(0.0));
        }
        self.add_triangles(simd, Visit { lanes: seen & whole, ..visit }, sides, corners);

        let first = self.share.fragments.len();
        let rounds = self.clip(&three!(corner => corners[corner].to_lanes()), sides.shape, seen & !whole);
        for (index, lanes) in (first..self.share.fragments.len()).zip(rounds) {
            let part = (index - first + 1) as u8 * halves(sides.shape);
            let (share, fragment) = (self.share.index, NonZeroU32::new(index as u32 + 1));
            let visit = Visit { lanes, part, share, fragment, ..visit };
            self.add_triangles(simd, visit, sides, self.share.fragment_corners(simd, index));
        }
    }

    /// Clips the primitives in `lanes` and stores their fragments: each one's nth fragment keeps its
    /// lane, in the nth round. Returns each round's lanes.
    fn clip(&mut self, corners: &Corners, shape: Shape, lanes: u16) -> [u16; Visit::PARTS as usize - 1] {
        let (fragments, mut rounds) = (&mut self.share.fragments, [0; _]);
        let first = fragments.len();
        for lane in set_bits(lanes) {
            let whole = three!(corner => DVec3::from(three!(axis => corners[corner][axis].0[lane].into())));
            let ring = self.frustum.guard.clip(&whole[..shape.corner_count()]);
            let count =
                if shape == Shape::Triangle { ring.len().saturating_sub(2) } else { ring.len().min(1) };
            fragments.resize(fragments.len().max(first + count), Corners::default());
            for (round, fragment) in fragments[first..first + count].iter_mut().enumerate() {
                rounds[round] |= 1 << lane;
                for (stored, index) in fragment.iter_mut().zip([0, round + 1, round + 2]) {
                    let point = ring[index.min(ring.len() - 1)].as_vec3();
                    (0..3).for_each(|axis| stored[axis].0[lane] = point[axis]);
                }
            }
        }
        rounds
    }
}

#[inline(always)]
fn greatest_of<S: Simd>(nearness: Floats<S>, lanes: u16) -> f32 {
    mask(nearness.simd, lanes).select(nearness, splat(nearness.simd, 0.0)).reduce_max()
}

/// The snapped coordinate of the middle of a column or a row of tiles.
#[inline(always)]
fn middle(tile: i32, grid_start: u32) -> f32 {
    (tile as usize * TILE_SIDE + TILE_SIDE / 2 + grid_start as usize) as f32 * SUBPIXELS
}

/// The spans of samples that reach a column or a row of tiles.
#[inline(always)]
fn reaching<S: Simd>([first, last]: [Ints<S>; 2], tile: i32) -> u16 {
    let start = tile * TILE_SIDE as i32;
    bits(first.simd_lt(start + TILE_SIDE as i32) & last.simd_ge(start))
}
