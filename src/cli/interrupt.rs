//! Ctrl+C. It ends the program at once, unless files are being written: then the work stops at its
//! next step, so that drafts are removed and the frames timed so far are kept.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering},
};

/// What a shell reports for a program that Ctrl+C has ended.
pub const STATUS: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on the first Ctrl+C only asks to stop, and a second ends the program.
pub fn defer() {
    // This fails if it has been done before, or else leaves Ctrl+C as it was.
    _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(STATUS.into());
        }
    });
}

pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Fails once Ctrl+C has been pressed.
pub fn check() -> io::Result<()> {
    if is_requested() { Err(io::Error::other("interrupted")) } else { Ok(()) }
}
