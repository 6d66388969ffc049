//! A texture's mip levels, laid out so that a bilinear sample is a single load.
//!
//! Each level has a border of the texels that lie beyond its edges, and stores each texel with the one
//! above it. A sample's four texels are then always 16 adjacent bytes. That doubles the memory, and
//! is far quicker than four gathers.
//!
//! The levels share one list, smallest first. Where each starts takes only shifts to find, so every
//! lane of a vector can read a level of its own.

use std::ops::{Add, Shr};

use fearless_simd::{prelude::*, u32x4};
use glam::{UVec2, Vec4};
use itertools::iproduct;

use super::Wrap;
use crate::simd::{Words, four, prefetch};

/// The small levels, up to this place, stay in the cache without being asked for.
const CACHED_PLACES: u32 = 1 << 15;

pub(crate) struct Pyramid {
    full: Level<u32>,
    top: u32,
    /// For each level, `height + 1` rows of `width + 2` texels from the bottom, each texel followed
    /// by the one above it.
    pairs: Vec<[u32; 2]>,
}

/// The size and place of one level, or of one for each lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level<T> {
    pub width: T,
    pub height: T,
    /// Room before it for the smaller levels' texels, which quarters from level to level, and for
    /// their borders, which halves.
    room: [T; 2],
}

/// The texels of one level.
pub(super) struct Mip<'a> {
    pub size: UVec2,
    pairs: &'a [[u32; 2]],
}

/// Sixteen places in a pyramid, each with room for its four texels.
pub(crate) struct Quads<'a, S: Simd> {
    pairs: &'a [[u32; 2]],
    places: Words<S>,
}

impl<T: Copy + Add<Output = T> + Add<u32, Output = T> + Shr<u32, Output = T>> Level<T> {
    #[inline(always)]
    fn start(&self) -> T {
        self.room[0] + self.room[1]
    }

    /// Places in a row, with its borders.
    #[inline(always)]
    fn stride(&self) -> T {
        self.width + 2
    }

    #[inline(always)]
    fn halved_to(&self, width: T, height: T) -> Self {
        Self { width, height, room: [self.room[0] >> 2, self.room[1] >> 1] }
    }
}

impl<S: Simd> Level<Words<S>> {
    #[inline(always)]
    pub fn next(&self) -> Self {
        self.halved_to((self.width >> 1).max(1), (self.height >> 1).max(1))
    }
}

impl Level<u32> {
    fn full(size: UVec2) -> Self {
        // A side that has shrunk to one texel stays so, and shifts round down: the last term covers both.
        let borders = 2 * size.x + 3 * size.y + 8 * size.max_element();
        Self { width: size.x, height: size.y, room: [size.element_product().div_ceil(3), borders] }
    }

    fn next(&self) -> Option<Self> {
        (self.width.max(self.height) > 1)
            .then(|| self.halved_to((self.width / 2).max(1), (self.height / 2).max(1)))
    }

    fn end(&self) -> u32 {
        self.start() + self.stride() * (self.height + 1)
    }

    /// The place of the pair whose lower texel this is.
    fn place(&self, x: u32, y: u32) -> usize {
        (self.start() + (y + 1) * self.stride() + x + 1) as usize
    }

    fn fill(&self, pairs: &mut [[u32; 2]], wrap: [Wrap; 2], texel: impl Fn(u32, u32) -> u32) {
        let ([left, right], [below, above]) = (wrap[0].borders(self.width), wrap[1].borders(self.height));
        let read = |y, row: &mut Vec<u32>| {
            row.clear();
            row.push(texel(left, y));
            row.extend((0..self.width).map(|x| texel(x, y)));
            row.push(texel(right, y));
        };
        let (mut lower, mut upper) = (Vec::new(), Vec::new());
        read(below, &mut upper);
        let rows = pairs[self.start() as usize..self.end() as usize].chunks_mut(self.stride() as usize);
        for (row, y) in rows.zip((0..self.height).chain([above])) {
            std::mem::swap(&mut lower, &mut upper);
            read(y, &mut upper);
            row.iter_mut()
                .zip(lower.iter().zip(&upper))
                .for_each(|(pair, (&lower, &upper))| *pair = [lower, upper]);
        }
    }
}

