//! A face's colour at a pixel: lights and textures.
//!
//! A [`Surface`] gives the [`Attributes`] of its polygons anywhere in a tile, and a [`Look`] turns
//! attributes into colour. Colours are premultiplied sRGB values from 0 to 255.

mod attributes;
mod colour;
mod cut_out;
mod lights;
mod look;
mod queue;
mod sampler;
mod surface;
mod swatch;

pub(crate) use attributes::{Attributes, Coat, Needs, Samples};
pub(crate) use colour::Colours;
pub(crate) use cut_out::Probe;
pub(crate) use look::Look;
pub(crate) use queue::ShadingQueue;
pub(crate) use surface::Surface;
pub(crate) use swatch::{Finish, Places, Swatch};

/// How faces are coloured.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Shade {
    /// Lit at each pixel, with trilinear textures.
    #[default]
    Smooth,
    /// Lit by each face's own normal.
    Flat,
    /// The material's colour times its texture, with no light.
    Unlit,
    /// 1 + the face's place in the file, as 0xRRGGBB; every face is opaque, and 0 is none.
    Id,
}
