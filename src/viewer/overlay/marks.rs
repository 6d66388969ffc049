//! What moves with the camera: the axes in the corner, and the point that was clicked.

use impasto::{
    Camera,
    glam::{DVec3, IVec2, Vec2},
};
use itertools::Itertools;

use super::{
    Readout,
    canvas::{Canvas, Rect},
    font::Font,
    margin,
    panel::Panel,
    theme,
};
use crate::viewer::{guides::AXIS_COLOURS, navigation, pick::Pick};

pub fn draw(canvas: &mut Canvas<'_>, readout: &Readout<'_>, cell: i32) {
    let Some((view, _)) = readout.drawn else { return };
    draw_axes(canvas, &view.camera, cell);
    if let Some(pick) = readout.pick {
        let on_screen =
            |place: &Vec2| place.cmpge(Vec2::ZERO).all() && place.cmple(canvas.size().as_vec2()).all();
        let place = navigation::project(pick.point, &view.camera, view.size).map(|place| place.as_vec2());
        if let Some(place) = place.filter(on_screen) {
            canvas.claim(Rect::new(place.as_ivec2() - cell, IVec2::splat(2 * cell + 1)));
            canvas.line(place, place, cell as f32 * 0.7, theme::CARD);
            canvas.line(place, place, cell as f32 * 0.45, theme::ACCENT);
        }
        draw_facts(canvas, pick, cell);
    }
}

fn draw_axes(canvas: &mut Canvas<'_>, camera: &Camera, cell: i32) {
    let side = IVec2::splat(11 * cell);
    let area = Rect::new(canvas.size() - margin(cell) - side, side);
    canvas.claim(area);
    canvas.card(area, side.x / 2, theme::CARD, theme::CARD_OPACITY / 2.0);

    let (middle, unit) = ((area.min + area.max).as_vec2() / 2.0, cell as f32);
    let axes = itertools::izip!(DVec3::AXES.map(|axis| camera.basis() * axis), AXIS_COLOURS, ["X", "Y", "Z"]);
    for (seen, colour, name) in axes.sorted_by(|a, b| b.0.z.total_cmp(&a.0.z)) {
        let tip = middle + Vec2::new(seen.x as f32, -seen.y as f32) * 3.8 * unit;
        let letter = tip - Vec2::new(unit, Font::line_height(cell) as f32 * 0.95) / 2.0;
        canvas.line(middle, tip, unit / 8.0, colour);
        canvas.line(tip, tip, unit * 1.1, colour);
        canvas.text(name, letter.round().as_ivec2(), cell, theme::CARD);
    }
}

fn draw_facts(canvas: &mut Canvas<'_>, pick: &Pick, cell: i32) {
    let widest = pick.facts.iter().map(|(label, value)| label.len() + 2 + value.chars().count()).max();
    let mut panel = Panel::new((widest.unwrap_or_default() as i32).min(canvas.size().x / cell / 2));
    for (label, value) in &pick.facts {
        panel.pair(label, value);
    }
    let corner = IVec2::new(canvas.size().x - panel.size(cell).x - margin(cell).x, margin(cell).y);
    panel.draw(canvas, corner, cell);
}
