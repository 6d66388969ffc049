//! Shades a few strips together, one step at a time.
//!
//! From a coordinate to a lit texel is a long chain of steps that each wait for the last, and for
//! memory. Taking many strips through each step in turn lets the processor overlap them.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    Attributes, Colours, Look,
    sampler::{Lookup, Tap, TexelSums},
};
use crate::{geometry::STRIPS, scene::Texture};

/// Enough strips to hide the wait for memory, and few enough to stay in the nearest cache.
const SLOTS: usize = 24;
const MOST_TAPS: usize = 3 * SLOTS;

/// Those pixels of a slot that have one look.
#[derive(Clone, Copy)]
pub(crate) struct Fragment<'a> {
    look: &'a Look<'a>,
    slot: usize,
    pub lanes: u16,
    /// The strip of the tile that it is to be painted on.
    pub strip: usize,
}

/// Slots of attributes, and the fragments that are to be shaded from them.
pub(crate) struct ShadingQueue<'a, S: Simd> {
    attributes: [Attributes<S>; SLOTS],
    texels: [TexelSums<S>; SLOTS],
    slots_used: usize,
    fragments: ArrayVec<Fragment<'a>, { SLOTS * 16 }>,
}

impl<'a, S: Simd> ShadingQueue<'a, S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let (attributes, texels) = ([Attributes::zero(simd); _], [TexelSums::zero(simd); _]);
        Self { attributes, texels, slots_used: 0, fragments: ArrayVec::new() }
    }

    /// Whether the strips of another block might not fit.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.slots_used + STRIPS > SLOTS
    }

    /// Takes a slot, and returns its number and its attributes, which still hold old values.
    #[inline(always)]
    pub fn take_slot(&mut self) -> (usize, &mut Attributes<S>) {
        let slot = self.slots_used;
        self.slots_used += 1;
        self.texels[slot] = TexelSums::zero(self.attributes[slot].tint.simd);
        (slot, &mut self.attributes[slot])
    }

    /// Adds a fragment. Those of one slot must not share a lane.
    #[inline(always)]
    pub fn push(&mut self, slot: usize, lanes: u16, look: &'a Look<'a>, strip: usize) {
        self.fragments.push(Fragment { look, slot, lanes, strip });
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.slots_used = 0;
        self.fragments.clear();
    }

    #[inline(always)]
    pub fn fragments(&self) -> &[Fragment<'a>] {
        &self.fragments
    }

    /// Filters the fragments' textures, after which they can be asked for their colours.
    #[simd]
    pub fn filter_textures(&mut self, _simd: S) {
        let mut taps = ArrayVec::<Tap<'a, S>, MOST_TAPS>::new();
        let mut fragments = self.fragments.iter();
        while fragments.len() > 0 {
            while taps.remaining_capacity() >= Texture::MOST_LEVELS
                && let Some(&Fragment { look, slot, lanes, .. }) = fragments.next()
            {
                let Some(texture) = look.texture else { continue };
                let mut lookup = Lookup::new(texture, &self.attributes[slot].texture, lanes);
                while let Some(tap) = lookup.next_tap(slot) {
                    taps.push(tap);
                    taps[taps.len() - 1].quads.prefetch();
                }
            }
            for tap in &taps {
                tap.add_to(&mut self.texels[tap.slot]);
            }
            taps.clear();
        }
    }

    /// Drops the fragments that fail a test, without branching on which.
    #[inline(always)]
    pub fn retain(&mut self, is_kept: impl Fn(&Self, &Fragment<'a>) -> bool) {
        let mut kept = 0;
        for index in 0..self.fragments.len() {
            let fragment = self.fragments[index];
            self.fragments[kept] = fragment;
            kept += usize::from(is_kept(self, &fragment));
        }
        self.fragments.truncate(kept);
    }

    /// Whether a fragment's filtered texture leaves anything of it.
    #[inline(always)]
    pub fn shows(&self, fragment: &Fragment<'a>) -> bool {
        !(fragment.look.needs.texture & self.texels[fragment.slot].are_clear(fragment.lanes))
    }

    /// The colours of a fragment's lanes. The other lanes hold anything.
    #[inline(always)]
    pub fn colours(&self, fragment: &Fragment<'_>) -> Colours<S> {
        fragment.look.shade(&self.attributes[fragment.slot], &self.texels[fragment.slot])
    }
}
