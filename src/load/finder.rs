//! Finds the files that a model names, though it was saved on another machine.
//!
//! A name is tried whole, then with fewer and fewer of its folders. Each step matches exactly if it
//! can and otherwise ignores case. Only regular files are ever found.

use std::{
    collections::HashMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

/// Of a path that fails as a whole, at most this many last components are tried on their own.
const LONGEST_TAIL: usize = 4;

#[derive(Default)]
pub(super) struct Finder {
    /// The entries of each folder seen, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<Vec<u8>, OsString>>,
}

impl Finder {
    pub fn find(&mut self, folder: &Path, name: &[u8]) -> Option<PathBuf> {
        let name = name.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\"")).unwrap_or(name);
        let steps: Vec<_> = name.split(|byte| b"/\\:".contains(byte)).filter(|s| !s.is_empty()).collect();
        let bare_name = *steps.last()?;
        // Two leading slashes would name another machine on Windows.
        let is_absolute = matches!(name, [b'/', next, ..] if !b"/\\".contains(next));
        let tails = (1..steps.len().min(LONGEST_TAIL + 1)).rev().map(|kept| &steps[steps.len() - kept..]);
        self.follow(if is_absolute { Path::new("/") } else { folder }, &steps)
            .or_else(|| tails.chain([&steps[..]]).find_map(|tail| self.follow(folder, tail)))
            .or_else(|| self.follow(folder, &[b"textures", bare_name]))
    }

    fn follow(&mut self, folder: &Path, steps: &[&[u8]]) -> Option<PathBuf> {
        let path = steps.iter().try_fold(folder.to_owned(), |path, step| self.entry(path, step))?;
        path.is_file().then_some(path)
    }

    fn entry(&mut self, folder: PathBuf, name: &[u8]) -> Option<PathBuf> {
        let exact = str::from_utf8(name).map(|name| folder.join(name));
        exact.ok().filter(|path| path.exists()).or_else(|| {
            let listing = self.listings.entry(folder.clone()).or_insert_with(|| list(&folder));
            Some(folder.join(listing.get(&lower_case(name))?))
        })
    }
}

fn list(folder: &Path) -> HashMap<Vec<u8>, OsString> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name()).collect();
    // Which of two names that differ only in case wins must not depend on the disk's order.
    names.sort();
    names.into_iter().map(|name| (lower_case(name.as_encoded_bytes()), name)).collect()
}

pub(super) fn lower_case(name: &[u8]) -> Vec<u8> {
    str::from_utf8(name).map_or_else(|_| name.to_ascii_lowercase(), |name| name.to_lowercase().into_bytes())
}
