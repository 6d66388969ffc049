//! The `impasto` program: a thin layer of commands over the library.

mod cli;
mod viewer;

/// It asks for huge pages, and reuses memory where the system's allocator would fault it in again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
