//! The web page's plots, as SVG. The page holds their titles and legends.

use std::io;

use plotters::{
    coord::{Shift, ranged1d::ValueFormatter},
    prelude::*,
};

use crate::{
    StageTimes,
    timing::{Curve, Lap, Run, Summary, milliseconds},
};

/// Paul Tol's "muted" scheme, whose colours stay apart for colour-blind readers, and then black.
const COLOURS: [u32; 10] =
    [0x332288, 0xcc6677, 0x117733, 0x88ccee, 0xddcc77, 0x882255, 0x44aa99, 0x999933, 0xaa4499, 0x222222];
const WIDTH: u32 = 900;
const HEIGHT: u32 = 360;
const BAR_HEIGHT: u32 = 30;
const AXIS_HEIGHT: u32 = 48;
const FONT: (&str, u32) = ("sans-serif", 16);
/// A longer line is thinned to the worst frame of each stretch.
const MOST_POINTS: usize = 900;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<io::Error>>;
type Chart<'a, 'b, X, Y> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<X, Y>>;

/// The colour of a series, as 0xRRGGBB.
pub fn colour(series: usize) -> u32 {
    COLOURS[series % COLOURS.len()]
}

/// A bar for each run: its mean frame, by stage.
pub fn stages(runs: &[Summary]) -> io::Result<String> {
    let longest = runs.iter().map(|run| run.total_ms.mean).fold(0.0, f64::max);
    svg(BAR_HEIGHT * runs.len() as u32 + AXIS_HEIGHT + 20, |area| {
        let (last, rows) = (runs.len() - 1, runs.len() as f64);
        let mut chart = builder(area, 170).build_cartesian_2d(0.0..headroom(longest), -0.5..rows - 0.5)?;
        let name = |row: &f64| {
            let is_whole = (row - row.round()).abs() < 1e-6;
            if is_whole { runs[last - row.round() as usize].name.clone() } else { String::new() }
        };
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh().y_labels(runs.len()).y_label_formatter(&name).x_desc("ms");
        mesh.label_style(FONT)
            .max_light_lines(1)
            .light_line_style(TRANSPARENT)
            .bold_line_style(BLACK.mix(0.1))
            .draw()?;
        for (index, run) in runs.iter().enumerate() {
            let (row, mut start) = ((last - index) as f64, 0.0);
            chart.draw_series(StageTimes::default().named().iter().enumerate().map(
                |(series, (stage, _))| {
                    let corner = (start, row - 0.35);
                    start += run.stage_ms[stage];
                    Rectangle::new([corner, (start, row + 0.35)], paint(series).filled())
                },
            ))?;
        }
        Ok(())
    })
}

/// A line for each run: one of its times, frame by frame.
pub fn along_path(runs: &[Run], time: fn(&Lap) -> std::time::Duration) -> io::Result<String> {
    let frames = runs.iter().map(|run| run.laps.len()).max().unwrap_or(0);
    let stretch = frames.div_ceil(MOST_POINTS).max(1);
    let worst = |laps: &[Lap]| laps.iter().map(time).max().map_or(0.0, milliseconds);
    let longest = runs.iter().map(|run| worst(&run.laps)).fold(0.0, f64::max);
    svg(HEIGHT, |area| {
        let mut chart = builder(area, 70).build_cartesian_2d(0..frames.max(2) - 1, 0.0..headroom(longest))?;
        axes(&mut chart, "frame", &ToString::to_string)?;
        for (series, run) in runs.iter().enumerate() {
            let points = (0..).step_by(stretch).zip(run.laps.chunks(stretch).map(worst));
            chart.draw_series(LineSeries::new(points, paint(series).stroke_width(2)))?;
        }
        Ok(())
    })
}

/// A line for each curve, on logarithmic axes.
pub fn scaling(curves: &[Curve]) -> io::Result<String> {
    let points = || curves.iter().flat_map(|curve| &curve.points);
    let most = points().map(|point| point.0).fold(100, u32::max);
    let (least, longest) =
        points().fold((1.0, 1.0), |(low, high), point| (point.1.min(low), point.1.max(high)));
    svg(HEIGHT * 4 / 3, |area| {
        let times = (f64::max(least, 1e-3) / 1.5..longest * 1.5).log_scale();
        let mut chart =
            builder(area, 70).build_cartesian_2d((10.0..f64::from(most) * 1.01).log_scale(), times)?;
        axes(&mut chart, "triangles", &|count| format!("{count:.0}"))?;
        for (series, curve) in curves.iter().enumerate() {
            let points = curve.points.iter().map(|&(count, time)| (f64::from(count), time));
            chart
                .draw_series(LineSeries::new(points, paint(series).filled().stroke_width(2)).point_size(3))?;
        }
        Ok(())
    })
}

fn svg(height: u32, draw: impl FnOnce(&Area<'_>) -> Drawn) -> io::Result<String> {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, (WIDTH, height)).into_drawing_area();
    draw(&area).and_then(|()| area.present()).map_err(io::Error::other)?;
    drop(area);
    Ok(text)
}

fn builder<'a, 'b>(area: &'a Area<'b>, label_width: u32) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.margin(10).margin_right(36).x_label_area_size(AXIS_HEIGHT).y_label_area_size(label_width);
    builder
}

fn axes<'a, 'b: 'a, T, X, Y>(
    chart: &mut Chart<'a, 'b, X, Y>,
    across: &str,
    label: &dyn Fn(&T) -> String,
) -> Drawn
where
    X: Ranged<ValueType = T> + ValueFormatter<T>,
    Y: Ranged<ValueType = f64> + ValueFormatter<f64>,
{
    let short = |time: &f64| ((time * 1e6).round() / 1e6).to_string();
    let mut mesh = chart.configure_mesh();
    mesh.x_desc(across).x_label_formatter(label).y_desc("ms").y_label_formatter(&short);
    mesh.label_style(FONT)
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.1))
        .draw()
}

fn paint(series: usize) -> RGBColor {
    let [_, red, green, blue] = colour(series).to_be_bytes();
    RGBColor(red, green, blue)
}

/// The end of an axis that shows `longest`, and is never empty.
fn headroom(longest: f64) -> f64 {
    (longest * 1.05).max(1e-3)
}
