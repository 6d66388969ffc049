//! Messages at the foot of the window, which go by themselves.

use std::time::{Duration, Instant};

use impasto::glam::IVec2;

use super::{canvas::Canvas, margin, notice_columns, panel::Panel, theme};

const MOST: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// What a key just did. The next one replaces it.
    Echo,
    News,
    Trouble,
}

/// The newest comes first, and is drawn lowest.
#[derive(Debug, Default)]
pub struct Notices(Vec<(String, Tone, Instant)>);

impl Notices {
    pub fn add(&mut self, message: String, tone: Tone) {
        self.0.retain(|(old, old_tone, _)| *old_tone != Tone::Echo && *old != message);
        self.0.truncate(MOST - 1);
        let seconds = match tone {
            Tone::Echo => 1.5,
            Tone::News => 5.0,
            Tone::Trouble => 10.0,
        };
        self.0.insert(0, (message, tone, Instant::now() + Duration::from_secs_f32(seconds)));
    }

    pub fn remove(&mut self, tone: Tone) {
        self.0.retain(|&(_, own, _)| own != tone);
    }

    pub fn any_expired(&self) -> bool {
        self.0.iter().any(|&(.., end)| end <= Instant::now())
    }

    pub fn draw(&mut self, canvas: &mut Canvas<'_>, cell: i32) {
        self.0.retain(|&(.., end)| Instant::now() < end);
        let mut bottom = canvas.size().y - margin(cell).y;
        for (message, tone, _) in &self.0 {
            let colour = if *tone == Tone::Trouble { theme::ALARM } else { theme::BRIGHT };
            let panel = Panel::around(message, colour, notice_columns(canvas, cell));
            let size = panel.size(cell);
            panel.draw(canvas, IVec2::new((canvas.size().x - size.x) / 2, bottom - size.y), cell);
            bottom -= size.y + cell / 2;
        }
    }
}
