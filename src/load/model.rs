//! What loading gives.

use std::{collections::BTreeMap, ops::Range, path::PathBuf};

use super::{
    Cause, Warning, limits,
    xplane::{Dataref, Report, Rig},
};
use crate::scene::{Bounds, Scene};

/// One or more files as a scene, with what was learnt while reading them.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// What there is to draw.
    pub scene: Scene,
    /// One entry for each kind of oddity in each file.
    pub warnings: Vec<Warning>,
    /// The other files that the model names, found or not.
    pub references: Vec<Reference>,
    /// One for each X-Plane object.
    pub reports: Vec<Report>,
    /// For each X-Plane object, its first node and what poses it.
    pub(super) rigs: Vec<(usize, Rig)>,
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
    /// The vertices and indices of a glTF file.
    Buffer,
    /// An image.
    Texture,
}

impl Model {
    /// The box to frame. It leaves out X-Plane's lights, which authors switch off by moving them far
    /// under the ground, unless there is nothing else.
    pub fn framing_bounds(&self) -> Bounds {
        let mut unlit = self.scene.clone();
        for (first, rig) in &self.rigs {
            rig.lights.iter().for_each(|node| unlit.nodes_mut()[first + node.index()].visible = false);
        }
        Some(unlit.bounds()).filter(|bounds| !bounds.is_empty()).unwrap_or_else(|| self.scene.bounds())
    }

    /// The datarefs that its X-Plane objects follow, by name.
    pub fn datarefs(&self) -> Vec<Dataref> {
        let mut all = BTreeMap::new();
        for Dataref { name, range } in self.rigs.iter().flat_map(|(_, rig)| rig.datarefs()) {
            let known = all.entry(name).or_insert(range.clone());
            *known = known.start().min(*range.start())..=known.end().max(*range.end());
        }
        all.into_iter().map(|(name, range)| Dataref { name: name.clone(), range }).collect()
    }

    /// Poses its X-Plane objects, and tells whether any follows that dataref.
    pub fn set(&mut self, dataref: &str, value: f64) -> bool {
        let nodes = self.scene.nodes_mut();
        let set = |(first, rig): &mut (usize, Rig)| rig.set(dataref, value, &mut nodes[*first..]);
        self.rigs.iter_mut().map(set).filter(|&follows| follows).count() > 0
    }

    /// The distances of each level of detail, in the X-Plane object that has the most.
    pub fn lods(&self) -> Vec<Range<f64>> {
        self.rigs.iter().map(|(_, rig)| rig.lods()).max_by_key(Vec::len).unwrap_or_default()
    }

    /// Shows one of [`Self::lods`] at every distance, or with `None` lets distance choose again.
    /// Tells whether there is such a level. An object with fewer levels shows its last.
    pub fn pin_lod(&mut self, lod: Option<usize>) -> bool {
        // An object that states no levels is its own level 0.
        let exists = lod.is_none_or(|lod| lod < self.lods().len().max(usize::from(!self.rigs.is_empty())));
        if exists {
            self.rigs.iter().for_each(|(first, rig)| rig.pin(lod, &mut self.scene.nodes_mut()[*first..]));
        }
        exists
    }

    /// Adds another model after this one. The first to hold anything says which way is up.
    pub(super) fn append(&mut self, other: Self) -> Result<(), Cause> {
        let nodes = self.scene.nodes().len();
        if nodes == 0 {
            *self = other;
            return Ok(());
        }
        let clusters = |scene: &Scene| scene.starts()[scene.nodes().len()].cluster as usize;
        limits::check_clusters(clusters(&self.scene) + clusters(&other.scene))?;
        self.scene.append(other.scene);
        self.warnings.extend(other.warnings);
        self.references.extend(other.references);
        self.reports.extend(other.reports);
        self.rigs.extend(other.rigs.into_iter().map(|(first, rig)| (nodes + first, rig)));
        Ok(())
    }
}
