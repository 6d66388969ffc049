//! One polygon's colour at any place, for drawings, which have no pixels and no textures.

use std::iter;

use fearless_simd::{Level, prelude::*};
use fearless_simd_macros::simd;
use glam::{DVec2, Vec3, Vec4};

use super::{
    Attributes, Look, Samples, Shade, Surface,
    sampler::{Lookup, TexelSums},
};
use crate::{
    geometry::{Frame, Pack, Packs, Placement, Polygon, STRIPS, Tile},
    scene::{CLUSTER_SIZE, Lanes, Texture},
    simd::dispatch,
};

/// As many places as are shaded at once.
pub(crate) type Places = [DVec2; CLUSTER_SIZE];

/// Shades one polygon at a time, as the painter would if its texture had one colour.
pub(crate) struct Swatch<'a> {
    frame: &'a Frame<'a>,
    shade: Shade,
    level: Level,
    packs: Packs,
    surface: Surface,
    tile: Tile,
}

/// A [`Swatch`] set to one polygon.
pub(crate) struct Finish<'a> {
    swatch: &'a Swatch<'a>,
    look: Look<'a>,
    lane: usize,
}

impl<'a> Swatch<'a> {
    pub fn new(frame: &'a Frame<'a>, shade: Shade, level: Level) -> Self {
        let (packs, surface, tile) = Default::default();
        Self { frame, shade, level, packs, surface, tile }
    }

    /// `texel` stands for the polygon's texture, if it has one.
    pub fn of(&mut self, polygon: &Polygon, texel: Vec4) -> Finish<'_> {
        self.set(polygon, self.look(polygon).with_texel(texel))
    }

    /// The mean of a polygon's texture, if it has one, and its area.
    pub fn mean_texel(&mut self, polygon: &Polygon) -> Option<(Vec4, f64)> {
        let look = self.look(polygon);
        let (texture, (places, area)) = (look.texture?, spread_over(polygon));
        let finish = self.set(polygon, look);
        Some((dispatch!(finish.swatch.level, simd => finish.mean_texel(simd, texture, &places, area)), area))
    }

    fn look(&self, polygon: &Polygon) -> Look<'a> {
        let (mesh, primitive) =
            (self.frame.mesh(polygon.primitive.of.node), self.frame.primitive(polygon.primitive));
        Look::new(self.frame, self.shade, (mesh, primitive.material()), polygon.shape)
    }

    fn set(&mut self, polygon: &Polygon, look: Look<'a>) -> Finish<'_> {
        let (frame, name) = (self.frame, polygon.primitive);
        if look.needs != Default::default() {
            // Planes are in `f32`, so they must start near the polygon.
            self.tile.corner = polygon.corners[0].truncate().max(DVec2::ZERO).as_uvec2();
            self.packs.clear();
            self.packs.enter(frame, name.of.node);
            let pack = self.packs.push(name.of, if polygon.is_front { u16::MAX } else { 0 });
            let (place, pack) = ((frame, self.tile), self.packs.get(pack));
            dispatch!(self.level, simd => set(simd, &mut self.surface, place, pack, (&look, self.shade)));
        }
        Finish { swatch: self, look, lane: name.lane.into() }
    }
}

#[simd]
fn set<S: Simd>(
    simd: S,
    surface: &mut Surface,
    place: (&Frame<'_>, Tile),
    pack: (Pack, &Placement),
    look: (&Look<'_>, Shade),
) {
    surface.set(simd, place, pack, look);
}

impl Finish<'_> {
    /// From 0 to 1.
    pub fn opacity(&self) -> f32 {
        self.look.opacity()
    }

    /// Whether the colour may differ from place to place.
    pub fn varies(&self) -> bool {
        self.look.needs.tint || (self.look.needs.light && self.swatch.shade == Shade::Smooth)
    }

    /// Red, green and blue, from 0 to 255 and not premultiplied.
    pub fn colours(&self, places: &Places) -> [Vec3; CLUSTER_SIZE] {
        let [red, green, blue] = dispatch!(self.swatch.level, simd => self.channels(simd, places));
        std::array::from_fn(|lane| Vec3::new(red.0[lane], green.0[lane], blue.0[lane]))
    }

    #[simd]
    fn channels<S: Simd>(&self, simd: S, places: &Places) -> [Lanes<f32>; 3] {
        let shaded = self.look.shade(&self.attributes(simd, places), &TexelSums::zero(simd));
        (shaded.rgb * Vec3::splat(self.look.opacity().recip())).to_lanes()
    }

    /// Samples the texture at places spread over an area, each time as coarsely as they are spaced.
    #[simd]
    fn mean_texel<S: Simd>(&self, simd: S, texture: &Texture, places: &Places, area: f64) -> Vec4 {
        let mut footprints = self.attributes(simd, places).texture;
        footprints.step_squared *= (area / CLUSTER_SIZE as f64) as f32;
        self.look.mean_texel(&Lookup::new(texture, &footprints, u16::MAX).sums())
    }

    #[inline(always)]
    fn attributes<S: Simd>(&self, simd: S, places: &Places) -> Attributes<S> {
        let (origin, mut block) = (self.swatch.tile.first_sample(), [Attributes::zero(simd); STRIPS]);
        let places = places.map(|place| (place - origin).as_vec2());
        let along = |axis: usize| Lanes(places.map(|place| place[axis]));
        let at = Samples { x: along(0).load(simd), y: [along(1).load(simd); STRIPS], middle: places[0] };
        let coat = self.swatch.surface.coat(self.lane, u64::MAX);
        Attributes::paint(&mut block, self.look.needs, &at, iter::once(coat));
        block[0]
    }
}

/// Places that each stand for an equal share of a polygon, and its area.
fn spread_over(polygon: &Polygon) -> (Places, f64) {
    /// The golden ratio's multiples fill an interval evenly.
    const STRIDE: f64 = 0.618_033_988_75;
    let hub = polygon.corners[0].truncate();
    let fan = || polygon.edges().map(|ends| ends.map(|end| end.truncate() - hub));
    let area_of = |[from, to]: [DVec2; 2]| from.perp_dot(to).abs() / 2.0;
    let area: f64 = fan().map(area_of).sum();
    let places = std::array::from_fn(|index| {
        let mut left = area * (index as f64 + 0.5) / CLUSTER_SIZE as f64;
        let on_rim = fan().find_map(|blade| {
            left -= area_of(blade);
            (left < 0.0).then(|| blade[1].lerp(blade[0], -left / area_of(blade)))
        });
        hub + on_rim.unwrap_or_default() * (index as f64 * STRIDE + 0.5).fract().sqrt()
    });
    (places, area)
}
