//! `impasto render`: pictures in files, with no display.

mod batch;
mod drawing;
mod format;
mod job;
mod shoot;
mod template;

use std::path::PathBuf;

use anyhow::Result;

use super::{interrupt, options::Options};
use drawing::DrawingOptions;
use format::Format;
use job::Job;
use template::Template;

/// Frames are numbered with four digits.
const MAX_FRAMES: i64 = 10_000;

#[derive(Debug, clap::Args)]
pub struct Render {
    /// Model files, which make one scene; - for standard input; or demo:NAME
    #[arg(value_name = "MODEL", required = true)]
    models: Vec<PathBuf>,

    /// The file to write, or - for standard output
    ///
    /// With {model} (a file's name without its extension), {model.ext} or {folder} in it, each model
    /// gets a picture of its own. With {frame}, each frame of a turntable does.
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The file's format [default: by its extension; png on standard output]
    #[arg(long, value_name = "NAME", ignore_case = true)]
    format: Option<Format>,

    /// Go once round the model in this many frames: an animated PNG or GIF, or numbered files
    #[arg(long, value_name = "FRAMES", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_FRAMES))]
    turntable: Option<u32>,

    /// A turntable's frames a second, which also sets the pace of a moving scene
    #[arg(long, value_name = "N", default_value_t = 25, requires = "turntable")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=240))]
    fps: u16,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    drawing: DrawingOptions,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let template = Template::parse(&self.output)?;
        let job = Job::new(&self, &template)?;
        interrupt::watch()?;
        self.options.start_threads()?;
        if template.names_models() {
            batch::run(&job, &self.models, &template)
        } else {
            job.run_alone(&self.models)
        }
    }
}
