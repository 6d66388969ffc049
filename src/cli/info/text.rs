//! The summary, for people.

use std::io::{self, Write};

use impasto::load::{
    printable,
    xplane::{LodReport, Report},
};
use itertools::Itertools;

use super::{File, Look, Summary};

pub(super) fn write(out: &mut impl Write, summary: &Summary<'_>) -> io::Result<()> {
    section(out, &summary.name, totals(summary))?;
    let named = |look: &Look<'_>| {
        format!("{:24}  {}", if look.name.is_empty() { "(default)" } else { look.name }, look.describe())
    };
    section(out, "Materials", summary.materials.iter().map(named))?;
    section(out, "Material libraries", summary.libraries.iter().map(File::describe))?;
    section(out, "Buffers", summary.buffers.iter().map(File::describe))?;
    section(out, "Textures", summary.textures.iter().map(File::describe))?;
    let datarefs =
        summary.datarefs.iter().map(|d| format!("{}  {} to {}", d.name, d.range.start(), d.range.end()));
    section(out, "Datarefs", datarefs)?;
    for report in summary.xplane {
        let file = report.file.file_name().unwrap_or_default().display();
        section(out, &format!("Command stream of {file}"), report.stream())?;
        section(out, "Levels of detail, with state changes from dearest to cheapest", costs(report))?;
        section(out, "Advice", report.advice.iter().cloned())?;
    }
    section(out, "Warnings", summary.warnings.iter().map(|note| note.warning.to_string()))
}

/// A heading and its lines, if there are any.
fn section(out: &mut impl Write, heading: &str, lines: impl IntoIterator<Item = String>) -> io::Result<()> {
    for (index, line) in lines.into_iter().enumerate() {
        if index == 0 {
            writeln!(out, "{}", printable(heading))?;
        }
        writeln!(out, "  {}", printable(&line))?;
    }
    Ok(())
}

fn totals(summary: &Summary<'_>) -> Vec<String> {
    let mut rows = vec![
        ("triangles", summary.counts.triangles.to_string()),
        ("lines", summary.counts.lines.to_string()),
        ("points", summary.counts.points.to_string()),
        ("meshes", summary.meshes.to_string()),
        ("instances", summary.instances.to_string()),
    ];
    if let Some(bounds) = &summary.bounds {
        let size = [0, 1, 2].map(|axis| bounds.max[axis] - bounds.min[axis]);
        // Six digits of the size are about what the stored positions hold.
        let longest = size.into_iter().fold(0.0, f64::max);
        let decimals = (5.0 - longest.log10().floor()).clamp(0.0, 12.0) as usize;
        let point = |point: [f64; 3]| point.iter().map(|value| format!("{value:.decimals$}")).join(", ");
        rows.extend([("from", point(bounds.min)), ("to", point(bounds.max)), ("size", point(size))]);
    }
    rows.push(("up", summary.up.iter().join(", ")));
    rows.into_iter().map(|(label, value)| format!("{label:10} {value}")).collect()
}

fn costs(report: &Report) -> Vec<String> {
    let cells = |lod: &LodReport| {
        let counts = [
            ("triangles", lod.triangles),
            ("lines", lod.lines),
            ("lights", lod.lights),
            ("batches", lod.batches),
        ];
        let changes = lod.changes.iter().map(|(cost, &count)| (cost.to_string(), count));
        counts.map(|(label, count)| (label.to_owned(), count)).into_iter().chain(changes).collect_vec()
    };
    let row = |(index, lod): (usize, &LodReport)| {
        let range = lod.far.map_or("any".into(), |far| format!("{} to {far}", lod.near));
        let counts =
            cells(lod).into_iter().map(|(label, count)| format!("{count:>0$}", label.len())).join("  ");
        format!("{index:<3}  {range:14}  {counts}")
    };
    let labels = report.lods.iter().take(1).flat_map(cells).map(|(label, _)| label).join("  ");
    [format!("LOD  {:14}  {labels}", "metres")]
        .into_iter()
        .chain(report.lods.iter().enumerate().map(row))
        .collect()
}

impl Look<'_> {
    pub(super) fn describe(&self) -> String {
        let opacity = (self.opacity < 1.0).then(|| format!("opacity {}", self.opacity));
        let alpha = if self.translucent && opacity.is_none() { " with alpha" } else { "" };
        let texture = self.texture_size.map(|(width, height)| format!("{width}x{height} texture{alpha}"));
        [Some(self.colour.clone()), opacity, texture].into_iter().flatten().join(", ")
    }
}

impl File<'_> {
    fn describe(&self) -> String {
        match &self.path {
            Some(path) => format!("found    {} at {path}", self.name),
            None => format!("missing  {}", self.name),
        }
    }
}
