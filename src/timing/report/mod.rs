//! A race's results as a table, as JSON, as a web page and as a trace.

mod html;
mod json;
mod plot;
mod table;
mod trace;

use serde::Serialize;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use super::{Curve, Run, Summary};
use crate::Size;

/// What was measured, and the results.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    /// The model's name.
    pub model: &'a str,
    /// How many triangles it has.
    pub triangles: u64,
    /// The camera path's name.
    pub path: &'a str,
    /// The size of the frames.
    pub size: Size,
    /// At least one run.
    pub runs: &'a [Run],
    /// Frame time against polygon count, if that was measured.
    pub scaling: &'a [Curve],
}

#[derive(Serialize)]
struct Machine {
    processor: String,
    cores: usize,
    threads: usize,
    os: &'static str,
    architecture: &'static str,
}

impl Machine {
    fn this() -> Self {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand = system.ok().and_then(|system| Some(system.cpus().first()?.brand().trim().to_owned()));
        Self {
            processor: brand.unwrap_or("an unknown processor".into()),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            threads: rayon::current_num_threads(),
            os: std::env::consts::OS,
            architecture: std::env::consts::ARCH,
        }
    }
}

impl Report<'_> {
    fn summaries(&self) -> Vec<Summary> {
        self.runs.iter().map(Run::summary).collect()
    }

    fn frames(&self) -> usize {
        self.runs.iter().map(|run| run.laps.len()).max().unwrap_or(0)
    }

    /// The settings that all runs share, under the names of their options.
    fn options(&self) -> [(&'static str, String); 10] {
        let settings = self.runs[0].settings;
        [
            ("size", self.size.to_string()),
            ("path", self.path.to_owned()),
            ("frames", self.frames().to_string()),
            ("overlap", if settings.overlap { "on" } else { "off" }.to_owned()),
            ("key", settings.key.to_string()),
            ("cull", settings.geometry.cull.to_string()),
            ("opacity", settings.geometry.opacity.to_string()),
            ("shade", settings.shade.to_string()),
            ("aa", settings.samples.to_string()),
            ("instructions", settings.instructions.to_string()),
        ]
    }
}
