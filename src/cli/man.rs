//! `impasto man`: manual pages, made from the argument parser.

use std::{fs, io, path::PathBuf};

use anyhow::Result;
use clap::CommandFactory;
use impasto::output::OutputError;

use super::Cli;

#[derive(Debug, clap::Args)]
pub struct Man {
    /// Write impasto.1 and a page for each command here [default: only print impasto.1]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<()> {
        let Some(folder) = self.folder else {
            return Ok(clap_mangen::Man::new(Cli::command()).render(&mut io::stdout())?);
        };
        let written =
            fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(Cli::command(), &folder));
        Ok(written.map_err(OutputError::at(&folder))?)
    }
}
