//! Ctrl+C, for the commands that write files. It never leaves a draft behind.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

/// What a shell reports for a program that Ctrl+C has ended.
pub const STATUS: u8 = 130;

static IS_GENTLE: AtomicBool = AtomicBool::new(false);
static IS_REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl+C removes unfinished files as it ends the program. So does SIGTERM, with which
/// schedulers end a job. SIGHUP is left alone, or `nohup` would not work.
pub fn watch() -> anyhow::Result<()> {
    #[cfg(unix)]
    {
        let mut signals = signal_hook::iterator::Signals::new([signal_hook::consts::SIGTERM])?;
        std::thread::spawn(move || signals.forever().for_each(|_| interrupt()));
    }
    Ok(ctrlc::set_handler(interrupt)?)
}

fn interrupt() {
    if IS_REQUESTED.swap(true, Relaxed) || !IS_GENTLE.load(Relaxed) {
        impasto::output::exit_without_drafts(STATUS.into());
    }
}

/// From now on the first Ctrl+C only asks to stop, so that the work so far can be saved.
pub fn stop_gently() {
    IS_GENTLE.store(true, Relaxed);
}

pub fn is_requested() -> bool {
    IS_REQUESTED.load(Relaxed)
}

/// Fails once Ctrl+C has been pressed.
pub fn check() -> io::Result<()> {
    if is_requested() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
}
