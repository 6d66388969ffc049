//! The surfaces and looks of the packs that show in one tile.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use smallvec::SmallVec;

use crate::{
    geometry::{CELLS, Frame, Packs, PolygonId, Tile},
    overlap::Block,
    scene::{Material, Shape},
    shade::{Coat, Look, Needs, Shade, Surface},
};

/// A tile rarely has more materials. If it has, the older ones are not searched, and may repeat.
const USUAL_LOOKS: usize = 64;

/// The storage of a [`Palette`], kept from tile to tile.
#[derive(Debug, Default)]
pub(super) struct Pots {
    /// By pack.
    is_shown: Vec<bool>,
    places: Vec<Place>,
    surfaces: Vec<Surface>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Place {
    surface: u32,
    look: u32,
}

/// The looks of one tile, with what each was made from.
pub(super) type Looks<'a> = SmallVec<[(Look<'a>, &'a Material, Shape); USUAL_LOOKS]>;

pub(super) struct Palette<'a> {
    places: &'a [Place],
    surfaces: &'a [Surface],
    looks: &'a [(Look<'a>, &'a Material, Shape)],
    /// What all its looks need together.
    pub needs: Needs,
}

impl Pots {
    /// Sets up the packs that have a piece in `blocks`.
    #[simd]
    pub fn mix<'a, 'f: 'a, S: Simd>(
        &'a mut self,
        simd: S,
        (frame, tile, shade): (&Frame<'f>, Tile, Shade),
        (packs, blocks): (&Packs, &[Block; CELLS]),
        looks: &'a mut Looks<'f>,
    ) -> Palette<'a> {
        self.is_shown.clear();
        self.is_shown.resize(packs.len(), false);
        for block in blocks {
            block
                .opaque()
                .iter()
                .chain(block.glass())
                .for_each(|piece| self.is_shown[piece.polygon.pack()] = true);
        }
        self.places.resize(packs.len(), Place::default());
        let shown = self.is_shown.iter().enumerate().filter(|(_, is_shown)| **is_shown);
        for (surface, (index, _)) in shown.enumerate() {
            let (pack, placement) = packs.get(index);
            let mesh = frame.mesh(pack.of.node);
            let cluster = &mesh.clusters[pack.of.cluster as usize];
            let (material, recent) =
                (&mesh.materials()[cluster.material as usize], looks.len().saturating_sub(USUAL_LOOKS));
            let known = looks[recent..]
                .iter()
                .rposition(|&(_, of, shape)| std::ptr::eq(of, material) && shape == cluster.shape);
            let look = known.map_or(looks.len(), |place| recent + place);
            if known.is_none() {
                looks.push((
                    Look::new(frame, shade, (mesh, material), cluster.shape),
                    material,
                    cluster.shape,
                ));
            }
            if surface == self.surfaces.len() {
                self.surfaces.push(Surface::default());
            }
            self.surfaces[surface].set(simd, (frame, tile), (pack, placement), (&looks[look].0, shade));
            self.places[index] = Place { surface: surface as u32, look: look as u32 };
        }
        let needs = looks.iter().fold(Needs::default(), |needs, (look, ..)| needs | look.needs);
        Palette { places: &self.places, surfaces: &self.surfaces, looks, needs }
    }
}

impl Palette<'_> {
    #[inline(always)]
    pub fn coat(&self, polygon: PolygonId, samples: u64) -> Coat<'_> {
        let surface = &self.surfaces[self.places[polygon.pack()].surface as usize];
        surface.coat(polygon.lane(), samples)
    }

    /// The number of a polygon's look.
    #[inline(always)]
    pub fn look_of(&self, polygon: PolygonId) -> u32 {
        self.places[polygon.pack()].look
    }

    #[inline(always)]
    pub fn only_look(&self) -> Option<&Look<'_>> {
        if let [(look, ..)] = self.looks { Some(look) } else { None }
    }

    #[inline(always)]
    pub fn look(&self, number: u32) -> &Look<'_> {
        &self.looks[number as usize].0
    }
}
