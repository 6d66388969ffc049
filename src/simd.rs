//! Vector instructions, chosen at run time.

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
