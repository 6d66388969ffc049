//! Material libraries.
//!
//! tobj reads the properties, but only from tidy text: it panics on `Kd 0.5`, and gives up on a whole
//! library for one odd line. So each statement is first put in its plainest form. Names and maps
//! go round tobj, since they need not be UTF-8 and their warnings need line numbers.

use glam::Vec3;

use super::map::Map;
use crate::{
    load::{Quirk, text::Scanner, warning::Warnings},
    scene::Material,
};

/// The properties that change the picture, as tobj spells them, and how many numbers each has.
const PROPERTIES: [(&str, usize); 6] = [("Kd", 3), ("Ks", 3), ("Ke", 3), ("Ns", 1), ("d", 1), ("Tr", 1)];

pub(super) enum Statement {
    New(Vec<u8>),
    Property(String),
    /// Whether the illumination model is one without highlights.
    Matt(bool),
    ColourMap(Map),
    MaskMap(Map),
}

/// The materials of one file.
#[derive(Default)]
pub(super) struct Library {
    pub definitions: Vec<Definition>,
    pub warnings: Warnings,
}

#[derive(Default)]
pub(super) struct Definition {
    pub name: Vec<u8>,
    pub line: u64,
    /// Each with its line.
    pub colour_map: Option<(Map, u64)>,
    pub mask_map: Option<(Map, u64)>,
    is_matt: bool,
    properties: String,
}

/// Whether a word in lower case starts a statement about materials.
pub(super) fn is_keyword(word: &[u8]) -> bool {
    let unused = matches!(word, b"ka" | b"ni" | b"tf" | b"sharpness" | b"bump" | b"disp" | b"refl");
    unused || matches!(word, b"newmtl" | b"illum") || word.starts_with(b"map_") || property(word).is_some()
}

fn property(keyword: &[u8]) -> Option<(&'static str, usize)> {
    PROPERTIES.into_iter().find(|(name, _)| keyword.eq_ignore_ascii_case(name.as_bytes()))
}

impl Statement {
    /// Reads what follows a keyword in lower case, if it can change the picture.
    pub fn parse(keyword: &[u8], scanner: &mut Scanner<'_>) -> Option<Self> {
        match keyword {
            b"newmtl" => Some(Self::New(scanner.name())),
            b"map_kd" => Map::parse(&scanner.name()).map(Self::ColourMap),
            b"illum" => Some(Self::Matt(*scanner.numbers::<1>().ok()?.first()? <= 1.0)),
            b"map_ke" => Some(Self::Property("map_Ke stated\n".into())),
            b"map_d" => Map::parse(&scanner.name()).map(Self::MaskMap),
            _ => {
                let (name, count) = property(keyword)?;
                let text = tidy_numbers(scanner, count);
                if text.is_none() {
                    scanner.warn(Quirk::BadProperty, name);
                }
                Some(Self::Property(format!("{name} {}\n", text?)))
            }
        }
    }
}

fn tidy_numbers(scanner: &mut Scanner<'_>, count: usize) -> Option<String> {
    if scanner.has_more() && (scanner.rest.starts_with(b"-halo") || scanner.rest.starts_with(b"xyz")) {
        scanner.word();
    }
    let numbers = scanner.numbers::<3>().ok().filter(|numbers| numbers.iter().all(|n| n.is_finite()))?;
    let first = numbers.first()?;
    Some(itertools::join((0..count).map(|index| *numbers.get(index).unwrap_or(first) as f32), " "))
}

impl Library {
    pub fn parse(text: &[u8]) -> Self {
        let (mut library, mut scanner) = (Self::default(), Scanner::new(text));
        while !scanner.rest.is_empty() {
            let (line, keyword) = (scanner.line, scanner.word().to_ascii_lowercase());
            if let Some(statement) = Statement::parse(&keyword, &mut scanner) {
                library.add(statement, line);
            }
            scanner.next_line();
        }
        Self { warnings: scanner.warnings, ..library }
    }

    pub fn add(&mut self, statement: Statement, line: u64) {
        match (statement, self.definitions.last_mut()) {
            (Statement::New(name), _) => {
                self.definitions.push(Definition { name, line, ..Default::default() })
            }
            (Statement::Property(text), Some(last)) => last.properties += &text,
            (Statement::Matt(is_matt), Some(last)) => last.is_matt = is_matt,
            (Statement::ColourMap(map), Some(last)) => last.colour_map = Some((map, line)),
            (Statement::MaskMap(map), Some(last)) => last.mask_map = Some((map, line)),
            (_, None) => {}
        }
    }
}

impl Definition {
    /// The material, all but its texture. What the file leaves unsaid is as in `plain`.
    pub fn material(&self, plain: &Material, warnings: &mut Warnings) -> Material {
        let text = format!("newmtl tidy\n{}", self.properties);
        let parsed = tobj::load_mtl_buf(&mut text.as_bytes()).ok().and_then(|(mut list, _)| list.pop());
        let stated = parsed.unwrap_or_default();
        let colour =
            |stated: Option<[f32; 3]>, default| stated.map_or(default, |rgb| Vec3::from(rgb).saturate());
        // MeshLab pairs a white `Ks` with `Ns 0`, and Blender a white `Ke` with a map. Taken at their
        // word, either would wash the whole surface white.
        let is_matt = self.is_matt || stated.shininess.is_some_and(|exponent| exponent <= 1.0);
        let has_glow_map = stated.unknown_param.contains_key("map_Ke");
        let map = self.colour_map.as_ref().or(self.mask_map.as_ref());
        Material {
            name: String::from_utf8_lossy(&self.name).into_owned(),
            colour: colour(stated.diffuse, plain.colour),
            opacity: self.opacity(&stated, warnings).clamp(0.0, 1.0),
            specular: if is_matt { Vec3::ZERO } else { colour(stated.specular, plain.specular) },
            shininess: stated.shininess.map_or(plain.shininess, |exponent| exponent.clamp(1.0, 1000.0)),
            emission: colour(stated.emissive.filter(|_| !has_glow_map), plain.emission),
            uv_transform: map.map_or(plain.uv_transform, |(map, _)| map.transform),
            ..plain.clone()
        }
    }

    pub fn states_colour(&self) -> bool {
        self.properties.contains("Kd")
    }

    fn opacity(&self, stated: &tobj::Material, warnings: &mut Warnings) -> f32 {
        let transparency = stated.unknown_param.get("Tr").and_then(|text| text.parse::<f32>().ok());
        match (stated.dissolve, transparency) {
            (Some(opacity), _) => opacity,
            (None, Some(1.0..)) => {
                warnings.note(Quirk::LoneTr, self.line, &self.name);
                1.0
            }
            (None, transparency) => 1.0 - transparency.unwrap_or(0.0),
        }
    }
}
