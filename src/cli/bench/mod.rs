//! `impasto bench`: the time that each frame of a camera path takes.

mod entrants;
mod results;

use std::{fs, path::PathBuf};

use anyhow::{Result, bail};
use impasto::{
    Subject,
    output::{self, OutputError},
    timing::{CameraPath, Race, Report, Route, Scaling, Shot},
};

use super::{Usage, console::Progress, interrupt, options::Options};

/// The first fills the renderer's buffers, and the second gives a sort a frame to remember.
const WARM_UP_FRAMES: usize = 2;
/// How far a moving scene advances between frames, unless the path says.
const FRAME_SECONDS: f64 = 1.0 / 60.0;
/// Over four hours at 60 frames a second. Every frame's counters are kept in memory.
const MAX_FRAMES: i64 = 1_000_000;

#[derive(Debug, clap::Args)]
pub struct Bench {
    /// Model files, which make one scene; - for standard input; or demo:NAME
    #[arg(value_name = "MODEL", required = true)]
    models: Vec<PathBuf>,

    /// How the camera moves
    #[arg(long, value_name = "NAME", default_value_t)]
    path: Route,

    /// How many frames that path has
    #[arg(long, value_name = "N", default_value_t = 120, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_FRAMES))]
    frames: u32,

    /// Follow a JSON list of cameras instead, such as the viewer records
    #[arg(long, value_name = "FILE", conflicts_with_all = ["path", "CameraOptions"])]
    cameras: Option<PathBuf>,

    /// Take turns with each listed --sort and --method, or else with all, and count wrong pixels
    #[arg(long, value_name = "sorts|methods", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "sorts", hide_possible_values = true)]
    compare: Option<entrants::Field>,

    /// Also time 10 to a million random triangles; implied by a --report that compares methods
    #[arg(long)]
    scaling: bool,

    /// Also write each frame, outside the timing, as 0000.png, 0001.png and so on
    #[arg(long, value_name = "DIR", conflicts_with = "compare")]
    save_frames: Option<PathBuf>,

    #[command(flatten)]
    results: results::Destinations,

    #[command(flatten)]
    options: Options,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        if let Some(word) = self
            .models
            .iter()
            .find(|model| self.compare.is_some() && model.as_os_str() == "methods" && !model.exists())
        {
            bail!(Usage(format!(
                "there is no model called {0}; did you mean --compare={0}?",
                word.display()
            )));
        }
        interrupt::watch()?;
        let size = self.options.size;
        let entrants = entrants::choose(&self.options, self.compare)?;
        let results = self.results.open(self.models.iter().chain(&self.cameras))?;
        self.options.start_threads()?;
        let stored = self.cameras.as_deref().map(CameraPath::read).transpose()?;
        let mut subject = self.options.open(&self.models)?;
        let path = match stored {
            Some(path) => path,
            None => self.path.about(
                self.options.camera.up_axis(&subject),
                self.options.camera(&subject)?,
                self.frames,
            ),
        };

        let race = Race::new(&entrants, size);
        let mut race = if self.compare.is_some() { race.checked() } else { race };
        interrupt::stop_gently();
        self.follow(&path.shots, &mut subject, &mut race)?;
        let compares_methods = entrants.iter().any(|entrant| entrant.method != entrants[0].method);
        let scaling = (self.scaling || compares_methods && self.results.report.is_some())
            .then(|| measure_scaling(Scaling::new(race.runs(), size)));

        results.write(&Report {
            model: &subject.name(),
            triangles: subject.scene().counts().triangles,
            path: &self.path_name(),
            size,
            runs: race.runs(),
            scaling: scaling.as_ref().map_or(&[], Scaling::curves),
        })?;
        Ok(interrupt::check()?)
    }

    /// Warms up, then races along the path until it ends or Ctrl+C is pressed.
    fn follow(&self, shots: &[Shot], subject: &mut Subject, race: &mut Race) -> Result<()> {
        if let Some(folder) = &self.save_frames {
            fs::create_dir_all(folder).map_err(OutputError::at(folder))?;
        }
        let start = subject.time();
        let time = |frame: usize, shot: &Shot| shot.time.unwrap_or(start + frame as f64 * FRAME_SECONDS);
        for (frame, shot) in shots.iter().enumerate().cycle().take(WARM_UP_FRAMES) {
            subject.set_time(time(frame, shot));
            race.warm_up(subject.scene(), &shot.camera)?;
        }
        let progress = Progress::new("Timing");
        for (frame, shot) in shots.iter().enumerate() {
            subject.set_time(time(frame, shot));
            race.frame(subject.scene(), &shot.camera)?;
            if let Some(folder) = &self.save_frames {
                output::save_png(&folder.join(format!("{frame:04}.png")), race.picture())?;
            }
            if interrupt::is_requested() {
                break;
            }
            progress.set(frame as f32 / shots.len() as f32);
        }
        Ok(())
    }

    fn path_name(&self) -> String {
        let file = self.cameras.as_ref().and_then(|file| file.file_name());
        file.map_or_else(|| self.path.to_string(), |name| name.display().to_string())
    }
}

fn measure_scaling(mut scaling: Scaling) -> Scaling {
    let progress = Progress::new("Scaling");
    for (step, polygons) in Scaling::COUNTS.into_iter().enumerate().take_while(|_| !interrupt::is_requested())
    {
        progress.set(step as f32 / Scaling::COUNTS.len() as f32);
        scaling.measure(polygons);
    }
    scaling
}
