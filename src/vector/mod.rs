//! Exact drawings of a scene, as SVG and PDF.
//!
//! ```
//! use impasto::{Edges, Settings, Shade, demo, vector};
//!
//! let demo = demo::Demo::open(demo::DEFAULT)?;
//! let settings = Settings { shade: Shade::Flat, edges: Some(Edges::default()), ..Settings::default() };
//! let page = vector::Page::new("800x600".parse()?);
//! let drawing = vector::Drawing::new(demo.scene(), &demo.camera(), &settings, &page, &|_| {})?;
//!
//! let mut svg = Vec::new();
//! drawing.write(vector::Format::Svg, &mut svg)?;
//! assert!(svg.ends_with(b"</svg>\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Whole polygons that are painted over each other cannot make a clean figure: a viewer anti-aliases
//! each alone, so what lies behind shows through every edge that two of them share. Here the overlap
//! tests cut each polygon down to what shows of it, and the parts are painted back to front in
//! *panes*, within which nothing overlaps. The first pane is all that is opaque. Each further one is
//! a layer of translucent faces, which blends as a whole.
//!
//! ```text
//! polygons → cells → visible parts → layers of glass → colours → outlines → SVG, PDF
//!                                  ↘ visible and hidden runs of edges → paths ↗
//! ```

mod draughting;
mod drawing;
mod glass;
mod grid;
mod joining;
mod outlines;
mod pdf;
mod runs;
mod svg;
mod textures;
mod wash;

use std::io::{self, Write};

pub use drawing::Drawing;

use crate::geometry::Size;

/// A drawing's file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// SVG 1.1. A pixel of the page is a CSS pixel.
    Svg,
    /// PDF 1.7. A pixel of the page is 1/96 inch, as in SVG.
    Pdf,
}

/// What a drawing needs to know besides a frame's [`Settings`](crate::Settings).
#[derive(Clone, Debug, PartialEq)]
pub struct Page {
    /// The proportions, and the nominal size in pixels.
    pub size: Size,
    /// The document's title, if it is not empty.
    pub title: String,
    /// Trim the page to what is drawn.
    pub crop: bool,
    /// Draw no faces: only feature edges, and the scene's own lines and points, all with one pen.
    pub lines_only: bool,
    /// Dash the hidden parts of edges, instead of leaving them out.
    pub dash_hidden: bool,
}

impl Page {
    /// A whole page with no title, on which faces are drawn.
    pub fn new(size: Size) -> Self {
        Self { size, title: String::new(), crop: false, lines_only: false, dash_hidden: false }
    }
}

impl Drawing {
    /// Writes the whole file.
    pub fn write(&self, format: Format, out: &mut impl Write) -> io::Result<()> {
        match format {
            Format::Svg => svg::write(self, out),
            Format::Pdf => out.write_all(&pdf::encode(self)),
        }
    }
}
