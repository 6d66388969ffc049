//! What is kept of the frames as they are drawn: their timings and their cameras.

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::Result;
use impasto::{
    FrameStats,
    output::OutputError,
    timing::{CameraPath, Capture},
};

use super::{
    controls::View,
    folder,
    wording::{frames, in_full},
};

/// Starting and stopping each give a message for the user.
#[derive(Debug, Default)]
pub struct Recorder {
    timings: Option<(PathBuf, Capture)>,
    cameras: Option<CameraPath>,
}

impl Recorder {
    /// Captures to a file that the user has named, in place of any that is there.
    pub fn capture_to(&mut self, path: &Path) -> Result<()> {
        self.timings = Some((path.to_owned(), Capture::create(path)?));
        Ok(())
    }

    pub fn toggle_timings(&mut self, folder: &Path, model: &str) -> Result<String> {
        if let Some((path, capture)) = self.timings.take() {
            return Ok(format!("Wrote the timings of {} to {}", frames(capture.frames()), in_full(&path)));
        }
        let path = folder::unused_path(folder, model, "-timings.csv");
        let capture = File::create_new(&path).and_then(Capture::new).map_err(OutputError::at(&path))?;
        let message = format!("Capturing timings to {}; T stops", in_full(&path));
        self.timings = Some((path, capture));
        Ok(message)
    }

    /// A path that cannot be saved goes on being recorded, so that the user can try again.
    pub fn toggle_cameras(&mut self, folder: &Path, model: &str) -> Result<String> {
        let Some(cameras) = &self.cameras else {
            self.cameras = Some(CameraPath::default());
            return Ok("Recording a camera path; J stops".into());
        };
        let mut message = "No frame was drawn, so there is no camera path".to_owned();
        if !cameras.shots.is_empty() {
            let path = folder::unused_path(folder, model, "-cameras.json");
            cameras.save(&path)?;
            let length = frames(cameras.shots.len() as u64);
            message = format!(
                "Wrote a camera path of {length} to {}; `impasto bench --cameras` replays it",
                in_full(&path)
            );
        }
        self.cameras = None;
        Ok(message)
    }

    /// A capture that cannot be written ends, with the rows that it has.
    pub fn record(&mut self, view: &View, stats: &FrameStats) -> Result<()> {
        if let Some(cameras) = &mut self.cameras {
            cameras.push(view.camera, view.pose.time);
        }
        if let Some((path, mut capture)) = self.timings.take() {
            capture.record(&view.model, &view.settings, view.size, stats).map_err(OutputError::at(&path))?;
            self.timings = Some((path, capture));
        }
        Ok(())
    }

    /// How many frames have been timed, while a capture runs.
    pub fn timed(&self) -> Option<u64> {
        self.timings.as_ref().map(|(_, capture)| capture.frames())
    }

    /// How many cameras have been kept, while a path is recorded.
    pub fn followed(&self) -> Option<u64> {
        self.cameras.as_ref().map(|cameras| cameras.shots.len() as u64)
    }
}
