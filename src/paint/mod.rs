//! Ordered pieces to the framebuffer, back to front.
//!
//! The painter knows no depths. It overwrites with opaque pieces and blends translucent ones, in the
//! order that it is given.

mod background;
mod canvas;
mod easel;
mod explain;
mod framebuffer;
mod glass;
mod opaque;
mod painter;
mod palette;
mod samples;
mod tile_pixels;

pub use background::{Background, BackgroundError};
pub(crate) use canvas::{Canvas, for_each_canvas};
pub(crate) use easel::{Easel, Easels};
pub use explain::Explain;
pub(crate) use explain::mark_differences;
pub use framebuffer::Framebuffer;
pub(crate) use framebuffer::straight_rgba;
pub(crate) use painter::{Painter, Style};
pub(crate) use samples::{SampleSums, sample_offsets};
use tile_pixels::TilePixels;
