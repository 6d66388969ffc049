//! What a list of MODEL arguments opens: files, or a built-in scene.

use std::{collections::BTreeMap, path::PathBuf};

use itertools::Itertools;

use crate::{
    Camera, Scene,
    demo::{self, Demo, DemoError},
    load::{self, LoadError, Model, Warning},
    scene::Bounds,
};

/// A scene to look at, with the controls that pose it.
#[derive(Debug)]
pub struct Subject {
    arguments: Vec<PathBuf>,
    source: Source,
    time: f64,
    values: BTreeMap<String, f64>,
    pinned_lod: Option<usize>,
}

#[derive(Debug)]
enum Source {
    Files(Model),
    Demo(Demo),
}

/// Why a subject was not opened or posed.
#[derive(Debug, thiserror::Error)]
pub enum SubjectError {
    /// A file cannot be read.
    #[error(transparent)]
    Load(#[from] LoadError),
    /// There is no such built-in scene.
    #[error(transparent)]
    Demo(#[from] DemoError),
    /// A built-in scene was named beside other models.
    #[error("a built-in scene cannot be combined with other models")]
    Mixed,
    /// Nothing in the model follows the dataref.
    #[error("{model} has no dataref called {dataref}")]
    Dataref {
        /// The subject's name.
        model: String,
        /// What was asked for.
        dataref: String,
    },
    /// The model has no such level of detail.
    #[error("{model} has no level of detail {lod}")]
    Lod {
        /// The subject's name.
        model: String,
        /// What was asked for.
        lod: usize,
    },
}

impl Subject {
    /// What makes an argument the name of a built-in scene.
    pub const DEMO_PREFIX: &str = "demo:";

    /// Opens files as one scene (`-` is standard input), or `demo:NAME`, or with no arguments the
    /// default built-in scene. `progress` hears the share that is done, from 0 to 1.
    pub fn open(arguments: &[PathBuf], progress: &(dyn Fn(f32) + Sync)) -> Result<Self, SubjectError> {
        let arguments = match arguments {
            [] => vec![format!("{}{}", Self::DEMO_PREFIX, demo::DEFAULT).into()],
            _ => arguments.to_vec(),
        };
        let source =
            match arguments.iter().find_map(|argument| argument.to_str()?.strip_prefix(Self::DEMO_PREFIX)) {
                Some(name) if arguments.len() == 1 => Source::Demo(Demo::open(name)?),
                Some(_) => return Err(SubjectError::Mixed),
                None => Source::Files(load::load_all(&arguments, progress)?),
            };
        Ok(Self { arguments, source, time: 0.0, values: BTreeMap::new(), pinned_lod: None })
    }

    /// What was opened.
    pub fn arguments(&self) -> &[PathBuf] {
        &self.arguments
    }

    /// The files' names without their folders, or `demo:NAME`.
    pub fn name(&self) -> String {
        Self::name_of(&self.arguments)
    }

    /// The [name](Self::name) of what `arguments` would open.
    pub fn name_of(arguments: &[PathBuf]) -> String {
        arguments.iter().map(|path| path.file_name().unwrap_or(path.as_os_str()).display()).join(" + ")
    }

    /// The material libraries and textures that the files name.
    pub fn references(&self) -> &[load::Reference] {
        match &self.source {
            Source::Files(model) => &model.references,
            Source::Demo(_) => &[],
        }
    }

    /// The loaded files, with their datarefs and levels of detail, unless the scene is built in.
    pub fn model(&self) -> Option<&Model> {
        if let Source::Files(model) = &self.source { Some(model) } else { None }
    }

    /// The scene as it is posed.
    pub fn scene(&self) -> &Scene {
        match &self.source {
            Source::Files(model) => &model.scene,
            Source::Demo(demo) => demo.scene(),
        }
    }

    /// What was wrong with the files, but did not stop them from opening.
    pub fn warnings(&self) -> &[Warning] {
        match &self.source {
            Source::Files(model) => &model.warnings,
            Source::Demo(_) => &[],
        }
    }

    /// Whether the scene was composed for a view of its own.
    pub fn has_camera(&self) -> bool {
        matches!(self.source, Source::Demo(_))
    }

    /// The box that a camera should frame.
    pub fn framing_bounds(&self) -> Bounds {
        self.model().map_or_else(|| self.scene().bounds(), Model::framing_bounds)
    }

    /// Its own view, or else a three-quarter view that fills a picture `aspect` times as wide as high.
    pub fn camera(&self, aspect: f64) -> Camera {
        match &self.source {
            Source::Files(model) => Camera::framing(model.framing_bounds(), model.scene.up, aspect),
            Source::Demo(demo) => demo.camera(),
        }
    }

    /// Whether time changes the scene.
    pub fn is_moving(&self) -> bool {
        matches!(&self.source, Source::Demo(demo) if demo.is_moving())
    }

    /// The moment that is shown, in seconds. It stays 0 unless the scene moves.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Moves the scene to a moment.
    pub fn set_time(&mut self, seconds: f64) {
        match &mut self.source {
            Source::Demo(demo) if demo.is_moving() => {
                demo.set_time(seconds);
                self.time = seconds;
            }
            _ => {}
        }
    }

    /// The datarefs that have been set, and their values.
    pub fn values(&self) -> &BTreeMap<String, f64> {
        &self.values
    }

    /// Sets a dataref of an X-Plane object.
    pub fn set(&mut self, dataref: &str, value: f64) -> Result<(), SubjectError> {
        if !self.model_mut().is_some_and(|model| model.set(dataref, value)) {
            return Err(SubjectError::Dataref { model: self.name(), dataref: dataref.to_owned() });
        }
        self.values.insert(dataref.to_owned(), value);
        Ok(())
    }

    /// The level of detail that is shown at every distance, if one is.
    pub fn pinned_lod(&self) -> Option<usize> {
        self.pinned_lod
    }

    /// Shows one level of detail at every distance, or with `None` lets distance choose.
    pub fn pin_lod(&mut self, lod: Option<usize>) -> Result<(), SubjectError> {
        let is_pinned = self.model_mut().is_some_and(|model| model.pin_lod(lod));
        if let Some(lod) = lod.filter(|_| !is_pinned) {
            return Err(SubjectError::Lod { model: self.name(), lod });
        }
        self.pinned_lod = lod;
        Ok(())
    }

    fn model_mut(&mut self) -> Option<&mut Model> {
        if let Source::Files(model) = &mut self.source { Some(model) } else { None }
    }
}
