//! Shades a few strips together, one step at a time.
//!
//! From a coordinate to a lit texel is a long chain of steps that each wait for the last, and for
//! memory. Taking many strips through each step in turn lets the processor overlap them.

use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::{
    Attributes, Colours, Look,
    sampler::{Lookup, TexelSums},
};
use crate::{
    geometry::{STRIPS, strip_of},
    simd::retain_unpredictably,
};

/// Enough strips to hide the wait for memory, and few enough to stay in the nearest cache.
const SLOTS: usize = 16;

/// Those pixels of a slot that have one look.
#[derive(Clone, Copy)]
pub(crate) struct Fragment<'a> {
    look: &'a Look<'a>,
    slot: u16,
    pub lanes: u16,
    /// The strip of the tile that it is to be painted on.
    pub strip: u32,
}

/// Slots of attributes, and the fragments that are to be shaded from them.
pub(crate) struct ShadingQueue<'a, S: Simd> {
    attributes: [Attributes<S>; SLOTS],
    texels: [TexelSums<S>; SLOTS],
    slots_used: usize,
    fragments: ArrayVec<Fragment<'a>, { SLOTS * 16 + STRIPS }>,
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

    /// Takes a slot for each strip of a block, and returns their attributes, which still hold old values.
    #[inline(always)]
    pub fn take_block(&mut self) -> &mut [Attributes<S>; STRIPS] {
        self.slots_used += STRIPS;
        &mut self.attributes.as_chunks_mut().0[self.slots_used / STRIPS - 1]
    }

    /// Adds some samples of the block that was taken last. None may be added twice.
    #[inline(always)]
    pub fn push(&mut self, samples: u64, look: &'a Look<'a>, block: usize) {
        let mut count = self.fragments.len();
        let blank = Fragment { look, slot: 0, lanes: 0, strip: 0 };
        self.fragments.extend([blank; STRIPS]);
        for strip in 0..STRIPS {
            let (slot, lanes) = ((self.slots_used - STRIPS + strip) as u16, strip_of(samples, strip));
            self.fragments[count] = Fragment { slot, lanes, strip: (block * STRIPS + strip) as u32, ..blank };
            count += usize::from(lanes != 0);
        }
        self.fragments.truncate(count);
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
        let mut lookups = ArrayVec::<_, SLOTS>::new();
        for fragments in self.fragments.chunks(SLOTS) {
            lookups.clear();
            for &Fragment { look, slot, lanes, .. } in fragments {
                let Some(texture) = look.texture else { continue };
                lookups.push((
                    Lookup::new(texture, &self.attributes[usize::from(slot)].texture, lanes),
                    slot,
                    lanes,
                ));
            }
            for (lookup, ..) in &lookups {
                lookup.prefetch();
            }
            for &(ref lookup, slot, lanes) in &lookups {
                self.texels[usize::from(slot)].overwrite(lanes, lookup.sums());
            }
        }
    }

    /// Drops the fragments whose filtered textures are clear, without branching on which.
    #[inline(always)]
    pub fn drop_clear(&mut self) {
        let kept = retain_unpredictably(
            &mut self.fragments,
            #[inline(always)]
            |fragment| {
                !(fragment.look.needs.texture
                    & self.texels[usize::from(fragment.slot)].are_clear(fragment.lanes))
            },
        );
        self.fragments.truncate(kept);
    }

    /// The colours of a fragment's lanes. The other lanes hold anything.
    #[inline(always)]
    pub fn colours(&self, fragment: &Fragment<'_>) -> Colours<S> {
        let slot = usize::from(fragment.slot);
        fragment.look.shade(&self.attributes[slot], &self.texels[slot])
    }
}
