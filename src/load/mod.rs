//! Reads model files into a [`Scene`](crate::Scene), one format a file or folder.
//!
//! Everything usable is drawn, with one counted [`Warning`] for each kind of oddity. Where the
//! geometry itself is in doubt, the file is refused with a [`LoadError`] that names the line.

mod blocks;
mod context;
mod dds;
mod error;
mod finder;
mod format;
mod geometry;
mod gltf;
mod images;
mod input;
pub mod limits;
mod model;
mod obj;
mod ply;
mod polygon;
mod stl;
mod text;
mod warning;
pub mod xplane;

use std::path::Path;

pub use error::{Cause, LoadError};
pub use geometry::Geometry;
pub use model::{Model, Reference, Role};
pub use warning::{Quirk, Warning, printable};

use context::Context;
use input::Input;

/// Reads one model, with the materials and textures that it names.
pub fn load(path: impl AsRef<Path>) -> Result<Model, LoadError> {
    load_all(&[path], &|_| {})
}

/// Reads several files into one model. The path `-` is standard input.
///
/// `progress` is told how much of the work is done, from 0 to 1.
pub fn load_all(paths: &[impl AsRef<Path>], progress: &(dyn Fn(f32) + Sync)) -> Result<Model, LoadError> {
    let (mut model, files) = (Model::default(), paths.len() as f32);
    for (index, path) in paths.iter().map(AsRef::as_ref).enumerate() {
        let share = |done: f32| progress((index as f32 + done) / files);
        let name = if path == Path::new("-") { Path::new("standard input") } else { path };
        let input = Input::open(path).map_err(|cause| LoadError::from(cause).in_file(name))?;
        model.append(read(input, name, &share)?).map_err(|cause| LoadError::from(cause).in_file(name))?;
    }
    Ok(model)
}

/// Reads a model that is already in memory. Files that it names are looked for beside `path`.
///
/// ```
/// let model = impasto::load::from_bytes(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "triangle.obj")?;
/// assert_eq!(model.scene.counts().triangles, 1);
/// # Ok::<(), impasto::load::LoadError>(())
/// ```
pub fn from_bytes(bytes: &[u8], path: impl AsRef<Path>) -> Result<Model, LoadError> {
    read(Input::from_bytes(bytes), path.as_ref(), &|_| {})
}

/// Reads a Wavefront OBJ file only as far as its indexed triangles and their materials, for a
/// program that wants to change them before it builds a [`Mesh`](crate::scene::Mesh).
pub fn parse_obj(path: impl AsRef<Path>) -> Result<Geometry, LoadError> {
    let path = path.as_ref();
    let parse = || obj::geometry(Input::open(path)?, &mut Context::new(path, &|_| {}));
    parse().map_err(|error| error.in_file(path))
}

fn read(input: Input<'_>, path: &Path, progress: &(dyn Fn(f32) + Sync)) -> Result<Model, LoadError> {
    let mut context = Context::new(path, progress);
    let scene = format::read(input, &mut context).map_err(|error| error.in_file(path))?;
    Ok(context.finish(scene))
}
