//! `impasto demos`: the built-in scenes.

use std::io::{self, Write};

use anyhow::Result;
use impasto::demo;

pub fn run() -> Result<()> {
    let width = demo::list().iter().map(|entry| entry.name.len()).max().unwrap_or(0);
    let mut out = io::stdout().lock();
    for entry in demo::list() {
        writeln!(out, "demo:{:width$}  {}", entry.name, entry.summary)?;
    }
    Ok(())
}
