//! Files that are written whole or not at all, and the picture formats that go in them.
//!
//! ```
//! use impasto::{Framebuffer, output};
//!
//! let folder = tempfile::tempdir()?;
//! let picture = Framebuffer::new("64x48".parse()?);
//! output::save_png(&folder.path().join("empty.png"), &picture)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod bands;
mod draft;
mod file;
mod jpeg;
mod picture;
mod png;

pub use animation::AnimationFormat;
pub use draft::exit_without_drafts;
pub use file::{OutputError, OutputFile};
pub use picture::{PictureFormat, save_png};
