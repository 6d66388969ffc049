//! What shows where nothing is drawn.

use std::{fmt, str::FromStr};

/// What shows where nothing is drawn. It is written `#RRGGBB` or `transparent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// Red, green and blue.
    Colour([u8; 3]),
    /// Nothing: the picture keeps its alpha.
    Transparent,
}

/// The text names no background.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a background is written #RRGGBB or transparent")]
pub struct BackgroundError;

impl Background {
    /// As a pixel of a [`Framebuffer`](super::Framebuffer).
    pub fn pixel(self) -> u32 {
        match self {
            Self::Colour([red, green, blue]) => u32::from_be_bytes([0xff, red, green, blue]),
            Self::Transparent => 0,
        }
    }
}

impl Default for Background {
    fn default() -> Self {
        Self::Colour([0x24, 0x27, 0x2e])
    }
}

impl FromStr for Background {
    type Err = BackgroundError;

    fn from_str(text: &str) -> Result<Self, BackgroundError> {
        if text.eq_ignore_ascii_case("transparent") {
            return Ok(Self::Transparent);
        }
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let value = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex).ok_or(BackgroundError)?;
        let [_, rgb @ ..] = value.to_be_bytes();
        Ok(Self::Colour(rgb))
    }
}

impl fmt::Display for Background {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Colour(_) => write!(out, "#{:06x}", self.pixel() & 0xff_ffff),
            Self::Transparent => out.write_str("transparent"),
        }
    }
}
