//! Parses one block of an OBJ file, knowing nothing of the others.

use glam::{DVec3, Vec2, Vec3};

use super::{
    index::{self, Reach},
    mtl::{self, Statement},
};
use crate::{
    load::{Cause, Quirk, geometry::is_finite, limits, polygon::fan, text::Scanner, warning::Warnings},
    scene::MeshData,
};

const NONE: u32 = MeshData::NONE;
/// The colour of a vertex that states none, among others that do.
pub(super) const NO_COLOUR: Vec3 = Vec3::NAN;

/// Lines, faces and negative indices all count from the block's own start.
#[derive(Default)]
pub(super) struct Block {
    pub positions: Vec<DVec3>,
    /// Ends at the last position that has a colour.
    pub colours: Vec<Vec3>,
    /// ZBrush's colours, which follow all the positions.
    pub painted: Vec<[u8; 3]>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// Each primitive's position, texture coordinate and normal indices. The last two lists end at
    /// the last primitive that has any.
    pub corners: [Vec<[u32; 3]>; 3],
    pub reach: [Reach; 3],
    /// [`NONE`] for lines and points.
    pub face_of: Vec<u32>,
    pub faces: u32,
    pub events: Vec<Event>,
    pub doubts: Vec<Doubt>,
    pub lines: u64,
    pub warnings: Warnings,
    /// What stopped the parsing, on the line after `lines`.
    pub failure: Option<Cause>,
    /// The current statement's indices, kept for their memory.
    outline: [Vec<u32>; 3],
}

/// A vertex that cannot be read. It is an error only if something uses it.
pub(super) struct Doubt {
    pub vertex: usize,
    pub line: u64,
    pub cause: Cause,
}

/// A statement whose effect lasts beyond its block.
pub(super) struct Event {
    pub line: u64,
    pub primitive: usize,
    pub face: u32,
    pub change: Change,
}

pub(super) enum Change {
    Material(Vec<u8>),
    Smoothing(u32),
    Part(Vec<u8>),
    Library(Vec<u8>),
    Definition(Statement),
}

impl Block {
    pub fn parse(text: &[u8]) -> Self {
        let (mut block, mut scanner) = (Self::default(), Scanner::new(text));
        while !scanner.rest.is_empty() {
            if let Err(cause) = block.statement(&mut scanner) {
                block.failure = Some(cause);
                break;
            }
            scanner.next_line();
        }
        Self { lines: scanner.line - 1, warnings: scanner.warnings, ..block }
    }

