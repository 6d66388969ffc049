//! Names in folders: the models beside the one that is shown, and names for new files.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use impasto::{Subject, demo};
use itertools::Itertools;

const MODEL_EXTENSIONS: [&str; 5] = ["obj", "stl", "ply", "gltf", "glb"];
/// Leaves room for a number and an ending within any file system's longest name.
const LONGEST_STEM: usize = 48;

/// The model that is `steps` after `current` in its folder, going round at the ends.
/// The built-in scenes count as one folder.
pub fn neighbour(current: &Path, steps: isize) -> Result<PathBuf> {
    let is_demo = current.to_str().is_some_and(|name| name.starts_with(Subject::DEMO_PREFIX));
    let demos = demo::list().iter().map(|entry| demo_argument(entry.name));
    let models = if is_demo { demos.collect() } else { models_beside(current)? };
    ensure!(models.len() > 1, "there is no other model beside {}", current.display());
    let index = models.iter().position(|model| model == current).unwrap_or_default();
    Ok(models[(index as isize + steps).rem_euclid(models.len() as isize) as usize].clone())
}

/// What stands for a built-in scene where a file's path would.
pub fn demo_argument(name: &str) -> PathBuf {
    [Subject::DEMO_PREFIX, name].concat().into()
}

/// In alphabetical order, with `current` among them even if it has gone.
fn models_beside(current: &Path) -> Result<Vec<PathBuf>> {
    let folder = current.parent().unwrap_or(current);
    let entries = fs::read_dir(Path::new(".").join(folder));
    let entries = entries.with_context(|| format!("cannot list the folder of {}", current.display()))?;
    let models = entries.flatten().map(|entry| folder.join(entry.file_name())).filter(|path| is_model(path));
    let by_name = |path: &PathBuf| (path.file_name().map(|name| name.to_ascii_lowercase()), path.clone());
    Ok(models.chain([current.to_owned()]).sorted_by_cached_key(by_name).dedup().collect())
}

/// Hidden files are left out: editors' drafts and macOS's `._` companions are among them.
fn is_model(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let extension = path.extension().unwrap_or_default();
    !is_hidden && MODEL_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) && path.is_file()
}

/// The first of `bunny-001.png`, `bunny-002.png` and so on that `folder` does not hold yet.
pub fn unused_path(folder: &Path, model: &str, ending: &str) -> PathBuf {
    let stem = model.rsplit_once('.').map_or(model, |(stem, _)| stem);
    let words =
        stem.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).join("-");
    let stem = if words.is_empty() { "impasto" } else { &words[..words.floor_char_boundary(LONGEST_STEM)] };
    let mut paths = (1_u64..).map(|number| folder.join(format!("{stem}-{number:03}{ending}")));
    paths.find(|path| path.symlink_metadata().is_err()).expect("no folder holds every number")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_go_round_the_models_in_alphabetical_order() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        for name in ["a.obj", "B.STL", "c.glb", "a.mtl", "._a.obj"] {
            fs::write(path(name), "").unwrap();
        }
        fs::create_dir(path("d.obj")).unwrap();
        let step = |from, steps| neighbour(&path(from), steps).unwrap();
        assert_eq!(
            [step("a.obj", 1), step("a.obj", -1), step("c.glb", 1)],
            ["B.STL", "c.glb", "a.obj"].map(path)
        );
        assert_eq!(step("bb-deleted.obj", 1), path("c.glb"));
    }

    #[test]
    fn a_new_name_is_plain_and_unused() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("demo-fleet-001.png"), "").unwrap();
        let name = |model| unused_path(folder.path(), model, ".png");
        assert_eq!(name("demo:fleet"), folder.path().join("demo-fleet-002.png"));
        assert_eq!(name("../$(x) é\n.obj"), folder.path().join("x-é-001.png"));
        assert_eq!(name("-"), folder.path().join("impasto-001.png"));
    }
}
