//! `impasto [MODEL…]`: the viewer.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, ensure};
use impasto::{Camera, Settings, Subject, glam::DVec3};

use super::{
    Usage, console, interrupt,
    options::{Options, SMOOTH_SAMPLES, render_command, values},
    refuse_to_overwrite,
};
use crate::viewer::{self, Host, Launch, View};

/// Twice the width of an 8K screen.
const LONGEST_SIDE: u32 = 16_384;

#[derive(Debug, clap::Args)]
pub struct Viewer {
    /// Model files, which make one scene; - for standard input; or demo:NAME [default: a built-in scene]
    #[arg(value_name = "MODEL")]
    models: Vec<PathBuf>,

    /// Reload the model each time that it is saved
    #[arg(long)]
    watch: bool,

    /// Write a row of timings for each frame to a CSV file
    #[arg(long, value_name = "FILE")]
    timings: Option<PathBuf>,

    /// Scale the overlay and its text
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = values::font_scale)]
    font_scale: f64,

    #[command(flatten)]
    options: Options,
}

impl Viewer {
    pub fn run(self) -> Result<()> {
        let Self { models, watch, timings, font_scale, options } = self;
        let size = options.size;
        let too_large =
            || Usage(format!("a window's sides must be at most {LONGEST_SIDE} pixels, not {size}"));
        ensure!(size.width().max(size.height()) <= LONGEST_SIDE, too_large());
        ensure!(
            timings.as_deref() != Some(Path::new("-")),
            Usage("the viewer writes its timings only to a file".into())
        );
        timings.iter().try_for_each(|file| refuse_to_overwrite(file, &models))?;
        let at_rest =
            options.frame.first_settings(Settings { samples: SMOOTH_SAMPLES, ..Settings::default() });
        let launch = Launch {
            models,
            size,
            settings: options.settings()?,
            samples_at_rest: at_rest.samples,
            timings,
            watch,
            font_scale: font_scale as f32,
            folder: PathBuf::new(),
        };
        options.start_threads()?;
        interrupt::watch()?;
        interrupt::stop_gently();
        viewer::run(launch, Arc::new(options))?;
        Ok(interrupt::check()?)
    }
}

impl Host for Options {
    fn pose(&self, subject: &mut Subject) -> Result<()> {
        Self::pose(self, subject)
    }

    fn aim(&self, subject: &Subject, aspect: f64) -> Result<(Camera, DVec3)> {
        Ok((self.camera.aim(subject, aspect)?, self.camera.up_axis(subject)))
    }

    fn command(&self, subject: &Subject, view: &View, output: &Path) -> String {
        render_command(subject, &view.camera, &view.settings, view.size, output)
    }

    fn say(&self, message: &str) {
        console::say(message);
    }

    fn is_interrupted(&self) -> bool {
        interrupt::is_requested()
    }
}
