//! An exact, fast painter's-algorithm 3D renderer that runs on the CPU alone.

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
