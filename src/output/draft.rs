//! A file under a temporary name, which is removed unless it is finished.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use tempfile::TempPath;

/// Ending the process runs no destructors, so it needs a list.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes the drafts of all unfinished [`OutputFile`](super::OutputFile)s and ends the process,
/// as a handler of Ctrl+C should.
pub fn exit_without_drafts(status: i32) -> ! {
    // Holding the list keeps other threads from starting more.
    let unfinished = unfinished();
    for path in unfinished.iter() {
        _ = fs::remove_file(path);
    }
    std::process::exit(status)
}

pub struct Draft {
    temporary: TempPath,
    destination: PathBuf,
    _listing: Listing,
}

impl Draft {
    /// Starts a draft in the folder of `destination`, where renaming it is atomic.
    pub fn beside(destination: PathBuf) -> io::Result<(File, Self)> {
        let folder = destination.parent().unwrap_or(&destination);
        let mut unfinished = unfinished();
        // `create_new` gives the permissions of any new file, where tempfile's own would be private.
        let create = |name: &Path| File::create_new(name);
        let (file, temporary) =
            tempfile::Builder::new().prefix(".impasto-").make_in(folder, create)?.into_parts();
        unfinished.push(temporary.to_path_buf());
        Ok((file, Self { _listing: Listing(temporary.to_path_buf()), temporary, destination }))
    }

    pub fn replace_destination(self) -> io::Result<()> {
        Ok(self.temporary.persist(self.destination)?)
    }

    pub fn become_new_file(self) -> io::Result<()> {
        Ok(self.temporary.persist_noclobber(self.destination)?)
    }
}

/// A draft's place in the list.
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        unfinished().retain(|path| *path != self.0);
    }
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}
