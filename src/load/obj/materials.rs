//! Matches the names that faces use with the definitions in the libraries, and adds their textures.
//!
//! This waits for the end of the file, so `mtllib` may stand anywhere, and only the textures of
//! materials in use are decoded.

use std::{
    collections::{HashMap, HashSet},
    path::{Path, PathBuf},
};

use glam::Vec3;
use itertools::Itertools;

use super::{
    map::Map,
    mtl::{Definition, Library, Statement},
};
use crate::{
    load::{
        Context, Quirk, Role,
        finder::lower_case,
        images::{self, Recipe},
        input::read_named,
        text::{self, without_comment},
        warning::Warnings,
    },
    scene::Material,
};

/// What an OBJ file says about materials. Names come with the line of their first mention.
#[derive(Default)]
pub(super) struct Materials {
    slots: HashMap<Vec<u8>, u32>,
    names: Vec<(Vec<u8>, u64)>,
    libraries: Vec<(Vec<u8>, u64)>,
    inline: Library,
}

/// A definition, and the place of its library in [`Context::other_warnings`].
type Source<'a> = (&'a Definition, usize);

impl Materials {
    /// The slot of faces that name no material.
    pub const UNNAMED: u32 = 0;

    pub fn count(&self) -> usize {
        self.names.len().max(self.inline.definitions.len())
    }

    /// The number that stands for a name until [`Self::resolve`].
    pub fn slot(&mut self, name: Vec<u8>, line: u64) -> u32 {
        *self.slots.entry(name).or_insert_with_key(|name| {
            self.names.push((name.clone(), line));
            self.names.len() as u32
        })
    }

    pub fn add_library(&mut self, names: Vec<u8>, line: u64) {
        self.libraries.push((names, line));
    }

    pub fn define(&mut self, statement: Statement, line: u64) {
        self.inline.add(statement, line);
    }

    /// The materials in use. Each slot in `material_of` becomes an index into them.
    pub fn resolve(
        self,
        material_of: &mut [u32],
        plain: &Material,
        context: &mut Context<'_>,
    ) -> Vec<Material> {
        let used = renumber(material_of, self.names.len() + 1);
        let mut files = vec![(context.path.to_owned(), Library::default())];
        files.extend(self.open_libraries(context));
        files[0].1 = self.inline;
        let (libraries, warnings): (Vec<_>, _) =
            files.into_iter().map(|(path, library)| (library.definitions, (path, library.warnings))).unzip();
        context.other_warnings = warnings;

        let index = Index::new(&libraries);
        let find = |&slot: &u32| {
            let (name, line) = self.names.get((slot as usize).checked_sub(1)?)?;
            let source = index.find(name);
            if source.is_none() && !name.is_empty() && !context.warnings.has(Quirk::MissingLibrary) {
                context.warnings.note(Quirk::MissingMaterial, *line, name);
            }
            source
        };
        let sources: Vec<_> = used.iter().map(find).collect();
        let mut materials = build(&sources, plain, context);
        if materials.iter().all(|material| material.opacity == 0.0) {
            context.warnings.note(Quirk::AllInvisible, self.names.first().map(|name| name.1), "");
            materials.iter_mut().for_each(|material| material.opacity = 1.0);
        }
        materials
    }

    fn open_libraries(&self, context: &mut Context<'_>) -> Vec<(PathBuf, Library)> {
        let mut paths = Vec::new();
        for (names, line) in self.libraries.iter().unique_by(|(names, _)| names) {
            let found = find_libraries(names, context);
            for (name, path) in found {
                context.refer(Role::MaterialLibrary, name, path.as_deref());
                match path {
                    Some(path) => paths.push(path),
                    None => context.warnings.note(Quirk::MissingLibrary, *line, name),
                }
            }
        }
        if paths.is_empty() && !self.names.is_empty() {
            let sibling = context.path.with_extension("mtl");
            let name = sibling.file_name().unwrap_or_default().as_encoded_bytes();
            paths.extend(context.finder.find(context.folder(), name));
            paths.iter().for_each(|path| context.refer(Role::MaterialLibrary, name, Some(path)));
        }
        let open = |path: PathBuf| match read_named(&path) {
            Ok(bytes) => Some((path, Library::parse(&text::decode(&bytes)))),
            Err(cause) => {
                context.warnings.note(Quirk::MissingLibrary, None, format!("{}: {cause}", path.display()));
                None
            }
        };
        paths.into_iter().unique().filter_map(open).collect()
    }
}

