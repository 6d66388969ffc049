//! Runs the records of an OBJ8 file, one a line, into a [`Program`].

mod animation;
mod attributes;
mod tables;

use std::mem;

use super::{
    header,
    program::{Program, Section, Step, TextureName},
    state::State,
};
use crate::load::{
    Cause, LoadError, Quirk, limits,
    text::{Scanner, without_comment},
    warning::{Warnings, excerpt},
};

/// The starts of the keywords that change no surface.
const WITHOUT_EFFECT: [&str; 32] = [
    "ATTR_LOD_draped",
    "ATTR_axis_",
    "ATTR_hud_",
    "ATTR_landing_gear",
    "ATTR_layer_group",
    "BLEND_GLASS",
    "BUMP_LEVEL",
    "COCKPIT_REGION",
    "DECAL",
    "DITHER_ALPHA",
    "EMITTER",
    "GLOBAL_",
    "LOAD_CENTER",
    "MAGNET",
    "NORMAL_",
    "NO_ALPHA",
    "NO_SHADOW",
    "PARTICLE_SYSTEM",
    "RAIN_",
    "REQUIRE_",
    "SLOPE_LIMIT",
    "SPECULAR",
    "TEXTURE_",
    "THERMAL_",
    "TILTED",
    "TRIS_break",
    "TWO_SIDED",
    "WEATHER",
    "WIPER_",
    "EXPORT",
    "slung_load_weight",
    "NO_BLEND",
];

struct Parser<'a> {
    scanner: Scanner<'a>,
    program: Program,
    section: Section,
    state: State,
    /// The sizes that `POINT_COUNTS` states, and its line.
    claimed: Option<([usize; 4], u64)>,
    /// For each open `ANIM_begin`, its line and the depth before it.
    groups: Vec<(u64, u64)>,
    /// How many animation commands act on what is drawn now.
    depth: u64,
    /// The line of a table of keys that is not ended yet.
    open_keys: Option<u64>,
    /// For each open `IF`, whether its current branch is the one taken.
    branches: Vec<bool>,
    primitives: u64,
}

pub(super) fn program(text: &[u8], warnings: &mut Warnings) -> Result<Program, LoadError> {
    let mut scanner = Scanner::new(text);
    if let Some(version) = header(&mut scanner).filter(|version| version != b"800") {
        let problem = format!("X-Plane object of version {}; only 800 (OBJ8) is read", excerpt(version));
        return Err(Cause::Unsupported(problem).at(2));
    }
    let mut parser = Parser {
        scanner,
        program: Program::default(),
        section: Section::default(),
        state: State::default(),
        claimed: None,
        groups: Vec::new(),
        depth: 0,
        open_keys: None,
        branches: Vec::new(),
        primitives: 0,
    };
    while !parser.scanner.rest.is_empty() {
        parser.record().map_err(|cause| cause.at(parser.scanner.line))?;
        parser.scanner.next_line();
    }
    parser.check_claims()?;
    if let Some(line) = parser.open_keys.or(parser.groups.last().map(|group| group.0)) {
        return Err(Cause::malformed("this animation is never ended").at(line));
    }
    parser.end_section();
    *warnings = parser.scanner.warnings;
    Ok(parser.program)
}

impl Parser<'_> {
    fn record(&mut self) -> Result<(), Cause> {
        let word = self.scanner.word();
        let keyword = str::from_utf8(word).unwrap_or("?");
        match keyword {
            "" => {}
            "IF" | "ELSE" | "ENDIF" => self.branch(keyword)?,
            _ if self.branches.contains(&false) => {}
            "VT" | "VLINE" | "VLIGHT" | "IDX" | "IDX10" | "POINT_COUNTS" => self.table(keyword)?,
            "TRIS" | "LINES" | "LIGHTS" => self.draw_slice(keyword)?,
            "TEXTURE" | "TEXTURE_DRAPED" | "TEXTURE_LIT" => self.texture(word),
            "ATTR_LOD" => self.start_section()?,
            "DEBUG" => self.program.debug = true,
            "smoke_black" | "smoke_white" => self.smoke()?,
            _ if keyword.starts_with("LIGHT_") => self.single_light(keyword)?,
            _ if self.animation(keyword)? || self.attribute(keyword)? => {}
            _ if WITHOUT_EFFECT.iter().any(|start| keyword.starts_with(start)) => {}
            _ => self.scanner.warn(Quirk::UnknownKeyword, word),
        }
        Ok(())
    }

    /// Exactly `N` numbers.
    fn numbers<const N: usize>(&mut self) -> Result<[f64; N], Cause> {
        let numbers = self.scanner.numbers::<N>()?.into_inner();
        let numbers =
            numbers.map_err(|few| Cause::Malformed(format!("expected {N} numbers, found {}", few.len())))?;
        let are_finite = numbers.iter().all(|&number| (number as f32).is_finite());
        if are_finite { Ok(numbers) } else { Err(Cause::malformed("a number is not finite")) }
    }

    /// Every rendering setting that a condition can name is taken to be on.
    fn branch(&mut self, keyword: &str) -> Result<(), Cause> {
        if keyword == "IF" {
            self.branches.push(self.scanner.word() != b"NOT");
            return limits::check(self.branches.len() as u64, limits::DEPTH, "nested conditions");
        }
        let taken = self.branches.pop().ok_or_else(|| Cause::Malformed(format!("{keyword} without IF")))?;
        self.branches.extend((keyword == "ELSE").then_some(!taken));
        Ok(())
    }

    fn texture(&mut self, keyword: &[u8]) {
        let (line, text) = (self.scanner.line, self.scanner.name());
        let name = without_comment(&text).to_vec();
        if !matches!(&name[..], [] | [b'#', ..] | b"none") {
            self.program.textures.retain(|texture| texture.keyword != keyword);
            self.program.textures.push(TextureName { keyword: keyword.to_vec(), name, line });
        }
    }

    fn start_section(&mut self) -> Result<(), Cause> {
        let [near, far] = self.numbers()?;
        if near < 0.0 || far <= near {
            return Err(Cause::Malformed(format!("a level of detail cannot run from {near} to {far}")));
        }
        if let Some((line, _)) = self.groups.last() {
            return Err(Cause::Malformed(format!("the animation begun on line {line} is not ended")));
        }
        self.end_section();
        (self.section.range, self.state, self.depth) = (Some(near..far), self.program.initial, 0);
        limits::check(self.program.sections.len() as u64 + 1, limits::LODS, "levels of detail")
    }

    fn end_section(&mut self) {
        let section = mem::take(&mut self.section);
        if section.range.is_some() || section.steps.iter().any(|step| matches!(step, Step::Draw(_))) {
            self.program.sections.push(section);
        }
    }
}
