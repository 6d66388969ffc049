//! Writing a file whole or not at all.
//!
//! The bytes go to a draft in the same folder, which is renamed once it is complete. A run that
//! fails drops the draft, and whatever was at the path stays as it was.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use super::draft::Draft;

/// Why a file was not written.
#[derive(Debug, thiserror::Error)]
#[error("{}", Self::heading(path))]
pub struct OutputError {
    /// The file.
    pub path: PathBuf,
    /// The cause.
    pub source: io::Error,
}

impl OutputError {
    /// How a message about failing to write `path` starts.
    pub fn heading(path: &Path) -> String {
        let name = if path == Path::new("-") { Path::new("to standard output") } else { path };
        format!("cannot write {}", name.display())
    }

    /// Names `path` in an error from writing it: `.map_err(OutputError::at(path))`.
    pub fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self { path: path.to_owned(), source }
    }
}

/// A buffered file that appears at its path only when it is [committed](Self::commit).
///
/// `-` is standard output. It, and devices and pipes, cannot be replaced and are written directly.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<Box<dyn Write + Send>>,
    draft: Option<Draft>,
}

impl OutputFile {
    /// Starts a file. A path that cannot be written fails here, before any work is spent on it.
    pub fn create(path: &Path) -> Result<Self, OutputError> {
        let (writer, draft) = open(path).map_err(OutputError::at(path))?;
        Ok(Self { path: path.to_owned(), writer: BufWriter::new(writer), draft })
    }

    /// Lets `contents` write, and commits the file if it succeeds.
    pub fn fill(mut self, contents: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<(), OutputError> {
        contents(&mut self).map_err(OutputError::at(&self.path))?;
        self.commit()
    }

    /// Puts the file at its path, in place of any that is there.
    pub fn commit(self) -> Result<(), OutputError> {
        self.close(Draft::replace_destination)
    }

    /// Puts the file at its path, or fails with [`io::ErrorKind::AlreadyExists`] if that is taken.
    pub fn commit_new(self) -> Result<(), OutputError> {
        self.close(Draft::become_new_file)
    }

    fn close(self, rename: impl FnOnce(Draft) -> io::Result<()>) -> Result<(), OutputError> {
        let Self { path, mut writer, draft } = self;
        writer.flush().map_err(OutputError::at(&path))?;
        drop(writer);
        draft.map_or(Ok(()), rename).map_err(OutputError::at(&path))
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

fn open(path: &Path) -> io::Result<(Box<dyn Write + Send>, Option<Draft>)> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdout()), None));
    }
    // Opening what is there, without truncating it, lets the system say whether we may write it.
    // A symbolic link is followed, so that it stays a link.
    let (destination, permissions) = match File::options().write(true).open(path) {
        Ok(existing) => match existing.metadata()? {
            metadata if metadata.is_file() => (fs::canonicalize(path)?, Some(metadata.permissions())),
            _ => return Ok((Box::new(existing), None)),
        },
        Err(error) if error.kind() == io::ErrorKind::NotFound => (std::path::absolute(path)?, None),
        Err(error) => return Err(error),
    };
    let (file, draft) = Draft::beside(destination)?;
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    Ok((Box::new(file), Some(draft)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with_old_file() -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("picture");
        fs::write(&path, "old").unwrap();
        (folder, path)
    }

    #[test]
    fn a_failure_leaves_the_old_file_and_no_draft() {
        let (folder, path) = folder_with_old_file();
        let failed = OutputFile::create(&path).unwrap().fill(|out| {
            out.write_all(&[0; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(failed.unwrap_err().source.kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn commit_new_never_overwrites() {
        let (_folder, path) = folder_with_old_file();
        let refused = OutputFile::create(&path).unwrap().commit_new().unwrap_err();
        assert_eq!(refused.source.kind(), io::ErrorKind::AlreadyExists);
        assert_eq!(fs::read(&path).unwrap(), b"old");
    }

    #[cfg(unix)]
    #[test]
    fn a_replaced_file_keeps_its_links_and_permissions() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let (folder, path) = folder_with_old_file();
        let link = folder.path().join("link");
        symlink(&path, &link).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        OutputFile::create(&link).unwrap().fill(|out| out.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o640);
    }
}
