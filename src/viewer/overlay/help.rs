//! The help screen: every key with its state, in as many columns and as large as will fit.

use impasto::glam::IVec2;

use super::{
    CELL_LIMITS, Readout,
    canvas::{Canvas, Rect},
    margin,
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

/// Leaves the `taken` pixels on the left free, if it can.
pub fn draw(canvas: &mut Canvas<'_>, states: &[Option<String>], taken: i32, cell: i32) {
    let room = |left| Rect { min: margin(cell) + IVec2::new(left, 0), max: canvas.size() - margin(cell) };
    let tries = (CELL_LIMITS.0..=cell).rev().flat_map(|cell| [(room(taken), cell), (room(0), cell)]);
    let mut layouts = tries.map(|(room, cell)| (room, cell, columns(states, room.size().y, cell)));
    let fitting = layouts.find(|(room, cell, panels)| extent(panels, *cell).cmple(room.size()).all());
    let smallest = || (room(0), CELL_LIMITS.0, columns(states, room(0).size().y, CELL_LIMITS.0));
    let (room, cell, panels) = fitting.unwrap_or_else(smallest);

    let mut corner = room.min.with_x(room.min.x.max(room.max.x - extent(&panels, cell).x));
    for panel in panels {
        panel.draw(canvas, corner, cell);
        corner.x += panel.size(cell).x + cell;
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

fn extent(panels: &[Panel<'_>], cell: i32) -> IVec2 {
    let sizes = panels.iter().map(|panel| panel.size(cell));
    sizes.fold(IVec2::new(-cell, 0), |all, size| IVec2::new(all.x + cell + size.x, all.y.max(size.y)))
}
