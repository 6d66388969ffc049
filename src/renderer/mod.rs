//! The frame.
//!
//! ```text
//! scene → cull clusters, bin → for each tile: set up → depth sort → overlap tests → paint, shade
//! ```
//!
//! `painter.rs` runs the first half, and `tile/` the second.

mod painter;
mod pick;
mod recollection;
mod rival;
mod settings;
mod sorting;
mod stats;
mod tile;

use std::time::Instant;

pub use pick::Hit;
pub use settings::{Method, Settings};
pub use stats::{FrameCounts, FrameStats, StageTimes};

use self::painter::PainterMethod;
use crate::{
    budget::TooMuchWork,
    edges::EdgeFinder,
    geometry::Frame,
    methods::{Refusal, Workshop, bsp, newell, octree, raycast, scanline, warnock, zbuffer},
    paint::{Explain, Framebuffer, SampleSums, Style, mark_differences, sample_offsets},
    scene::{Camera, CameraError, Scene},
    sort::{Memory, Table},
};

/// Why a frame was not drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RenderError {
    /// The camera cannot take a picture.
    #[error(transparent)]
    Camera(#[from] CameraError),
    /// The scene is past a limit of finding edges, or of making a drawing.
    #[error(transparent)]
    TooMuchWork(#[from] TooMuchWork),
    /// The caller of [`Renderer::render_while`] no longer wanted the frame.
    #[error("the frame was abandoned")]
    Abandoned,
    /// The method would take too long or too much memory. The painter never refuses.
    #[error("{method} cannot draw this in reasonable time and memory: {reason}")]
    Refused {
        /// The method.
        method: Method,
        /// The limit that the frame is past.
        reason: Refusal,
    },
}

/// Draws frames on rayon's current thread pool. It keeps its buffers and each tile's last order, so
/// use one for a whole series of frames.
#[derive(Debug, Default)]
pub struct Renderer {
    painter: PainterMethod,
    edges: EdgeFinder,
    sums: SampleSums,
    rivals: Workshop,
}

impl Renderer {
    /// Draws `scene` into `picture`, replacing every pixel.
    pub fn render(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        picture: &mut Framebuffer,
    ) -> Result<FrameStats, RenderError> {
        self.render_while(scene, camera, settings, picture, &mut || true)
    }

    /// The same, but asks `is_wanted` before each sample, so that a slow frame can be abandoned.
    pub fn render_while(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        picture: &mut Framebuffer,
        is_wanted: &mut dyn FnMut() -> bool,
    ) -> Result<FrameStats, RenderError> {
        camera.validate()?;
        if settings.explain == Some(Explain::SortErrors) {
            return self.render_sort_errors(scene, camera, settings, picture);
        }
        let (start, mut stats) = (Instant::now(), FrameStats::default());
        let outlined = self.edges.outlined(scene, (camera, settings.geometry.section), settings.edges)?;
        stats.times.geometry = start.elapsed();
        let frame = settings.frame(&outlined, camera, picture.size());
        let (style, samples) = (settings.style(&frame), settings.sample_count());
        for (index, offset) in (0..).zip(sample_offsets(samples)) {
            is_wanted().then_some(()).ok_or(RenderError::Abandoned)?;
            let frame = Frame { view: frame.view.sampled_at(offset), ..frame };
            self.draw((&frame, settings, &style), picture, &mut stats)?;
            let drawn = Instant::now();
            self.sums.add(picture, (index, samples), settings.instructions.level());
            stats.times.paint += drawn.elapsed();
        }
        stats.total = start.elapsed();
        // What no stage has claimed went on starting the frame and waking the threads.
        stats.times.cull += stats.total.saturating_sub(stats.times.sum());
        Ok(stats)
    }

    /// The lists that the sorts with a memory were last given, tile by tile. Some may be empty.
    pub fn sorted_lists(&self) -> impl Iterator<Item = Table<'_>> {
        self.painter.memories.iter().flat_map(|tile| [&tile.order, &tile.glass_order]).map(Memory::table)
    }

    /// Draws one sample of each pixel.
    fn draw(
        &mut self,
        (frame, settings, style): (&Frame<'_>, &Settings, &Style),
        picture: &mut Framebuffer,
        stats: &mut FrameStats,
    ) -> Result<(), RenderError> {
        let method = match settings.method {
            Method::Painter => {
                // Inside the pool, no stage has to wake the threads again.
                rayon::scope(|_| self.painter.draw(frame, settings, style, picture, stats));
                return Ok(());
            }
            Method::Newell => newell::draw,
            Method::Bsp => bsp::draw,
            Method::Octree => octree::draw,
            Method::Scanline => scanline::draw,
            Method::Warnock => warnock::draw,
            Method::Raycast => raycast::draw,
            Method::Zbuffer => zbuffer::draw,
        };
        rival::draw(method, &mut self.rivals, (frame, settings, style), picture, stats)
    }

    fn render_sort_errors(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        picture: &mut Framebuffer,
    ) -> Result<FrameStats, RenderError> {
        let exact = Settings { explain: None, overlap: true, samples: 1, ..*settings };
        let mut sorted_only = Framebuffer::band(picture.size(), picture.rows());
        self.render(
            scene,
            camera,
            &Settings { method: Method::Painter, overlap: false, ..exact },
            &mut sorted_only,
        )?;
        let stats = self.render(scene, camera, &exact, picture)?;
        mark_differences(picture, &sorted_only, settings.background);
        Ok(stats)
    }
}
