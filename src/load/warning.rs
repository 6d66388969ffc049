//! Oddities that did not stop a file from loading.

use std::{
    fmt,
    path::{Path, PathBuf},
};

/// One kind of oddity in one file, however often it occurs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// The file that has it.
    pub file: PathBuf,
    /// The line where it was first seen, if the format has lines.
    pub line: Option<u64>,
    /// What it is, and what was done about it.
    pub quirk: Quirk,
    /// The name or text concerned the first time. May be empty.
    pub example: String,
    /// How often it occurs.
    pub count: u64,
}

/// A kind of oddity. Each displays as what was found and what was done about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[non_exhaustive]
pub enum Quirk {
    /// A number such as `1,5`.
    #[strum(to_string = "decimal commas, read as points")]
    DecimalComma,
    /// Numbers such as `1.5, 2.5`.
    #[strum(to_string = "commas between numbers, read as spaces")]
    SeparatingComma,
    /// A file that ends in NUL bytes, or in the middle of a solid.
    #[strum(to_string = "the file is cut short; what is whole was kept")]
    Truncated,
    /// A line that starts with a word that the format does not have.
    #[strum(to_string = "unknown keyword, skipped")]
    UnknownKeyword,
    /// Curves and patches.
    #[strum(to_string = "free-form curves and surfaces are not drawn")]
    FreeForm,
    /// A face with under three corners, or a line with under two.
    #[strum(to_string = "too few corners, skipped")]
    TooFewCorners,
    /// A coordinate that is NaN or infinite.
    #[strum(to_string = "a position is not finite; what uses it is not drawn")]
    BadPosition,
    /// A vertex that cannot be read, and is never needed.
    #[strum(to_string = "an unreadable vertex that nothing uses")]
    UnusedBadVertex,
    /// A normal that is NaN, or an index that names none.
    #[strum(to_string = "a normal is missing or not finite, and was computed")]
    BadNormal,
    /// An index that names no texture coordinate.
    #[strum(to_string = "a texture coordinate is missing, and was taken as 0")]
    BadUv,
    /// Vertices that nothing joins.
    #[strum(to_string = "no faces; the vertices are drawn as points")]
    OnlyVertices,
    /// A material library that is not there, or cannot be read.
    #[strum(to_string = "material library not found")]
    MissingLibrary,
    /// A material that is used and never defined.
    #[strum(to_string = "material not defined, drawn grey")]
    MissingMaterial,
    /// A material's property that cannot be read.
    #[strum(to_string = "unreadable material property, skipped")]
    BadProperty,
    /// `Tr 1` with no `d`.
    #[strum(to_string = "`Tr 1` without `d`, read as opaque")]
    LoneTr,
    /// `d 0` on every material in use.
    #[strum(to_string = "every material is invisible, so all are drawn opaque")]
    AllInvisible,
    /// An X-Plane object of which nothing shows until a dataref is set.
    #[strum(
        to_string = "every part is hidden while its datarefs are 0; `info` lists them, and `--set` changes them"
    )]
    AllHidden,
    /// Triangles that a binary STL file's header does not count.
    #[strum(to_string = "the file holds more triangles than its header says, and all were read")]
    Uncounted,
    /// A part of a format that impasto does not draw, such as a glTF skin.
    #[strum(to_string = "not applied")]
    NotApplied,
    /// An image that is not there.
    #[strum(to_string = "texture not found")]
    MissingTexture,
    /// An image that cannot be decoded.
    #[strum(to_string = "unreadable texture")]
    BadTexture,
}

/// The warnings about one file, or one part of it.
#[derive(Debug, Default)]
pub(super) struct Warnings(Vec<Warning>);

impl Warnings {
    #[cold]
    pub fn note(&mut self, quirk: Quirk, line: impl Into<Option<u64>>, example: impl AsRef<[u8]>) {
        match self.0.iter_mut().find(|warning| warning.quirk == quirk) {
            Some(warning) => warning.count += 1,
            None => {
                let (file, example) = (PathBuf::new(), excerpt(example.as_ref()));
                self.0.push(Warning { file, line: line.into(), quirk, example, count: 1 });
            }
        }
    }

    /// Adds those of a later part of the file, whose lines are counted from `lines_before`.
    pub fn append(&mut self, later: Self, lines_before: u64) {
        for new in later.0 {
            match self.0.iter_mut().find(|warning| warning.quirk == new.quirk) {
                Some(warning) => warning.count += new.count,
                None => self.0.push(Warning { line: new.line.map(|line| line + lines_before), ..new }),
            }
        }
    }

    pub fn has(&self, quirk: Quirk) -> bool {
        self.0.iter().any(|warning| warning.quirk == quirk)
    }

    pub fn in_file(self, file: &Path) -> impl Iterator<Item = Warning> {
        self.0.into_iter().map(|warning| Warning { file: file.to_owned(), ..warning })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", place(&self.file, self.line), self.quirk)?;
        if !self.example.is_empty() {
            write!(out, ": {}", printable(&self.example))?;
        }
        if self.count > 1 {
            write!(out, " (and {} more)", self.count - 1)?;
        }
        Ok(())
    }
}

/// A file's text with its control characters spelt out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let spell = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}

/// As much of a file's text as a message should quote.
pub(super) fn excerpt(text: &[u8]) -> String {
    const MOST_BYTES: usize = 200;
    let ellipsis = if text.len() > MOST_BYTES { "…" } else { "" };
    format!("{}{ellipsis}", String::from_utf8_lossy(&text[..text.len().min(MOST_BYTES)]))
}

pub(super) fn place(file: &Path, line: Option<u64>) -> String {
    let file = printable(&file.to_string_lossy());
    line.map_or_else(|| file.clone(), |line| format!("{file}:{line}"))
}
