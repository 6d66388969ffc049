//! Decides when a frame is ordered, and holds the two pictures that the threads take turns with.

use std::{
    mem,
    time::{Duration, Instant},
};

use impasto::{Background, FrameStats, Framebuffer, RenderError, Size};

use crate::viewer::{controls::View, report::Frame, studio::Order};

/// Frames are drawn no more often than a screen shows them, since showing one can cost more than drawing it.
const INTERVAL: Duration = Duration::from_millis(16);

pub struct Frames {
    /// The newest picture.
    pub picture: Framebuffer,
    /// What it shows, and what came of drawing it. `None` until the first frame.
    pub drawn: Option<(View, Result<FrameStats, RenderError>)>,
    spare: Option<Framebuffer>,
    ordered: Option<View>,
    ordered_at: Instant,
    is_drawing: bool,
}

impl Frames {
    /// Starts with a picture of the background.
    pub fn new(size: Size, background: Background) -> Self {
        let picture = blank(size, background);
        Self {
            picture,
            drawn: None,
            spare: None,
            ordered: None,
            ordered_at: Instant::now(),
            is_drawing: false,
        }
    }

    /// Until there is a frame, keeps the empty picture as large as the window.
    pub fn cover(&mut self, size: Size, background: Background) {
        if self.drawn.is_none() && size != self.picture.size() {
            self.picture = blank(size, background);
        }
    }

    /// How much longer the next frame must wait, even once the studio is free.
    pub fn delay(&self) -> Option<Duration> {
        INTERVAL.checked_sub(self.ordered_at.elapsed())
    }

    pub fn is_ready(&self) -> bool {
        !self.is_drawing && self.delay().is_none()
    }

    /// How long the studio has been drawing, if it is.
    pub fn drawing_for(&self) -> Option<Duration> {
        self.is_drawing.then(|| self.ordered_at.elapsed())
    }

    /// The order for `view`, unless it was the last to be ordered.
    pub fn order(&mut self, view: View) -> Option<Order> {
        (self.ordered.as_ref() != Some(&view)).then(|| {
            (self.ordered, self.ordered_at, self.is_drawing) = (Some(view.clone()), Instant::now(), true);
            Order::Draw(view, self.spare.take())
        })
    }

    /// Has the next view drawn, even if it is the same.
    pub fn renew(&mut self) {
        self.ordered = None;
    }

    pub fn take(&mut self, Frame { view, picture, outcome }: Frame) {
        self.spare = Some(mem::replace(&mut self.picture, picture));
        (self.drawn, self.is_drawing) = (Some((view, outcome)), false);
    }
}

fn blank(size: Size, background: Background) -> Framebuffer {
    let mut picture = Framebuffer::new(size);
    picture.pixels_mut().fill(background.pixel());
    picture
}
