//! From one subject to its file, or its numbered files.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Once,
};

use anyhow::{Result, ensure};
use impasto::{
    Background, Camera, Settings, Size, Subject,
    output::{OutputError, OutputFile},
};

use super::{
    Format, Render, Template,
    shoot::{Listener, Shoot},
};
use crate::cli::{Usage, console::Progress, refuse_to_overwrite};

/// An animation's frames are held whole, one for each thread. This is twice an 8K frame.
const MAX_ANIMATION_PIXELS: usize = 1 << 26;

/// What the arguments ask for, checked.
pub struct Job<'a> {
    pub arguments: &'a Render,
    template: &'a Template,
    pub format: Format,
    pub settings: Settings,
    pub size: Size,
    /// Many drawings need only one.
    pub texture_note: Once,
}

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
        let files = if self.is_animation() { 1 } else { cameras.len() };
        let names =
            Vec::from_iter((0..files).map(|frame| self.template.fill(&subject.arguments()[0], frame)));
        // A model and its texture often share a name, and a thumbnail would take it too.
        let textures = subject.references().iter().filter_map(|file| file.path.as_ref());
        names.iter().try_for_each(|name| refuse_to_overwrite(name, textures.clone()))?;

        let mut shoot = Shoot::new(self, subject);
        if self.is_animation() {
            return self.write(&names[0], |out| shoot.animate(out, &cameras, progress));
        }
        for (frame, (camera, name)) in cameras.iter().zip(&names).enumerate() {
            let progress = |share| progress((frame as f32 + share) / files as f32);
            shoot.advance_to(frame);
            self.write(name, |out| shoot.still(out, camera, &progress))?;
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
        contents(&mut file).map_err(|error| error.context(OutputError::heading(path)))?;
        Ok(file.commit()?)
    }

    fn is_animation(&self) -> bool {
        self.arguments.turntable.is_some() && !self.template.names_frames()
    }

    pub fn has_alpha(&self) -> bool {
        self.settings.background == Background::Transparent
    }
}
