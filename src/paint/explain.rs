//! Pictures of how a frame was made, in place of the frame.

/// What to show of the painter's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Explain {
    /// The sorted order as a colour ramp, from blue (painted first) to yellow (painted last).
    Order,
    /// How many times each pixel is painted, from blue (once) to yellow (eight times or more).
    Overdraw,
    /// Where the overlap tests swapped (amber) and split (magenta).
    Repairs,
    /// In red, the pixels that the sort alone gets wrong.
    SortErrors,
}
