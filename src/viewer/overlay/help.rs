//! The help screen: every key with its state, in as many columns and as large as will fit.

use impasto::glam::IVec2;

use super::{
    CELL_LIMITS, Readout,
    canvas::{Canvas, Rect},
    figures, margin,
    panel::{Panel, Row},
};
use crate::viewer::keys::{Action, GROUPS};

const COLUMNS: i32 = 35;

impl Readout<'_> {
    /// The state of each entry, in the table's order.
    pub fn help(state: impl Fn(Action) -> Option<String>) -> Vec<Option<String>> {
        let entries = GROUPS.iter().flat_map(|&(_, entries)| entries);
        entries.map(|entry| entry.bindings.first().and_then(|&(_, action)| state(action))).collect()
    }
}

/// The help screen, laid out.
pub struct Help {
    panels: Vec<Panel<'static>>,
    cell: i32,
    room: Rect,
    spares_figures: bool,
}

impl Help {
    /// Takes the place of the figures before it makes its text any smaller.
    pub fn fit(states: &[Option<String>], window: IVec2, cell: i32) -> Self {
        let layout = |own_cell, spares_figures| {
            let left = if spares_figures { figures::width(cell) } else { 0 };
            let room = Rect { min: margin(own_cell) + IVec2::new(left, 0), max: window - margin(own_cell) };
            Self { panels: columns(states, room.size().y, own_cell), cell: own_cell, room, spares_figures }
        };
        let smaller = (CELL_LIMITS.0..=cell).rev().map(|cell| layout(cell, false));
        let mut layouts = [layout(cell, true)].into_iter().chain(smaller);
        let fitting = layouts.find(|help| help.size().cmple(help.room.size()).all());
        fitting.unwrap_or_else(|| layout(CELL_LIMITS.0, false))
    }

    pub fn spares_figures(&self) -> bool {
        self.spares_figures
    }

    pub fn draw(&self, canvas: &mut Canvas<'_>) {
        let mut corner = self.room.min.with_x(self.room.min.x.max(self.room.max.x - self.size().x));
        for panel in &self.panels {
            panel.draw(canvas, corner, self.cell);
            corner.x += panel.size(self.cell).x + self.cell;
        }
    }

    fn size(&self) -> IVec2 {
        let sizes = self.panels.iter().map(|panel| panel.size(self.cell));
        let beside =
            |left: IVec2, right: IVec2| IVec2::new(left.x + self.cell + right.x, left.y.max(right.y));
        sizes.reduce(beside).unwrap_or_default()
    }
}

/// Fills each panel with whole groups, up to `height`.
fn columns(states: &[Option<String>], height: i32, cell: i32) -> Vec<Panel<'static>> {
    let mut states = states.iter().cloned();
    let mut panels: Vec<Panel<'_>> = Vec::new();
    for &(name, entries) in GROUPS {
        let mut group = Panel::new(COLUMNS);
        group.push(Row::Heading(name.into()));
        for (entry, state) in entries.iter().zip(&mut states) {
            group.push(Row::Key { key: entry.keys, label: entry.label, state: state.unwrap_or_default() });
        }
        match panels.last_mut().filter(|last| last.size(cell).y + group.size(cell).y <= height) {
            Some(last) => last.append(group),
            None => panels.push(group),
        }
    }
    panels
}
