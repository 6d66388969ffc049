//! From a frame to a drawing's layers, cell by cell.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use glam::DVec3;
use rayon::prelude::*;

use super::{
    Page,
    drawing::Layer,
    glass, joining,
    outlines::{self, Glazing, Ink, Marks},
    runs::{self, Run},
    textures::MeanTexels,
    wash,
};
use crate::{
    Settings, Shade,
    budget::{Budget, TooMuchWork},
    geometry::{Frame, Grid, Polygon},
    overlap::whole::{Cell, Fragment, Hidden, Stage, gather},
    scene::Shape,
    shade::Swatch,
};

/// About 2 GB while they are joined, and a file that few viewers would open.
const MOST_CORNERS: u64 = 20_000_000;
/// The share of the work that is done when the polygons are ready, the cells found, and all drawn.
const PROGRESS: [f32; 3] = [0.1, 0.2, 0.8];
/// A pen draws a point as a line this long, in pixels.
const DOT: f64 = 0.125;

/// A drawing in the making.
pub(super) struct Draught<'a> {
    frame: &'a Frame<'a>,
    settings: &'a Settings,
    page: &'a Page,
    stage: Stage,
    /// Each polygon's.
    opacities: Vec<u8>,
    texels: MeanTexels,
    corners: Budget,
    shows_texture: AtomicBool,
}

