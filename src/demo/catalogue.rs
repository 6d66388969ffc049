//! The built-in scenes by name.

use itertools::Itertools;

use super::{Demo, MAX_CROWD, airfield, crowd, fleet, lessons, monsters, still_life};

/// The name of the scene that opens when no model is given.
pub const DEFAULT: &str = "still-life";

/// One line of the [`list`] of built-in scenes.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// What [`Demo::open`] takes.
    pub name: &'static str,
    /// What the scene shows, in a line.
    pub summary: &'static str,
    build: fn() -> Demo,
}

/// Why a built-in scene was not opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DemoError {
    /// The name is not in the [`list`].
    #[error("no built-in scene is named {0:?}; there are {names}", names = names())]
    Unknown(String),
    /// What follows `crowd-` is not a count of triangles that a crowd can have.
    #[error("crowd-N takes a whole number of triangles from 1 to {MAX_CROWD}, not {0:?}")]
    CrowdSize(String),
}

const ENTRIES: &[Entry] = &[
    Entry {
        name: DEFAULT,
        summary: "Glass, piercing solids and a cycle of pencils, which no sort alone can draw",
        build: still_life::demo,
    },
    Entry {
        name: "monsters",
        summary: "Jointed figures walk through rooms, tangle their limbs and turn away when they collide",
        build: monsters::from_above,
    },
    Entry {
        name: "monsters-inside",
        summary: "The same from inside a room, where walls and closed doors shut the others off",
        build: monsters::from_inside,
    },
    Entry {
        name: "fleet",
        summary: "200,000 ships orbit a planet, and flare where the broad phase finds two too close",
        build: fleet::demo,
    },
    Entry {
        name: "airfield",
        summary: "8,000 runway lights with two levels of detail and a range of 500 m",
        build: airfield::demo,
    },
    Entry {
        name: "crowd",
        summary: "10,000 triangles that jostle in a ball; crowd-N has N of them",
        build: || crowd::demo(10_000),
    },
    Entry {
        name: "depth-extent",
        summary: "Overlap test 1: all of red is farther away than all of green",
        build: || lessons::demo(&lessons::DEPTH_EXTENT),
    },
    Entry {
        name: "rectangle",
        summary: "Overlap test 2: their bounding rectangles do not meet",
        build: || lessons::demo(&lessons::RECTANGLE),
    },
    Entry {
        name: "behind",
        summary: "Overlap test 3: red lies wholly behind green's plane",
        build: || lessons::demo(&lessons::BEHIND),
    },
    Entry {
        name: "in-front",
        summary: "Overlap test 4: green lies wholly in front of red's plane",
        build: || lessons::demo(&lessons::IN_FRONT),
    },
    Entry {
        name: "projection",
        summary: "Overlap test 5: their rectangles meet, but their outlines do not",
        build: || lessons::demo(&lessons::PROJECTION),
    },
    Entry {
        name: "swap",
        summary: "Red sorts as the farther, yet hides green, so the two change places",
        build: || lessons::demo(&lessons::SWAP),
    },
    Entry {
        name: "split",
        summary: "Red and green pierce each other, so one is cut",
        build: || lessons::demo(&lessons::SPLIT),
    },
    Entry {
        name: "cycle",
        summary: "Each of three slats hides the next, so no order is right until one is cut",
        build: || lessons::demo(&lessons::cycle()),
    },
];

/// Every built-in scene.
pub fn list() -> &'static [Entry] {
    ENTRIES
}

pub(super) fn open(name: &str) -> Result<Demo, DemoError> {
    if let Some(count) = name.strip_prefix("crowd-") {
        let triangles = count.parse().ok().filter(|triangles| (1..=MAX_CROWD).contains(triangles));
        return triangles.map(crowd::demo).ok_or_else(|| DemoError::CrowdSize(count.to_owned()));
    }
    let entry = ENTRIES.iter().find(|entry| entry.name == name);
    entry.map(|entry| (entry.build)()).ok_or_else(|| DemoError::Unknown(name.to_owned()))
}

fn names() -> String {
    ENTRIES.iter().map(|entry| entry.name).join(", ")
}
