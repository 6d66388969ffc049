//! Output names with places for a model's name and a frame's number.

use std::{
    ffi::OsString,
    path::{Component, Path, PathBuf},
};

use impasto::Subject;

use crate::cli::Usage;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Part {
    Text(OsString),
    Model,
    ModelWithExtension,
    Folder,
    Frame,
}

const PLACES: [(&str, Part); 4] = [
    ("model", Part::Model),
    ("model.ext", Part::ModelWithExtension),
    ("folder", Part::Folder),
    ("frame", Part::Frame),
];

#[derive(Clone, Debug)]
pub struct Template(Vec<Part>);

impl Template {
    /// Braces around a lower-case word must name a place. Any others are text.
    pub fn parse(name: &Path) -> Result<Self, Usage> {
        let Some(mut rest) = name.to_str() else { return Ok(Self(vec![Part::Text(name.into())])) };
        let mut parts = Vec::new();
        while let Some((before, after)) = rest.split_once('{') {
            parts.push(Part::Text(before.into()));
            let (part, after) = match after.split_once('}').filter(|(word, _)| is_word(word)) {
                Some((word, after)) => (place(word)?, after),
                None => (Part::Text("{".into()), after),
            };
            parts.push(part);
            rest = after;
        }
        parts.push(Part::Text(rest.into()));
        Ok(Self(parts))
    }

    pub fn names_models(&self) -> bool {
        self.0.iter().any(|part| matches!(part, Part::Model | Part::ModelWithExtension | Part::Folder))
    }

    pub fn names_frames(&self) -> bool {
        self.0.contains(&Part::Frame)
    }

    /// The name for one frame of one model.
    pub fn fill(&self, model: &Path, frame: usize) -> PathBuf {
        // A colon cannot be in a Windows file's name.
        let demo = model.to_str().and_then(|model| model.strip_prefix(Subject::DEMO_PREFIX));
        let model = demo.map_or(model, Path::new);
        let mut name = OsString::new();
        for part in &self.0 {
            match part {
                Part::Text(text) => name.push(text),
                Part::Model => name.push(model.file_stem().unwrap_or_default()),
                Part::ModelWithExtension => name.push(model.file_name().unwrap_or_default()),
                Part::Folder => name.push(folder(model, name.is_empty())),
                Part::Frame => name.push(format!("{frame:04}")),
            }
        }
        name.into()
    }
}

/// Under another folder, a model's must not lead out of it again.
fn folder(model: &Path, is_first: bool) -> PathBuf {
    let steps = model.parent().into_iter().flat_map(Path::components);
    let folder: PathBuf = steps.filter(|step| is_first || matches!(step, Component::Normal(_))).collect();
    if folder.as_os_str().is_empty() { ".".into() } else { folder }
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.chars().all(|c| c.is_ascii_lowercase() || "._:".contains(c) || c.is_ascii_digit())
}

fn place(word: &str) -> Result<Part, Usage> {
    let known = PLACES.into_iter().find(|(name, _)| *name == word).map(|(_, part)| part);
    known.ok_or_else(|| {
        let names = PLACES.map(|(name, _)| format!("{{{name}}}")).join(", ");
        Usage(format!("the output's name cannot hold {{{word}}}; it can hold {names}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(template: &str, model: &str) -> PathBuf {
        Template::parse(Path::new(template)).unwrap().fill(Path::new(model), 7)
    }

    #[test]
    fn places_are_filled_once() {
        assert_eq!(
            filled("out/{model}-{frame}.png", "a/{frame}.v2.obj"),
            Path::new("out/{frame}.v2-0007.png")
        );
        assert_eq!(filled("{folder}/{model.ext}.png", "b.obj"), Path::new("./b.obj.png"));
        assert_eq!(filled("{folder}/{model}.png", "../a/b.obj"), Path::new("../a/b.png"));
        assert_eq!(filled("out/{folder}/{model}.png", "../a/b.obj"), Path::new("out/a/b.png"));
        assert_eq!(filled("{model}.png", "demo:city"), Path::new("city.png"));
    }

    #[test]
    fn other_braces_are_text_but_a_misspelt_place_is_refused() {
        assert_eq!(filled("{3F2-A}/{}/{{model}.png", "b.obj"), Path::new("{3F2-A}/{}/{b.png"));
        assert!(Template::parse(Path::new("{name}.png")).is_err());
    }
}
