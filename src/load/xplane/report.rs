//! What an object would cost the simulator: its command stream, and the state changes in it.
//!
//! State is only set when a batch needs it, batches that adjoin under one state are merged, and
//! animations with nothing in them are dropped.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::Serialize;
use strum::VariantArray;

use super::{
    advice,
    animation::{Action, Effect},
    program::{Batch, Kind, Program, Section, Step},
    state::{Cost, Slot, State},
};

/// An X-Plane object as its author would want to see it.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// The object's file.
    #[serde(skip)]
    pub file: PathBuf,
    /// Whether the file has the `DEBUG` command, which asks for the stream to be shown.
    pub debug: bool,
    /// Each level of detail. An object that states none has one, with no far end.
    pub lods: Vec<LodReport>,
    /// What would make it cheaper.
    pub advice: Vec<String>,
}

/// One level of detail of an X-Plane object.
#[derive(Clone, Debug, Default, Serialize)]
pub struct LodReport {
    /// Where it starts to be drawn, in metres.
    pub near: f64,
    /// Where it stops.
    pub far: Option<f64>,
    /// Triangles, whether drawn or not.
    pub triangles: u64,
    /// Line segments.
    pub lines: u64,
    /// Lights of every kind.
    pub lights: u64,
    /// Batches, after merging.
    pub batches: u64,
    /// How many changes of each cost it makes.
    pub changes: BTreeMap<Cost, u64>,
    /// The commands as they would run, indented by their animations.
    pub stream: Vec<String>,
}

impl Report {
    /// The commands of every level, as they would run.
    pub fn stream(&self) -> impl Iterator<Item = String> {
        self.lods.iter().flat_map(|lod| {
            let heading = lod.far.map(|far| format!("ATTR_LOD {} {far}", lod.near));
            let indent = if heading.is_some() { "  " } else { "" };
            heading.into_iter().chain(lod.stream.iter().map(move |command| format!("{indent}{command}")))
        })
    }

    pub(super) fn new(program: &Program, file: &Path) -> Self {
        let lods: Vec<_> = program.sections.iter().map(|section| LodReport::new(section, program)).collect();
        Self { file: file.to_owned(), debug: program.debug, advice: advice::give(program, &lods), lods }
    }
}

/// A step that survives, or a batch made of several.
enum Command<'a> {
    Draw(Batch),
    Begin,
    Animate(&'a Action),
    End,
}

impl LodReport {
    fn new(section: &Section, program: &Program) -> Self {
        let mut report = Self {
            near: section.distances().start,
            far: section.range.as_ref().map(|range| range.end),
            changes: Cost::VARIANTS.iter().map(|&cost| (cost, 0)).collect(),
            ..Self::default()
        };
        let (mut depth, mut state, mut primitive) = (0, program.initial, None);
        for command in simplify(&section.steps) {
            match command {
                Command::Begin => {
                    report.list(depth, "ANIM_begin", None);
                    depth += 1;
                }
                Command::End => {
                    depth -= 1;
                    report.list(depth, "ANIM_end", None);
                }
                Command::Animate(action) => {
                    report.list(depth, &describe(action, program), Some(Cost::Animation))
                }
                Command::Draw(batch) => {
                    report.list_changes(depth, state, batch.state, program);
                    state = batch.state;
                    let kind = if batch.kind == Kind::SingleLights { Kind::Lights } else { batch.kind };
                    let has_changed = primitive.replace(kind).is_some_and(|previous| previous != kind);
                    report.list_batch(depth, &batch, has_changed.then_some(Cost::Primitive));
                }
            }
        }
        report
    }

    fn list(&mut self, depth: usize, command: &str, cost: Option<Cost>) {
        const DEEPEST_INDENT: usize = 16;
        self.stream.push("  ".repeat(depth.min(DEEPEST_INDENT)) + command);
        if let Some(cost) = cost {
            *self.changes.entry(cost).or_default() += 1;
        }
    }

    fn list_changes(&mut self, depth: usize, from: State, to: State, program: &Program) {
        for slot in from.changes(to) {
            let text = program.settings.get(&to, slot).map_or(slot.default_text(), |setting| &setting.text);
            self.list(depth, &format!("ATTR_{text}"), Some(Slot::cost(slot)));
        }
    }

    fn list_batch(&mut self, depth: usize, batch: &Batch, cost: Option<Cost>) {
        let (offset, count) = (batch.slice.start, batch.slice.len());
        let (command, total) = match batch.kind {
            Kind::Triangles => (format!("TRIS {offset} {count}"), &mut self.triangles),
            Kind::Lines => (format!("LINES {offset} {count}"), &mut self.lines),
            Kind::Lights => (format!("LIGHTS {offset} {count}"), &mut self.lights),
            Kind::SingleLights => (format!("LIGHT x{count}"), &mut self.lights),
            Kind::Smoke => ("smoke".into(), &mut 0),
        };
        *total += batch.primitives();
        self.batches += 1;
        self.list(depth, &command, cost);
    }
}

fn simplify(steps: &[Step]) -> Vec<Command<'_>> {
    let mut commands = Vec::new();
    for step in steps {
        match (step, commands.last_mut()) {
            (Step::Draw(next), Some(Command::Draw(last)))
                if (last.kind, last.state, last.slice.end) == (next.kind, next.state, next.slice.start) =>
            {
                last.slice.end = next.slice.end;
            }
            (Step::Draw(batch), _) => commands.push(Command::Draw(batch.clone())),
            (Step::Begin, _) => commands.push(Command::Begin),
            (Step::Animate(action), _) => commands.push(Command::Animate(action)),
            (Step::End, _) => {
                while commands.pop_if(|last| matches!(last, Command::Animate(_))).is_some() {}
                if commands.pop_if(|last| matches!(last, Command::Begin)).is_none() {
                    commands.push(Command::End);
                }
            }
        }
    }
    commands
}

fn describe(action: &Action, program: &Program) -> String {
    let dataref = action.dataref.map(|index| &program.datarefs.list[index].name);
    let (name, keys) = match &action.effect {
        Effect::Translate(keys) => ("trans", keys),
        Effect::Rotate(_, keys) => ("rotate", keys),
        Effect::Show(shown, range) => {
            let (name, dataref) =
                (if *shown { "show" } else { "hide" }, dataref.map_or("none", String::as_str));
            return format!("ANIM_{name} {} {} {dataref}", range.start(), range.end());
        }
    };
    match dataref {
        Some(dataref) => format!("ANIM_{name} {dataref} ({} keys)", keys.keys.len()),
        None => format!("ANIM_{name} (constant)"),
    }
}
