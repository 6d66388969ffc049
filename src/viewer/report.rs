//! What the studio and the loader tell the window's thread.

use std::sync::mpsc::Sender;

use anyhow::Result;
use impasto::{FrameStats, Framebuffer, RenderError, Subject, scene::Counts};

use super::{controls::View, export::Exported, navigation::Navigator, pick::Pick, pose::Poser};

pub enum Report {
    /// Some long work has got this far, from 0 to 1.
    Progress(Work, String, f32),
    Opened(Result<Box<Opened>>),
    Drawn(Box<Frame>),
    /// The last frame again, anti-aliased.
    Refined(Framebuffer),
    Picked(Option<Pick>),
    Exported(Result<Exported>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Loading,
    Exporting,
}

/// A subject, with what the window's thread needs to know once the studio has it.
pub struct Opened {
    pub subject: Subject,
    /// Whether it is a new version of the model that is shown.
    pub is_reload: bool,
    pub counts: Counts,
    pub navigator: Navigator,
    pub poser: Poser,
}

pub struct Frame {
    pub view: View,
    pub picture: Framebuffer,
    pub outcome: Result<FrameStats, RenderError>,
}

/// Sends reports for as long as the window listens.
#[derive(Clone)]
pub struct Reporter(pub Sender<Report>);

impl Reporter {
    pub fn send(&self, report: Report) {
        _ = self.0.send(report);
    }
}
