//! Transform, cull, clip, project and cover.

mod size;
mod view;

pub use size::{Size, SizeError};
pub(crate) use view::View;
pub use view::{Cull, GeometrySettings, Section};

/// Which of a polygon's depths it is sorted by. The picture shows it only with the overlap tests off.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum DepthKey {
    /// Its farthest corner.
    Far,
    /// Its nearest corner.
    Near,
    /// The mean of its corners.
    #[default]
    Centre,
}
