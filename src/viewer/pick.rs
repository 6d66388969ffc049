//! What lay under a click, in words.

use std::fmt;

use impasto::{Hit, glam::DVec3};
use itertools::Itertools;

use super::wording::figure;

#[derive(Clone, Debug)]
pub struct Pick {
    pub point: DVec3,
    /// Labels and values.
    pub facts: [(&'static str, String); 4],
}

impl From<Hit<'_>> for Pick {
    fn from(Hit { primitive, point, .. }: Hit<'_>) -> Self {
        let or_unnamed = |name: &str| if name.is_empty() { "(unnamed)" } else { name }.to_owned();
        let facts = [
            ("object", or_unnamed(primitive.part().map_or("", |part| &part.name))),
            ("material", or_unnamed(&primitive.material().name)),
            ("face", (u64::from(primitive.face()) + 1).to_string()),
            ("at", point.to_array().map(figure).join(",")),
        ];
        Self { point, facts }
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.facts.iter().map(|(label, value)| format!("{label} {value}")).format(", ").fmt(out)
    }
}
