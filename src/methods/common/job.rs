//! One frame's work for a rival method: list the surfaces, then find and shade what shows, by tiles.

use std::{
    mem,
    sync::{Arc, Mutex, OnceLock},
    time::{Duration, Instant},
};

use fearless_simd::Level;
use glam::DVec2;
use rayon::prelude::*;

use super::{MethodCounts, Refusal, Sheet, Surface, World, share::Shares, world::Built};
use crate::{
    geometry::{Frame, Grid, Projector, Tile},
    overlap::OverlapCounts,
    paint::{Easels, Framebuffer, Style},
    scene::Shape,
    simd::dispatch,
};

/// The rivals do not snap corners. Instead their samples lie this far right of and below the pixels'
/// centres, which settles a sample on an edge by the top-left rule however the edge was cut or rounded.
const NUDGE: DVec2 = DVec2::new(1e-5, 1e-7);

/// What the rival methods keep from frame to frame.
#[derive(Debug, Default)]
pub(crate) struct Workshop {
    listed: Shares,
    strokes: Shares,
    sheets: Mutex<Vec<Sheet>>,
    easels: Easels,
    built: Built,
}

/// What a frame took.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    /// What the tree in use took to build, in this frame or an earlier one.
    pub build: Duration,
    /// Wall time by stage. The first is that of finding the tree, or of building it.
    pub tree: Duration,
    pub geometry: Duration,
    pub visibility: Duration,
    pub shading: Duration,
    pub surfaces: u64,
    pub counts: MethodCounts,
    pub overlap: OverlapCounts,
}

/// One frame to draw.
pub(crate) struct Job<'a> {
    pub frame: Frame<'a>,
    pub grid: Grid,
    pub level: Level,
    pub work: Work,
    style: &'a Style,
    picture: &'a mut Framebuffer,
    workshop: &'a mut Workshop,
    lap: Instant,
}

/// One tile of a [`Job`]. A surface's number on the sheet is its place in `surfaces`, then in `met`.
pub struct TileJob<'a> {
    pub tile: Tile,
    /// Those of the listed surfaces that may reach the tile, in order.
    pub surfaces: &'a [&'a Surface],
    /// Surfaces that the method comes upon by itself.
    pub met: Vec<Surface>,
    pub sheet: &'a mut Sheet,
    pub counts: MethodCounts,
}

impl Workshop {
    pub fn job<'a>(
        &'a mut self,
        (frame, style, level): (&Frame<'a>, &'a Style, Level),
        picture: &'a mut Framebuffer,
    ) -> Job<'a> {
        self.listed.clear();
        self.strokes.clear();
        let frame = Frame { view: frame.view.sampled_at(NUDGE), ..*frame };
        let grid = Grid::new(picture.size(), picture.rows());
        Job { frame, grid, level, work: Work::default(), style, picture, workshop: self, lap: Instant::now() }
    }
}

