//! What every format's reader is handed: where it is, and where to report.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{
    Model, Reference, Role,
    finder::Finder,
    warning::Warnings,
    xplane::{Report, Rig},
};
use crate::Scene;

pub(super) struct Context<'a> {
    pub path: &'a Path,
    /// Takes the share of this file's work that is done.
    pub progress: &'a (dyn Fn(f32) + Sync),
    pub finder: Finder,
    /// About the model's own file.
    pub warnings: Warnings,
    /// About the files that it names.
    pub other_warnings: Vec<(PathBuf, Warnings)>,
    pub xplane: Option<(Rig, Report)>,
    references: Vec<Reference>,
}

impl<'a> Context<'a> {
    pub fn new(path: &'a Path, progress: &'a (dyn Fn(f32) + Sync)) -> Self {
        Self {
            path,
            progress,
            finder: Finder::default(),
            warnings: Warnings::default(),
            other_warnings: Vec::new(),
            xplane: None,
            references: Vec::new(),
        }
    }

    /// The folder that holds the model.
    pub fn folder(&self) -> &'a Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Records that the model names another file, and where that was found.
    pub fn refer(&mut self, role: Role, name: &[u8], path: Option<&Path>) {
        let name = String::from_utf8_lossy(name).into_owned();
        self.references.push(Reference { role, name, path: path.map(Path::to_owned) });
    }

    pub fn finish(self, scene: Scene) -> Model {
        (self.progress)(1.0);
        let mut warnings: Vec<_> = self.warnings.in_file(self.path).collect();
        for (file, others) in self.other_warnings {
            warnings.extend(others.in_file(&file));
        }
        let references = self.references.into_iter().unique_by(|file| (file.name.clone(), file.path.clone()));
        let (rigs, reports) = self.xplane.into_iter().map(|(rig, report)| ((0, rig), report)).unzip();
        Model { scene, warnings, references: references.collect(), reports, rigs }
    }
}
