//! The command line: one file a command, and the options that they share.

mod bench;
pub mod console;
mod demos;
mod info;
mod interrupt;
pub mod options;
mod render;
mod view;

use std::{io, process::ExitCode};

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
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    if interrupt::is_requested() {
        return ExitCode::from(interrupt::STATUS);
    }
    // A reader that has seen enough, such as `head`, needs no message.
    if !is_closed_pipe(&error) {
        console::error(&error);
    }
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
