//! A run's frames, boiled down.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Lap, Run, milliseconds};
use crate::{FrameCounts, StageTimes};

/// How some times are spread, in milliseconds. Percentiles are by nearest rank, so each is the time
/// of a real frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The median.
    pub p50: f64,
    /// All but one in twenty take no longer.
    pub p95: f64,
    /// All but one in a hundred take no longer.
    pub p99: f64,
    /// The longest.
    pub worst: f64,
}

impl FromIterator<f64> for Spread {
    fn from_iter<I: IntoIterator<Item = f64>>(times: I) -> Self {
        let mut times = Vec::from_iter(times);
        if times.is_empty() {
            return Self::default();
        }
        times.sort_by(f64::total_cmp);
        let [p50, p95, p99, worst] =
            [50, 95, 99, 100].map(|rank| times[(times.len() * rank).div_ceil(100) - 1]);
        Self { mean: times.iter().sum::<f64>() / times.len() as f64, p50, p95, p99, worst }
    }
}

/// What a [`Run`] took.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// The run's name.
    pub name: String,
    /// Its method.
    pub method: String,
    /// The sort that it asked for.
    pub sort: String,
    /// How many frames were recorded.
    pub frames: usize,
    /// Their whole times.
    pub total_ms: Spread,
    /// The first frame of the warm-up, with whatever is built once.
    pub first_frame_ms: Option<f64>,
    /// What the method's tree last took to build, if it has one.
    pub build_ms: Option<f64>,
    /// Each stage's mean time.
    pub stage_ms: BTreeMap<&'static str, f64>,
    /// Each counter's mean for a frame.
    pub counts: BTreeMap<&'static str, f64>,
    /// Pixels of all frames together that differ from the exact picture, if that was checked.
    pub wrong_pixels: Option<u64>,
    /// Why the run ended early, if it did.
    pub refusal: Option<String>,
}

impl Run {
    /// Sums the run up.
    pub fn summary(&self) -> Summary {
        let (mut times, mut counts) = (StageTimes::default(), FrameCounts::default());
        for Lap { stats, .. } in &self.laps {
            times += stats.times;
            counts += stats.counts;
        }
        let frames = self.laps.len().max(1) as f64;
        Summary {
            name: self.name(),
            method: self.settings.method.to_string(),
            sort: self.settings.sort.to_string(),
            frames: self.laps.len(),
            total_ms: self.laps.iter().map(|lap| milliseconds(lap.stats.total)).collect(),
            first_frame_ms: self.first_frame.map(milliseconds),
            build_ms: self.laps.last().map(|lap| milliseconds(lap.stats.build)).filter(|&time| time > 0.0),
            stage_ms: times.named().map(|(name, time)| (name, milliseconds(time) / frames)).into(),
            counts: counts.named().map(|(name, count)| (name, count as f64 / frames)).collect(),
            wrong_pixels: self.laps.iter().filter_map(|lap| lap.wrong_pixels).reduce(|a, b| a + b),
            refusal: self.refusal.as_ref().map(ToString::to_string),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let spread: Spread = (1..=200).rev().map(f64::from).collect();
        assert_eq!(spread, Spread { mean: 100.5, p50: 100.0, p95: 190.0, p99: 198.0, worst: 200.0 });
        assert_eq!(Spread::from_iter([3.0]), Spread { mean: 3.0, p50: 3.0, p95: 3.0, p99: 3.0, worst: 3.0 });
    }
}
