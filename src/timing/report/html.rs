//! The results as one web page, which runs no script and loads nothing else.

use std::io::{self, Write};

use html_escape::encode_text as text;

use super::{Machine, Report, plot, table::Table};
use crate::{Method, StageTimes, timing::Run};

impl Report<'_> {
    /// Writes the results, with plots, as a self-contained web page.
    pub fn write_html(&self, out: &mut impl Write) -> io::Result<()> {
        let mut page = Page(out);
        page.begin(self.model, &self.heading())?;
        page.section(
            "Frames",
            "Times are in milliseconds. “First” is the first frame of the warm-up, with whatever is built once. \
             Sort time, moves and fallbacks are means for a frame. Wrong pixels are counted over all frames, \
             against the exact picture.",
        )?;
        page.table(&self.results())?;
        self.remarks().iter().try_for_each(|remark| page.paragraph(remark))?;
        self.write_plots(&mut page)?;
        page.section("Machine and options", "")?;
        let Machine { processor, cores, threads, os, architecture } = Machine::this();
        let machine = [
            ("impasto", env!("CARGO_PKG_VERSION").to_owned()),
            ("machine", format!("{processor}, {cores} cores, {os} on {architecture}")),
            ("threads", threads.to_string()),
        ];
        page.facts(machine.into_iter().chain(self.options()))
    }

    fn write_plots(&self, page: &mut Page<impl Write>) -> io::Result<()> {
        let names = || self.runs.iter().map(Run::name);
        let stages = StageTimes::default().named().map(|(stage, _)| stage.to_owned());
        page.section("Where the time goes", "The mean frame, by stage.")?;
        page.figure(&plot::stages(&self.summaries())?, stages)?;
        page.section("Frame time along the path", "")?;
        page.figure(&plot::along_path(self.runs, |lap| lap.stats.total)?, names())?;
        if self.runs.iter().all(|run| run.settings.method == Method::Painter) {
            page.section("Sort time along the path", "")?;
            page.figure(&plot::along_path(self.runs, |lap| lap.stats.times.sort)?, names())?;
        }
        if !self.scaling.is_empty() {
            page.section(
                "Frame time against polygon count",
                "The median frame, not of the model but of random triangles in a ball, which shrink as they \
                 multiply. What is built once is left out.",
            )?;
            page.figure(&plot::scaling(self.scaling)?, names())?;
            page.table(&self.scaling_results())?;
        }
        Ok(())
    }
}

/// Writes the parts of a page, escaping all text.
struct Page<W>(W);

impl<W: Write> Page<W> {
    fn begin(&mut self, title: &str, subtitle: &str) -> io::Result<()> {
        let (title, style) = (text(title), include_str!("style.css"));
        writeln!(self.0, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
        writeln!(self.0, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
        writeln!(
            self.0,
            "<title>{title}: impasto bench</title>\n<style>\n{style}</style>\n<h1>{title}</h1>"
        )?;
        self.paragraph(subtitle)
    }

    fn section(&mut self, title: &str, explanation: &str) -> io::Result<()> {
        writeln!(self.0, "<h2>{}</h2>", text(title))?;
        self.paragraph(explanation)
    }

    fn paragraph(&mut self, words: &str) -> io::Result<()> {
        writeln!(self.0, "<p>{}</p>", text(words))
    }

    fn table(&mut self, table: &Table) -> io::Result<()> {
        let cells = |tag: &str, cells: &[String]| -> String {
            cells.iter().map(|cell| format!("<{tag}>{}</{tag}>", text(cell))).collect()
        };
        writeln!(
            self.0,
            "<div class=\"table\"><table><thead><tr>{}</tr></thead><tbody>",
            cells("th", &table[0])
        )?;
        for row in &table[1..] {
            writeln!(self.0, "<tr>{}{}</tr>", cells("th", &row[..1]), cells("td", &row[1..]))?;
        }
        writeln!(self.0, "</tbody></table></div>")
    }

    fn figure(&mut self, svg: &str, legend: impl IntoIterator<Item = String>) -> io::Result<()> {
        writeln!(self.0, "<ul class=\"legend\">")?;
        for (series, name) in legend.into_iter().enumerate() {
            writeln!(
                self.0,
                "<li><i style=\"background: #{:06x}\"></i>{}</li>",
                plot::colour(series),
                text(&name)
            )?;
        }
        writeln!(self.0, "</ul>\n{svg}")
    }

    fn facts(&mut self, facts: impl Iterator<Item = (&'static str, String)>) -> io::Result<()> {
        writeln!(self.0, "<dl>")?;
        for (name, value) in facts {
            writeln!(self.0, "<dt>{name}</dt><dd>{}</dd>", text(&value))?;
        }
        writeln!(self.0, "</dl>")
    }
}
