//! `impasto render`: a picture in a file.

use std::{io, path::PathBuf};

use anyhow::{Result, bail};
use impasto::{
    Background, Framebuffer, Renderer, Settings,
    output::{OutputFile, PictureFormat},
};

use super::{Usage, interrupt, options::Options};

/// Enough that edges show no steps.
pub const DEFAULT_SAMPLES: u32 = 8;

#[derive(Debug, clap::Args)]
pub struct Render {
    /// Model files, which make one scene; - for standard input; or demo:NAME
    #[arg(value_name = "MODEL", required = true)]
    models: Vec<PathBuf>,

    /// The file to write; its extension chooses the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    options: Options,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let options = &self.options;
        let settings =
            options.frame.settings(Settings { samples: DEFAULT_SAMPLES, ..Settings::default() })?;
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        let format = match extension.to_str() {
            Some("png") => PictureFormat::Png { alpha: settings.background == Background::Transparent },
            Some("jpg" | "jpeg") => PictureFormat::Jpeg,
            _ => bail!(Usage(format!("{} must end in .png or .jpg", self.output.display()))),
        };
        options.start_threads()?;
        let subject = options.open(&self.models)?;
        let camera = options.camera(&subject)?;
        let mut picture = Framebuffer::new(options.size);
        Renderer::default().render(subject.scene(), &camera, &settings, &mut picture)?;
        interrupt::defer();
        let band: io::Result<_> = interrupt::check().map(|()| picture);
        Ok(OutputFile::create(&self.output)?.fill(|out| format.write(out, options.size, [band]))?)
    }
}
