//! The results as rows of text, for a terminal and for the web page.

use std::io::{self, Write};

use itertools::Itertools;

use super::Report;
use crate::{load::printable, timing::Summary};

/// A header row, then the others. The first column holds names, and the rest numbers.
pub type Table = Vec<Vec<String>>;

const NO_FIGURE: &str = "-";

type Column = (&'static str, fn(&Summary) -> Option<String>);

const COLUMNS: [Column; 11] = [
    ("mean ms", |run| Some(time(run.total_ms.mean))),
    ("p50", |run| Some(time(run.total_ms.p50))),
    ("p95", |run| Some(time(run.total_ms.p95))),
    ("p99", |run| Some(time(run.total_ms.p99))),
    ("worst", |run| Some(time(run.total_ms.worst))),
    ("first", |run| run.first_frame_ms.map(time)),
    ("build", |run| run.build_ms.map(time)),
    ("sort ms", |run| if_sorted(run, format!("{:.3}", run.stage_ms["sort"]))),
    ("moves", |run| if_sorted(run, format!("{:.0}", run.counts["moves"]))),
    ("fallbacks", |run| if_sorted(run, format!("{:.1}", run.counts["fallbacks"]))),
    ("wrong px", |run| run.wrong_pixels.map(|count| count.to_string())),
];

impl Report<'_> {
    /// Writes the results as aligned text.
    pub fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "{}\n", printable(&self.heading()))?;
        write_aligned(out, &self.results())?;
        if !self.scaling.is_empty() {
            writeln!(out, "\nMedian frame in ms, by number of random triangles\n")?;
            write_aligned(out, &self.scaling_results())?;
        }
        self.remarks().iter().try_for_each(|remark| writeln!(out, "\n{remark}"))
    }

    pub(super) fn heading(&self) -> String {
        let Self { model, triangles, path, size, .. } = self;
        let (frames, threads) = (self.frames(), rayon::current_num_threads());
        format!("{model}: {triangles} triangles, {size}, path {path}, {frames} frames, {threads} threads")
    }

    /// A row for each run. Columns with nothing to say are left out.
    pub(super) fn results(&self) -> Table {
        let runs = self.summaries();
        let figure = |column: &Column, run: &Summary| column.1(run).filter(|_| run.frames > 0);
        let columns = COLUMNS
            .iter()
            .filter(|column| runs.iter().any(|run| figure(column, run).is_some()))
            .collect_vec();
        let header = row("", columns.iter().map(|column| Some(column.0.to_owned())));
        let rows = runs.iter().map(|run| row(&run.name, columns.iter().map(|column| figure(column, run))));
        [header].into_iter().chain(rows).collect()
    }

    /// A row for each curve, and a column for each polygon count.
    pub(super) fn scaling_results(&self) -> Table {
        let counts =
            self.scaling.iter().flat_map(|curve| &curve.points).map(|point| point.0).unique().collect_vec();
        let header = row("", counts.iter().map(|count| Some(count.to_string())));
        let rows = self.scaling.iter().map(|curve| {
            row(
                &curve.name,
                (0..counts.len()).map(|index| curve.points.get(index).map(|point| time(point.1))),
            )
        });
        [header].into_iter().chain(rows).collect()
    }

    /// Why figures are missing, or pixels wrong.
    pub(super) fn remarks(&self) -> Vec<String> {
        let refusals =
            self.runs.iter().filter_map(|run| Some(format!("{}: {}", run.name(), run.refusal.as_ref()?)));
        let stops = (self.scaling.iter())
            .filter_map(|curve| Some(format!("{}'s curve ends: {}", curve.name, curve.stopped.as_ref()?)));
        let caveats = self.runs.iter().flat_map(|run| run.settings.caveats().map(str::to_owned));
        refusals.chain(stops).chain(caveats).collect()
    }
}

fn if_sorted(run: &Summary, figure: String) -> Option<String> {
    (run.stage_ms["sort"] > 0.0).then_some(figure)
}

fn time(milliseconds: f64) -> String {
    format!("{milliseconds:.2}")
}

fn row(name: &str, figures: impl Iterator<Item = Option<String>>) -> Vec<String> {
    [name.to_owned()].into_iter().chain(figures.map(|figure| figure.unwrap_or(NO_FIGURE.into()))).collect()
}

fn write_aligned(out: &mut impl Write, table: &Table) -> io::Result<()> {
    let width = |column: usize| table.iter().map(|row| row[column].len()).max().unwrap_or(0);
    for row in table {
        write!(out, "{:<1$}", row[0], width(0))?;
        for (column, figure) in row.iter().enumerate().skip(1) {
            write!(out, "  {figure:>0$}", width(column))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