    #[inline(always)]
    fn statement(&mut self, scanner: &mut Scanner<'_>) -> Result<(), Cause> {
        match scanner.word() {
            b"v" | b"V" => self.position(scanner),
            b"f" | b"F" | b"fo" => self.face(scanner)?,
            [b'v' | b'V', b't' | b'T'] => self.uv(scanner)?,
            [b'v' | b'V', b'n' | b'N'] => self.normal(scanner),
            keyword => self.rare_statement(&keyword.to_ascii_lowercase(), scanner)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn rare_statement(&mut self, keyword: &[u8], scanner: &mut Scanner<'_>) -> Result<(), Cause> {
        let line = scanner.line;
        let change = match keyword {
            b"l" | b"p" => return self.stroke(keyword == b"l", scanner),
            b"usemtl" => Some(Change::Material(scanner.name())),
            b"mtllib" => Some(Change::Library(scanner.name())),
            b"o" | b"g" => Some(Change::Part(scanner.name())),
            b"s" => Some(Change::Smoothing(smoothing_group(scanner.word()))),
            _ if mtl::is_keyword(keyword) => Statement::parse(keyword, scanner).map(Change::Definition),
            _ => {
                self.skip(keyword, scanner);
                None
            }
        };
        let (primitive, face) = (self.face_of.len(), self.faces);
        self.events.extend(change.map(|change| Event { line, primitive, face, change }));
        Ok(())
    }

    fn skip(&mut self, keyword: &[u8], scanner: &mut Scanner<'_>) {
        match keyword {
            b"" => return self.comment(scanner.rest),
            b"curv" | b"curv2" | b"surf" => scanner.warn(Quirk::FreeForm, ""),
            b"vp" | b"cstype" | b"deg" | b"bmat" | b"step" | b"parm" | b"trim" | b"hole" | b"scrv"
            | b"sp" | b"end" | b"con" | b"mg" | b"bevel" | b"c_interp" | b"d_interp" | b"lod" | b"maplib"
            | b"usemap" | b"shadow_obj" | b"trace_obj" | b"ctech" | b"stech" => {}
            _ => scanner.warn(Quirk::UnknownKeyword, keyword),
        }
        scanner.name();
    }

    fn comment(&mut self, text: &[u8]) {
        let colours = text.strip_prefix(b"#MRGB ").unwrap_or_default().as_chunks::<8>().0.iter();
        let values = colours.map_while(|hex| u32::from_str_radix(str::from_utf8(hex).ok()?, 16).ok());
        self.painted.extend(values.map(u32::to_be_bytes).map(|[_mask, colour @ ..]| colour));
    }

    #[inline(always)]
    fn position(&mut self, scanner: &mut Scanner<'_>) {
        let numbers = scanner.numbers::<6>();
        let Ok(&[x, y, z, ref more @ ..]) = numbers.as_deref() else {
            let too_few = || Cause::malformed("a vertex needs three coordinates with spaces between them");
            let cause = numbers.err().unwrap_or_else(too_few);
            self.doubts.push(Doubt { vertex: self.positions.len(), line: scanner.line, cause });
            return self.positions.push(DVec3::ZERO);
        };
        if let [red, green, blue] = *more {
            self.colours.resize(self.positions.len(), NO_COLOUR);
            self.colours.push(DVec3::new(red, green, blue).as_vec3());
        }
        let position = DVec3::new(x, y, z);
        if !is_finite(position) {
            scanner.warn(Quirk::BadPosition, "");
        }
        self.positions.push(position);
    }

    fn uv(&mut self, scanner: &mut Scanner<'_>) -> Result<(), Cause> {
        let numbers = scanner.numbers::<2>()?;
        self.uvs.push([0, 1].map(|axis| numbers.get(axis).map_or(0.0, |&value| value as f32)).into());
        Ok(())
    }

    fn normal(&mut self, scanner: &mut Scanner<'_>) {
        let numbers = scanner.numbers().ok().and_then(|numbers| numbers.into_inner().ok());
        let normal = numbers.map_or(Vec3::NAN, |numbers| DVec3::from_array(numbers).as_vec3());
        if !normal.is_finite() {
            scanner.warn(Quirk::BadNormal, "");
        }
        self.normals.push(normal);
    }

    #[inline(always)]
    fn face(&mut self, scanner: &mut Scanner<'_>) -> Result<(), Cause> {
        self.read_outline(scanner)?;
        let (corners, before) = (self.outline[0].len(), self.face_of.len());
        limits::check(corners as u64, limits::POLYGON_CORNERS, "corners in a polygon")?;
        if corners < 3 {
            scanner.warn(Quirk::TooFewCorners, "");
        }
        for (list, outline) in self.corners.iter_mut().zip(&mut self.outline) {
            if !outline.is_empty() {
                outline.resize(corners, NONE);
                list.resize(before, [NONE; 3]);
                list.extend(fan(outline));
            }
        }
        self.face_of.resize(self.corners[0].len(), self.faces);
        self.faces += 1;
        Ok(())
    }

    fn stroke(&mut self, is_line: bool, scanner: &mut Scanner<'_>) -> Result<(), Cause> {
        self.read_outline(scanner)?;
        let (outline, corners) = (&self.outline[0], &mut self.corners[0]);
        if is_line {
            corners.extend(outline.windows(2).map(|ends| [ends[0], ends[1], NONE]));
        } else {
            corners.extend(outline.iter().map(|&point| [point, NONE, NONE]));
        }
        if corners.len() == self.face_of.len() {
            scanner.warn(Quirk::TooFewCorners, "");
        }
        self.face_of.resize(corners.len(), NONE);
        Ok(())
    }

    #[inline(always)]
    fn read_outline(&mut self, scanner: &mut Scanner<'_>) -> Result<(), Cause> {
        self.outline.iter_mut().for_each(Vec::clear);
        while scanner.has_more() {
            let (position, uv, normal) = index::corner(scanner)?;
            let before = self.outline[0].len();
            let attributes =
                [(1, uv, self.uvs.len(), Quirk::BadUv), (2, normal, self.normals.len(), Quirk::BadNormal)];
            for (list, index, defined, quirk) in attributes {
                match index {
                    None => {}
                    Some(0) => scanner.warn(quirk, "index 0"),
                    Some(index) => {
                        self.outline[list].resize(before, NONE);
                        self.outline[list].push(self.reach[list].store(index, defined, scanner.line));
                    }
                }
            }
            self.outline[0].push(self.reach[0].store(position, self.positions.len(), scanner.line));
        }
        Ok(())
    }
}

fn smoothing_group(word: &[u8]) -> u32 {
    let number = str::from_utf8(word).ok().and_then(|word| word.parse::<u32>().ok());
    match number {
        Some(number) => number.min(MeshData::BY_CREASE - 1),
        None if word.eq_ignore_ascii_case(b"on") => 1,
        None => MeshData::FLAT,
    }
}
