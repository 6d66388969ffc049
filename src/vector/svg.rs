//! A drawing as SVG 1.1, with nothing in it that an editor or a converter might lack.

use std::{
    fmt,
    hash::BuildHasher,
    io::{Result, Write},
};

use glam::IVec2;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{
    drawing::{Drawing, Group, Layer, Pane, Patch, Strokes, UNDERLAY_WIDTH, share},
    grid::{Path, STEPS},
};
use crate::Background;

pub(super) fn write(drawing: &Drawing, out: &mut impl Write) -> Result<()> {
    let (IVec2 { x, y }, IVec2 { x: width, y: height }) = (drawing.corner, drawing.size);
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" "#)?;
    writeln!(
        out,
        r#"width="{}" height="{}" viewBox="{x} {y} {width} {height}">"#,
        width / STEPS,
        height / STEPS
    )?;
    if !drawing.title.is_empty() {
        writeln!(out, "<title>{}</title>", Text(&drawing.title))?;
    }
    if let Background::Colour(colour) = drawing.background {
        writeln!(out, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{}"/>"#, Hex(colour))?;
    }
    for layer in &drawing.layers {
        match layer {
            Layer::Pane(pane) => write_pane(pane, out)?,
            Layer::Strokes(strokes) => write_strokes(strokes, out)?,
        }
    }
    writeln!(out, "</svg>")
}

fn write_pane(pane: &Pane, out: &mut impl Write) -> Result<()> {
    write!(out, r#"<g stroke-width="0" stroke-linejoin="bevel""#)?;
    if pane.opacity < u8::MAX {
        write!(out, r#" opacity="{}""#, share(pane.opacity))?;
    }
    writeln!(out, ">")?;
    let has_underlay = !pane.outline.is_empty();
    if has_underlay {
        // Figures that are pasted into one web page share its ids, so these follow from the contents.
        let colours: Vec<_> = pane.patches().map(|patch| (patch.colour, patch.loops.len())).collect();
        let id = format!("{:x}", FxBuildHasher.hash_one((pane.depth, pane.opacity, &pane.outline, colours)));
        writeln!(out, r#"<clipPath id="c{id}"><path d="{}"/></clipPath>"#, data(&pane.outline, true))?;
        writeln!(
            out,
            r##"<use xlink:href="#p{id}" clip-path="url(#c{id})" stroke-width="{UNDERLAY_WIDTH}"/>"##
        )?;
        writeln!(out, r#"<g id="p{id}">"#)?;
    }
    let element = |patch: &Patch| {
        let colour = Hex(patch.colour);
        let stroke = if has_underlay { format!(r#" stroke="{colour}""#) } else { String::new() };
        format!("<path fill=\"{colour}\"{stroke} d=\"{}\"/>\n", data(&patch.loops, true))
    };
    let group = |group: &Group| {
        let paths: String = group.patches.par_iter().map(element).collect();
        match &group.name {
            Some(name) => format!("<g><title>{}</title>\n{paths}</g>\n", Text(name)),
            None => paths,
        }
    };
    for text in pane.groups.par_iter().map(group).collect::<Vec<_>>() {
        out.write_all(text.as_bytes())?;
    }
    writeln!(out, "{}</g>", if has_underlay { "</g>" } else { "" })
}

fn write_strokes(strokes: &Strokes, out: &mut impl Write) -> Result<()> {
    write!(out, r#"<g fill="none" stroke="{}" stroke-width="{}" "#, Hex(strokes.colour), strokes.width)?;
    if let Some([dash, gap]) = strokes.dashes {
        write!(out, r#"stroke-dasharray="{dash} {gap}" "#)?;
    }
    writeln!(out, r#"stroke-linecap="round" stroke-linejoin="round">"#)?;
    for path in &strokes.paths {
        writeln!(out, r#"<path d="{}"/>"#, data(std::slice::from_ref(path), false))?;
    }
    writeln!(out, "</g>")
}

/// Path data with every corner relative to the last, and no separator that can be left out.
fn data(paths: &[Path], is_closed: bool) -> String {
    let (mut data, mut pen, mut digits) = (String::new(), IVec2::ZERO, itoa::Buffer::new());
    for path in paths {
        data.push('m');
        for &corner in path {
            for step in (corner - pen).to_array() {
                if step >= 0 && !data.ends_with('m') {
                    data.push(' ');
                }
                data.push_str(digits.format(step));
            }
            pen = corner;
        }
        if is_closed {
            data.push('z');
            pen = path[0];
        }
    }
    data
}

struct Hex([u8; 3]);

impl fmt::Display for Hex {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Background::Colour(self.0).fmt(out)
    }
}

/// Text that stays text. XML has no way to write most control characters.
struct Text<'a>(&'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '&' => out.write_str("&amp;"),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER.fmt(out),
            _ => character.fmt(out),
        })
    }
}
