//! A finished drawing: what SVG and PDF both say, in the order that it is painted.

use std::cmp::Reverse;

use glam::IVec2;

use super::{
    Page,
    draughting::Draught,
    grid::{Path, STEPS},
};
use crate::{Background, Camera, RenderError, Scene, Settings, edges::EdgeFinder};

/// The width of the strokes under a pane's seams, in steps of the grid. Two pixels close a seam when
/// the figure is shown at a third of its size; more would only bring colours from farther away.
pub(super) const UNDERLAY_WIDTH: i32 = 2 * STEPS;

/// One view of a scene as filled and stroked paths, with nothing hidden in it.
#[derive(Debug)]
pub struct Drawing {
    pub(super) title: String,
    /// The page's top left corner and its size, in steps of the grid.
    pub(super) corner: IVec2,
    pub(super) size: IVec2,
    pub(super) background: Background,
    /// Back to front.
    pub(super) layers: Vec<Layer>,
    has_averaged_textures: bool,
}

#[derive(Debug)]
pub(super) enum Layer {
    Pane(Pane),
    Strokes(Strokes),
}

/// Patches that do not overlap. They are painted solid, and then blend as one.
///
/// A viewer lets up to a quarter of the backdrop through the edge between two patches. So they are
/// painted twice: first with strokes that close those seams, clipped to the pane's outline, and then
/// exactly. The strokes show nowhere but through the seams, at any zoom.
#[derive(Debug)]
pub(super) struct Pane {
    /// How many panes of glass may lie in front.
    pub depth: u16,
    pub opacity: u8,
    /// Empty if there is one patch, and so no seam.
    pub outline: Vec<Path>,
    pub groups: Vec<Group>,
}

/// The patches of one named part of a model, or of all that has no name.
#[derive(Debug)]
pub(super) struct Group {
    pub name: Option<String>,
    pub patches: Vec<Patch>,
}

/// Closed paths, filled by the non-zero rule.
#[derive(Debug)]
pub(super) struct Patch {
    pub colour: [u8; 3],
    pub loops: Vec<Path>,
}

/// Paths that one pen draws, with round ends and joins.
#[derive(Debug)]
pub(super) struct Strokes {
    /// How many panes of glass lie in front.
    pub depth: u16,
    pub colour: [u8; 3],
    /// In steps of the grid, as are the lengths of a dash and of a gap.
    pub width: f32,
    pub dashes: Option<[f32; 2]>,
    pub paths: Vec<Path>,
}

impl Drawing {
    /// Draws what [`Renderer::render`](crate::Renderer::render) would show, on rayon's current thread
    /// pool. Of `settings`, the geometry, shading, edges and background count. `progress` hears the
    /// share that is done.
    pub fn new(
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        page: &Page,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<Self, RenderError> {
        camera.validate()?;
        let edges = settings.edges.or(page.lines_only.then(Default::default));
        let outlined = EdgeFinder::default().outlined(scene, (camera, settings.geometry.section), edges)?;
        let (frame, settings) =
            (settings.frame(&outlined, camera, page.size), Settings { edges, ..*settings });
        let draught = Draught::new(&frame, &settings, page, scene.nodes().len() as u32)?;
        let (mut layers, has_averaged_textures) = draught.layers(progress)?;
        layers.sort_by_key(|layer| match layer {
            Layer::Pane(pane) => (Reverse(pane.depth), false),
            Layer::Strokes(strokes) => (Reverse(strokes.depth), true),
        });
        let mut drawing = Self {
            title: page.title.clone(),
            corner: IVec2::ZERO,
            size: IVec2::new(page.size.width() as i32, page.size.height() as i32) * STEPS,
            background: settings.background,
            layers,
            has_averaged_textures,
        };
        if page.crop {
            drawing.crop();
        }
        Ok(drawing)
    }

    /// What its user should be told, if textured faces show.
    pub fn caveat(&self) -> Option<&'static str> {
        self.has_averaged_textures
            .then_some("a drawing holds no bitmaps, so each textured face takes its average colour")
    }

    /// Shrinks the page to the whole pixels that have ink, if any have.
    fn crop(&mut self) {
        let (mut low, mut high) = (self.size, IVec2::ZERO);
        let mut include = |paths: &[Path], reach: i32| {
            for &corner in paths.iter().flatten() {
                (low, high) = (low.min(corner - reach), high.max(corner + reach));
            }
        };
        for layer in &self.layers {
            match layer {
                Layer::Pane(pane) => pane.patches().for_each(|patch| include(&patch.loops, 0)),
                Layer::Strokes(strokes) => include(&strokes.paths, (strokes.width / 2.0).ceil() as i32),
            }
        }
        let (low, high) =
            (low.max(IVec2::ZERO) / STEPS * STEPS, (high.min(self.size) + STEPS - 1) / STEPS * STEPS);
        if low.cmplt(high).all() {
            (self.corner, self.size) = (low, high - low);
        }
    }
}

impl Pane {
    pub fn patches(&self) -> impl Iterator<Item = &Patch> {
        self.groups.iter().flat_map(|group| &group.patches)
    }
}

/// A byte as a share of 255, to no more decimals than tell bytes apart.
pub(super) fn share(byte: u8) -> f32 {
    (f32::from(byte) / 255.0 * 1e4).round() / 1e4
}
