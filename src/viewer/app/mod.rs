//! The state of the window's thread. It takes polls in and gives pictures out, and never waits for long.

mod gestures;
mod reports;
mod showing;

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::Result;
use impasto::{FrameStats, Framebuffer, RenderError, Size, demo, scene::Counts};

use super::{
    Host, Launch,
    controls::{Controls, View},
    folder,
    input::Input,
    loader::{Loader, Request},
    overlay::{Overlay, Tone},
    pick::Pick,
    recorder::Recorder,
    report::{Report, Reporter, Work},
    studio::{Order, Studio},
};

/// The devices are read this often. A click lasts much longer.
const TICK: Duration = Duration::from_millis(8);
/// Frames are drawn no more often than a screen shows them, since showing one can cost more than drawing it.
const FRAME_INTERVAL: Duration = Duration::from_millis(16);
/// Whatever moves by itself moves no further than this in a frame, so that slow frames do not skip it.
const LONGEST_STEP: Duration = Duration::from_millis(100);

pub struct App {
    launch: Launch,
    host: Arc<dyn Host>,
    orders: Sender<Order>,
    requests: Sender<Request>,
    reports: Receiver<Report>,
    threads: [JoinHandle<()>; 2],

    input: Input,
    controls: Controls,
    recorder: Recorder,
    overlay: Overlay,
    /// `None` while the window has no area.
    size: Option<Size>,
    is_focused: bool,
    polled_at: Instant,
    advanced_at: Instant,
    is_quitting: bool,

    /// The name and size of the model that the studio has.
    model: Option<(Arc<str>, Counts)>,
    /// What is under way on the other threads: a name, the share that is done, and when it began.
    work: BTreeMap<Work, (String, f32, Instant)>,
    exports_pending: usize,
    /// The view that was ordered last.
    ordered: Option<View>,
    /// When that was.
    ordered_at: Instant,
    is_drawing: bool,

    picture: Framebuffer,
    /// What `picture` shows, and what came of drawing it.
    drawn: Option<(View, Result<FrameStats, RenderError>)>,
    spare: Option<Framebuffer>,
    pick: Option<Pick>,
    /// When the window was given a picture, unless there has been news since.
    shown_at: Option<Instant>,
}

impl App {
    /// Starts the other threads, and with them the loading of the first model.
    pub fn start(mut launch: Launch, host: Arc<dyn Host>) -> Self {
        if launch.models.is_empty() {
            launch.models.push(folder::demo_argument(demo::DEFAULT));
        }
        let (reporter, reports) = mpsc::channel();
        let (orders, order_queue) = mpsc::channel();
        let (requests, request_queue) = mpsc::channel();
        let reporter = Reporter(reporter);
        let loader = Loader::new(&launch, host.clone(), reporter.clone());
        let studio = Studio { launch: launch.clone(), host: host.clone(), orders: order_queue, reporter };
        Self {
            orders,
            requests,
            reports,
            threads: [thread::spawn(move || loader.run(&request_queue)), thread::spawn(|| studio.run())],
            input: Input::default(),
            controls: Controls::new(launch.settings),
            recorder: Recorder::default(),
            overlay: Overlay::new(launch.font_scale),
            size: Some(launch.size),
            is_focused: false,
            polled_at: Instant::now(),
            advanced_at: Instant::now(),
            is_quitting: false,
            model: None,
            work: BTreeMap::new(),
            exports_pending: 0,
            ordered: None,
            ordered_at: Instant::now(),
            is_drawing: false,
            picture: showing::blank(launch.size, launch.settings.background),
            drawn: None,
            spare: None,
            pick: None,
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
        while self.exports_pending > 0 {
            self.wait()?;
        }
        [timings, cameras]
            .into_iter()
            .flatten()
            .try_for_each(|saved| saved.map(|message| self.host.say(&message)))
    }

    /// Orders a frame if the view has changed, and the studio is free.
    fn order_frame(&mut self) {
        let (Some((name, _)), Some(size)) = (&self.model, self.size) else { return };
        if self.is_drawing || self.ordered_at.elapsed() < FRAME_INTERVAL {
            return;
        }
        let step = std::mem::replace(&mut self.advanced_at, Instant::now()).elapsed().min(LONGEST_STEP);
        self.controls.advance(step.as_secs_f64());
        let view = self.controls.view(name.clone(), size);
        if self.ordered.as_ref() != Some(&view) {
            (self.ordered, self.ordered_at, self.is_drawing) = (Some(view.clone()), Instant::now(), true);
            let spare = self.spare.take();
            self.order(Order::Draw(view, spare));
        }
    }

    /// [`Self::wait`] notices if the studio has gone.
    fn order(&self, order: Order) {
        _ = self.orders.send(order);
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
        let asked_for = || impasto::Subject::name_of(&self.launch.models);
        self.model.as_ref().map_or_else(asked_for, |(name, _)| name.to_string())
    }
}
