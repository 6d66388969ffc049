//! What loading gives.

use std::path::PathBuf;

use super::Warning;
use crate::Scene;

/// One or more files as a scene, with what was learnt while reading them.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// What there is to draw.
    pub scene: Scene,
    /// One entry for each kind of oddity in each file.
    pub warnings: Vec<Warning>,
    /// The other files that the model names, found or not.
    pub references: Vec<Reference>,
}

/// A file that a model names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// What it is for.
    pub role: Role,
    /// Its name as the model gives it.
    pub name: String,
    /// Where it was found, if it was.
    pub path: Option<PathBuf>,
}

/// What a file is to the model that names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// An MTL file.
    MaterialLibrary,
    /// An image.
    Texture,
}

impl Model {
    /// Adds another model after this one. The first to hold anything says which way is up.
    pub(super) fn append(&mut self, other: Self) {
        if self.scene.nodes().is_empty() {
            self.scene.up = other.scene.up;
        }
        self.scene.append(other.scene);
        self.warnings.extend(other.warnings);
        self.references.extend(other.references);
    }
}