/// The text of `mtllib` is one name with spaces, unless only its separate words name files.
fn find_libraries<'a>(names: &'a [u8], context: &mut Context<'_>) -> Vec<(&'a [u8], Option<PathBuf>)> {
    let mut find = |name: &'a [u8]| {
        // In a list, a backslash keeps a space inside its name.
        let is_escape = |at: usize| name[at..].starts_with(b"\\ ");
        let plain: Vec<u8> = (0..name.len()).filter(|&at| !is_escape(at)).map(|at| name[at]).collect();
        (name, context.finder.find(context.folder(), &plain))
    };
    let whole = find(without_comment(names));
    if whole.1.is_some() {
        return vec![whole];
    }
    let is_joined = |before: &u8, next: &u8| !next.is_ascii_whitespace() || *before == b'\\';
    let words = whole.0.chunk_by(is_joined).map(<[u8]>::trim_ascii).filter(|word| !word.is_empty());
    let list: Vec<_> = words.map(find).collect();
    if list.iter().any(|(_, path)| path.is_some()) { list } else { vec![whole] }
}

/// Numbers the slots in use from 0, and lists them.
fn renumber(material_of: &mut [u32], slots: usize) -> Vec<u32> {
    let (mut used, mut numbers) = (Vec::new(), vec![None; slots]);
    for slot in material_of {
        *slot = *numbers[*slot as usize].get_or_insert_with(|| {
            used.push(*slot);
            used.len() as u32 - 1
        });
    }
    if used.is_empty() { vec![Materials::UNNAMED] } else { used }
}

/// Finds a definition by its exact name, or else regardless of case and of a comment after it.
struct Index<'a> {
    exact: HashMap<&'a [u8], Source<'a>>,
    loose: HashMap<Vec<u8>, Source<'a>>,
}

impl<'a> Index<'a> {
    fn new(libraries: &'a [Vec<Definition>]) -> Self {
        // Reversed, because of two definitions with one name the first counts.
        let all =
            libraries.iter().enumerate().flat_map(|(file, list)| list.iter().map(move |d| (d, file))).rev();
        Self {
            exact: all.clone().map(|source| (&source.0.name[..], source)).collect(),
            loose: all.map(|source| (lower_case(&source.0.name), source)).collect(),
        }
    }

    fn find(&self, name: &[u8]) -> Option<Source<'a>> {
        let find = |name| self.exact.get(name).or_else(|| self.loose.get(&lower_case(name))).copied();
        find(name).or_else(|| find(without_comment(name)))
    }
}

fn build(sources: &[Option<Source<'_>>], plain: &Material, context: &mut Context<'_>) -> Vec<Material> {
    let recipes: Vec<_> = sources.iter().map(|source| source.map(|source| recipe(source, context))).collect();
    let outcomes = images::make_all(recipes.iter().flatten());
    let mut reported = HashSet::new();
    let material = |(source, recipe): (&Option<Source<'_>>, &Option<Recipe>)| {
        let (Some((definition, file)), Some(recipe)) = (source, recipe) else { return plain.clone() };
        let (outcome, warnings): (_, &mut Warnings) =
            (&outcomes[recipe], &mut context.other_warnings[*file].1);
        for failure in outcome.failures.iter().filter(|&failure| reported.insert(failure.clone())) {
            warnings.note(Quirk::BadTexture, definition.line, failure);
        }
        let mut material =
            Material { texture: outcome.texture.clone(), ..definition.material(plain, warnings) };
        // Exporters write a black `Kd`, or none, to mean that the map alone gives the colour.
        if definition.colour_map.is_some() && (material.colour == Vec3::ZERO || !definition.states_colour()) {
            material.colour = if material.texture.is_some() { Vec3::ONE } else { plain.colour };
        }
        material
    };
    sources.iter().zip(&recipes).map(material).collect()
}

fn recipe((definition, file): Source<'_>, context: &mut Context<'_>) -> Recipe {
    let library = context.other_warnings[file].0.clone();
    let folders = [library.parent().unwrap_or(Path::new("")), context.folder()];
    let mut find = |(map, line): &(Map, u64)| {
        let mut places = folders.into_iter().cartesian_product([&map.file[..], without_comment(&map.file)]);
        let path = places.find_map(|(folder, name)| context.finder.find(folder, name));
        context.refer(Role::Texture, &map.file, path.as_deref());
        if path.is_none() {
            context.other_warnings[file].1.note(Quirk::MissingTexture, *line, &map.file);
        }
        path
    };
    let (colour_map, mask_map) = (definition.colour_map.as_ref(), definition.mask_map.as_ref());
    let (colour, mask) = (colour_map.and_then(&mut find), mask_map.and_then(find));
    let wrap = colour_map.or(mask_map).map(|(map, _)| map.wrap).unwrap_or_default();
    // One image named twice has given its alpha already, and its brightness is no mask.
    Recipe { mask: mask.filter(|mask| Some(mask) != colour.as_ref()), colour, wrap }
}
