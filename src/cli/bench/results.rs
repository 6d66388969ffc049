//! Where the results go.

use std::{
    io,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use impasto::{
    output::OutputFile,
    timing::{Capture, Report},
};
use itertools::Itertools;

use crate::cli::{Usage, refuse_to_overwrite};

#[derive(Debug, clap::Args)]
pub struct Destinations {
    /// Write a CSV row for each frame; - is standard output, here and below
    #[arg(long, value_name = "FILE")]
    timings: Option<PathBuf>,

    /// Write the results, with plots, as one self-contained web page
    #[arg(long, value_name = "FILE.html")]
    pub report: Option<PathBuf>,

    /// Write the results, the machine and the options as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,

    /// Write every frame as a Chrome trace, which Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
}

type Writer = fn(&Report<'_>, &mut OutputFile) -> io::Result<()>;

/// Files that are opened before the race, so that a bad path wastes none.
pub struct Results(Vec<(OutputFile, Writer)>);

impl Destinations {
    /// Opens each file. The table goes to standard output, unless one of them does.
    pub fn open<'a>(&self, inputs: impl Iterator<Item = &'a PathBuf> + Clone) -> Result<Results> {
        let offered: [(&Option<PathBuf>, Writer); 4] = [
            (&self.timings, write_timings),
            (&self.report, |report, out| report.write_html(out)),
            (&self.json, |report, out| report.write_json(out)),
            (&self.trace, |report, out| report.write_trace(out)),
        ];
        let mut wanted =
            offered.iter().filter_map(|(path, writer)| Some((path.as_deref()?, *writer))).collect_vec();
        if let Some(path) =
            wanted.iter().map(|(path, _)| path).duplicates_by(|path| std::path::absolute(path).ok()).next()
        {
            bail!(Usage(format!("{} is named for two kinds of results", path.display())));
        }
        if wanted.iter().all(|(path, _)| *path != Path::new("-")) {
            wanted.push((Path::new("-"), |report, out| report.write_table(out)));
        }
        let open = |(path, writer)| {
            refuse_to_overwrite(path, inputs.clone())?;
            Ok((OutputFile::create(path)?, writer))
        };
        wanted.into_iter().map(open).collect::<Result<_>>().map(Results)
    }
}

impl Results {
    /// Writes every file that can be written, and fails as the first that cannot.
    pub fn write(self, report: &Report<'_>) -> Result<()> {
        let outcomes =
            self.0.into_iter().map(|(file, writer)| file.fill(|out| writer(report, out))).collect_vec();
        Ok(outcomes.into_iter().collect::<Result<(), _>>()?)
    }
}

fn write_timings(report: &Report<'_>, out: &mut OutputFile) -> io::Result<()> {
    let mut capture = Capture::new(out)?;
    for run in report.runs {
        capture.restart();
        run.laps
            .iter()
            .try_for_each(|lap| capture.record(report.model, &run.settings, report.size, &lap.stats))?;
    }
    Ok(())
}
