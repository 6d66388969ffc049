//! Takes in what the other threads have done.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::App;
use crate::viewer::{
    export::Exported,
    overlay::Tone,
    report::{Frame, Opened, Report, Work},
    studio::Order,
    wording::in_full,
};

/// The devices are read this often. A click lasts much longer.
const TICK: Duration = Duration::from_millis(8);
/// A model's warnings all go to the terminal, and this many to the overlay.
const WARNINGS_SHOWN: usize = 3;

impl App {
    /// Sleeps until there is a report or it is time to read the devices.
    /// Fails if the first model cannot be opened.
    pub fn wait(&mut self) -> Result<()> {
        let patience = self.frames.delay().unwrap_or(TICK).min(TICK);
        self.crew.reports(patience)?.into_iter().try_for_each(|report| self.receive(report))
    }

    /// Waits a little for the first model.
    pub fn wait_for_model(&mut self, patience: Duration) -> Result<()> {
        let start = Instant::now();
        while self.model.is_none() && start.elapsed() < patience {
            self.wait()?;
        }
        Ok(())
    }

    fn receive(&mut self, report: Report) -> Result<()> {
        match report {
            Report::Progress(work, name, share) => {
                let since = self.work.get(&work).map_or_else(Instant::now, |&(.., since)| since);
                self.work.insert(work, (name, share, since));
                return Ok(());
            }
            Report::Opened(outcome) => {
                self.work.remove(&Work::Loading);
                self.overlay.forget_trouble();
                match outcome {
                    Ok(opened) => self.adopt(*opened),
                    Err(error) if self.model.is_none() => return Err(error),
                    Err(error) => self.announce(Err(error)),
                }
            }
            Report::Drawn(frame) => self.take_frame(*frame)?,
            Report::Refined(picture) => self.frames.picture = picture,
            Report::Picked(pick) => {
                self.controls.navigator.set_pivot(pick.as_ref().map(|pick| pick.point));
                pick.iter().for_each(|pick| self.host.say(&pick.to_string()));
                self.pick = pick;
            }
            Report::Exported(outcome) => {
                self.work.remove(&Work::Exporting);
                self.exports_pending -= 1;
                match outcome {
                    Ok(exported) => self.announce_export(&exported),
                    Err(error) => self.announce(Err(error)),
                }
            }
        }
        self.shown_at = None;
        Ok(())
    }

    fn announce_export(&mut self, Exported { path, command, caveat }: &Exported) {
        let caveat = caveat.map(|caveat| format!(" ({caveat})")).unwrap_or_default();
        self.announce(Ok(format!("Saved {}{caveat}", in_full(path))));
        self.host.say(command);
    }

    fn adopt(&mut self, opened: Opened) {
        let Opened { subject, is_reload, counts, navigator, poser } = opened;
        let (controls, bounds) = (&mut self.controls, navigator.bounds);
        if is_reload {
            controls.navigator.bounds = bounds;
            controls.poser.renew(poser);
            self.overlay.notify(format!("Reloaded {}", subject.name()), Tone::Echo);
        } else {
            (controls.navigator, controls.poser) = (navigator, poser);
            if let (Some(section), Some(_)) = (&mut controls.settings.geometry.section, &self.model) {
                section.point = bounds.centre();
            }
        }
        for (index, warning) in
            subject.warnings().iter().map(|warning| format!("warning: {warning}")).enumerate()
        {
            self.host.say(&warning);
            if index < WARNINGS_SHOWN {
                self.overlay.notify(warning, Tone::Trouble);
            }
        }
        (self.model, self.pick) = (Some((subject.name().into(), counts)), None);
        self.frames.renew();
        self.crew.order(Order::Open(Box::new(subject)));
    }

    fn take_frame(&mut self, frame: Frame) -> Result<()> {
        // Only now is it sure that the run will not fail, and leave an older capture emptied.
        if let Some(path) = self.launch.timings.take() {
            self.recorder.capture_to(&path)?;
        }
        if let Ok(stats) = &frame.outcome {
            let last = self.frames.drawn.as_ref();
            self.overlay.history.push(stats, last.is_some_and(|(last, _)| last.is_drawn_like(&frame.view)));
            if let Err(error) = self.recorder.record(&frame.view, stats) {
                self.announce(Err(error));
            }
        }
        self.frames.take(frame);
        Ok(())
    }
}
