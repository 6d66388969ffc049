//! Saves the view without the overlay, as a picture or a drawing, and says how to do so with no window.

use std::path::{Path, PathBuf};

use anyhow::Result;
use impasto::{
    Framebuffer, Settings, Shade,
    output::{OutputError, OutputFile, PictureFormat},
    vector::{Drawing, Format, Page},
};

use super::{
    controls::View,
    folder,
    guides::Guides,
    report::{Report, Work},
    stage::Stage,
    studio::Studio,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    Screenshot,
    Drawing(Format),
}

/// A file that has been written.
pub struct Exported {
    pub path: PathBuf,
    /// Writes the same file.
    pub command: String,
    /// How the file differs from the view, or from what the command would write.
    pub caveat: Option<&'static str>,
}

impl Export {
    /// Writes a new file.
    pub fn write(self, stage: &mut Stage, view: View, studio: &Studio) -> Result<Exported> {
        let (view, ending) = match self {
            Self::Screenshot => (view, ".png"),
            Self::Drawing(Format::Svg) => (for_drawing(view), ".svg"),
            Self::Drawing(Format::Pdf) => (for_drawing(view), ".pdf"),
        };
        let path = folder::unused_path(&studio.launch.folder, &view.model, ending);
        let (name, reporter) = (path.display().to_string(), &studio.reporter);
        let progress = |share| reporter.send(Report::Progress(Work::Exporting, name.clone(), share));
        progress(0.0);

        let mut file = OutputFile::create(&path)?;
        let caveat = match self {
            Self::Screenshot => write_picture(stage, &view, (&mut file, &path))?,
            Self::Drawing(format) => {
                let page = Page { title: view.model.to_string(), ..Page::new(view.size) };
                let scene = stage.posed(&view.pose).scene();
                let drawing = Drawing::new(scene, &view.camera, &view.settings, &page, &progress)?;
                drawing.write(format, &mut file).map_err(OutputError::at(&path))?;
                drawing.caveat()
            }
        };
        file.commit_new()?;
        Ok(Exported { command: studio.host.command(stage.posed(&view.pose), &view, &path), path, caveat })
    }
}

fn write_picture(
    stage: &mut Stage,
    view: &View,
    (file, path): (&mut OutputFile, &Path),
) -> Result<Option<&'static str>> {
    let mut picture = Framebuffer::new(view.size);
    stage.draw(view, &mut picture)?;
    PictureFormat::png_for(&picture).write(file, &picture).map_err(OutputError::at(path))?;
    Ok((view.guides != Guides::default()).then_some("`render` draws no grid or wireframe"))
}

/// A drawing is always exact and whole, and flat where a picture would be smooth.
fn for_drawing(view: View) -> View {
    let shade = if view.settings.shade == Shade::Smooth { Shade::Flat } else { view.settings.shade };
    let Settings { geometry, edges, background, samples, .. } = view.settings;
    View { settings: Settings { geometry, edges, background, samples, shade, ..Settings::default() }, ..view }
}
