//! One mip level, laid out so that a bilinear sample is a single load.
//!
//! The level has a border of the texels that lie beyond its edges, and stores each texel with the one
//! above it. A sample's four texels are then always 16 adjacent bytes. That doubles the memory, and
//! is far quicker than four gathers.

use fearless_simd::{prelude::*, u32x4};
use glam::{UVec2, Vec2};

use super::Wrap;
use crate::simd::{Words, four, prefetch};

/// A level with fewer places than this stays in the cache without being asked for.
const CACHED_PLACES: usize = 1 << 15;

/// One size of a texture, bottom row first.
pub(crate) struct MipLevel {
    pub size: UVec2,
    /// The same in parts of a texel.
    pub extent: Vec2,
    /// `size.y + 1` rows of `size.x + 2` texels, each followed by the one above it.
    pairs: Vec<[u32; 2]>,
}

/// Sixteen places in a level, each with room for its four texels.
pub(crate) struct Quads<'a, S: Simd> {
    pairs: &'a [[u32; 2]],
    places: Words<S>,
}

impl MipLevel {
    /// Filtering parts a texel into 2 to this power, so that a channel times a weight fits 16 bits.
    pub const PART_BITS: u32 = 8;

    pub(super) fn from_fn(size: UVec2, wrap: [Wrap; 2], texel: impl Fn(u32, u32) -> u32) -> Self {
        let ([left, right], [below, above]) = (wrap[0].borders(size.x), wrap[1].borders(size.y));
        let row = |y| [left].into_iter().chain(0..size.x).chain([right]).map(move |x| (x, y));
        let mut last: Vec<u32> = row(below).map(|(x, y)| texel(x, y)).collect();
        let mut pairs = Vec::with_capacity(last.len() * (size.y as usize + 1));
        for y in (0..size.y).chain([above]) {
            pairs.extend(last.iter_mut().zip(row(y)).map(|(lower, (x, y))| {
                let upper = texel(x, y);
                [std::mem::replace(lower, upper), upper]
            }));
        }
        Self { size, extent: size.as_vec2() * (1 << Self::PART_BITS) as f32, pairs }
    }

    /// Places in a row, with its borders.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.size.x as usize + 2
    }

    /// The quads whose bottom left texels are at `places`, counted row by row from the border's corner.
    #[inline(always)]
    pub fn quads<S: Simd>(&self, places: Words<S>) -> Quads<'_, S> {
        // The border alone makes six places, and the longest sides fewer than 2³¹.
        Quads { pairs: &self.pairs, places: places.min(self.pairs.len() as u32 - 2) }
    }

    pub(super) fn texel(&self, x: u32, y: u32) -> u32 {
        self.pairs[(y as usize + 1) * self.stride() + x as usize + 1][0]
    }

    pub(super) fn halved(&self, wrap: [Wrap; 2]) -> Option<Self> {
        // An odd size has one texel to spare: skipping it in the middle keeps the image centred.
        let source = |at: u32, size: u32| {
            1 + 2 * at as usize + usize::from(size % 2 == 1 && 4 * at + 2 > size && size > 1)
        };
        (self.size != UVec2::ONE).then(|| {
            Self::from_fn((self.size / 2).max(UVec2::ONE), wrap, |x, y| {
                let place = source(y, self.size.y) * self.stride() + source(x, self.size.x);
                mean(bytemuck::cast([self.pairs[place], self.pairs[place + 1]]))
            })
        })
    }
}

impl std::fmt::Debug for MipLevel {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}x{}", self.size.x, self.size.y)
    }
}

fn mean(texels: [u32; 4]) -> u32 {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    let two_channels = |shift: u32| {
        let sum: u32 = texels.iter().map(|texel| (texel >> shift) & EVEN_BYTES).sum();
        (((sum + 0x0002_0002) >> 2) & EVEN_BYTES) << shift
    };
    two_channels(0) | two_channels(8)
}

impl<S: Simd> Quads<'_, S> {
    /// Asks for the texels ahead of time. Neighbours mostly share a cache line, so some lanes will do.
    #[inline(always)]
    pub fn prefetch(&self) {
        if self.pairs.len() > CACHED_PLACES {
            for lane in [0, 3, 7, 8, 12, 15] {
                prefetch(self.pairs.as_ptr().wrapping_add(self.places.as_array()[lane] as usize));
            }
        }
    }

    /// The texels at bottom left, top left, bottom right and top right.
    #[inline(always)]
    pub fn fetch(&self) -> [Words<S>; 4] {
        let [a, b, c, d] = four!(part => {
            let [a, b, c, d] = four!(lane => self.quad(4 * part + lane));
            a.combine(b).combine(c.combine(d))
        });
        let ((even_low, odd_low), (even_high, odd_high)) = (a.deinterleave(b), c.deinterleave(d));
        let ((first, third), (second, fourth)) =
            (even_low.deinterleave(even_high), odd_low.deinterleave(odd_high));
        [first, second, third, fourth]
    }

    #[inline(always)]
    #[expect(unsafe_code, reason = "checking each lane's place again takes a fifth of the time to filter")]
    fn quad(&self, lane: usize) -> u32x4<S> {
        let place = self.places.as_array()[lane] as usize;
        // SAFETY: only `MipLevel::quads` makes this type, and it keeps each place below `pairs.len() - 1`.
        let pairs = unsafe { self.pairs.get_unchecked(place..place + 2) };
        u32x4::from_slice(self.places.simd, pairs.as_flattened())
    }
}
