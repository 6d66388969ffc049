//! The bytes of a model, from a file, a pipe or memory.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Cursor, Read},
    path::Path,
};

use super::{Cause, limits, text};

/// Enough to tell the formats apart.
const HEAD_BYTES: u64 = 1024;

pub(super) struct Input<'a> {
    /// The first bytes, which `rest` does not repeat.
    pub head: Vec<u8>,
    /// Unknown for a pipe.
    pub size: Option<u64>,
    rest: Box<dyn Read + Send + 'a>,
}

impl<'a> Input<'a> {
    /// Opens a path that the user gave, which may therefore be a pipe.
    pub fn open(path: &Path) -> Result<Self, Cause> {
        let (size, mut rest): (_, Box<dyn Read + Send>) = if path == Path::new("-") {
            (None, Box::new(io::stdin()))
        } else {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            (metadata.is_file().then_some(metadata.len()), Box::new(file))
        };
        check_size(size.unwrap_or(0))?;
        let mut head = Vec::new();
        rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        Ok(Self { head, size, rest })
    }

    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + 'a) -> Self {
        let size = bytes.as_ref().len() as u64;
        let head = bytes.as_ref()[..size.min(HEAD_BYTES) as usize].to_vec();
        let mut rest = Cursor::new(bytes);
        rest.set_position(head.len() as u64);
        Self { head, size: Some(size), rest: Box::new(rest) }
    }

    /// Whether it starts with bytes that no text has.
    pub fn is_binary(&self) -> bool {
        text::decode(&self.head).contains(&0)
    }

    pub fn into_reader(self) -> impl Read + Send + 'a {
        Cursor::new(self.head).chain(self.rest)
    }

    pub fn into_bytes(self) -> Result<Vec<u8>, Cause> {
        let mut bytes = Vec::with_capacity(self.size.unwrap_or(0) as usize);
        self.into_reader().take(limits::FILE_BYTES + 1).read_to_end(&mut bytes)?;
        check_size(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// The same input as [`text::decode`] gives it, still streamed if that would change nothing.
    pub fn into_text(self) -> Result<Self, Cause> {
        if matches!(text::decode(&self.head), Cow::Borrowed(_)) {
            return Ok(self);
        }
        Ok(Self::from_bytes(text::decode(&self.into_bytes()?).into_owned()))
    }
}

/// Reads a file that a model names. It must be a regular file, and only its stated length is read,
/// so that no device, pipe or endless system file is ever waited on.
pub(super) fn read_named(path: &Path) -> Result<Vec<u8>, Cause> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(Cause::malformed("not a regular file"));
    }
    check_size(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn check_size(bytes: u64) -> Result<(), Cause> {
    limits::check(bytes, limits::FILE_BYTES, "bytes in a file")
}
