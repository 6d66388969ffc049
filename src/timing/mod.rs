//! Measuring frames: the paths that a camera takes, and what is made of each frame's counters.
//!
//! A [`Race`] draws each frame of a [`CameraPath`] with several settings in turn. Its [`Run`]s
//! make a [`Report`], and a [`Capture`] writes a row for each frame.
//!
//! ```
//! use impasto::{Settings, Sort, demo::{self, Demo}, timing::{Race, Route}};
//!
//! let demo = Demo::open(demo::DEFAULT)?;
//! let sorts = [Sort::Radix, Sort::Delta].map(|sort| Settings { sort, ..Settings::default() });
//! let mut race = Race::new(&sorts, "160x90".parse()?).checked();
//! for shot in Route::Creep.from(demo.camera(), 3).shots {
//!     race.frame(demo.scene(), &shot.camera)?;
//! }
//! let delta = race.runs()[1].summary();
//! assert_eq!((delta.frames, delta.wrong_pixels), (3, Some(0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod camera_path;
mod capture;
mod race;
mod report;
mod route;
mod scaling;
mod summary;

pub use camera_path::{CameraPath, CameraPathError, Shot};
pub use capture::Capture;
pub use race::{Lap, Race, Run};
pub use report::Report;
pub use route::Route;
pub use scaling::{Curve, Scaling};
pub use summary::{Spread, Summary};

fn milliseconds(time: std::time::Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}
