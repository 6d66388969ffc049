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

mod palette;
mod sketch;
mod still_life;

use std::fmt;

use itertools::Itertools;

use crate::scene::{Camera, Scene};

/// The name of the scene that opens when no model is given.
pub const DEFAULT: &str = "still-life";

/// One line of the [`list`] of built-in scenes.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// What [`Demo::open`] takes.
    pub name: &'static str,
    /// What the scene shows, in a line.
    pub summary: &'static str,
    build: fn() -> Demo,
}

/// Every built-in scene.
pub fn list() -> &'static [Entry] {
    &[Entry {
        name: DEFAULT,
        summary: "Glass, piercing solids and a cycle of pencils, which no sort alone can draw",
        build: still_life::demo,
    }]
}

/// Why a built-in scene was not opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DemoError {
    /// The name is not in the [`list`].
    #[error("no built-in scene is named {0:?}; there are {names}", names = list().iter().map(|entry| entry.name).join(", "))]
    Unknown(String),
}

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
}

impl Demo {
    /// Builds the scene called `name`, which is written without `demo:`, at time 0.
    pub fn open(name: &str) -> Result<Self, DemoError> {
        let entry = list().iter().find(|entry| entry.name == name);
        entry.map(|entry| (entry.build)()).ok_or_else(|| DemoError::Unknown(name.to_owned()))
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

    fn still(scene: Scene, camera: Camera) -> Self {
        Self { scene, camera, motion: None }
    }
}
