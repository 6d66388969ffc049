//! `impasto bench`: the time that each frame of a camera path takes.

use std::{f64::consts::TAU, fs, io::Write, path::PathBuf};

use anyhow::Result;
use impasto::{
    Camera, Framebuffer, Renderer,
    glam::DQuat,
    output::{self, OutputError, OutputFile},
    timing::{CameraPath, Capture},
};

use super::options::Options;

const WARM_UP_FRAMES: usize = 3;

#[derive(Debug, clap::Args)]
pub struct Bench {
    /// Model files, which make one scene; - for standard input; or demo:NAME
    #[arg(value_name = "MODEL", required = true)]
    models: Vec<PathBuf>,

    /// How many frames to draw
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,

    /// Follow a JSON list of cameras, such as the viewer records
    #[arg(long, value_name = "FILE")]
    cameras: Option<PathBuf>,

    /// Write a CSV row for each frame
    #[arg(long, value_name = "FILE")]
    timings: Option<PathBuf>,

    /// Also write each frame, outside the timing, as 0000.png, 0001.png and so on
    #[arg(long, value_name = "DIR")]
    save_frames: Option<PathBuf>,

    #[command(flatten)]
    options: Options,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let (settings, size) = (self.options.settings()?, self.options.size);
        self.options.start_threads()?;
        let subject = self.options.open(&self.models)?;
        let path = match &self.cameras {
            Some(file) => CameraPath::read(file)?,
            None => orbit(self.options.camera(&subject)?, self.frames),
        };
        if let Some(folder) = &self.save_frames {
            fs::create_dir_all(folder).map_err(OutputError::at(folder))?;
        }
        let (mut renderer, mut picture) = (Renderer::default(), Framebuffer::new(size));
        for shot in path.shots.iter().take(WARM_UP_FRAMES).rev() {
            renderer.render(subject.scene(), &shot.camera, &settings, &mut picture)?;
        }
        let mut frames = Vec::new();
        for (frame, shot) in path.shots.iter().enumerate() {
            frames.push(renderer.render(subject.scene(), &shot.camera, &settings, &mut picture)?);
            if let Some(folder) = &self.save_frames {
                output::save_picture(&folder.join(format!("{frame:04}.png")), &picture)?;
            }
        }
        if let Some(file) = &self.timings {
            OutputFile::create(file)?.fill(|out| {
                let mut capture = Capture::new(out)?;
                frames.iter().try_for_each(|stats| capture.record(&subject.name(), &settings, size, stats))
            })?;
        }
        let total_ms: f64 = frames.iter().map(|stats| stats.total.as_secs_f64() * 1e3).sum();
        Ok(writeln!(
            std::io::stdout(),
            "{} frames, mean {:.2} ms",
            frames.len(),
            total_ms / frames.len() as f64
        )?)
    }
}

fn orbit(start: Camera, frames: u32) -> CameraPath {
    let mut path = CameraPath::default();
    for frame in 0..frames {
        let turn = DQuat::from_axis_angle(start.up.normalize(), TAU * f64::from(frame) / f64::from(frames));
        path.push(Camera { eye: start.target + turn * (start.eye - start.target), ..start }, None);
    }
    path
}
