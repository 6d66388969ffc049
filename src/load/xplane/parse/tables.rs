//! The tables, and the commands that draw from them.

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::Parser;
use crate::load::{
    Cause, LoadError, limits,
    xplane::program::{Batch, Kind, Spot, Step, Vertex},
};

const TABLES: [&str; 4] = ["VT", "VLINE", "VLIGHT", "IDX"];
/// A named light's colour is in the simulator's own files; this warm white stands in for it.
const LAMP: Vec3 = Vec3::new(1.0, 0.9, 0.6);

impl Parser<'_> {
    pub(super) fn table(&mut self, keyword: &str) -> Result<(), Cause> {
        match keyword {
            "VT" => {
                // Exporters do write NaN normals, which cost only themselves.
                let position = self.vector()?;
                let [x, y, z, u, v] = self
                    .scanner
                    .numbers()?
                    .into_inner()
                    .map_err(|_| Cause::malformed("VT needs a position, a normal and texture coordinates"))?
                    .map(|number| number as f32);
                self.program.vertices.push(Vertex {
                    position,
                    normal: Vec3::new(x, y, z),
                    uv: Vec2::new(u, v),
                });
            }
            "VLINE" | "VLIGHT" => {
                let spot = Spot { position: self.vector()?, colour: self.vector()? };
                let program = &mut self.program;
                if keyword == "VLINE" { &mut program.line_vertices } else { &mut program.lights }.push(spot);
            }
            "POINT_COUNTS" => self.claimed = Some((self.counts()?, self.scanner.line)),
            _ => {
                for _ in 0..if keyword == "IDX10" { 10 } else { 1 } {
                    let [index] = self.counts()?;
                    self.program.indices.push(index as u32);
                }
            }
        }
        limits::check(self.program.vertices.len() as u64, limits::VERTICES, "vertices")
    }

    pub(super) fn check_claims(&self) -> Result<(), LoadError> {
        let Some((claimed, line)) = self.claimed else { return Ok(()) };
        let program = &self.program;
        let held = [
            program.vertices.len(),
            program.line_vertices.len(),
            program.lights.len(),
            program.indices.len(),
        ];
        let Some(short) = (0..TABLES.len()).find(|&table| held[table] < claimed[table]) else {
            return Ok(());
        };
        let (table, claimed, held) = (TABLES[short], claimed[short], held[short]);
        Err(Cause::Malformed(format!("POINT_COUNTS claims {claimed} {table}, but the file has {held}"))
            .at(line))
    }

    pub(super) fn draw_slice(&mut self, keyword: &str) -> Result<(), Cause> {
        let [offset, count] = self.counts()?;
        let (slice, program) = (offset..offset + count, &self.program);
        let (kind, vertices) = match keyword {
            "TRIS" => (Kind::Triangles, program.vertices.len()),
            "LINES" => (Kind::Lines, program.line_vertices.len()),
            _ => (Kind::Lights, 0),
        };
        let is_indexed = kind != Kind::Lights;
        let length = if is_indexed { program.indices.len() } else { program.lights.len() };
        let problem = if slice.end > length {
            format!("runs past the end of its table of {length}")
        } else if count % kind.corners() != 0 {
            format!("has a count that is no multiple of {}", kind.corners())
        } else if is_indexed
            && let Some(index) = program.indices[slice.clone()].iter().find(|&&i| i as usize >= vertices)
        {
            format!("uses vertex {index}, but there are {vertices}")
        } else {
            return self.draw(kind, slice);
        };
        Err(Cause::Malformed(format!("{keyword} {offset} {count} {problem}")))
    }

    pub(super) fn single_light(&mut self, keyword: &str) -> Result<(), Cause> {
        let is_named = matches!(keyword, "LIGHT_NAMED" | "LIGHT_PARAM");
        if is_named {
            self.scanner.word();
        }
        let spot = Spot { position: self.vector()?, colour: if is_named { LAMP } else { self.vector()? } };
        self.program.single_lights.push(spot);
        let count = self.program.single_lights.len();
        self.draw(Kind::SingleLights, count - 1..count)
    }

    pub(super) fn smoke(&mut self) -> Result<(), Cause> {
        self.draw(Kind::Smoke, 0..1)
    }

    fn draw(&mut self, kind: Kind, slice: Range<usize>) -> Result<(), Cause> {
        let batch = Batch { kind, slice, state: self.state };
        self.primitives += batch.primitives();
        self.section.steps.extend((batch.primitives() > 0).then_some(Step::Draw(batch)));
        limits::check(self.primitives, limits::XPLANE_PRIMITIVES, "triangles, lines and lights")
    }

    fn vector(&mut self) -> Result<Vec3, Cause> {
        Ok(self.numbers()?.map(|number| number as f32).into())
    }

    fn counts<const N: usize>(&mut self) -> Result<[usize; N], Cause> {
        let numbers = self.numbers()?;
        match numbers.iter().find(|&&number| f64::from(number as u32) != number) {
            Some(number) => Err(Cause::Malformed(format!("{number} cannot be a count or an index"))),
            None => Ok(numbers.map(|number| number as usize)),
        }
    }
}
