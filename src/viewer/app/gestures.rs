//! Does what the user asks.

use impasto::Size;

use super::{App, lap};
use crate::viewer::{
    input::{Gesture, Key, Poll},
    keys::{self, Action, Change},
    loader::Request,
    overlay::Tone,
    studio::Order,
    wording::{frames, on_or_off},
};

/// A right drag of this many pixels zooms as far as a notch of the wheel.
const PIXELS_PER_NOTCH: f64 = 24.0;

impl App {
    /// Acts on one reading of the devices.
    pub fn handle(&mut self, poll: &Poll) {
        let seconds = lap(&mut self.polled_at);
        // A window that has been resized or raised has parts to fill in.
        if self.window != (poll.size, poll.focused) {
            (self.window, self.shown_at) = ((poll.size, poll.focused), None);
        }
        for gesture in self.input.read(poll) {
            self.follow(gesture, poll.size.unwrap_or(self.launch.size), seconds);
        }
        self.order_frame();
    }

    /// How the thing that `action` changes now stands, if it has a state.
    pub(super) fn state(&self, action: Action) -> Option<String> {
        let running = |count: Option<u64>| Some(count.map_or(on_or_off(false), frames));
        match action {
            Action::Change(change) => self.controls.state(change),
            Action::Capture => running(self.recorder.timed()),
            Action::RecordPath => running(self.recorder.followed()),
            Action::Reload => self.launch.watch.then(|| "on each save".into()),
            Action::ScaleOverlay(_) => Some(format!("{:.0}%", self.overlay.scale() * 100.0)),
            Action::Step(_) | Action::Export(_) | Action::Help | Action::HideOverlay | Action::Quit => None,
        }
    }

    fn follow(&mut self, gesture: Gesture, size: Size, seconds: f64) {
        let navigator = &mut self.controls.navigator;
        match gesture {
            Gesture::Press(key) => self.press(key, false, size),
            Gesture::Repeat(key) => self.press(key, true, size),
            Gesture::Turn(by) => navigator.turn(by, size),
            Gesture::Pan(by) => navigator.pan(by, size),
            Gesture::Pull { by, from } => navigator.zoom(-by.y / PIXELS_PER_NOTCH, from, size),
            Gesture::Wheel { notches, at } => navigator.zoom(notches, at, size),
            Gesture::Walk(pace) => navigator.walk(pace, seconds),
            Gesture::Click(at) => {
                if let Some((view, _)) = &self.frames.drawn {
                    self.crew.order(Order::Pick(view.clone(), at));
                }
            }
        }
    }

    fn press(&mut self, key: Key, is_repeat: bool, size: Size) {
        let found =
            keys::bindings().find(|&(bound, action, _)| bound == key && (!is_repeat || action.repeats()));
        let Some((_, action, entry)) = found else { return };
        self.act(action, size);
        if let (Action::Change(_) | Action::ScaleOverlay(_), Some(state)) = (action, self.state(action)) {
            self.overlay.notify(format!("{}: {state}", entry.label), Tone::Echo);
        }
        self.shown_at = None;
    }

    fn act(&mut self, action: Action, size: Size) {
        match action {
            Action::Change(change) => {
                self.controls.apply(change, size);
                self.pick
                    .take_if(|_| matches!(change, Change::Frame | Change::ViewAlong(_) | Change::UpAxis));
            }
            Action::Capture | Action::RecordPath => {
                let (folder, model) = (&self.launch.folder, &self.name());
                let outcome = match action {
                    Action::Capture => self.recorder.toggle_timings(folder, model),
                    _ => self.recorder.toggle_cameras(folder, model),
                };
                self.announce(outcome);
                // A recording starts with the view as it stands.
                self.frames.renew();
            }
            Action::Step(steps) => self.crew.request(Request { steps, aspect: size.aspect() }),
            Action::Reload => self.act(Action::Step(0), size),
            Action::Export(export) => {
                if let Some(view) = self.view() {
                    self.crew.order(Order::Export(view, export));
                    self.exports_pending += 1;
                }
            }
            Action::Help => self.overlay.toggle_help(),
            Action::HideOverlay => self.overlay.toggle_hidden(),
            Action::ScaleOverlay(steps) => self.overlay.rescale(steps),
            Action::Quit => self.is_quitting = true,
        }
    }
}
