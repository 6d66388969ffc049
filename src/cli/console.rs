//! Messages and progress, on standard error.

use std::{
    fmt::Display,
    io::{self, Write},
    time::{Duration, Instant},
};

use impasto::load::printable;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that is over sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const BAR_STEPS: u64 = 1000;

/// Says something, with control characters escaped. There is nobody to tell if that fails.
pub fn say(message: impl Display) {
    _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

/// Reports an error and its causes, on one line.
pub fn error(error: &anyhow::Error) {
    say(format_args!("error: {error:#}"));
}

/// A bar that appears, on a terminal, once the work has gone on for a while. Dropping it clears it.
pub struct Progress {
    bar: ProgressBar,
    start: Instant,
}

impl Progress {
    pub fn new(label: &str) -> Self {
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}%, {eta} left")
            .expect("the template is well formed");
        let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_prefix(printable(label));
        Self { bar: bar.with_finish(ProgressFinish::AndClear), start: Instant::now() }
    }

    /// Takes the bar away while `speak` writes a message.
    pub fn aside(&self, speak: impl FnOnce()) {
        self.bar.suspend(speak);
    }

    /// Sets the share that is done, from 0 to 1.
    pub fn set(&self, share: f32) {
        if self.start.elapsed() > PATIENCE {
            self.bar.set_position((share * BAR_STEPS as f32) as u64);
        }
    }
}
