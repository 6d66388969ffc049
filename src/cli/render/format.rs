//! The kinds of file that `render` writes.

use std::path::Path;

use clap::ValueEnum;
use impasto::{Settings, Shade};
use itertools::Itertools;
use strum::VariantArray;

use crate::cli::{Usage, options::SMOOTH_SAMPLES};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, strum::Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    Png,
    #[value(alias = "jpg")]
    Jpeg,
    Gif,
    Svg,
    Pdf,
}

impl Format {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Result<Self, Usage> {
        if path == Path::new("-") {
            return Ok(Self::Png);
        }
        Self::from_str(&path.extension().unwrap_or_default().to_string_lossy(), true).map_err(|_| {
            let known = Self::VARIANTS.iter().map(|format| format!(".{format}")).join(", ");
            Usage(format!("{}: the name must end in one of {known}, or use --format", path.display()))
        })
    }

    /// What the options leave open.
    pub fn defaults(self) -> Settings {
        let shade = if self.is_drawing() { Shade::Flat } else { Shade::default() };
        Settings { samples: SMOOTH_SAMPLES, shade, ..Settings::default() }
    }

    pub fn is_drawing(self) -> bool {
        matches!(self, Self::Svg | Self::Pdf)
    }

    pub fn can_animate(self) -> bool {
        matches!(self, Self::Png | Self::Gif)
    }
}
