//! The `impasto` program: a thin layer of commands over the library.

mod cli;
mod viewer;

fn main() -> std::process::ExitCode {
    cli::main()
}
