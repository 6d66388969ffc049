//! The options that the viewer, `render` and `bench` share.

mod camera;
mod command;
mod frame;
pub mod values;

use std::{num::NonZeroUsize, path::PathBuf};

use anyhow::Result;
use impasto::{Camera, Settings, Size, Subject, load::xplane::Report};

pub use command::render_command;

use super::console::{self, Progress};

/// Enough that edges show no steps.
pub const SMOOTH_SAMPLES: u32 = 8;

#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// Width and height in pixels; for SVG and PDF, the page's proportions and nominal size
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    pub size: Size,

    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    threads: Option<NonZeroUsize>,

    /// The moment of a moving scene
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = values::finite)]
    #[arg(allow_negative_numbers = true, help_heading = "Scene")]
    time: f64,

    /// Set a dataref of an X-Plane object; may be repeated
    #[arg(long, value_name = "DATAREF=VALUE", value_parser = values::assignment, help_heading = "Scene")]
    set: Vec<(String, f64)>,

    /// Show this level of detail at any distance, counting from 0
    #[arg(long, value_name = "N", help_heading = "Scene")]
    lod: Option<usize>,

    #[command(flatten)]
    pub camera: camera::CameraOptions,

    #[command(flatten)]
    pub frame: frame::FrameOptions,
}

impl Options {
    /// Sizes rayon's pool. Call it once, before any other work.
    pub fn start_threads(&self) -> Result<()> {
        let threads = self.threads.map_or(0, NonZeroUsize::get);
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
    }

    /// Opens and poses models, with a progress bar and their warnings on standard error.
    pub fn open(&self, models: &[PathBuf]) -> Result<Subject> {
        let progress = Progress::new("Loading");
        let mut subject = Subject::open(models, &|share| progress.set(share))?;
        drop(progress);
        subject.warnings().iter().for_each(console::warn);
        let debugged =
            subject.model().into_iter().flat_map(|model| &model.reports).filter(|report| report.debug);
        debugged.flat_map(Report::stream).for_each(console::say);
        self.pose(&mut subject)?;
        Ok(subject)
    }

    /// Applies `--time`, `--set` and `--lod`.
    pub fn pose(&self, subject: &mut Subject) -> Result<()> {
        subject.set_time(self.time);
        for (dataref, value) in &self.set {
            subject.set(dataref, *value)?;
        }
        Ok(subject.pin_lod(self.lod)?)
    }

    /// The settings that were asked for, with one sample a pixel and smooth shading by default.
    pub fn settings(&self) -> Result<Settings> {
        self.frame.settings(Settings::default())
    }

    /// The camera that was asked for, for a picture of `--size`.
    pub fn camera(&self, subject: &Subject) -> Result<Camera> {
        self.camera.aim(subject, self.size.aspect())
    }
}
