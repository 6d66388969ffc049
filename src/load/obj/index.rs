//! The indices of a corner, such as `7/3/-1`.
//!
//! A negative index counts back from its own line, but a block does not know how many vertices came
//! before it. Such an index is kept as an offset from [`BLOCK_START`] until the block is joined.

use crate::{
    load::{
        Cause,
        text::{Scanner, ends_word},
        warning::excerpt,
    },
    scene::MeshData,
};

/// Stands for the first item that a block defines.
const BLOCK_START: i64 = 1 << 31;
/// Larger indices are cut to this, which is past any list's end and leaves the two kinds apart.
const LARGEST: i64 = (1 << 30) - 1;

/// How far one block's indices into one list reach, and on which lines.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    /// The greatest positive index.
    pub forward: (i64, u64),
    /// How many items before the block the negative indices need.
    pub backward: (i64, u64),
    has_negative: bool,
}

impl Reach {
    /// What to store for an index, in a block that has defined `defined` items so far.
    #[inline(always)]
    pub fn store(&mut self, index: i64, defined: usize, line: u64) -> u32 {
        if index > 0 {
            if index > self.forward.0 {
                self.forward = (index, line);
            }
            return (index.min(LARGEST) - 1) as u32;
        }
        let offset = defined as i64 + index.max(-LARGEST);
        self.has_negative = true;
        if -offset > self.backward.0 {
            self.backward = (-offset, line);
        }
        (BLOCK_START + offset) as u32
    }

    /// Makes the stored indices count from the start of the file, where `before` items precede them.
    pub fn resolve(&self, corners: &mut [[u32; 3]], before: usize) {
        if self.has_negative {
            for index in corners.as_flattened_mut() {
                if (LARGEST as u32..MeshData::NONE).contains(index) {
                    let resolved = i64::from(*index) - BLOCK_START + before as i64;
                    *index = resolved.try_into().unwrap_or(MeshData::NONE);
                }
            }
        }
    }
}

/// The position, texture coordinate and normal indices that start here.
#[inline(always)]
pub(super) fn corner(scanner: &mut Scanner<'_>) -> Result<(i64, Option<i64>, Option<i64>), Cause> {
    let mut rest = scanner.rest;
    let position = integer(&mut rest);
    let mut after_slash = || {
        rest = rest.strip_prefix(b"/")?;
        integer(&mut rest)
    };
    let (uv, normal) = (after_slash(), after_slash());
    match position {
        Some(position) if position != 0 && ends_word(rest) => {
            scanner.rest = rest;
            Ok((position, uv, normal))
        }
        _ => Err(bad_corner(position, scanner.word())),
    }
}

#[cold]
fn bad_corner(position: Option<i64>, word: &[u8]) -> Cause {
    match position {
        Some(0) => Cause::malformed("vertex index 0: OBJ counts from 1, and this file seems to count from 0"),
        _ => Cause::Malformed(format!("`{}` is not a vertex index", excerpt(word))),
    }
}

#[inline(always)]
fn integer(text: &mut &[u8]) -> Option<i64> {
    let (sign, digits) = match *text {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let (value, length) = short_integer(digits).unwrap_or_else(|| long_integer(digits));
    (length > 0).then(|| {
        *text = &digits[length..];
        sign * value
    })
}

/// Up to seven digits and their count, all at once: three multiplications join them in pairs.
#[inline(always)]
fn short_integer(text: &[u8]) -> Option<(i64, usize)> {
    const EACH_BYTE: u64 = u64::MAX / 0xff;
    let digits = u64::from_le_bytes(*text.first_chunk()?) ^ (EACH_BYTE * u64::from(b'0'));
    let above_nine = (digits | digits.wrapping_add(EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80);
    let length = above_nine.trailing_zeros() / 8;
    (1..8).contains(&length).then(|| {
        let aligned = digits << (64 - 8 * length);
        let pairs = (aligned.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        ((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64, length as usize)
    })
}

fn long_integer(text: &[u8]) -> (i64, usize) {
    text.iter().take_while(|byte| byte.is_ascii_digit()).fold((0, 0), |(value, length), digit| {
        (i64::saturating_mul(value, 10).saturating_add(i64::from(digit - b'0')), length + 1)
    })
}
