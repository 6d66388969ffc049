//! An exact, fast painter's-algorithm 3D renderer that runs on the CPU alone.
//!
//! A [`Renderer`] draws a [`Scene`] from a [`Camera`] into a [`Framebuffer`], and says what that took.
//!
//! ```
//! use impasto::{Camera, Framebuffer, Renderer, Settings, Size};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (model, output) = (folder.path().join("model.obj"), folder.path().join("model.png"));
//! # std::fs::write(&model, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")?;
//! let scene = impasto::load(&model)?.scene;
//! let size = Size::new(640, 480)?;
//! let camera = Camera::framing(scene.bounds(), scene.up, size.aspect());
//! let settings = Settings { samples: 8, ..Settings::default() };
//!
//! let mut picture = Framebuffer::new(size);
//! let stats = Renderer::default().render(&scene, &camera, &settings, &mut picture)?;
//! picture.to_image().save(&output)?;
//! println!("{} triangles in {:?}", scene.counts().triangles, stats.total);
//! # assert!(stats.counts.overlap.pieces > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`scene`] builds scenes by hand, [`demo`] has built-in ones, and [`timing`] measures camera paths.

pub mod broad_phase;
mod budget;
pub mod demo;
mod edges;
mod geometry;
pub mod load;
mod methods;
pub mod output;
mod overlap;
mod paint;
mod renderer;
pub mod scene;
mod shade;
mod simd;
pub mod sort;
mod subject;
pub mod timing;
pub mod vector;

pub use budget::TooMuchWork;
pub use edges::Edges;
pub use geometry::{Cull, DepthKey, GeometrySettings, Section, Size, SizeError};
pub use glam;
pub use load::load;
pub use methods::{MethodCounts, Refusal};
pub use overlap::OverlapCounts;
pub use paint::{Background, BackgroundError, Explain, Framebuffer};
pub use renderer::{FrameCounts, FrameStats, Hit, Method, RenderError, Renderer, Settings, StageTimes};
pub use scene::{Camera, Scene};
pub use shade::Shade;
pub use simd::InstructionSet;
pub use sort::Sort;
pub use subject::{Subject, SubjectError};
