//! Notices when a model's files have been saved.
//!
//! Comparing a few time stamps works on every platform and on network drives, and follows editors
//! that save by renaming, all of which change notifications make hard.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::SystemTime,
};

/// When a file was written and how long it is, if it is there.
type Stamp = Option<(SystemTime, u64)>;

#[derive(Debug, Default)]
pub struct Watch {
    stamps: BTreeMap<PathBuf, Stamp>,
    is_changing: bool,
}

impl Watch {
    /// Watches these files as well.
    pub fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            self.stamps.entry(path).or_insert_with_key(|path| stamp(path));
        }
    }

    /// Whether files changed before the last call, and have been left alone since.
    pub fn was_saved(&mut self) -> bool {
        let was_changing = std::mem::take(&mut self.is_changing);
        !self.is_changing() && was_changing
    }

    /// Whether a change has been seen that [`Self::was_saved`] has yet to report.
    pub fn is_changing(&mut self) -> bool {
        for (path, last) in &mut self.stamps {
            let now = stamp(path);
            self.is_changing |= std::mem::replace(last, now) != now;
        }
        self.is_changing
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Whether an OBJ file stops in the middle of a line. The other formats state their length, so
/// their loaders know when they are cut short.
pub fn ends_mid_line(path: &Path) -> bool {
    let is_obj = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("obj"));
    is_obj && path.is_file() && last_byte(path).is_ok_and(|last| last.is_ascii_graphic() || last == b' ')
}

fn last_byte(path: &Path) -> io::Result<u8> {
    let (mut file, mut last) = (File::open(path)?, [0]);
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last).map(|()| last[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_counts_once_the_writing_has_stopped() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.obj");
        let mut watch = Watch::default();
        watch.add([path.clone()]);
        let saved = [None, Some("v"), Some("v 0"), None, None].map(|text| {
            text.inspect(|text| fs::write(&path, text).unwrap());
            watch.was_saved()
        });
        assert_eq!(saved, [false, false, false, true, false]);
    }
}
