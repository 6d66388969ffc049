//! What is drawn over the picture: figures, keys, notices and marks.
//!
//! Everything is measured in the width of a character's cell, so one number scales it all.

mod canvas;
mod figures;
mod font;
mod help;
mod history;
mod marks;
mod notices;
mod panel;
mod theme;

use std::time::Instant;

use impasto::{FrameStats, Framebuffer, RenderError, Settings, glam::IVec2, scene::Counts};

use super::{controls::View, pick::Pick};
use canvas::{Canvas, Underlay};
use font::Font;
use help::Help;
use history::History;
use notices::Notices;
pub use notices::Tone;
use panel::{Panel, Row};

/// A cell's width in pixels at a scale of 1, in an ordinary window.
const CELL: i32 = 8;
/// Below the first, letters cannot be told apart.
const CELL_LIMITS: (i32, i32) = (5, 40);
/// In a window narrower than this, the cells shrink to leave more of the picture.
const NARROW_WIDTH: i32 = 900;
/// A window at least this high is taken to be on a dense screen, whose scale minifb cannot tell.
const DENSE_HEIGHT: i32 = 1600;
/// The most columns of a notice or a progress bar.
const NOTICE_COLUMNS: i32 = 64;

/// What there is to tell.
pub struct Readout<'a> {
    /// Its name and size.
    pub model: Option<(&'a str, Counts)>,
    /// What has been chosen, which the picture may not show yet.
    pub settings: &'a Settings,
    /// What the picture shows, and what came of drawing it.
    pub drawn: Option<&'a (View, Result<FrameStats, RenderError>)>,
    pub pick: Option<&'a Pick>,
    pub tasks: Vec<Task>,
    /// Labels and states.
    pub modes: Vec<(&'static str, String)>,
    /// The state of each of the help screen's entries, while it is open.
    pub help: Option<Vec<Option<String>>>,
}

/// Work that the user is waiting for.
pub struct Task {
    pub label: String,
    /// How much is done, if that is known.
    pub share: Option<f32>,
}

pub struct Overlay {
    pub history: History,
    notices: Notices,
    cell: i32,
    is_helping: bool,
    is_hidden: bool,
    font: Font,
    underlay: Underlay,
}

impl Overlay {
    pub fn new(scale: f32) -> Self {
        Self {
            history: History::default(),
            notices: Notices::default(),
            cell: ((CELL as f32 * scale).round() as i32).clamp(CELL_LIMITS.0, CELL_LIMITS.1),
            is_helping: false,
            is_hidden: false,
            font: Font::default(),
            underlay: Underlay::default(),
        }
    }

    pub fn scale(&self) -> f32 {
        self.cell as f32 / CELL as f32
    }

    pub fn rescale(&mut self, steps: i32) {
        self.cell = (self.cell + steps).clamp(CELL_LIMITS.0, CELL_LIMITS.1);
    }

    pub fn is_helping(&self) -> bool {
        self.is_helping
    }

    pub fn toggle_help(&mut self) {
        self.is_helping ^= true;
    }

    /// Hides the figures and the marks. Notices and the help screen still show.
    pub fn toggle_hidden(&mut self) {
        self.is_hidden ^= true;
    }

    pub fn notify(&mut self, message: String, tone: Tone) {
        self.notices.add(message, tone);
    }

    /// Whether a notice has outstayed its time.
    pub fn is_stale(&self) -> bool {
        self.notices.any_expired()
    }

    /// Takes down errors and warnings that are out of date.
    pub fn forget_trouble(&mut self) {
        self.notices.remove(Tone::Trouble);
    }

    /// Draws on `picture` for as long as `present` runs.
    pub fn over<T>(
        &mut self,
        picture: &mut Framebuffer,
        readout: &Readout<'_>,
        present: impl FnOnce(&Framebuffer) -> T,
    ) -> T {
        let mut canvas = Canvas::new(picture, &mut self.underlay, &mut self.font);
        let cell = fitted(self.cell, canvas.size());
        let help = readout.help.as_ref().map(|states| Help::fit(states, canvas.size(), cell));
        if !self.is_hidden && help.is_none() {
            marks::draw(&mut canvas, readout, cell);
        }
        if !self.is_hidden && help.as_ref().is_none_or(Help::spares_figures) {
            figures::draw(&mut canvas, readout, &self.history, cell);
        }
        draw_reasons(&mut canvas, readout, cell);
        help.inspect(|help| help.draw(&mut canvas));
        self.notices.draw(&mut canvas, cell);

        let start = Instant::now();
        let presented = present(picture);
        self.history.note_hand_off(start.elapsed());
        self.underlay.restore(picture);
        presented
    }
}

/// The chosen width of a cell, adjusted to the window.
fn fitted(cell: i32, window: IVec2) -> i32 {
    let quarters = match window {
        IVec2 { x: ..NARROW_WIDTH, .. } => 3,
        IVec2 { y: DENSE_HEIGHT.., .. } => 7,
        _ => 4,
    };
    (cell * quarters / 4).max(CELL_LIMITS.0)
}

/// Says why the picture is empty, in its middle, or why it is out of date, at its top.
fn draw_reasons(canvas: &mut Canvas<'_>, readout: &Readout<'_>, cell: i32) {
    let mut panel = Panel::new(notice_columns(canvas, cell) * 3 / 4);
    if let Some((_, Err(refusal))) = readout.drawn {
        panel.paragraph(&refusal.to_string(), theme::ALARM);
    }
    for task in &readout.tasks {
        panel.paragraph(&task.label, theme::BRIGHT);
        task.share.into_iter().for_each(|share| panel.push(Row::Progress(share)));
    }
    if !panel.is_empty() {
        let middle = (canvas.size() - panel.size(cell)) / 2;
        let has_picture = matches!(readout.drawn, Some((_, Ok(_))));
        panel.draw(canvas, if has_picture { middle.with_y(margin(cell).y) } else { middle }, cell);
    }
}

fn notice_columns(canvas: &Canvas<'_>, cell: i32) -> i32 {
    NOTICE_COLUMNS.min(canvas.size().x / cell - 6)
}

/// The space between panels, and round them.
fn margin(cell: i32) -> IVec2 {
    IVec2::splat(cell * 3 / 2)
}
