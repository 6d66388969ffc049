//! The command line: one file a command, and the options that they share.

mod bench;
mod completions;
pub mod console;
mod demos;
mod info;
mod interrupt;
mod man;
pub mod options;
mod render;
mod view;

use std::{
    fs, io,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Parser, Subcommand};

/// An exact, fast painter's-algorithm 3D renderer and viewer that needs no GPU
#[derive(Debug, Parser)]
#[command(version, args_conflicts_with_subcommands = true, args_override_self = true, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    viewer: view::Viewer,
}

#[derive(Debug, Subcommand)]
enum Command {
    #[command(skip)]
    View(view::Viewer),
    /// Draw a picture to a file, with no display
    Render(render::Render),
    /// Time the frames of a camera path, with no display
    Bench(bench::Bench),
    /// Report what a model holds: counts, bounds, materials, textures and warnings
    Info(info::Info),
    /// List the built-in scenes
    Demos,
    /// Print a completion script for a shell
    Completions(completions::Completions),
    /// Write the manual pages
    Man(man::Man),
}

/// The arguments parse, but ask for something that cannot be meant. The exit status is 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

pub fn main() -> ExitCode {
    let Cli { command, viewer } = Cli::parse();
    let outcome = match command.unwrap_or(Command::View(viewer)) {
        Command::View(viewer) => viewer.run(),
        Command::Render(render) => render.run(),
        Command::Bench(bench) => bench.run(),
        Command::Info(info) => info.run(),
        Command::Demos => demos::run(),
        Command::Completions(completions) => completions.run(),
        Command::Man(man) => man.run(),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if has_cause(&error, io::ErrorKind::Interrupted) {
        return ExitCode::from(interrupt::STATUS);
    }
    // A reader that has seen enough, such as `head`, needs no message.
    if !has_cause(&error, io::ErrorKind::BrokenPipe) {
        console::error(&error);
    }
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

/// A slip of the hand must not replace a file that the command reads.
fn refuse_to_overwrite<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Usage> {
    let Some(file) = fs::canonicalize(output).ok().filter(|file| file.is_file()) else { return Ok(()) };
    if inputs.into_iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == file)) {
        return Err(Usage(format!("{} is an input, and would be overwritten", output.display())));
    }
    Ok(())
}

fn has_cause(error: &anyhow::Error, kind: io::ErrorKind) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == kind)
}
