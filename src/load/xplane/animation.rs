//! What datarefs do to the parts of an object.

use std::{collections::HashMap, ops::RangeInclusive};

use glam::{DAffine3, DVec3};

/// A value of the simulator's that moves, hides or shows something. It starts at 0.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Dataref {
    /// Such as `sim/flightmodel2/gear/deploy_ratio[0]`.
    pub name: String,
    /// The values that the object's keys and tests mention, and 0.
    pub range: RangeInclusive<f64>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Datarefs {
    pub list: Vec<Dataref>,
    by_name: HashMap<String, usize>,
}

/// One animation command.
#[derive(Clone, Debug)]
pub(super) struct Action {
    /// A place in [`Datarefs::list`]. Without one, the value is always 0.
    pub dataref: Option<usize>,
    /// The value wraps round at this.
    pub period: Option<f64>,
    pub effect: Effect,
}

#[derive(Clone, Debug)]
pub(super) enum Effect {
    Translate(Keys),
    /// About an axis, by each key's `x` in degrees.
    Rotate(DVec3, Keys),
    /// Sets the visibility while the value is in the range.
    Show(bool, RangeInclusive<f64>),
}

/// Outputs for some values of a dataref, in rising order of value.
#[derive(Clone, Debug, Default)]
pub(super) struct Keys {
    pub keys: Vec<(f64, DVec3)>,
}

impl Datarefs {
    /// The place of a name, unless it is one of the ways to name nothing.
    pub fn add(&mut self, name: &str) -> Option<usize> {
        (!matches!(name, "" | "none" | "no_ref" | "NULL")).then(|| {
            *self.by_name.entry(name.to_owned()).or_insert_with(|| {
                self.list.push(Dataref { name: name.to_owned(), range: 0.0..=0.0 });
                self.list.len() - 1
            })
        })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub fn mention(&mut self, dataref: Option<usize>, value: f64) {
        if let Some(Dataref { range, .. }) = dataref.map(|index| &mut self.list[index]) {
            *range = range.start().min(value)..=range.end().max(value);
        }
    }
}

impl Action {
    pub fn transform(&self, values: &[f64]) -> DAffine3 {
        match &self.effect {
            Effect::Translate(keys) => DAffine3::from_translation(keys.at(self.value(values))),
            Effect::Rotate(axis, keys) => axis.try_normalize().map_or(DAffine3::IDENTITY, |axis| {
                DAffine3::from_axis_angle(axis, keys.at(self.value(values)).x.to_radians())
            }),
            Effect::Show(..) => DAffine3::IDENTITY,
        }
    }

    /// The visibility that it sets, if it sets one.
    pub fn visibility(&self, values: &[f64]) -> Option<bool> {
        match &self.effect {
            Effect::Show(shown, range) if range.contains(&self.value(values)) => Some(*shown),
            _ => None,
        }
    }

    pub fn keys_mut(&mut self) -> Option<&mut Keys> {
        match &mut self.effect {
            Effect::Translate(keys) | Effect::Rotate(_, keys) => Some(keys),
            Effect::Show(..) => None,
        }
    }

    fn value(&self, values: &[f64]) -> f64 {
        let value = self.dataref.map_or(0.0, |index| values[index]);
        self.period.map_or(value, |period| value.rem_euclid(period))
    }
}

impl Keys {
    pub fn sort(&mut self) {
        self.keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    }

    /// Interpolates between the keys, and extrapolates past both ends.
    fn at(&self, value: f64) -> DVec3 {
        let Some(last_pair) = self.keys.len().checked_sub(2) else {
            return self.keys.first().map_or(DVec3::ZERO, |key| key.1);
        };
        let pair = self.keys[1..].partition_point(|key| key.0 < value).min(last_pair);
        let ((from, start), (to, end)) = (self.keys[pair], self.keys[pair + 1]);
        let output = start.lerp(end, if from == to { 0.5 } else { (value - from) / (to - from) });
        if output.as_vec3().is_finite() { output } else { start }
    }
}
