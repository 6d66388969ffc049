//! `impasto info`: what a model holds.

mod text;

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use anyhow::Result;
use impasto::{
    Subject,
    load::{
        Role, Warning,
        xplane::{Dataref, Report},
    },
    scene::{Counts, Material, Mesh},
};
use itertools::Itertools;
use serde::Serialize;

use super::console::Progress;

#[derive(Debug, clap::Args)]
pub struct Info {
    /// Model files, which make one scene; - for standard input; or demo:NAME
    #[arg(value_name = "MODEL", required = true)]
    models: Vec<PathBuf>,

    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary<'a> {
    name: String,
    #[serde(flatten)]
    counts: Counts,
    meshes: usize,
    instances: usize,
    bounds: Option<Extent>,
    up: [f64; 3],
    materials: Vec<Look<'a>>,
    libraries: Vec<File<'a>>,
    buffers: Vec<File<'a>>,
    textures: Vec<File<'a>>,
    datarefs: Vec<Dataref>,
    xplane: &'a [Report],
    warnings: Vec<Note<'a>>,
}

#[derive(Serialize)]
struct Extent {
    min: [f64; 3],
    max: [f64; 3],
}

#[derive(Serialize)]
struct Look<'a> {
    name: &'a str,
    colour: String,
    opacity: f32,
    texture_size: Option<(u32, u32)>,
    translucent: bool,
}

#[derive(Serialize)]
struct File<'a> {
    name: &'a str,
    found: bool,
    path: Option<String>,
}

#[derive(Serialize)]
struct Note<'a> {
    file: String,
    line: Option<u64>,
    message: String,
    example: &'a str,
    count: u64,
    #[serde(skip)]
    warning: &'a Warning,
}

impl Info {
    pub fn run(self) -> Result<()> {
        let progress = Progress::new("Loading");
        let subject = Subject::open(&self.models, &|share| progress.set(share))?;
        drop(progress);
        let summary = Summary::new(&subject);
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            writeln!(out, "{}", serde_json::to_string_pretty(&summary)?)?;
        } else {
            text::write(&mut out, &summary)?;
        }
        Ok(out.flush()?)
    }
}

impl<'a> Summary<'a> {
    fn new(subject: &'a Subject) -> Self {
        let scene = subject.scene();
        let instances: Vec<&Mesh> =
            scene.nodes().iter().filter_map(|node| node.mesh()).map(|mesh| &**mesh).collect();
        let meshes: Vec<_> = instances.iter().copied().unique_by(|&mesh| std::ptr::from_ref(mesh)).collect();
        let looks = meshes.iter().flat_map(|mesh| mesh.materials()).map(Look::new);
        let bounds = Some(scene.bounds()).filter(|bounds| !bounds.is_empty());
        Self {
            name: subject.name(),
            counts: scene.counts(),
            meshes: meshes.len(),
            instances: instances.len(),
            bounds: bounds.map(|bounds| Extent { min: bounds.min.into(), max: bounds.max.into() }),
            up: scene.up.into(),
            materials: looks.unique_by(|look| (look.name, look.describe())).collect(),
            libraries: files(subject, Role::MaterialLibrary),
            buffers: files(subject, Role::Buffer),
            textures: files(subject, Role::Texture),
            datarefs: subject.model().map(|model| model.datarefs()).unwrap_or_default(),
            xplane: subject.model().map_or(&[], |model| &model.reports),
            warnings: subject.warnings().iter().map(Note::new).collect(),
        }
    }
}

impl<'a> Look<'a> {
    fn new(material: &'a Material) -> Self {
        let [red, green, blue] = material.colour.to_array().map(|value| (value * 255.0).round() as u8);
        Self {
            name: &material.name,
            colour: format!("#{red:02x}{green:02x}{blue:02x}"),
            opacity: material.opacity,
            texture_size: material.texture.as_ref().map(|texture| texture.size()),
            translucent: !material.is_opaque(),
        }
    }
}

impl<'a> Note<'a> {
    fn new(warning: &'a Warning) -> Self {
        let Warning { file, line, quirk, example, count } = warning;
        Self {
            file: file.display().to_string(),
            line: *line,
            message: quirk.to_string(),
            example,
            count: *count,
            warning,
        }
    }
}

fn files(subject: &Subject, role: Role) -> Vec<File<'_>> {
    let named = subject.references().iter().filter(|file| file.role == role);
    named
        .map(|file| File {
            name: &file.name,
            found: file.path.is_some(),
            path: file.path.as_ref().map(|path| path.display().to_string()),
        })
        .collect()
}
