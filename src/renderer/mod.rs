//! The frame.

mod settings;
mod stats;

pub use settings::{Method, Settings};
pub use stats::{FrameCounts, FrameStats, StageTimes};

use crate::{
    paint::Framebuffer,
    scene::{Camera, CameraError, Scene},
};

/// Why a frame was not drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RenderError {
    /// The camera cannot take a picture.
    #[error(transparent)]
    Camera(#[from] CameraError),
}

/// Draws frames on rayon's current thread pool, and keeps what one frame can hand to the next.
#[derive(Debug, Default)]
pub struct Renderer {}

impl Renderer {
    /// Draws `scene` into `picture`, replacing every pixel.
    pub fn render(
        &mut self,
        _scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        picture: &mut Framebuffer,
    ) -> Result<FrameStats, RenderError> {
        camera.validate()?;
        picture.pixels_mut().fill(settings.background.pixel());
        Ok(FrameStats::default())
    }
}
