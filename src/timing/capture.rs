//! A CSV file with a row for each frame.
//!
//! Readers find columns by name. Later releases may add columns, and rename none.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Write},
    path::Path,
    time::Duration,
};

use super::milliseconds;
use crate::{FrameStats, Settings, Size, output::OutputError};

const LABELS: [&str; 9] =
    ["frame", "model", "method", "sort", "sort_used", "overlap", "width", "height", "samples"];

/// Writes a row for each frame. Each row is flushed at once, so a capture needs no closing, and
/// survives however the program ends.
///
/// ```
/// use impasto::{FrameStats, Settings, timing::Capture};
///
/// let mut csv = Vec::new();
/// Capture::new(&mut csv)?.record("cube", &Settings::default(), "64x48".parse()?, &FrameStats::default())?;
/// assert!(csv.starts_with(b"frame,model,method,sort,"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Capture<W: Write = File> {
    writer: csv::Writer<W>,
    frames: u64,
}

impl Capture {
    /// Starts a capture at `path`, in place of any file that is there.
    pub fn create(path: &Path) -> Result<Self, OutputError> {
        File::create(path).and_then(Self::new).map_err(OutputError::at(path))
    }
}

impl<W: Write> Capture<W> {
    /// Starts a capture, with its header row.
    pub fn new(out: W) -> io::Result<Self> {
        let blank = FrameStats::default();
        let times = times(&blank).map(|(name, _)| format!("{name}_ms"));
        let counts = blank.counts.named().map(|(name, _)| name.to_owned());
        let mut capture = Self { writer: csv::Writer::from_writer(out), frames: 0 };
        capture.write_row(LABELS.map(str::to_owned).into_iter().chain(times).chain(counts))?;
        Ok(capture)
    }

    /// Adds a frame of the model called `model`.
    pub fn record(
        &mut self,
        model: &str,
        settings: &Settings,
        size: Size,
        stats: &FrameStats,
    ) -> io::Result<()> {
        let labels: [String; LABELS.len()] = [
            self.frames.to_string(),
            as_text(model).into_owned(),
            settings.method.to_string(),
            settings.sort.to_string(),
            stats.sort.to_string(),
            if settings.overlap { "on" } else { "off" }.to_owned(),
            size.width().to_string(),
            size.height().to_string(),
            settings.samples.to_string(),
        ];
        let times = times(stats).map(|(_, time)| format!("{:.4}", milliseconds(time)));
        let counts = stats.counts.named().map(|(_, count)| count.to_string());
        self.write_row(labels.into_iter().chain(times).chain(counts))?;
        self.frames += 1;
        Ok(())
    }

    /// Numbers the frames from 0 again, for another run along the same path.
    pub fn restart(&mut self) {
        self.frames = 0;
    }

    /// How many frames have been recorded.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    fn write_row(&mut self, fields: impl Iterator<Item = String>) -> io::Result<()> {
        self.writer.write_record(fields)?;
        self.writer.flush()
    }
}

fn times(stats: &FrameStats) -> impl Iterator<Item = (&'static str, Duration)> {
    [("total", stats.total)].into_iter().chain(stats.times.named()).chain([("build", stats.build)])
}

/// An apostrophe keeps a spreadsheet from taking a name for a formula.
fn as_text(name: &str) -> Cow<'_, str> {
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}").into() } else { name.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_text() {
        let mut bytes = Vec::new();
        let (size, stats) = (Size::new(4, 3).unwrap(), FrameStats::default());
        Capture::new(&mut bytes).unwrap().record("=1+1,\"\n", &Settings::default(), size, &stats).unwrap();
        let rows: Vec<_> = csv::Reader::from_reader(&bytes[..]).into_records().map(Result::unwrap).collect();
        assert_eq!(rows.len(), 1);
        assert_eq!(&rows[0][1], "'=1+1,\"\n");
    }

    #[test]
    fn rows_are_on_disk_without_closing() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("frames.csv");
        let mut capture = Capture::create(&path).unwrap();
        capture.record("a", &Settings::default(), Size::new(4, 3).unwrap(), &FrameStats::default()).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap().lines().count(), 2);
    }
}
