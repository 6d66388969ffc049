//! Draws one subject's frames, in a job's format.

use std::io;

use anyhow::Result;
use impasto::{
    Camera, Framebuffer, Renderer, Subject,
    output::{AnimationFormat, OutputFile, PictureFormat},
    vector::{self, Drawing},
};

use super::{Format, Job};
use crate::cli::console;

/// Hears the share of a subject's drawing that is done.
pub type Listener<'a> = &'a (dyn Fn(f32) + Sync);

pub struct Shoot<'a> {
    job: &'a Job<'a>,
    subject: &'a mut Subject,
    /// The moment of the first frame.
    start: f64,
    renderer: Renderer,
}

impl<'a> Shoot<'a> {
    pub fn new(job: &'a Job<'a>, subject: &'a mut Subject) -> Self {
        Self { job, start: subject.time(), subject, renderer: Renderer::default() }
    }

    /// Writes one picture in the job's format.
    pub fn still(&mut self, out: &mut OutputFile, camera: &Camera, progress: Listener<'_>) -> Result<()> {
        match self.job.format {
            Format::Png => {
                self.in_bands(PictureFormat::Png { alpha: self.job.has_alpha() }, out, camera, progress)
            }
            Format::Jpeg => self.in_bands(PictureFormat::Jpeg, out, camera, progress),
            Format::Svg => self.drawing(vector::Format::Svg, out, camera, progress),
            Format::Pdf => self.drawing(vector::Format::Pdf, out, camera, progress),
            Format::Gif => {
                let picture = self.frame(camera);
                Ok(AnimationFormat::Gif.write(
                    out,
                    self.job.size,
                    self.job.arguments.fps,
                    [picture].into_iter(),
                )?)
            }
        }
    }

    fn drawing(
        &self,
        format: vector::Format,
        out: &mut OutputFile,
        camera: &Camera,
        progress: Listener<'_>,
    ) -> Result<()> {
        let Job { arguments, settings, size, texture_note, .. } = self.job;
        let page = arguments.drawing.page(*size, &self.subject.name());
        let drawing = Drawing::new(self.subject.scene(), camera, settings, &page, progress)?;
        if let Some(caveat) = drawing.caveat() {
            texture_note.call_once(|| console::warn(caveat));
        }
        Ok(drawing.write(format, out)?)
    }

    fn in_bands(
        &mut self,
        format: PictureFormat,
        out: &mut OutputFile,
        camera: &Camera,
        progress: Listener<'_>,
    ) -> Result<()> {
        let size = self.job.size;
        Ok(format.write_in_bands(out, size, |band| {
            progress(band.rows().start as f32 / size.height() as f32);
            self.draw(camera, band)
        })?)
    }

    pub fn animate(
        &mut self,
        out: &mut OutputFile,
        cameras: &[Camera],
        progress: Listener<'_>,
    ) -> Result<()> {
        let job = self.job;
        let format = match job.format {
            Format::Gif => AnimationFormat::Gif,
            _ => AnimationFormat::Png { alpha: job.has_alpha() },
        };
        let frames = cameras.iter().enumerate().map(|(frame, camera)| {
            progress(frame as f32 / cameras.len() as f32);
            self.advance_to(frame);
            self.frame(camera)
        });
        Ok(format.write(out, job.size, job.arguments.fps, frames)?)
    }

    pub fn advance_to(&mut self, frame: usize) {
        self.subject.set_time(self.start + frame as f64 / f64::from(self.job.arguments.fps));
    }

    fn frame(&mut self, camera: &Camera) -> io::Result<Framebuffer> {
        let mut picture = Framebuffer::new(self.job.size);
        self.draw(camera, &mut picture).map(|()| picture)
    }

    fn draw(&mut self, camera: &Camera, picture: &mut Framebuffer) -> io::Result<()> {
        let drawn = self.renderer.render(self.subject.scene(), camera, &self.job.settings, picture);
        drawn.map(drop).map_err(io::Error::other)
    }
}
