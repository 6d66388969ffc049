//! Measuring frames: the paths that a camera takes, and what is made of each frame's counters.

mod camera_path;
mod capture;

pub use camera_path::{CameraPath, CameraPathError, Shot};
pub use capture::Capture;
