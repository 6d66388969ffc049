//! From one subject to its file, or its numbered files.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Once,
};

use anyhow::{Result, ensure};
use impasto::{
    Background, Camera, Framebuffer, Renderer, Settings, Size, Subject,
    output::{AnimationFormat, OutputError, OutputFile, PictureFormat},
    vector::{self, Drawing},
};

use super::{Format, Render, Template};
use crate::cli::{
    Usage,
    console::{self, Progress},
    refuse_to_overwrite,
};

/// An animation's frames are held whole, one for each thread. This is twice an 8K frame.
const MAX_ANIMATION_PIXELS: usize = 1 << 26;

/// What the arguments ask for, checked.
pub struct Job<'a> {
    pub arguments: &'a Render,
    template: &'a Template,
    format: Format,
    settings: Settings,
    size: Size,
    /// Many drawings need only one.
    texture_note: Once,
}

/// Hears the share of a subject's drawing that is done.
type Listener<'a> = &'a (dyn Fn(f32) + Sync);

impl<'a> Job<'a> {
    pub fn new(arguments: &'a Render, template: &'a Template) -> Result<Self> {
        let format = arguments.format.map_or_else(|| Format::of(&arguments.output), Ok)?;
        let settings = arguments.options.frame.settings(arguments.drawing.defaults(format.defaults()))?;
        let job = Self {
            arguments,
            template,
            format,
            settings,
            size: arguments.options.size,
            texture_note: Once::new(),
        };
        let usage = |message: &str| Usage(message.to_owned());
        ensure!(
            format != Format::Jpeg || !job.has_alpha(),
            usage("a JPEG cannot be transparent; write a PNG")
        );
        ensure!(
            arguments.turntable.is_some() || !template.names_frames(),
            usage("{frame} needs --turntable")
        );
        ensure!(
            format.is_drawing() || arguments.drawing == Default::default(),
            usage("--crop, --lines-only and --dash-hidden need a .svg or .pdf")
        );
        ensure!(
            !format.is_drawing()
                || (settings.overlap && settings.explain.is_none() && settings.replay.is_none()),
            usage(
                "a drawing is always exact; --overlap off, --explain and --replay need a picture, such as a .png"
            )
        );
        if job.is_animation() {
            ensure!(format.can_animate(), usage("a turntable needs a .png or .gif, or {frame} in the name"));
        }
        if job.is_animation() || format == Format::Gif {
            let limit =
                format!("a GIF or an animation can have at most {MAX_ANIMATION_PIXELS} pixels a frame");
            ensure!(job.size.area() <= MAX_ANIMATION_PIXELS, Usage(limit));
        }
        Ok(job)
    }

    /// Draws models as one scene, with progress bars.
    pub fn run_alone(&self, models: &[PathBuf]) -> Result<()> {
        refuse_to_overwrite(&self.arguments.output, models)?;
        let mut subject = self.arguments.options.open(models)?;
        let progress = Progress::new("Drawing");
        self.run(&mut subject, &|share| progress.set(share))
    }

    pub fn run(&self, subject: &mut Subject, progress: Listener<'_>) -> Result<()> {
        let cameras = self.cameras(subject)?;
        let (model, start) = (subject.arguments()[0].clone(), subject.time());
        let mut studio = Studio { job: self, subject, start, renderer: Renderer::default() };
        if self.is_animation() {
            return self.write(&self.template.fill(&model, 0), |out| studio.animate(out, &cameras, progress));
        }
        for (frame, camera) in cameras.iter().enumerate() {
            let progress = |share| progress((frame as f32 + share) / cameras.len() as f32);
            studio.advance_to(frame);
            self.write(&self.template.fill(&model, frame), |out| studio.still(out, camera, &progress))?;
        }
        Ok(())
    }

    fn cameras(&self, subject: &Subject) -> Result<Vec<Camera>> {
        let options = &self.arguments.options;
        match self.arguments.turntable {
            Some(frames) => options.camera.turntable(subject, self.size.aspect(), frames),
            None => Ok(vec![options.camera(subject)?]),
        }
    }

    fn write(&self, path: &Path, contents: impl FnOnce(&mut OutputFile) -> Result<()>) -> Result<()> {
        // The folders in a template's names cannot all be made beforehand.
        if let Some(folder) = path.parent().filter(|_| path != self.arguments.output) {
            fs::create_dir_all(folder).map_err(OutputError::at(path))?;
        }
        let mut file = OutputFile::create(path)?;
        contents(&mut file).map_err(|error| error.context(format!("cannot write {}", path.display())))?;
        Ok(file.commit()?)
    }

    fn is_animation(&self) -> bool {
        self.arguments.turntable.is_some() && !self.template.names_frames()
    }

    fn has_alpha(&self) -> bool {
        self.settings.background == Background::Transparent
    }
}

/// Draws one subject's frames.
struct Studio<'a> {
    job: &'a Job<'a>,
    subject: &'a mut Subject,
    /// The moment of the first frame.
    start: f64,
    renderer: Renderer,
}

impl Studio<'_> {
    /// Writes one picture in the job's format.
    fn still(&mut self, out: &mut OutputFile, camera: &Camera, progress: Listener<'_>) -> Result<()> {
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

    fn animate(&mut self, out: &mut OutputFile, cameras: &[Camera], progress: Listener<'_>) -> Result<()> {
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

    fn advance_to(&mut self, frame: usize) {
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
