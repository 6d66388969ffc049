//! The controls that move a subject: its clock, its datarefs and its level of detail.

use std::{collections::BTreeMap, ops::RangeInclusive};

use impasto::Subject;

/// A key moves a dataref through its range in this many steps.
const STEPS: f64 = 20.0;
/// The seconds that a sweep takes from one end of a range to the other.
const SWEEP_SECONDS: f64 = 2.0;

/// Where a subject's moving parts are.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pose {
    /// In seconds, for a scene that moves.
    pub time: Option<f64>,
    pub values: BTreeMap<String, f64>,
    pub lod: Option<usize>,
}

impl Pose {
    /// A dataref or a level that a reloaded model no longer has is passed over.
    pub fn apply(&self, subject: &mut Subject) {
        subject.set_time(self.time.unwrap_or_default());
        for (dataref, &value) in &self.values {
            _ = subject.set(dataref, value);
        }
        _ = subject.pin_lod(self.lod);
    }
}

/// A pose, and what can change it.
#[derive(Clone, Debug, Default)]
pub struct Poser {
    pub pose: Pose,
    datarefs: Vec<(String, RangeInclusive<f64>)>,
    chosen: usize,
    /// Which way the chosen dataref is being swept: 1 or -1.
    sweep: Option<f64>,
    lods: usize,
}

impl Poser {
    pub fn new(subject: &Subject) -> Self {
        let time = subject.is_moving().then(|| subject.time());
        let pose = Pose { time, values: subject.values().clone(), lod: subject.pinned_lod() };
        let Some(model) = subject.model() else { return Self { pose, ..Self::default() } };
        let datarefs = model.datarefs().into_iter().map(|dataref| (dataref.name, dataref.range)).collect();
        Self { pose, datarefs, lods: model.lods().len(), ..Self::default() }
    }

    /// Takes on the controls of a new version of the subject, and keeps the pose.
    pub fn renew(&mut self, fresh: Self) {
        (self.datarefs, self.lods) = (fresh.datarefs, fresh.lods);
        self.chosen = self.chosen.min(self.datarefs.len().saturating_sub(1));
    }

    pub fn advance(&mut self, seconds: f64) {
        if let Some(time) = &mut self.pose.time {
            *time += seconds;
        }
        if let Some(direction) = self.sweep
            && !self.slide(direction * seconds / SWEEP_SECONDS)
        {
            self.sweep = Some(-direction);
        }
    }

    pub fn next_dataref(&mut self) {
        self.chosen = (self.chosen + 1) % self.datarefs.len().max(1);
    }

    pub fn step_dataref(&mut self, steps: f64) {
        self.sweep = None;
        self.slide(steps / STEPS);
    }

    pub fn toggle_sweep(&mut self) {
        self.sweep = (self.sweep.is_none() && !self.datarefs.is_empty()).then_some(1.0);
    }

    /// Pins each level in turn, and then lets distance choose again.
    pub fn next_lod(&mut self) {
        self.pose.lod = Some(self.pose.lod.map_or(0, |lod| lod + 1)).filter(|&lod| lod < self.lods);
    }

    pub fn is_sweeping(&self) -> bool {
        self.sweep.is_some()
    }

    /// The chosen dataref's name and value.
    pub fn dataref(&self) -> Option<(&str, f64)> {
        let (name, _) = self.datarefs.get(self.chosen)?;
        Some((name, self.pose.values.get(name).copied().unwrap_or_default()))
    }

    /// Which level of detail is shown, if the subject has any.
    pub fn lod(&self) -> Option<String> {
        let pinned = self.pose.lod.map(|lod| format!("{lod} (0 to {})", self.lods.saturating_sub(1)));
        (self.lods > 0).then(|| pinned.unwrap_or("by distance".into()))
    }

    /// Moves the chosen dataref by a share of its range. Returns whether there was room.
    fn slide(&mut self, share: f64) -> bool {
        let Some((name, range)) = self.datarefs.get(self.chosen) else { return false };
        let value = self.pose.values.entry(name.clone()).or_default();
        let wanted = *value + share * (range.end() - range.start());
        *value = wanted.max(*range.start()).min(*range.end());
        *value == wanted
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_goes_to_and_fro_within_the_range() {
        let mut poser = Poser { datarefs: vec![("flap".into(), 0.0..=8.0)], ..Poser::default() };
        poser.toggle_sweep();
        let values = [(); 7].map(|()| {
            poser.advance(SWEEP_SECONDS * 0.375);
            poser.dataref().unwrap().1
        });
        assert_eq!(values, [3.0, 6.0, 8.0, 5.0, 2.0, 0.0, 3.0]);
    }

    #[test]
    fn each_level_of_detail_is_pinned_in_turn() {
        let mut poser = Poser { lods: 2, ..Poser::default() };
        let pinned = [(); 4].map(|()| {
            poser.next_lod();
            poser.pose.lod
        });
        assert_eq!(pinned, [Some(0), Some(1), None, Some(0)]);
    }
}
