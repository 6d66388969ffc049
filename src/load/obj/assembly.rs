//! Joins parsed blocks, in order, into one mesh.

use glam::{DVec3, Vec3};

use super::{
    block::{Block, Change, Doubt, Event, NO_COLOUR},
    materials::Materials,
};
use crate::{
    load::{
        Cause, Context, LoadError, Quirk,
        geometry::{Geometry, to_byte_colour, to_byte_colours},
        limits,
        warning::Warnings,
    },
    scene::{Material, MeshData, Part},
};

const NONE: u32 = MeshData::NONE;

#[derive(Default)]
pub(super) struct Assembly {
    pub lines: u64,
    pub warnings: Warnings,
    data: MeshData,
    positions: Vec<DVec3>,
    colours: Vec<Vec3>,
    faces: u32,
    doubts: Vec<Doubt>,
    materials: Materials,
    /// Where each run of primitives starts, and its value.
    material_runs: Vec<(usize, u32)>,
    smoothing_runs: Vec<(usize, u32)>,
    /// For each list, each block's greatest index with its line. A face may come before its
    /// vertices, so these are judged at the end.
    greatest: [Vec<(i64, u64)>; 3],
}

impl Assembly {
    /// Whether there is no face, line or point so far.
    pub fn is_empty(&self) -> bool {
        self.data.corners.is_empty()
    }

    pub fn append(&mut self, mut block: Block) -> Result<(), LoadError> {
        if let Some(cause) = block.failure {
            return Err(cause.at(self.lines + block.lines + 1));
        }
        self.resolve_indices(&mut block)?;
        block.events.drain(..).for_each(|event| self.apply(event));
        self.number_faces(&block);
        let (data, before) = (&mut self.data, self.positions.len());
        extend_from(&mut self.colours, before, NO_COLOUR, &block.colours);
        let placed =
            |doubt: Doubt| Doubt { vertex: before + doubt.vertex, line: self.lines + doubt.line, ..doubt };
        self.doubts.extend(block.doubts.into_iter().map(placed));
        self.positions.extend(block.positions);
        data.colours.extend(block.painted);
        data.uvs.extend(block.uvs);
        data.normals.extend(block.normals);
        let before = data.corners.len();
        let lists = [&mut data.corners, &mut data.corner_uvs, &mut data.corner_normals];
        for (list, more) in lists.into_iter().zip(&block.corners) {
            extend_from(list, before, [NONE; 3], more);
        }
        self.warnings.append(block.warnings, self.lines);
        self.lines += block.lines;

        let vertices = self.list_lengths().into_iter().max().unwrap_or(0);
        limits::check_counts(vertices, self.data.corners.len().max(self.faces as usize))?;
        Ok(limits::check(self.materials.count() as u64, limits::MATERIALS, "materials")?)
    }

    pub fn finish(mut self, context: &mut Context<'_>) -> Result<Geometry, LoadError> {
        self.check_indices()?;
        if self.is_empty() {
            self.data.corners = (0..self.positions.len() as u32).map(|point| [point, NONE, NONE]).collect();
            self.warnings.note(Quirk::OnlyVertices, None, "");
        }
        self.check_doubts()?;
        let (primitives, mut data) = (self.data.corners.len(), self.data);
        for (number, face) in (self.faces..).zip(data.face_of.iter_mut().filter(|face| **face == NONE)) {
            *face = number;
        }
        for list in [&mut data.corner_uvs, &mut data.corner_normals] {
            list.resize(if list.is_empty() { 0 } else { primitives }, [NONE; 3]);
        }
        data.smoothing_of = expand(&self.smoothing_runs, MeshData::BY_CREASE, primitives);
        data.material_of = expand(&self.material_runs, Materials::UNNAMED, primitives);
        if !self.colours.is_empty() {
            data.colours = to_byte_colours(&self.colours);
        }
        let mut plain = Material::default();
        if !data.colours.is_empty() {
            data.colours.resize(self.positions.len(), to_byte_colour(plain.colour));
            plain.colour = Vec3::ONE;
        }
        context.warnings = self.warnings;
        data.materials = self.materials.resolve(&mut data.material_of, &plain, context);
        Ok(Geometry::new(data, self.positions, &mut context.warnings))
    }

