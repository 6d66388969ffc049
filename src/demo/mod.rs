//! Built-in scenes, and what moves them.
//!
//! Each is made by code, from a fixed seed. A moving scene is a function of time alone: however
//! [`Demo::set_time`] arrives at a moment, the scene is the same.
//!
//! ```
//! use impasto::demo::{self, Demo};
//!
//! let mut demo = Demo::open(demo::DEFAULT)?;
//! demo.set_time(1.5);
//! assert!(demo.scene().counts().triangles > 0);
//! # Ok::<(), demo::DemoError>(())
//! ```

mod airfield;
mod catalogue;
mod crowd;
mod fleet;
mod lessons;
mod monsters;
mod palette;
mod shadows;
mod sketch;
mod still_life;

use std::fmt;

pub use catalogue::{DEFAULT, DemoError, Entry, list};
pub use crowd::{MAX_CROWD, crowd};

use crate::{
    broad_phase,
    scene::{Camera, Scene},
};

/// A built-in scene at one moment, with a camera that suits it.
#[derive(Debug)]
pub struct Demo {
    scene: Scene,
    camera: Camera,
    motion: Option<Box<dyn Motion>>,
}

/// What moves a scene's nodes.
trait Motion: fmt::Debug + Send + Sync {
    /// Puts the nodes where they are after `seconds`, which is finite.
    fn pose(&mut self, seconds: f64, scene: &mut Scene);

    fn broad_phase(&self) -> Option<broad_phase::Stats> {
        None
    }
}

impl Demo {
    /// Builds the scene called `name`, which is written without `demo:`, at time 0.
    pub fn open(name: &str) -> Result<Self, DemoError> {
        catalogue::open(name)
    }

    /// The scene as it stands.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The view that the scene was composed for.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// Whether time changes the scene.
    pub fn is_moving(&self) -> bool {
        self.motion.is_some()
    }

    /// Moves the scene to `seconds` after its start. A time that is not finite counts as 0.
    pub fn set_time(&mut self, seconds: f64) {
        if let Some(motion) = &mut self.motion {
            motion.pose(if seconds.is_finite() { seconds } else { 0.0 }, &mut self.scene);
        }
    }

    /// What the last search for collisions took, if the scene has any.
    pub fn broad_phase(&self) -> Option<broad_phase::Stats> {
        self.motion.as_ref()?.broad_phase()
    }

    fn moving(mut scene: Scene, camera: Camera, mut motion: impl Motion + 'static) -> Self {
        motion.pose(0.0, &mut scene);
        Self { scene, camera, motion: Some(Box::new(motion)) }
    }

    fn still(scene: Scene, camera: Camera) -> Self {
        Self { scene, camera, motion: None }
    }
}
