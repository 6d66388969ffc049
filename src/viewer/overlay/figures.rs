//! The panel of figures: the model, the sort, the frame's time by stage, and what the tests decided.

use clap::ValueEnum;
use impasto::{Explain, FrameStats, Method, OverlapCounts, Settings, Sort, scene::Counts};
use indicatif::HumanCount;

use super::{
    Readout,
    canvas::Canvas,
    history::History,
    margin,
    panel::{Panel, Row},
    theme,
};

const COLUMNS: i32 = 31;

/// The pixels that the panel takes on the window's left.
pub fn width(cell: i32) -> i32 {
    margin(cell).x + Panel::new(COLUMNS).size(cell).x
}

/// Draws as many of the sections as the window has room for.
pub fn draw(canvas: &mut Canvas<'_>, readout: &Readout<'_>, history: &History, cell: i32) {
    let Some((name, counts)) = readout.model else { return };
    let mut panel = summary(name, counts, readout, history);
    let room = canvas.size() - 2 * margin(cell);
    if let Some((view, Ok(stats))) = readout.drawn
        && 2 * panel.size(cell).x < room.x
    {
        for section in [stages(stats, history), work(&view.settings, stats)] {
            if panel.size(cell).y + section.size(cell).y <= room.y {
                panel.append(section);
            }
        }
    }
    panel.draw(canvas, margin(cell), cell);
}

fn summary<'a>(name: &str, counts: Counts, readout: &Readout<'_>, history: &History) -> Panel<'a> {
    let mut panel = Panel::new(COLUMNS);
    let settings = readout.settings;
    let stats = readout.drawn.and_then(|(_, outcome)| outcome.as_ref().ok());
    panel.push(Row::Text(name.into(), theme::BRIGHT));
    panel.push(Row::Pair(size_in_words(counts), "H: keys".into(), theme::ACCENT));
    if let (Some(_), (total, _)) = (stats, history.mean()) {
        let rate = 1e3 / total.max(1e-3);
        let figure = if rate < 10.0 { format!("{rate:.1} fps") } else { format!("{rate:.0} fps") };
        panel.push(Row::Figure(figure, format!("{total:.2} ms")));
    }
    panel.pair("method", settings.method);
    let sort = match readout.drawn {
        _ if settings.method != Method::Painter => format!("{} (unused)", settings.sort),
        Some((view, Ok(stats))) if view.settings.sort == Sort::Auto && settings.sort == Sort::Auto => {
            format!("auto → {}", stats.sort)
        }
        _ => settings.sort.to_string(),
    };
    panel.push(Row::Pair("sort".into(), sort, theme::ACCENT));
    if !settings.overlap {
        panel.push(Row::Pair("overlap tests".into(), "off".into(), theme::ALARM));
        panel.pair("depth key", settings.key);
    }
    for (label, state) in &readout.modes {
        panel.push(Row::Pair(label.to_string(), state.clone(), theme::STATE));
    }
    settings.caveats().for_each(|caveat| panel.paragraph(caveat, theme::ALARM));
    let explained =
        settings.explain.filter(|&view| settings.method == Method::Painter || view == Explain::SortErrors);
    if let Some(explain) = explained.and_then(|explain| explain.to_possible_value()) {
        panel.paragraph(&explain.get_help().map(ToString::to_string).unwrap_or_default(), theme::STATE);
    }
    if let Some(share) = settings.replay {
        panel.push(Row::Bar {
            label: "replay".into(),
            share,
            value: format!("{:.0}%", share * 100.0),
            colour: theme::ACCENT,
        });
    }
    panel
}

fn stages<'a>(stats: &FrameStats, history: &'a History) -> Panel<'a> {
    let mut panel = Panel::new(COLUMNS);
    let (total, times) = history.mean();
    panel.push(Row::Graph(history));
    for ((name, _), time, colour) in itertools::izip!(stats.times.named(), times, theme::STAGES) {
        panel.push(Row::Bar { label: name.into(), share: time / total, value: format!("{time:.2}"), colour });
    }
    if let Some(time) = history.hand_off {
        panel.pair("then to the window", format!("{time:.2}"));
    }
    panel
}

fn work<'a>(settings: &Settings, stats: &FrameStats) -> Panel<'a> {
    let mut panel = Panel::new(COLUMNS);
    let counts = &stats.counts;
    if settings.method == Method::Painter {
        panel.push(Row::Heading("Sort".into()));
        panel.pair("polygons", HumanCount(counts.polygons));
        panel.pair("moves", HumanCount(counts.sort.moves));
        panel.pair("fallbacks", HumanCount(counts.sort.fallbacks));
        panel.push(Row::Heading("Overlap tests".into()));
        decisions(&mut panel, &counts.overlap);
    } else {
        panel.push(Row::Heading("Work".into()));
        let polygons = [
            ("polygons", counts.polygons),
            ("swaps", counts.overlap.swaps),
            ("splits", counts.overlap.splits),
        ];
        for (name, count) in polygons.into_iter().chain(counts.method.named()).filter(|&(_, count)| count > 0)
        {
            panel.pair(name.replace('_', " "), HumanCount(count));
        }
        if !stats.build.is_zero() {
            panel.pair("tree built in", format!("{:.1} ms", stats.build.as_secs_f64() * 1e3));
        }
    }
    panel
}

fn decisions(panel: &mut Panel<'_>, counts: &OverlapCounts) {
    let decisions = [
        ("rectangle", counts.by_rectangle),
        ("depth extent", counts.by_depth_extent),
        ("projection", counts.by_projection),
        ("plane side", counts.by_plane_side),
        ("swaps", counts.swaps),
        ("splits", counts.splits),
    ];
    let all = decisions.iter().map(|&(_, count)| count).sum::<u64>().max(1);
    for ((label, count), colour) in decisions.into_iter().zip(theme::DECISIONS) {
        let (share, value) = (count as f32 / all as f32, HumanCount(count).to_string());
        panel.push(Row::Bar { label: label.into(), share, value, colour });
    }
    panel.pair("pieces painted", HumanCount(counts.pieces));
}

/// The kind of primitive that there are most of.
fn size_in_words(counts: Counts) -> String {
    let kinds = [(counts.points, "points"), (counts.lines, "lines"), (counts.triangles, "triangles")];
    let (count, kind) = kinds.into_iter().max_by_key(|&(count, _)| count).unwrap_or_default();
    format!("{} {}", HumanCount(count), if count == 1 { kind.trim_end_matches('s') } else { kind })
}