impl Pyramid {
    /// `texel` gives the full size's, counted from the bottom left.
    pub(super) fn new(size: UVec2, wrap: [Wrap; 2], texel: impl Fn(u32, u32) -> u32) -> Self {
        let full = Level::full(size);
        let (mut pairs, mut last) = (vec![[0; 2]; full.end() as usize], full);
        full.fill(&mut pairs, wrap, texel);
        while let Some(level) = last.next() {
            let (smaller, larger) = pairs.split_at_mut(last.start() as usize);
            level.fill(smaller, wrap, |x, y| {
                let place = |x, y| last.place(x, y) - last.start() as usize;
                if (last.width | last.height) % 2 == 0 {
                    let place = place(2 * x, 2 * y);
                    return mean(bytemuck::cast([larger[place], larger[place + 1]]));
                }
                let channels = |x, y| Vec4::from(larger[place(x, y)][0].to_le_bytes().map(f32::from));
                let shares = iproduct!(under(x, last.width), under(y, last.height));
                let sum: Vec4 = shares.map(|((x, across), (y, up))| channels(x, y) * (across * up)).sum();
                u32::from_le_bytes((sum + 0.5).as_u8vec4().into())
            });
            last = level;
        }
        Self { full, top: size.max_element().ilog2(), pairs }
    }

    #[inline(always)]
    pub fn size(&self) -> UVec2 {
        UVec2::new(self.full.width, self.full.height)
    }

    /// The number of the level that has one texel.
    #[inline(always)]
    pub fn top(&self) -> u32 {
        self.top
    }

    /// The levels of some numbers, which count from the full size.
    #[inline(always)]
    pub fn levels<S: Simd>(&self, numbers: Words<S>) -> Level<Words<S>> {
        let Level { width, height, room } = self.full;
        let [width, height, texels, borders] =
            four!(part => Words::splat(numbers.simd, [width, height, room[0], room[1]][part]) >> numbers);
        Level { width: width.max(1), height: height.max(1), room: [texels >> numbers, borders] }
    }

    /// The quads whose bottom left texels are in some columns and rows, counted from the border's corner.
    #[inline(always)]
    pub fn quads<S: Simd>(&self, level: &Level<Words<S>>, [column, row]: [Words<S>; 2]) -> Quads<'_, S> {
        let places = row * level.stride() + (level.start() + column);
        // The border alone makes six places, and the longest sides fewer than 2³¹.
        Quads { pairs: &self.pairs, places: places.min(self.pairs.len() as u32 - 2) }
    }

    pub(super) fn texel(&self, x: u32, y: u32) -> u32 {
        self.pairs[self.full.place(x, y)][0]
    }

    /// From the full size to one texel.
    pub(super) fn mips(&self) -> impl Iterator<Item = Mip<'_>> {
        std::iter::successors(Some(self.full), Level::<u32>::next).map(|level| Mip {
            size: UVec2::new(level.width, level.height),
            pairs: &self.pairs[level.place(0, 0)..],
        })
    }

    /// The mean of all texels.
    pub(super) fn apex(&self) -> u32 {
        self.mips().last().map_or(0, |top| top.row(0)[0][0])
    }
}

impl Mip<'_> {
    /// Each texel of a row, followed by the one above it.
    #[inline]
    pub fn row(&self, y: u32) -> &[[u32; 2]] {
        &self.pairs[(y * (self.size.x + 2)) as usize..][..self.size.x as usize]
    }
}

impl std::fmt::Debug for Pyramid {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}x{}", self.full.width, self.full.height)
    }
}

/// The texels of a side of `size` that lie under one of the next level's, with their shares of it.
fn under(at: u32, size: u32) -> [(u32, f32); 3] {
    let half = size / 2;
    let shares = if size.is_multiple_of(2) { [half, half, 0] } else { [half - at, half, at + 1] };
    [0, 1, 2].map(|step| ((2 * at + step).min(size - 1), shares[step as usize] as f32 / size as f32))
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
        if self.places.as_array()[0] > CACHED_PLACES {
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
        // SAFETY: only `Pyramid::quads` makes this type, and it keeps each place below `pairs.len() - 1`.
        let pairs = unsafe { self.pairs.get_unchecked(place..place + 2) };
        u32x4::from_slice(self.places.simd, pairs.as_flattened())
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn the_smallest_level_is_the_mean_at_any_size() {
        for size in [(3, 1), (3, 5), (96, 96), (255, 255), (1000, 7)].map(UVec2::from) {
            let thirds = Pyramid::new(size, [Wrap::Repeat; 2], |x, _| 0xff << (8 * (3 * x / size.x)));
            let means = thirds.apex().to_le_bytes();
            assert!(means[..3].iter().all(|mean| mean.abs_diff(85) <= 2), "{size}: {means:?}");
        }
    }

    #[test]
    fn no_level_reaches_into_the_next_larger() {
        let sides = || (1..70).chain([255, 256, 1000, 4097, 32_767, 32_768]);
        for size in iproduct!(sides(), sides()).map(UVec2::from) {
            for (larger, level) in
                std::iter::successors(Some(Level::full(size)), Level::<u32>::next).tuple_windows()
            {
                assert!(level.end() <= larger.start(), "{size}: {level:?}");
            }
        }
    }
}
