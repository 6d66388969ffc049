//! Why a file was refused.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::warning::{place, printable};

/// A file that could not be loaded. It reads as `file:line: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", place(file, *line), printable(&cause.to_string()))]
pub struct LoadError {
    /// The file at fault.
    pub file: PathBuf,
    /// The line at fault, counted from 1, if there is one.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: Cause,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// It could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It breaks its format's rules.
    #[error("{0}")]
    Malformed(String),
    /// It needs something that impasto lacks.
    #[error("{0}")]
    Unsupported(String),
    /// It is past one of the [`limits`](super::limits).
    #[error("more than the limit of {limit} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// How much is allowed.
        limit: u64,
    },
    /// It holds nothing to draw.
    #[error("no geometry: it holds no faces, lines or points")]
    Empty,
}

impl Cause {
    pub(super) fn malformed(message: impl ToString) -> Self {
        Self::Malformed(message.to_string())
    }

    pub(super) fn at(self, line: u64) -> LoadError {
        LoadError { line: Some(line), ..self.into() }
    }
}

impl From<Cause> for LoadError {
    fn from(cause: Cause) -> Self {
        Self { file: PathBuf::new(), line: None, cause }
    }
}

impl LoadError {
    pub(super) fn in_file(self, file: &Path) -> Self {
        Self { file: file.to_owned(), ..self }
    }
}