impl Job<'_> {
    /// Lists every primitive in view, in the scene's order.
    pub fn list_scene(&mut self) -> Result<(), Refusal> {
        list_shapes(&self.frame, &self.grid, true, &mut self.workshop.listed)
    }

    /// Lists the surfaces that `make` appends for each run of `items`, in the items' order.
    pub fn list<T: Sync>(
        &mut self,
        items: &[T],
        make: impl Fn(&[T], &mut Vec<Surface>) + Sync,
    ) -> Result<(), Refusal> {
        self.workshop.listed.fill(&self.grid, items, make)
    }

    /// The scene's faces and a tree of them, which is kept until a node moves.
    ///
    /// Lines and points are as wide as the screen says, so no tree of the world can hold them.
    pub fn tree<T: Send + Sync + 'static>(
        &mut self,
        build: impl FnOnce(&World) -> Result<T, Refusal>,
    ) -> Result<Arc<(World, T)>, Refusal> {
        let tree = self.workshop.built.tree(&self.frame, build)?;
        (self.work.build, self.work.tree) = (self.workshop.built.took, self.lap());
        self.list_strokes().map(|()| tree)
    }

    /// Lists the lines and points in view, to be put in their places afterwards, sample by sample.
    pub fn list_strokes(&mut self) -> Result<(), Refusal> {
        list_shapes(&self.frame, &self.grid, false, &mut self.workshop.strokes)
    }

    /// Calls `find` to fill each tile's sheet, on all cores, and shades the picture from those.
    pub fn paint_tiles(&mut self, find: impl Fn(&mut TileJob<'_>) + Sync) -> Result<(), Refusal> {
        self.work.geometry = self.lap();
        let (frame, level) = (&self.frame, self.level);
        let Workshop { ref listed, ref strokes, ref sheets, ref mut easels, .. } = *self.workshop;
        let (sums, refusal) = (Mutex::new((Duration::ZERO, self.work.counts)), OnceLock::new());
        easels.paint((frame, self.style, level), self.picture, |index, easel| {
            let (start, tile) = (Instant::now(), easel.tile());
            let mut sheet = sheets.lock().expect("no thread panicked").pop().unwrap_or_default();
            sheet.start(tile);
            let mut surfaces = Vec::from_iter(listed.of_tile(index));
            let (met, counts) = Default::default();
            let mut job = TileJob { tile, surfaces: &surfaces, met, sheet: &mut sheet, counts };
            find(&mut job);
            let TileJob { met, counts, .. } = job;

            surfaces.extend(&met);
            let first_stroke = surfaces.len();
            surfaces.extend(strokes.of_tile(index));
            if let Err(reason) =
                (first_stroke..surfaces.len()).try_for_each(|id| sheet.insert(id as u32, &surfaces))
            {
                refusal.get_or_init(|| reason);
                return;
            }
            let finding = start.elapsed();

            dispatch!(level, simd => sheet.lay(simd, frame, &surfaces, easel));
            sheets.lock().expect("no thread panicked").push(sheet);
            let mut sums = sums.lock().expect("no thread panicked");
            sums.0 += finding;
            sums.1 += counts;
        });
        let (finding, counts) = sums.into_inner().expect("no thread panicked");
        let (surfaces, wall) = ((listed.count() + strokes.count()) as u64, self.lap());
        let visibility = wall.min(finding / rayon::current_num_threads() as u32);
        self.work = Work { visibility, shading: wall - visibility, surfaces, counts, ..self.work };
        refusal.into_inner().map_or(Ok(()), Err)
    }

    fn lap(&mut self) -> Duration {
        mem::replace(&mut self.lap, Instant::now()).elapsed()
    }
}

/// Lists the lines and points in view, and the triangles too if they are wanted.
fn list_shapes(
    frame: &Frame<'_>,
    grid: &Grid,
    with_triangles: bool,
    shares: &mut Shares,
) -> Result<(), Refusal> {
    let wanted = |node: u32| {
        let counts = frame.scene.instance(node as usize, frame.view.camera.eye)?.mesh.counts();
        let count = counts.lines + counts.points + if with_triangles { counts.triangles } else { 0 };
        (count > 0).then_some((node, count))
    };
    let nodes: Vec<_> = (0..frame.scene.nodes().len() as u32).into_par_iter().filter_map(wanted).collect();
    Refusal::check_primitives(nodes.iter().map(|&(_, count)| count).sum(), Refusal::MOST_LISTED)?;
    let groups_of =
        |&(node, _): &(u32, u64)| (0..frame.mesh(node).cluster_bounds.len()).map(move |at| (node, at));
    let (groups, projector) = (Vec::from_iter(nodes.iter().flat_map(groups_of)), Projector::new(frame, grid));
    shares.fill(grid, &groups, |groups, surfaces| {
        for &(node, group) in groups {
            let Some(placement) = frame.placement(node) else { continue };
            let names = projector.in_view(node, &placement, group);
            names
                .filter(|&name| with_triangles || frame.primitive(name).shape() != Shape::Triangle)
                .filter_map(|name| Surface::new(frame, projector.polygon(&placement, name)?))
                .for_each(|surface| surfaces.push(surface));
        }
    })
}
