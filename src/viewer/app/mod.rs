//! The state of the window's thread. It takes polls in and gives pictures out, and never waits for long.

mod crew;
mod frames;
mod gestures;
mod reports;
mod showing;

use std::{
    collections::BTreeMap,
    mem,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use impasto::{Size, Subject, demo, scene::Counts};

use self::{crew::Crew, frames::Frames};
use super::{
    Host, Launch,
    controls::{Controls, View},
    folder,
    input::Input,
    overlay::{Overlay, Tone},
    pick::Pick,
    recorder::Recorder,
    report::Work,
};

/// Nothing moves further in one go than it would in this time, so that a slow frame skips nothing.
const LONGEST_STEP: Duration = Duration::from_millis(100);

pub struct App {
    launch: Launch,
    host: Arc<dyn Host>,
    crew: Crew,
    input: Input,
    controls: Controls,
    frames: Frames,
    recorder: Recorder,
    overlay: Overlay,

    /// The window's size while it has any, and whether it has the focus.
    window: (Option<Size>, bool),
    /// The name and size of the model that the studio has.
    model: Option<(Arc<str>, Counts)>,
    pick: Option<Pick>,
    /// What is under way on the other threads: a name, the share that is done, and when it began.
    work: BTreeMap<Work, (String, f32, Instant)>,
    exports_pending: usize,
    is_quitting: bool,

    polled_at: Instant,
    advanced_at: Instant,
    /// When the window was given a picture, unless there has been news since.
    shown_at: Option<Instant>,
}

impl App {
    pub fn start(mut launch: Launch, host: Arc<dyn Host>) -> Self {
        if launch.models.is_empty() {
            launch.models.push(folder::demo_argument(demo::DEFAULT));
        }
        Self {
            crew: Crew::start(&launch, &host),
            input: Input::default(),
            controls: Controls::new(launch.settings),
            frames: Frames::new(launch.size, launch.settings.background),
            recorder: Recorder::default(),
            overlay: Overlay::new(launch.font_scale),
            window: (Some(launch.size), false),
            model: None,
            pick: None,
            work: BTreeMap::new(),
            exports_pending: 0,
            is_quitting: false,
            polled_at: Instant::now(),
            advanced_at: Instant::now(),
            shown_at: None,
            launch,
            host,
        }
    }

    pub fn is_running(&self) -> bool {
        !self.is_quitting && !self.host.is_interrupted()
    }

    /// Ends the recordings, and waits for exports. A frame or a load that is under way is abandoned.
    pub fn finish(mut self) -> Result<()> {
        let (folder, model) = (&self.launch.folder, &self.name());
        let timings = self.recorder.timed().map(|_| self.recorder.toggle_timings(folder, model));
        let cameras = self.recorder.followed().map(|_| self.recorder.toggle_cameras(folder, model));
        if self.exports_pending > 0 {
            self.host.say("Finishing the export");
        }
        while self.exports_pending > 0 {
            self.wait()?;
        }
        for saved in [timings, cameras].into_iter().flatten() {
            self.host.say(&saved?);
        }
        Ok(())
    }

    /// Moves the scene on, and orders a frame if the view has changed and the studio is free.
    fn order_frame(&mut self) {
        if self.frames.is_ready() {
            self.controls.advance(lap(&mut self.advanced_at));
            if let Some(order) = self.view().and_then(|view| self.frames.order(view)) {
                self.crew.order(order);
            }
        }
    }

    /// What the window should show, if it has a model and room for it.
    fn view(&self) -> Option<View> {
        Some(self.controls.view(self.model.as_ref()?.0.clone(), self.window.0?))
    }

    /// Tells the user on the overlay and on the terminal.
    fn announce(&mut self, outcome: Result<String>) {
        let (message, tone) = match outcome {
            Ok(message) => (message, Tone::News),
            Err(error) => (format!("error: {error:#}"), Tone::Trouble),
        };
        self.host.say(&message);
        self.overlay.notify(message, tone);
    }

    fn name(&self) -> String {
        let asked_for = || Subject::name_of(&self.launch.models);
        self.model.as_ref().map_or_else(asked_for, |(name, _)| name.to_string())
    }
}

/// The seconds since `last`, which becomes now.
fn lap(last: &mut Instant) -> f64 {
    mem::replace(last, Instant::now()).elapsed().min(LONGEST_STEP).as_secs_f64()
}
