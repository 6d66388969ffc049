//! The options that only SVG and PDF have.

use impasto::{Background, Edges, Settings, Size, vector::Page};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "SVG and PDF")]
pub struct DrawingOptions {
    /// Trim the page to the drawing
    #[arg(long)]
    crop: bool,

    /// Draw only the visible edges, as long paths on no background, for plotters and technical drawings
    #[arg(long)]
    lines_only: bool,

    /// Dash the hidden edges instead of leaving them out; implies --edges
    #[arg(long)]
    dash_hidden: bool,
}

impl DrawingOptions {
    /// What they make of a format's defaults.
    pub fn defaults(self, format: Settings) -> Settings {
        Settings {
            edges: (self.lines_only || self.dash_hidden).then(Edges::default),
            // A plotter would trace a background's rectangle.
            background: if self.lines_only { Background::Transparent } else { format.background },
            ..format
        }
    }

    pub fn page(self, size: Size, title: &str) -> Page {
        let Self { crop, lines_only, dash_hidden } = self;
        Page { size, title: title.to_owned(), crop, lines_only, dash_hidden }
    }
}
