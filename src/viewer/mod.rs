//! The desktop viewer.
//!
//! Three threads share the work, so that the window answers however long a model or a frame takes:
//!
//! ```text
//! window → input → keys → controls ── View ──→ studio (draws, picks, exports) ──┐
//!    ↑                                         loader (opens, watches) ─────────┤
//!    └──────────── overlay ←────────── app ←──────────── Report ────────────────┘
//! ```
//!
//! A frame is asked for only when the view differs from the last, and only one at a time, so a still
//! view costs nothing and a slow one never builds a queue. Only `window` knows minifb.

mod app;
mod controls;
mod export;
mod folder;
mod guides;
mod input;
mod keys;
mod loader;
mod navigation;
mod overlay;
mod pick;
mod pose;
mod recorder;
mod report;
mod stage;
mod studio;
#[cfg(test)]
mod tests;
mod watch;
mod window;
mod wording;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Result, anyhow};
use impasto::{Camera, Settings, Size, Subject, glam::DVec3};

use app::App;
pub use controls::View;
use window::Window;

/// A model that cannot be opened usually says so within this time, before any window flashes up.
const HEAD_START: Duration = Duration::from_millis(40);

/// How the viewer starts.
#[derive(Clone, Debug)]
pub struct Launch {
    pub models: Vec<PathBuf>,
    pub size: Size,
    pub settings: Settings,
    /// The samples a pixel of a view that has come to rest, and of a screenshot.
    pub samples_at_rest: u32,
    /// Where to capture timings from the first frame on.
    pub timings: Option<PathBuf>,
    /// Whether to reload the model when its files change.
    pub watch: bool,
    pub font_scale: f32,
    /// Where captures, screenshots and drawings go.
    pub folder: PathBuf,
}

/// What the viewer needs from the command that started it.
pub trait Host: Send + Sync {
    /// Poses the first model.
    fn pose(&self, subject: &mut Subject) -> Result<()>;
    /// The first view of a model, and the direction that is up.
    fn aim(&self, subject: &Subject, aspect: f64) -> Result<(Camera, DVec3)>;
    /// The command that draws the same picture to `output`.
    fn command(&self, subject: &Subject, view: &View, output: &Path) -> String;
    /// Tells the user something that should outlast the window.
    fn say(&self, message: &str);
    /// Whether the user has asked from outside to stop.
    fn is_interrupted(&self) -> bool;
}

/// Runs until the window is closed, and then finishes the files that were begun.
pub fn run(launch: Launch, host: Arc<dyn Host>) -> Result<()> {
    let (size, background) = (launch.size, launch.settings.background);
    let mut app = App::start(launch, host);
    app.wait_for_model(HEAD_START)?;
    let window = Window::open(&app.title(), size, background).map_err(|cause| {
        anyhow!("no display can show the viewer ({cause}); `impasto render MODEL -o picture.png` needs none")
    })?;
    let outcome = drive(&mut app, window);
    outcome.and(app.finish())
}

fn drive(app: &mut App, mut window: Window) -> Result<()> {
    while window.is_open() && app.is_running() {
        app.wait()?;
        // Reading the devices first lets the next frame be drawn while this one is shown.
        app.handle(&window.exchange(None)?);
        if app.is_due() {
            let poll = app.show(|picture| window.exchange(Some(picture)))?;
            window.set_title(app.title());
            app.handle(&poll);
        }
    }
    Ok(())
}
