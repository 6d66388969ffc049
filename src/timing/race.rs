//! Several settings draw the same frames, taking turns.
//!
//! Turns within each frame, rather than one whole path after another, spread a machine's changes of
//! pace evenly. Each entrant has a renderer of its own, so a sort remembers only its own frames.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::{Camera, FrameStats, Framebuffer, Method, RenderError, Renderer, Scene, Settings, Size, Sort};

/// One frame, as one entrant drew it.
#[derive(Clone, Debug)]
pub struct Lap {
    /// When it began, since the race did.
    pub start: Duration,
    /// What it took.
    pub stats: FrameStats,
    /// How many of its pixels differ from the exact picture, if the race is [checked](Race::checked).
    pub wrong_pixels: Option<u64>,
}

/// One entrant's frames.
#[derive(Clone, Debug)]
pub struct Run {
    /// What the entrant draws with.
    pub settings: Settings,
    /// Wall time of the very first frame, which pays for whatever is built once.
    pub first_frame: Option<Duration>,
    /// The recorded frames.
    pub laps: Vec<Lap>,
    /// Why it left the race, if it did.
    pub refusal: Option<RenderError>,
}

impl Run {
    /// The method's name, with the sort's if it is the painter.
    pub fn name(&self) -> String {
        let Settings { method, sort, .. } = self.settings;
        if method == Method::Painter { format!("{method}/{sort}") } else { method.to_string() }
    }
}

/// Draws frames with each of several settings, and keeps what they took.
#[derive(Debug)]
pub struct Race {
    runs: Vec<Run>,
    renderers: Vec<Renderer>,
    picture: Framebuffer,
    referee: Option<(Renderer, Framebuffer)>,
    start: Instant,
    frames: usize,
}

impl Race {
    /// A race between `entrants`, which should differ only in how they find the visible surfaces.
    ///
    /// # Panics
    /// If there are none.
    pub fn new(entrants: &[Settings], size: Size) -> Self {
        assert!(!entrants.is_empty(), "a race needs an entrant");
        let run = |&settings| Run { settings, first_frame: None, laps: Vec::new(), refusal: None };
        Self {
            runs: entrants.iter().map(run).collect(),
            renderers: entrants.iter().map(|_| Renderer::default()).collect(),
            picture: Framebuffer::new(size),
            referee: None,
            start: Instant::now(),
            frames: 0,
        }
    }

    /// The same race, but holding each frame against the exact picture, outside the timing.
    pub fn checked(self) -> Self {
        Self { referee: Some((Renderer::default(), self.picture.clone())), ..self }
    }

    /// Draws a frame with each entrant, and records nothing.
    pub fn warm_up(&mut self, scene: &Scene, camera: &Camera) -> Result<(), RenderError> {
        for entrant in 0..self.runs.len() {
            self.draw(entrant, scene, camera);
        }
        self.goes_on()
    }

    /// Draws and records a frame with each entrant. One that refuses it leaves the race, which
    /// fails once all have.
    pub fn frame(&mut self, scene: &Scene, camera: &Camera) -> Result<(), RenderError> {
        if let Some((renderer, exact)) = &mut self.referee {
            let settings = Settings {
                method: Method::Painter,
                sort: Sort::Radix,
                overlap: true,
                ..self.runs[0].settings
            };
            renderer.render(scene, camera, &settings, exact)?;
        }
        for turn in 0..self.runs.len() {
            // Nobody always goes first, or always finds the caches as the referee left them.
            let entrant = (turn + self.frames) % self.runs.len();
            if let Some(lap) = self.draw(entrant, scene, camera) {
                let wrong_pixels = self.referee.as_ref().map(|(_, exact)| differences(&self.picture, exact));
                self.runs[entrant].laps.push(Lap { wrong_pixels, ..lap });
            }
        }
        self.frames += 1;
        self.goes_on()
    }

    /// What each entrant has done so far.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The picture that was drawn last.
    pub fn picture(&self) -> &Framebuffer {
        &self.picture
    }

    fn draw(&mut self, entrant: usize, scene: &Scene, camera: &Camera) -> Option<Lap> {
        let run = Some(&mut self.runs[entrant]).filter(|run| run.refusal.is_none())?;
        let start = self.start.elapsed();
        let drawn = self.renderers[entrant].render(scene, camera, &run.settings, &mut self.picture);
        let stats = drawn.map_err(|refusal| run.refusal = Some(refusal)).ok()?;
        run.first_frame.get_or_insert(self.start.elapsed() - start);
        Some(Lap { start, stats, wrong_pixels: None })
    }

    fn goes_on(&self) -> Result<(), RenderError> {
        match &self.runs[0].refusal {
            Some(refusal) if self.runs.iter().all(|run| run.refusal.is_some()) => Err(refusal.clone()),
            _ => Ok(()),
        }
    }
}

fn differences(picture: &Framebuffer, exact: &Framebuffer) -> u64 {
    let width = picture.size().width() as usize;
    let rows = picture.pixels().par_chunks(width).zip(exact.pixels().par_chunks(width));
    rows.map(|(row, exact)| row.iter().zip(exact).filter(|(a, b)| a != b).count() as u64).sum()
}
