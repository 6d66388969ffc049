//! What the window is given: its title, and the picture with the overlay on it.

use std::time::{Duration, Instant};

use impasto::{Framebuffer, Method};

use super::App;
use crate::viewer::{
    keys::{Action, Change},
    overlay::{Readout, Task},
    report::Work,
};

/// A still picture is shown again this often, since the window does not say when it is uncovered.
const REFRESH: Duration = Duration::from_secs(1);
/// And this often while a progress bar moves.
const REFRESH_AT_WORK: Duration = Duration::from_millis(100);
/// Work that is over sooner than this is not worth a mention.
const PATIENCE: Duration = Duration::from_millis(250);

impl App {
    /// In ASCII but for the model's name, since some window managers read titles as Latin-1.
    pub fn title(&self) -> String {
        let settings = &self.controls.settings;
        let mut title = self.name().replace(char::is_control, " ");
        title += if self.frames.drawn.is_none() { " (loading)" } else { "" };
        title += &format!(" - sort: {}", settings.sort);
        title += if settings.overlap { "" } else { ", overlap: off" };
        if settings.method != Method::default() {
            title += &format!(", method: {}", settings.method);
        }
        title + " - impasto"
    }

    /// Whether it is time to [`show`](Self::show) the picture.
    pub fn is_due(&self) -> bool {
        let refresh = if self.tasks().is_empty() { REFRESH } else { REFRESH_AT_WORK };
        self.overlay.is_stale() || self.shown_at.is_none_or(|shown_at| shown_at.elapsed() >= refresh)
    }

    /// Lends the picture to `present`, with the overlay on it.
    pub fn show<T>(&mut self, present: impl FnOnce(&Framebuffer) -> T) -> T {
        if let (Some(size), _) = self.window {
            self.frames.cover(size, self.controls.settings.background);
        }
        self.shown_at = Some(Instant::now());
        let (tasks, modes) = (self.tasks(), self.modes());
        let help = self.overlay.is_helping().then(|| Readout::help(|action| self.state(action)));
        let readout = Readout {
            model: self.model.as_ref().map(|(name, counts)| (&**name, *counts)),
            settings: &self.controls.settings,
            drawn: self.frames.drawn.as_ref(),
            pick: self.pick.as_ref(),
            tasks,
            modes,
            help,
        };
        self.overlay.over(&mut self.frames.picture, &readout, present)
    }

    fn tasks(&self) -> Vec<Task> {
        let is_noticeable = |since: &Instant| self.frames.drawn.is_none() || since.elapsed() > PATIENCE;
        let work = self.work.iter().filter(|(_, (.., since))| is_noticeable(since));
        let mut tasks: Vec<_> = work
            .map(|(work, (name, share, _))| Task { label: format!("{work:?} {name}"), share: Some(*share) })
            .collect();
        let waited = self.frames.drawing_for().unwrap_or_default();
        if waited > 2 * PATIENCE && !self.work.contains_key(&Work::Exporting) {
            tasks.push(Task { label: format!("Drawing, {:.0} s", waited.as_secs_f32()), share: None });
        }
        tasks
    }

    /// The states that are easily forgotten, while they are on.
    fn modes(&self) -> Vec<(&'static str, String)> {
        let (controls, poser) = (&self.controls, &self.controls.poser);
        let modes = [
            (self.recorder.timed().is_some(), "● timings", Action::Capture),
            (self.recorder.followed().is_some(), "● camera path", Action::RecordPath),
            (controls.is_paused, "pause", Action::Change(Change::Pause)),
            (controls.navigator.is_walking, "walk mode", Action::Change(Change::Walk)),
            (poser.lod().is_some(), "level of detail", Action::Change(Change::Lod)),
            (poser.dataref().is_some(), "dataref", Action::Change(Change::Dataref)),
            (poser.dataref().is_some(), "its value", Action::Change(Change::MoveDataref(0.0))),
        ];
        let on = modes.into_iter().filter(|&(is_on, ..)| is_on);
        on.filter_map(|(_, label, action)| Some((label, self.state(action)?))).collect()
    }
}
