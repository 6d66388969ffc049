//! Ordered pieces to the framebuffer, back to front.

mod background;
mod explain;
mod framebuffer;

pub use background::{Background, BackgroundError};
pub use explain::Explain;
pub use framebuffer::Framebuffer;
pub(crate) use framebuffer::straight_rgba;
