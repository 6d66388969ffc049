//! The choices that a frame is drawn with.

use crate::{
    edges::Edges,
    geometry::{DepthKey, Frame, GeometrySettings, Size, View},
    paint::{Background, Explain, Style},
    scene::{Camera, Scene},
    shade::Shade,
    simd::InstructionSet,
    sort::Sort,
};

/// A way to find the visible surfaces.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, strum::Display, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Method {
    /// Sort by depth, settle the order of pieces with the overlap tests, paint back to front.
    #[default]
    Painter,
    /// Sort whole polygons by depth, swap them by the overlap tests, and split those in cycles.
    Newell,
    /// Walk a binary space partitioning tree, built once, back to front.
    Bsp,
    /// Walk the cells of an octree, built once, back to front.
    Octree,
    /// Settle the spans between the edges that each scan line crosses.
    Scanline,
    /// Quarter the picture until each area is simple.
    Warnock,
    /// Cast a ray through each sample, into a bounding volume hierarchy.
    Raycast,
    /// Keep a depth for each sample. Translucent layers may blend in the wrong order.
    Zbuffer,
}

/// The choices that a frame is drawn with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How visible surfaces are found.
    pub method: Method,
    /// How the painter sorts.
    pub sort: Sort,
    /// Which depth of a polygon is sorted.
    pub key: DepthKey,
    /// Whether the overlap tests settle the order. Without them the sort's errors show.
    pub overlap: bool,
    /// Culling, opacity, the section plane and the width of lines.
    pub geometry: GeometrySettings,
    /// How faces are coloured.
    pub shade: Shade,
    /// Draw silhouettes, creases and the lines where surfaces pierce each other.
    pub edges: Option<Edges>,
    /// Samples a pixel, from 1 to [`Self::MAX_SAMPLES`]. Id shading always takes one.
    pub samples: u32,
    /// What shows where nothing is drawn.
    pub background: Background,
    /// Show how the painter worked instead of the picture.
    pub explain: Option<Explain>,
    /// Stop the painter this far through its work, from 0 to 1, to replay it back to front.
    pub replay: Option<f32>,
    /// The widest vector instructions to use. The picture is the same with each.
    pub instructions: InstructionSet,
}

impl Settings {
    /// The most samples a pixel.
    pub const MAX_SAMPLES: u32 = 64;

    /// What a user should be told that the method cannot do.
    pub fn caveats(&self) -> impl Iterator<Item = &'static str> + use<> {
        let shows_work =
            self.replay.is_some() || self.explain.is_some_and(|view| view != Explain::SortErrors);
        let caveats = [
            (
                self.method == Method::Zbuffer && self.shade != Shade::Id,
                "zbuffer cannot blend translucent layers in their exact order",
            ),
            (self.method != Method::Painter && shows_work, "only the painter explains and replays its work"),
        ];
        caveats.into_iter().filter_map(|(applies, caveat)| applies.then_some(caveat))
    }

    pub(crate) fn frame<'a>(&self, scene: &'a Scene, camera: &Camera, size: Size) -> Frame<'a> {
        let view = View::new(camera, size, self.geometry, || scene.bounds());
        Frame { scene, view, all_opaque: self.shade == Shade::Id }
    }

    pub(super) fn style(&self, frame: &Frame<'_>) -> Style {
        let needs_depths = self.explain == Some(Explain::Order) || self.replay.is_some();
        Style {
            shade: self.shade,
            background: if self.shade == Shade::Id { Background::Colour([0; 3]) } else { self.background },
            explain: self.explain,
            depths: if needs_depths { frame.depth_range() } else { 0.0..0.0 },
        }
    }

    pub(super) fn sample_count(&self) -> u32 {
        if self.shade == Shade::Id { 1 } else { self.samples.clamp(1, Self::MAX_SAMPLES) }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::default(),
            sort: Sort::default(),
            key: DepthKey::default(),
            overlap: true,
            geometry: GeometrySettings::default(),
            shade: Shade::default(),
            edges: None,
            samples: 1,
            background: Background::default(),
            explain: None,
            replay: None,
            instructions: InstructionSet::default(),
        }
    }
}
