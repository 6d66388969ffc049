//! The size of a picture.

use std::{fmt, str::FromStr};

/// A picture's width and height in pixels, each from 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u32,
    height: u32,
}

/// Why a size cannot be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// The text is not two numbers around an `x`.
    #[error("a size is written WIDTHxHEIGHT, such as 1920x1080")]
    Syntax,
    /// A side is zero or past the limit.
    #[error("width and height must each be from 1 to {} pixels", Size::MAX_SIDE)]
    OutOfRange,
}

impl Size {
    /// The longest side that the fixed-point edge functions can span.
    pub const MAX_SIDE: u32 = 30_000;

    /// Checks a width and a height.
    pub fn new(width: u32, height: u32) -> Result<Self, SizeError> {
        let fits = |side| (1..=Self::MAX_SIDE).contains(&side);
        if fits(width) && fits(height) { Ok(Self { width, height }) } else { Err(SizeError::OutOfRange) }
    }

    /// Pixels in a row.
    pub fn width(self) -> u32 {
        self.width
    }

    /// Rows.
    pub fn height(self) -> u32 {
        self.height
    }

    /// Width over height.
    pub fn aspect(self) -> f64 {
        f64::from(self.width) / f64::from(self.height)
    }

    /// Pixels in all.
    pub fn area(self) -> usize {
        self.width as usize * self.height as usize
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X', '×']).ok_or(SizeError::Syntax)?;
        let side = |digits: &str| match digits.trim().parse::<u128>() {
            Ok(side) => u32::try_from(side).map_err(|_| SizeError::OutOfRange),
            Err(_) => Err(SizeError::Syntax),
        };
        Self::new(side(width)?, side(height)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}
