//! The plane-side test on a block's samples, with planes found only for polygons that need them.

use fearless_simd::prelude::*;
use glam::DVec2;

use super::Contender;
use crate::{
    geometry::{DepthPlane, Frame, Packs, PolygonId, STRIPS, strip_samples},
    scene::CLUSTER_SIZE,
    simd::{Floats, bits},
};

/// The polygons of a tile that have been in doubt.
#[derive(Debug, Default)]
pub(super) struct Contenders {
    /// By pack and lane: 1 + the place in `known`, or 0.
    places: Vec<[u32; CLUSTER_SIZE]>,
    known: Vec<Contender>,
}

impl Contenders {
    pub fn clear(&mut self) {
        self.places.clear();
        self.known.clear();
    }

    /// The samples of the block at `corner` where `polygon` is in front of `other`.
    #[inline(always)]
    pub fn in_front<S: Simd>(
        &mut self,
        simd: S,
        (frame, packs): (&Frame<'_>, &Packs),
        [polygon, other]: [PolygonId; 2],
        corner: DVec2,
    ) -> u64 {
        let [polygon, other] = [self.place(frame, packs, polygon), self.place(frame, packs, other)];
        let lead = self.known[polygon].lead_over(&self.known[other], corner);
        let mut in_front = 0;
        for (strip, values) in on_cells(simd, &lead, corner, 1.0).into_iter().enumerate() {
            in_front |= u64::from(bits(values.simd_gt(0.0))) << (16 * strip);
        }
        in_front
    }

    #[inline(always)]
    pub fn plane(&mut self, frame: &Frame<'_>, packs: &Packs, polygon: PolygonId) -> DepthPlane {
        let place = self.place(frame, packs, polygon);
        self.known[place].plane
    }

    #[inline(always)]
    fn place(&mut self, frame: &Frame<'_>, packs: &Packs, polygon: PolygonId) -> usize {
        match self.places.get(polygon.pack()).map(|places| places[polygon.lane()]) {
            None | Some(0) => self.add(frame, packs, polygon),
            Some(place) => place as usize - 1,
        }
    }

    fn add(&mut self, frame: &Frame<'_>, packs: &Packs, polygon: PolygonId) -> usize {
        let (pack, placement) = packs.get(polygon.pack());
        let primitive = frame.primitive(packs.primitive(polygon));
        let plane = DepthPlane::new(&frame.view, placement.exact_corners(&primitive), primitive.shape());
        let is_front = pack.front >> polygon.lane() & 1 == 1;
        self.known.push(Contender::new(&frame.view, &primitive, plane, placement.start.face, is_front));
        self.places.resize(packs.len(), [0; CLUSTER_SIZE]);
        self.places[polygon.pack()][polygon.lane()] = self.known.len() as u32;
        self.known.len() - 1
    }
}

/// A plane's values at 8×8 points `spacing` pixels apart, from `corner`.
#[inline(always)]
pub(super) fn on_cells<S: Simd>(
    simd: S,
    plane: &DepthPlane,
    corner: DVec2,
    spacing: f64,
) -> [Floats<S>; STRIPS] {
    let [x, y] = strip_samples(simd, 0, 0);
    let step = (plane.gradient * spacing).as_vec2();
    let first =
        x.to_float::<Floats<S>>() * step.x + y.to_float::<Floats<S>>() * step.y + plane.at(corner) as f32;
    [first, first + step.y * 2.0, first + step.y * 4.0, first + step.y * 6.0]
}
