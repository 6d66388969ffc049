//! A drawing as a one-page PDF. Each layer is a form, and a translucent pane's is a transparency group.

use glam::{IVec2, Vec2};
use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::{
    Content, Filter, Finish, Name, Pdf, Rect, Ref, TextStr,
    types::{LineCapStyle, LineJoinStyle},
};
use rayon::prelude::*;

use super::{
    drawing::{Drawing, Layer, Pane, Strokes, UNDERLAY_WIDTH, share},
    grid::{Path, STEPS},
};
use crate::Background;

/// A CSS pixel is 1/96 inch and a point 1/72.
const POINTS_PER_STEP: f32 = 0.75 / STEPS as f32;
/// Higher levels take several times as long to save a few bytes in a hundred.
const COMPRESSION: u8 = 3;

/// Something that is painted in one go, with an opacity.
struct Form {
    stream: Vec<u8>,
    opacity: u8,
}

pub(super) fn encode(drawing: &Drawing) -> Vec<u8> {
    let forms: Vec<_> = drawing.layers.par_iter().flat_map(forms).collect();
    let names: Vec<_> = (0..forms.len()).map(|index| format!("L{index}")).collect();
    let names: Vec<_> = names.iter().map(|name| Name(name.as_bytes())).collect();
    let mut next = Ref::new(1);
    let [catalog, pages, page, contents, info] = std::array::from_fn(|_| next.bump());
    let form_ids: Vec<_> = forms.iter().map(|_| next.bump()).collect();

    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    let mut about = pdf.document_info(info);
    about.producer(TextStr(env!("CARGO_PKG_NAME")));
    if !drawing.title.is_empty() {
        about.title(TextStr(&drawing.title));
    }
    about.finish();

    let (mut sheet, points) = (pdf.page(page), drawing.size.as_vec2() * POINTS_PER_STEP);
    sheet.parent(pages).media_box(rect(Vec2::ZERO, points)).contents(contents);
    if forms.iter().any(|form| form.opacity < u8::MAX) {
        // Otherwise a viewer may blend in the colours of a printer.
        sheet.group().transparency().color_space().device_rgb();
    }
    let mut resources = sheet.resources();
    resources.x_objects().pairs(names.iter().copied().zip(form_ids.iter().copied()));
    let mut states = resources.ext_g_states();
    for (form, &name) in forms.iter().zip(&names).filter(|(form, _)| form.opacity < u8::MAX) {
        states
            .insert(name)
            .start::<pdf_writer::writers::ExtGraphicsState>()
            .non_stroking_alpha(share(form.opacity));
    }
    states.finish();
    resources.finish();
    sheet.finish();

    pdf.stream(contents, &page_stream(drawing, &forms, &names)).filter(Filter::FlateDecode);
    let bounds = rect(drawing.corner.as_vec2(), (drawing.corner + drawing.size).as_vec2());
    for (form, &id) in forms.iter().zip(&form_ids) {
        let mut object = pdf.form_xobject(id, &form.stream);
        object.bbox(bounds).filter(Filter::FlateDecode);
        object.resources();
        if form.opacity < u8::MAX {
            object.group().transparency();
        }
    }
    pdf.finish()
}

fn rect(low: Vec2, high: Vec2) -> Rect {
    Rect::new(low.x, low.y, high.x, high.y)
}

fn page_stream(drawing: &Drawing, forms: &[Form], names: &[Name<'_>]) -> Vec<u8> {
    let (corner, size, scale) = (drawing.corner.as_vec2(), drawing.size.as_vec2(), POINTS_PER_STEP);
    compressed(|content| {
        content.transform([scale, 0.0, 0.0, -scale, -corner.x * scale, (corner.y + size.y) * scale]);
        if let Background::Colour(colour) = drawing.background {
            let [red, green, blue] = colour.map(share);
            content.set_fill_rgb(red, green, blue).rect(corner.x, corner.y, size.x, size.y).fill_nonzero();
        }
        for (form, &name) in forms.iter().zip(names) {
            content.save_state();
            if form.opacity < u8::MAX {
                content.set_parameters(name);
            }
            content.x_object(name).restore_state();
        }
    })
}

fn forms(layer: &Layer) -> Vec<Form> {
    let solid = |stream| Form { stream, opacity: u8::MAX };
    match layer {
        Layer::Strokes(strokes) => vec![solid(compressed(|content| stroke(strokes, content)))],
        // The opaque pane is most of the file, so its two coats are compressed side by side.
        Layer::Pane(pane) if pane.opacity == u8::MAX && !pane.outline.is_empty() => {
            let coats = [underlay, fill].into_par_iter();
            coats.map(|coat| solid(compressed(|content| coat(pane, content)))).collect()
        }
        Layer::Pane(pane) => {
            let coats = |content: &mut Content| [underlay, fill].iter().for_each(|coat| coat(pane, content));
            vec![Form { stream: compressed(coats), opacity: pane.opacity }]
        }
    }
}

fn compressed(draw: impl FnOnce(&mut Content)) -> Vec<u8> {
    let mut content = Content::new();
    draw(&mut content);
    compress_to_vec_zlib(&content.finish(), COMPRESSION)
}

fn underlay(pane: &Pane, content: &mut Content) {
    if pane.outline.is_empty() {
        return;
    }
    content.save_state().set_line_width(UNDERLAY_WIDTH as f32).set_line_join(LineJoinStyle::BevelJoin);
    trace(&pane.outline, true, content);
    content.clip_nonzero().end_path();
    for patch in pane.patches() {
        let [red, green, blue] = patch.colour.map(share);
        content.set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue);
        trace(&patch.loops, true, content);
        content.fill_nonzero_and_stroke();
    }
    content.restore_state();
}

fn fill(pane: &Pane, content: &mut Content) {
    for group in &pane.groups {
        if let Some(name) = &group.name {
            content
                .begin_marked_content_with_properties(Name(b"Part"))
                .properties()
                .pair(Name(b"T"), TextStr(name));
        }
        for patch in &group.patches {
            let [red, green, blue] = patch.colour.map(share);
            content.set_fill_rgb(red, green, blue);
            // Filling closes them.
            trace(&patch.loops, false, content);
            content.fill_nonzero();
        }
        if group.name.is_some() {
            content.end_marked_content();
        }
    }
}

fn stroke(strokes: &Strokes, content: &mut Content) {
    let [red, green, blue] = strokes.colour.map(share);
    content.set_stroke_rgb(red, green, blue).set_line_width(strokes.width);
    content.set_line_cap(LineCapStyle::RoundCap).set_line_join(LineJoinStyle::RoundJoin);
    if let Some(dashes) = strokes.dashes {
        content.set_dash_pattern(dashes, 0.0);
    }
    trace(&strokes.paths, false, content);
    content.stroke();
}

fn trace(paths: &[Path], is_closed: bool, content: &mut Content) {
    for path in paths {
        for (index, &IVec2 { x, y }) in path.iter().enumerate() {
            if index == 0 {
                content.move_to(x as f32, y as f32)
            } else {
                content.line_to(x as f32, y as f32)
            };
        }
        if is_closed {
            content.close_path();
        }
    }
}
