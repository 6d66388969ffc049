//! Files as people really save them, and files that must be refused.

mod damaged;
mod gltf;
mod mtl;
mod obj;
mod ply;
mod stl;
mod xplane;

use std::{fs, io::Cursor};

use image::{ImageFormat, RgbaImage};
use impasto::{
    glam::{DAffine3, DVec3, Vec4},
    load::{self, LoadError, Model, Quirk},
    scene::{Material, Primitive},
};

/// Writes files into a fresh folder, and loads the first.
fn try_files(files: &[(&str, &[u8])]) -> Result<Model, LoadError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    load::load(folder.path().join(files[0].0))
}

fn files(files: &[(&str, &[u8])]) -> Model {
    try_files(files).unwrap()
}

/// Loads bytes whose name says nothing of their format.
fn open(bytes: impl AsRef<[u8]>) -> Model {
    load::from_bytes(bytes.as_ref(), "nowhere/model").unwrap()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, line: Option<u64>, cause: &str) {
    let error = load::from_bytes(bytes.as_ref(), "nowhere/model").expect_err(cause);
    assert!(error.to_string().contains(cause) && error.to_string().starts_with("nowhere/model"), "{error}");
    assert_eq!(error.line, line, "{error}");
}

fn quirks(model: &Model) -> Vec<Quirk> {
    model.warnings.iter().map(|warning| warning.quirk).collect()
}

/// What is not hidden, in the file's order, with each one's transform to the world.
fn placed(model: &Model) -> Vec<(Primitive<'_>, DAffine3)> {
    let (mut all, mut places) = (Vec::new(), Vec::<Option<DAffine3>>::new());
    for node in model.scene.nodes() {
        let parent = node.parent().map_or(Some(DAffine3::IDENTITY), |parent| places[parent.index()]);
        let place = parent.filter(|_| node.visible).map(|parent| parent * node.transform);
        places.push(place);
        if let (Some(mesh), Some(place)) = (node.mesh(), place) {
            let first = all.len();
            all.extend(mesh.primitives().map(|primitive| (primitive, place)));
            all[first..].sort_by_key(|(primitive, _)| primitive.face());
        }
    }
    all
}

fn primitives(model: &Model) -> Vec<Primitive<'_>> {
    placed(model).into_iter().map(|(primitive, _)| primitive).collect()
}

/// The corners of each primitive, in the file's own coordinates.
fn corners(model: &Model) -> Vec<[DVec3; 3]> {
    let corners =
        |(p, place): (Primitive<'_>, DAffine3)| p.corners().map(|c| place.transform_point3(c.as_dvec3()));
    placed(model).into_iter().map(corners).collect()
}

fn material(model: &Model, primitive: usize) -> Material {
    primitives(model)[primitive].material().clone()
}

/// The premultiplied mean of the first primitive's texture, from 0 to 255.
fn texel(model: &Model) -> [u8; 4] {
    let mean: Vec4 = material(model, 0).texture.expect("a texture").average();
    mean.to_array().map(|value| (value * 255.0).round() as u8)
}

fn image(colour: [u8; 4], format: ImageFormat) -> Vec<u8> {
    let image = image::DynamicImage::from(RgbaImage::from_pixel(4, 4, colour.into()));
    let mut bytes = Cursor::new(Vec::new());
    if colour[3] == 255 { image.into_rgb8().into() } else { image }.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(colour: [u8; 4]) -> Vec<u8> {
    image(colour, ImageFormat::Png)
}

const TRIANGLE: [DVec3; 3] = [DVec3::ZERO, DVec3::X, DVec3::Y];
const GREEN: [u8; 4] = [0, 255, 0, 255];

#[test]
fn several_files_make_one_scene_and_report_progress_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let paths = [("a.stl", stl::TEXT), ("b.obj", xplane::DOOR)].map(|(name, text)| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let shares = std::sync::Mutex::new(Vec::new());
    let mut model = load::load_all(&paths, &|share| shares.lock().unwrap().push(share)).unwrap();
    let shares = shares.into_inner().unwrap();
    assert!(shares.is_sorted() && shares.ends_with(&[1.0]), "{shares:?}");
    assert_eq!(model.scene.up, DVec3::Z);
    assert!(model.set("door", 1.0));
    assert_eq!(corners(&model), [TRIANGLE, TRIANGLE.map(|corner| corner + 2.0 * DVec3::X)]);
}

#[test]
fn what_is_no_model_is_refused_by_name() {
    assert_refused("", None, "no geometry");
    assert_refused("version https://git-lfs.github.com/spec/v1\n", None, "Git LFS");
    assert_refused(png(GREEN), None, "not a format");
    assert_refused("OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n", None, "not a format");
    assert!(try_files(&[("page.obj", b"<!DOCTYPE html>")]).unwrap_err().to_string().contains("not a format"));
    assert!(impasto::load("absent.obj").unwrap_err().to_string().starts_with("absent.obj: "));
}

/// Only where a long empty file takes no room.
#[cfg(target_os = "linux")]
#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(load::limits::FILE_BYTES + 1).unwrap();
    assert!(matches!(impasto::load(file.path()).unwrap_err().cause, load::Cause::TooLarge { .. }));
}

#[test]
fn neither_a_folder_for_a_name_nor_an_unused_alpha_hides_a_face() {
    let obj = b"mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\ng C:\\parts\\\nf 1 2 3\n";
    let tga = image([0, 255, 0, 0], ImageFormat::Tga);
    let model = files(&[("m.obj", obj), ("m.mtl", b"newmtl m\nmap_Kd t.tga"), ("t.tga", &tga)]);
    assert_eq!((corners(&model), texel(&model)), (vec![TRIANGLE], GREEN));
}