    fn list_lengths(&self) -> [usize; 3] {
        [self.positions.len(), self.data.uvs.len(), self.data.normals.len()]
    }

    fn resolve_indices(&mut self, block: &mut Block) -> Result<(), LoadError> {
        for (list, before) in self.list_lengths().into_iter().enumerate() {
            let reach = block.reach[list];
            if reach.backward.0 > before as i64 {
                let problem = "a negative index reaches back past the start of the file".into();
                self.out_of_range(list, self.lines + reach.backward.1, problem)?;
            }
            reach.resolve(&mut block.corners[list], before);
            self.greatest[list].push((reach.forward.0, self.lines + reach.forward.1));
        }
        Ok(())
    }

    fn check_indices(&mut self) -> Result<(), LoadError> {
        for (list, length) in self.list_lengths().into_iter().enumerate() {
            if let Some(&(index, line)) = self.greatest[list].iter().find(|most| most.0 > length as i64) {
                let items = ["vertices", "texture coordinates", "normals"][list];
                let problem = format!("index {index} is out of range: the file has {length} {items}");
                self.out_of_range(list, line, problem)?;
            }
        }
        Ok(())
    }

    fn check_doubts(&mut self) -> Result<(), LoadError> {
        if self.doubts.is_empty() {
            return Ok(());
        }
        let mut is_used = vec![false; self.positions.len()];
        let vertices = self.data.corners.as_flattened().iter().filter(|&&vertex| vertex != NONE);
        vertices.for_each(|&vertex| is_used[vertex as usize] = true);
        for Doubt { vertex, line, cause } in self.doubts.drain(..) {
            if is_used[vertex] {
                return Err(cause.at(line));
            }
            self.warnings.note(Quirk::UnusedBadVertex, line, cause.to_string());
        }
        Ok(())
    }

    /// A face can do without its texture coordinates and normals, but not without its positions.
    fn out_of_range(&mut self, list: usize, line: u64, problem: String) -> Result<(), LoadError> {
        match list {
            0 => return Err(Cause::Malformed(problem).at(line)),
            1 => self.warnings.note(Quirk::BadUv, line, problem),
            _ => self.warnings.note(Quirk::BadNormal, line, problem),
        }
        Ok(())
    }

    fn apply(&mut self, event: Event) {
        let (line, primitive) = (self.lines + event.line, self.data.corners.len() + event.primitive);
        match event.change {
            Change::Material(name) => self.material_runs.push((primitive, self.materials.slot(name, line))),
            Change::Smoothing(group) => self.smoothing_runs.push((primitive, group)),
            Change::Library(names) => self.materials.add_library(names, line),
            Change::Definition(statement) => self.materials.define(statement, line),
            Change::Part(name) => {
                let (name, first_face) = (String::from_utf8_lossy(&name).into(), self.faces + event.face);
                self.data.parts.pop_if(|last| last.first_face == first_face);
                self.data.parts.push(Part { name, first_face });
            }
        }
    }

    /// While every primitive is a face of its own, no list of face numbers is needed.
    fn number_faces(&mut self, block: &Block) {
        let (face_of, before) = (&mut self.data.face_of, self.data.corners.len() as u32);
        let numbers = block.face_of.iter().map(|&face| face.saturating_add(self.faces));
        if !face_of.is_empty() || !numbers.clone().eq(before..before + block.face_of.len() as u32) {
            face_of.extend(face_of.len() as u32..before);
            face_of.extend(numbers);
        }
        self.faces += block.faces;
    }
}

/// Puts `more` at `start` in a list that stays empty until it has something to hold.
fn extend_from<T: Copy>(list: &mut Vec<T>, start: usize, filler: T, more: &[T]) {
    if !more.is_empty() {
        list.resize(start, filler);
        list.extend_from_slice(more);
    }
}

/// A value for each primitive, or none if there are no runs.
fn expand(runs: &[(usize, u32)], mut value: u32, length: usize) -> Vec<u32> {
    let mut values = Vec::new();
    for &(start, next) in runs {
        values.resize(start, value);
        value = next;
    }
    values.resize(if runs.is_empty() { 0 } else { length }, value);
    values
}
