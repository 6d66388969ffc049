//! Saves the view, without the overlay, and says how to make the same file with no window.

use anyhow::Result;
use impasto::{
    Framebuffer,
    output::{OutputError, OutputFile, PictureFormat},
};

use super::{
    controls::View,
    folder,
    studio::{Stage, Studio},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    Screenshot,
}

impl Export {
    /// Writes a new file, and returns a message that names it.
    pub fn write(self, stage: &mut Stage, view: &View, studio: &Studio) -> Result<String> {
        let path = folder::unused_path(&studio.launch.folder, &view.model, ".png");
        let mut file = OutputFile::create(&path)?;
        let mut picture = Framebuffer::new(view.size);
        stage.draw(view, &mut picture)?;
        let format = PictureFormat::png_for(&picture);
        format.write(&mut file, &picture).map_err(OutputError::at(&path))?;
        file.commit_new()?;
        studio.host.say(&studio.host.command(&stage.subject, view, &path));
        let has_guides = view.guides.grid.is_some() || view.guides.wireframe;
        let proviso = if has_guides { ", but for the grid and the wireframe" } else { "" };
        Ok(format!("Saved {}; the command on the terminal makes it again{proviso}", path.display()))
    }
}
