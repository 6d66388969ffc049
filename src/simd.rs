//! Vector instructions, chosen at run time.
//!
//! Every kernel is written once, on 16 lanes. None uses a fused or an approximate operation, so
//! each instruction set computes the same bits. Helpers are `#[inline(always)]` and avoid closures:
//! code that is not inlined into a `#[simd]` function is compiled without its instructions.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{Level, f32x16, i32x16, mask32x16, prelude::*, u32x16};
use glam::{Mat3, Vec3};

use crate::scene::Lanes;

pub(crate) type Floats<S> = f32x16<S>;
pub(crate) type Ints<S> = i32x16<S>;
pub(crate) type Words<S> = u32x16<S>;
pub(crate) type Mask<S> = mask32x16<S>;

/// The widest vector instructions that may be used, if the processor has them.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum InstructionSet {
    /// The widest there are: AVX-512, AVX2 or NEON.
    #[default]
    Best,
    /// At most AVX2.
    Avx2,
    /// What every processor of its kind has: SSE2 or NEON.
    Baseline,
}

impl InstructionSet {
    pub(crate) fn level(self) -> Level {
        match self {
            Self::Best => Level::new(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 if let Some(avx2) = Level::new().as_avx2() => Level::Avx2(avx2),
            _ => Level::baseline(),
        }
    }
}

/// Runs `$kernel` with `$simd` bound to the token of a [`Level`]. Unlike the library's own macro it
/// leaves out SSE4.2, which would lengthen the build for little gain.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    (@with $token:ident, $simd:pat => $kernel:expr) => {{
        let $simd = $token;
        $token.vectorize(#[inline(always)] || $kernel)
    }};
    ($level:expr, $simd:pat => $kernel:expr) => {{
        use fearless_simd::Simd as _;
        let level: fearless_simd::Level = $level;
        if let Some(token) = level.as_avx512() {
            $crate::simd::dispatch!(@with token, $simd => $kernel)
        } else if let Some(token) = level.as_avx2() {
            $crate::simd::dispatch!(@with token, $simd => $kernel)
        } else {
            let token = level.as_sse2().expect("SSE2 is part of x86-64");
            $crate::simd::dispatch!(@with token, $simd => $kernel)
        }
    }};
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;

/// `std::array::from_fn` for three values, without the closure.
macro_rules! three {
    ($index:ident => $value:expr) => {
        [
            {
                let $index: usize = 0;
                $value
            },
            {
                let $index: usize = 1;
                $value
            },
            {
                let $index: usize = 2;
                $value
            },
        ]
    };
}
pub(crate) use three;

/// The same for four: a loop that is always unrolled, so that its arrays can stay in registers.
macro_rules! four {
    ($index:ident => $value:expr) => {{
        let [first, second, third] = $crate::simd::three!($index => $value);
        [first, second, third, { let $index: usize = 3; $value }]
    }};
}
pub(crate) use four;

/// The places of a mask's set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mask: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut left: u64 = mask.into();
    std::iter::from_fn(move || {
        let bit = (left != 0).then_some(left.trailing_zeros() as usize);
        left &= left.wrapping_sub(1);
        bit
    })
}

/// Moves the items that `is_kept` to the front, without branching on which, and returns how many they are.
#[inline(always)]
pub(crate) fn retain_unpredictably<T: Copy>(items: &mut [T], is_kept: impl Fn(&T) -> bool) -> usize {
    let mut kept = 0;
    for index in 0..items.len() {
        let item = items[index];
        items[kept] = item;
        kept += usize::from(is_kept(&item));
    }
    kept
}

/// Asks for the cache lines of a value that will soon be read. Any address will do: this is a hint.
#[inline(always)]
pub(crate) fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    for offset in (0..size_of::<T>()).step_by(size_of::<Lanes<u32>>()) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn line(_sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        if let Some(sse2) = Level::baseline().as_sse2() {
            line(sse2, value.cast::<i8>().wrapping_add(offset));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}

/// A mask as one bit a lane.
#[inline(always)]
pub(crate) fn bits<S: Simd>(mask: Mask<S>) -> u16 {
    mask.to_bitmask() as u16
}

#[inline(always)]
pub(crate) fn mask<S: Simd>(simd: S, bits: u16) -> Mask<S> {
    Mask::from_bitmask(simd, bits.into())
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> Floats<S> {
    Floats::splat(simd, value)
}

#[inline(always)]
pub(crate) fn least<S: Simd>([a, b, c]: [Floats<S>; 3]) -> Floats<S> {
    a.min(b).min(c)
}

#[inline(always)]
pub(crate) fn greatest<S: Simd>([a, b, c]: [Floats<S>; 3]) -> Floats<S> {
    a.max(b).max(c)
}

impl<T: Copy> Lanes<T> {
    #[inline(always)]
    pub(crate) fn load<S: Simd, V: SimdFrom<[T; 16], S>>(&self, simd: S) -> V {
        V::simd_from(simd, self.0)
    }

    #[inline(always)]
    pub(crate) fn of(vector: impl Into<[T; 16]>) -> Self {
        Self(vector.into())
    }
}

/// Sixteen 3D vectors, or colours.
#[derive(Clone, Copy)]
pub(crate) struct Vectors<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub z: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn new([x, y, z]: [Floats<S>; 3]) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn splat(simd: S, vector: Vec3) -> Self {
        Self::new(three!(axis => splat(simd, vector[axis])))
    }

    #[inline(always)]
    pub fn load(simd: S, lanes: &[Lanes<f32>; 3]) -> Self {
        Self::new(three!(axis => lanes[axis].load(simd)))
    }

    #[inline(always)]
    pub fn axes(self) -> [Floats<S>; 3] {
        [self.x, self.y, self.z]
    }

    #[inline(always)]
    pub fn to_lanes(self) -> [Lanes<f32>; 3] {
        three!(axis => Lanes::of(self.axes()[axis]))
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self::new(three!(axis => mask.select(yes.axes()[axis], no.axes()[axis])))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(three!(axis => self.axes()[axis].abs()))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// The dot product of each with one vector.
    #[inline(always)]
    pub fn along(self, direction: Vec3) -> Floats<S> {
        self.x * direction.x + self.y * direction.y + self.z * direction.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// Unit vectors; a zero stays zero.
    #[inline(always)]
    pub fn normalised(self) -> Self {
        self * self.dot(self).max(f32::MIN_POSITIVE).sqrt().recip()
    }

    #[inline(always)]
    pub fn transformed(self, matrix: &Mat3) -> Self {
        Self::new(three!(axis => self.along(matrix.row(axis))))
    }
}

macro_rules! lanewise {
    ($trait:ident $method:ident) => {
        impl<S: Simd> $trait for Vectors<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { x: self.x.$method(other.x), y: self.y.$method(other.y), z: self.z.$method(other.z) }
            }
        }

        impl<S: Simd> $trait<Vec3> for Vectors<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Vec3) -> Self {
                self.$method(Self::splat(self.x.simd, other))
            }
        }

        impl<S: Simd> $trait<Floats<S>> for Vectors<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Floats<S>) -> Self {
                self.$method(Self::new([other; 3]))
            }
        }
    };
}
lanewise!(Add add);
lanewise!(Sub sub);
lanewise!(Mul mul);
