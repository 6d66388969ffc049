//! An OBJ8 file once it is parsed.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::{
    animation::{Action, Datarefs},
    state::{Settings, State},
};

#[derive(Default)]
pub(super) struct Program {
    pub vertices: Vec<Vertex>,
    pub line_vertices: Vec<Spot>,
    /// The `VLIGHT` table.
    pub lights: Vec<Spot>,
    /// The lights that commands place one by one.
    pub single_lights: Vec<Spot>,
    pub indices: Vec<u32>,
    pub textures: Vec<TextureName>,
    pub settings: Settings,
    /// What each section starts from.
    pub initial: State,
    pub datarefs: Datarefs,
    pub sections: Vec<Section>,
    /// The file asks for its command stream to be shown.
    pub debug: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

/// The end of a line, or a light.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub position: Vec3,
    pub colour: Vec3,
}

pub(super) struct TextureName {
    pub keyword: Vec<u8>,
    pub name: Vec<u8>,
    pub line: u64,
}

/// One level of detail, or what stands before any.
#[derive(Default)]
pub(super) struct Section {
    pub range: Option<Range<f64>>,
    pub steps: Vec<Step>,
}

pub(super) enum Step {
    Draw(Batch),
    Begin,
    Animate(Action),
    End,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Batch {
    pub kind: Kind,
    /// Of the indices, or of the kind's own table of lights.
    pub slice: Range<usize>,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Triangles,
    Lines,
    Lights,
    SingleLights,
    Smoke,
}

impl Section {
    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.steps.iter().filter_map(|step| if let Step::Draw(batch) = step { Some(batch) } else { None })
    }

    pub fn distances(&self) -> Range<f64> {
        self.range.clone().unwrap_or(0.0..f64::INFINITY)
    }
}

impl Kind {
    /// How much of a slice makes one primitive.
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Lights | Self::SingleLights | Self::Smoke => 1,
        }
    }
}

impl Batch {
    pub fn primitives(&self) -> u64 {
        (self.slice.len() / self.kind.corners()) as u64
    }
}

impl Step {
    pub fn action_mut(&mut self) -> Option<&mut Action> {
        if let Self::Animate(action) = self { Some(action) } else { None }
    }
}
