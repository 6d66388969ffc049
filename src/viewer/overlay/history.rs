//! The times of recent frames, and their graph.

use std::{collections::VecDeque, time::Duration};

use impasto::{
    FrameStats,
    glam::{FloatExt, IVec2},
};

use super::{
    canvas::{Canvas, Rect},
    theme,
};

/// The frames that the graph spans.
const LENGTH: usize = 128;
/// Figures are means over this much drawing, so that they hold still long enough to be read.
const MEAN_SPAN: Duration = Duration::from_millis(100);

/// Milliseconds in each stage.
type Stages = [f32; theme::STAGES.len()];

/// The newest frame comes first.
#[derive(Debug, Default)]
pub struct History {
    frames: VecDeque<(Duration, Stages)>,
    /// How many of the newest were drawn in one way. Only they make the figures.
    alike: usize,
    /// How long the window takes over a picture, smoothed, in milliseconds.
    pub hand_off: Option<f32>,
}

impl History {
    pub fn push(&mut self, stats: &FrameStats, is_like_the_last: bool) {
        self.alike = if is_like_the_last { self.alike + 1 } else { 1 };
        self.frames.truncate(LENGTH - 1);
        self.frames.push_front((stats.total, stats.times.named().map(|(_, time)| milliseconds(time))));
    }

    pub fn note_hand_off(&mut self, time: Duration) {
        const NEWEST_SHARE: f32 = 0.1;
        let time = milliseconds(time);
        self.hand_off = Some(self.hand_off.map_or(time, |mean| mean.lerp(time, NEWEST_SHARE)));
    }

    /// The milliseconds that the latest frames took: in all, and by stage.
    pub fn mean(&self) -> (f32, Stages) {
        let (mut count, mut total, mut stages) = (0.0_f32, Duration::ZERO, Stages::default());
        for (time, times) in self.frames.iter().take(self.alike) {
            count += 1.0;
            total += *time;
            stages.iter_mut().zip(times).for_each(|(sum, time)| *sum += time);
            if total >= MEAN_SPAN {
                break;
            }
        }
        (milliseconds(total) / count.max(1.0), stages.map(|sum| sum / count.max(1.0)))
    }

    /// One bar a frame, stacked by stage, with the newest on the right.
    pub fn draw(&self, canvas: &mut Canvas<'_>, area: Rect, cell: i32) {
        let worst = self.frames.iter().map(|&(total, _)| milliseconds(total)).fold(1.0, f32::max);
        let top = round_up(worst);
        let x = |age: usize| area.max.x - (age * area.size().x as usize / LENGTH) as i32;
        let y = |time: f32| area.max.y - ((time / top).min(1.0) * area.size().y as f32).round() as i32;

        canvas.fill(area, theme::BRIGHT, theme::WELL_OPACITY);
        for (age, (_, stages)) in self.frames.iter().enumerate() {
            let mut below = 0.0;
            for (time, colour) in stages.iter().zip(theme::STAGES) {
                let bar =
                    Rect { min: IVec2::new(x(age + 1), y(below + time)), max: IVec2::new(x(age), y(below)) };
                canvas.fill(bar, colour, 0.9);
                below += time;
            }
        }
        canvas.text(&format!("{top} ms"), area.min + IVec2::new(cell / 2, 0), cell * 7 / 8, theme::TEXT);
    }
}

fn milliseconds(time: Duration) -> f32 {
    time.as_secs_f32() * 1e3
}

/// The next of 1, 2, 5, 10, 20 and so on.
fn round_up(value: f32) -> f32 {
    let decade = 10_f32.powi(value.log10().floor() as i32);
    [1.0, 2.0, 5.0]
        .map(|step| step * decade)
        .into_iter()
        .find(|&round| round >= value)
        .unwrap_or(10.0 * decade)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_starts_afresh_when_frames_are_drawn_another_way() {
        let mut history = History::default();
        let means = [(40, false), (2, false), (4, true)].map(|(time, is_like_the_last)| {
            let stats = FrameStats { total: Duration::from_millis(time), ..FrameStats::default() };
            history.push(&stats, is_like_the_last);
            history.mean().0.round()
        });
        assert_eq!(means, [40.0, 2.0, 3.0]);
    }

    #[test]
    fn one_slow_hand_off_moves_the_figure_a_little() {
        let mut history = History::default();
        [3, 13].into_iter().for_each(|time| history.note_hand_off(Duration::from_millis(time)));
        assert_eq!(history.hand_off.map(f32::round), Some(4.0));
    }
}
