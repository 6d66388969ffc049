//! `impasto completions`: a shell's completion script, made from the argument parser.

use std::io::{self, Write};

use anyhow::Result;
use clap::CommandFactory;

use super::Cli;

#[derive(Debug, clap::Args)]
pub struct Completions {
    /// The shell that will read it
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // The generator panics on a write that fails, which one to memory cannot.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