impl<'a> Draught<'a> {
    /// The frame's nodes from `first_edges` on hold feature edges.
    pub fn new(
        frame: &'a Frame<'a>,
        settings: &'a Settings,
        page: &'a Page,
        first_edges: u32,
    ) -> Result<Self, TooMuchWork> {
        let grid = Grid::new(page.size, 0..page.size.height());
        let mut polygons = gather(frame, &grid)?;
        let level = settings.instructions.level();
        let texels = MeanTexels::new(frame, &polygons, level);
        let prepare = |swatch: &mut Swatch<'_>, (number, polygon): (usize, &mut Polygon)| {
            if polygon.shape != Shape::Triangle {
                if page.lines_only || polygon.primitive.of.node >= first_edges {
                    if let [point] = polygon.corners[..] {
                        polygon.corners.push(point + DVec3::X * DOT);
                    }
                    return u8::MAX;
                }
                *polygon = polygon.clone().widened(&frame.view);
            }
            let opacity = if polygon.is_opaque {
                u8::MAX
            } else {
                (swatch.of(polygon, texels.of(number)).opacity() * 255.0).round() as u8
            };
            polygon.is_opaque = opacity == u8::MAX;
            if page.lines_only && !polygon.is_opaque { 0 } else { opacity }
        };
        let opacities = polygons
            .par_iter_mut()
            .enumerate()
            .map_init(|| Swatch::new(frame, settings.shade, level), prepare)
            .collect();
        Ok(Self {
            frame,
            settings,
            page,
            stage: Stage::new(frame, polygons, &grid),
            opacities,
            texels,
            corners: Budget::new(MOST_CORNERS, "corners in a drawing"),
            shows_texture: AtomicBool::new(false),
        })
    }

    /// The layers, in no order, and whether a texture shows in them.
    pub fn layers(self, progress: &(dyn Fn(f32) + Sync)) -> Result<(Vec<Layer>, bool), TooMuchWork> {
        progress(PROGRESS[0]);
        let drawn = self.opacities.iter().zip(0..).filter(|&(&opacity, _)| opacity > 0);
        let cells =
            self.stage.cells(&drawn.map(|(_, polygon)| polygon).collect::<Vec<_>>(), Hidden::Dropped)?;
        let done = AtomicUsize::new(0);
        let draw = |swatch: &mut Swatch<'_>, cell| {
            let share = done.fetch_add(1, Relaxed) as f32 / cells.len() as f32;
            progress(PROGRESS[1] + (PROGRESS[2] - PROGRESS[1]) * share);
            self.draw(cell, swatch)
        };
        let drawn = cells.par_iter().map_init(
            || Swatch::new(self.frame, self.settings.shade, self.settings.instructions.level()),
            draw,
        );
        let (marks, runs): (Vec<_>, Vec<_>) = drawn.collect::<Result<_, _>>()?;

        let panes = outlines::panes(marks, |part| self.name_of(part)).into_iter().map(Layer::Pane);
        let pen = (
            self.settings.edges.unwrap_or_default().colour,
            2.0 * self.frame.view.stroke_radius(Shape::Line),
        );
        let strokes = joining::strokes(&self.stage, runs.concat(), pen).into_iter().map(Layer::Strokes);
        let layers = panes.chain(strokes).collect();
        progress(1.0);
        Ok((layers, self.shows_texture.into_inner()))
    }

    fn draw(&self, cell: &Cell, swatch: &mut Swatch<'_>) -> Result<(Marks, Vec<Run>), TooMuchWork> {
        let (mut marks, has_segments) =
            (Marks::default(), cell.members.iter().any(|&member| self.stage.is_segment(member)));
        if self.page.lines_only && !has_segments {
            return Ok((marks, Vec::new()));
        }
        let visible = self.stage.visible(cell)?;
        let glass = glass::peel(&self.stage, visible.translucent, &self.opacities)?;
        let mut fragments = visible.opaque;
        fragments.extend(glass);
        if !self.page.lines_only {
            let mut sorted: Vec<_> = fragments.iter().collect();
            sorted.sort_by_key(|fragment| fragment.polygon);
            for parts in sorted.chunk_by(|a, b| a.polygon == b.polygon) {
                self.colour(parts, swatch, &mut marks);
            }
            marks.cancel();
        }
        let runs = runs::in_cell(&self.stage, cell, &fragments, self.page.dash_hidden)?;
        self.corners.spend(marks.corner_count() + runs.len())?;
        Ok((marks, runs))
    }

    /// Adds some parts of one polygon to `marks`.
    fn colour(&self, parts: &[&Fragment], swatch: &mut Swatch<'_>, marks: &mut Marks) {
        let (polygon, opacity) =
            (self.stage.polygon(parts[0].polygon), self.opacities[parts[0].polygon as usize]);
        let primitive = self.frame.primitive(polygon.primitive);
        let part = primitive.part().map(|part| polygon.first_face.saturating_add(part.first_face));
        let mut add =
            |depth, ring: &_, colour| marks.add(ring, Glazing::new(depth, opacity), Ink::new(part, colour));
        if self.settings.shade == Shade::Id {
            let [_, id @ ..] =
                polygon.first_face.wrapping_add(primitive.face()).wrapping_add(1).to_be_bytes();
            return parts.iter().for_each(|part| add(part.depth, &part.ring, id));
        }
        if polygon.shape == Shape::Triangle && primitive.material().texture.is_some() {
            self.shows_texture.store(true, Relaxed);
        }
        let finish = swatch.of(polygon, self.texels.of(parts[0].polygon as usize));
        if finish.varies() {
            for part in parts {
                wash::bands(&finish, &part.ring, &mut |ring, colour| add(part.depth, ring, colour));
            }
        } else {
            let colour = wash::flat(&finish, polygon);
            parts.iter().for_each(|part| add(part.depth, &part.ring, colour));
        }
    }

    /// The name of the part that starts at a face of the scene.
    fn name_of(&self, first_face: u32) -> Option<String> {
        let (scene, starts) = (self.frame.scene, self.frame.scene.starts());
        let node = starts.partition_point(|start| start.face <= first_face) - 1;
        let parts = scene.nodes().get(node)?.mesh()?.parts();
        let count = parts.partition_point(|part| part.first_face <= first_face - starts[node].face);
        parts[..count].last().map(|part| part.name.clone()).filter(|name| !name.is_empty())
    }
}
