//! Camera paths as users store them: a JSON list with an object for each frame.
//!
//! Fields that are not known are ignored and new ones will be optional, so a file opens in
//! every release.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{
    output::{OutputError, OutputFile},
    scene::{Camera, CameraError},
};

/// One frame of a path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(expecting = "a camera, with eye, target, up, fov and near")]
pub struct Shot {
    /// Where the frame is seen from.
    #[serde(flatten)]
    pub camera: Camera,
    /// The moment of a moving scene, in seconds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<f64>,
}

/// A camera for each frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CameraPath {
    /// The frames, in order.
    pub shots: Vec<Shot>,
}

/// Why a file is not a camera path.
#[derive(Debug, thiserror::Error)]
pub enum CameraPathError {
    /// The file cannot be read.
    #[error("cannot read {}", .0.display())]
    Read(PathBuf, #[source] io::Error),
    /// It is not a JSON list of cameras.
    #[error("{} is not a JSON list of cameras", .0.display())]
    Syntax(PathBuf, #[source] serde_json::Error),
    /// The list is empty.
    #[error("{} holds no cameras", .0.display())]
    Empty(PathBuf),
    /// The camera of a frame, counted from 0, cannot take a picture.
    #[error("{}: frame {}", .0.display(), .1)]
    Camera(PathBuf, usize, #[source] CameraError),
}

impl CameraPath {
    /// Reads a path, and checks each of its cameras.
    pub fn read(path: &Path) -> Result<Self, CameraPathError> {
        let bytes = fs::read(path).map_err(|error| CameraPathError::Read(path.into(), error))?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let shots: Vec<Shot> =
            serde_json::from_str(&text).map_err(|error| CameraPathError::Syntax(path.into(), error))?;
        for (frame, shot) in shots.iter().enumerate() {
            shot.camera.validate().map_err(|error| CameraPathError::Camera(path.into(), frame, error))?;
        }
        if shots.is_empty() { Err(CameraPathError::Empty(path.into())) } else { Ok(Self { shots }) }
    }

    /// Adds a frame. `time` is the moment of a moving scene.
    pub fn push(&mut self, camera: Camera, time: Option<f64>) {
        self.shots.push(Shot { camera, time });
    }

    /// Writes the path to a file, with a line for each frame.
    pub fn save(&self, path: &Path) -> Result<(), OutputError> {
        OutputFile::create(path)?.fill(|out| {
            out.write_all(b"[")?;
            for (frame, shot) in self.shots.iter().enumerate() {
                out.write_all(if frame == 0 { b"\n" } else { b",\n" })?;
                serde_json::to_writer(&mut *out, shot)?;
            }
            out.write_all(b"\n]\n")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timing::Route;

    /// A replayed frame equals the recorded one only if no digit is lost.
    #[test]
    fn a_saved_path_reads_back_to_the_last_bit() {
        let folder = tempfile::tempdir().unwrap();
        let (file, start) =
            (folder.path().join("path.json"), Camera::from_angles(10.0, 20.0, glam::DVec3::Z));
        let mut path = Route::Random.from(start, 500);
        path.push(start, Some(0.1 + 0.2));
        path.save(&file).unwrap();
        assert!(CameraPath::read(&file).unwrap() == path);
    }
}
