//! The materials and textures of OBJ files.

use image::ImageFormat;
use impasto::{
    glam::{Vec2, Vec3},
    load::{Model, Quirk, Role},
    scene::{Material, Wrap},
};

use super::{GREEN, files, image, material, obj::VERTICES, open, png, primitives, quirks, texel};

const RED: &[u8] = b"newmtl paint\nKd 1 0 0\n";

fn obj(head: &str) -> Vec<u8> {
    format!("{VERTICES}vt 1 1\n{head}\nf 1/1 2/1 3/1\n").into()
}

/// A triangle whose one material has these properties, beside other files.
fn painted(properties: &str, others: &[(&str, &[u8])]) -> Model {
    let (obj, mtl) = (obj("mtllib lib/m.mtl\nusemtl paint"), format!("newmtl paint\n{properties}"));
    files(&[&[("m.obj", &obj[..]), ("lib/m.mtl", mtl.as_bytes())], others].concat())
}

#[test]
fn opacity_follows_d_then_tr() {
    let cases = [
        ("d 0.25\nTr 0.25", 0.25, None),
        ("Tr 0.25\nd 0.25", 0.25, None),
        ("TR 0.25", 0.75, None),
        ("d -halo 0.5", 0.5, None),
        ("d 0,5", 0.5, Some(Quirk::DecimalComma)),
        ("Tr 1", 1.0, Some(Quirk::LoneTr)),
        ("d 0\nnewmtl unused\nd 1", 1.0, Some(Quirk::AllInvisible)),
        ("Kd spectral red.rfl\nd 0.5", 0.5, Some(Quirk::BadProperty)),
    ];
    for (properties, opacity, quirk) in cases {
        let model = painted(properties, &[]);
        assert_eq!(
            (material(&model, 0).opacity, quirks(&model)),
            (opacity, Vec::from_iter(quirk)),
            "{properties}"
        );
    }
    let partly = open(obj("newmtl gone\nd 0\nf 1 2 3\nusemtl gone"));
    assert_eq!([0, 1].map(|face| material(&partly, face).opacity), [1.0, 0.0]);
}

#[test]
fn colours_and_highlights_are_read_as_exporters_mean_them() {
    let read = |properties: &str| material(&painted(properties, &[("lib/t.png", &png(GREEN))]), 0);
    assert_eq!(read("kd 0.5").colour, Vec3::splat(0.5));
    assert_eq!(read("Kd 1 0 0").specular, Material::default().specular);
    assert_eq!((read("Ks 1 1 1\nNs 9").specular, read("Ks 1 1 1\nNs 0").specular), (Vec3::ONE, Vec3::ZERO));
    let by_model = ["0", "1.0", "2"].map(|model| read(&format!("Ks 1 1 1\nillum 1\nillum {model}")).specular);
    assert_eq!((by_model, read("illum 1").specular), ([Vec3::ZERO, Vec3::ZERO, Vec3::ONE], Vec3::ZERO));
    assert_eq!((read("Ke 1 1 1").emission, read("Ke 1 1 1\nmap_Ke t.png").emission), (Vec3::ONE, Vec3::ZERO));
    assert_eq!(read("Kd 0 0 0\nmap_Kd t.png").colour, Vec3::ONE);
    assert_eq!(read("Map_kd t.png").colour, Vec3::ONE);
    assert_eq!(read("Kd 1 0 0\nmap_Kd t.png").colour, Vec3::X);
}

#[test]
fn libraries_are_found_however_they_are_named() {
    let with_mark = [b"\xef\xbb\xbf", RED].concat();
    let cases: [(&str, &str, &[u8]); 8] = [
        ("mtllib my paints.mtl", "my paints.mtl", RED),
        ("mtllib empty.mtl\tshared.mtl", "shared.mtl", RED),
        ("mtllib empty.mtl my\\ paints.mtl", "my paints.mtl", RED),
        ("mtllib \"Lib\\PAINTS.mtl\"", "lib/paints.MTL", RED),
        ("mtllib shared.mtl # note", "shared.mtl", &with_mark),
        ("mtllib renamed.mtl", "m.mtl", RED),
        ("", "M.MTL", RED),
        ("newmtl paint\nKd 1 0 0", "unused", b""),
    ];
    for (statement, name, library) in cases {
        let obj = obj(&format!("usemtl paint\n{statement}"));
        let model = files(&[("m.obj", &obj), (name, library), ("empty.mtl", b"")]);
        assert_eq!(material(&model, 0).colour, Vec3::X, "{statement}");
    }
    let obj = obj("mtllib shared.mtl\nusemtl paint");
    let model = files(&[("m.obj", &obj), ("m.mtl", b"newmtl paint\nKd 0 0 1"), ("shared.mtl", RED)]);
    assert_eq!(material(&model, 0).colour, Vec3::X);
    assert!(model.references[0].role == Role::MaterialLibrary && model.references[0].path.is_some());
    assert_eq!(quirks(&files(&[("m.obj", &obj)])), [Quirk::MissingLibrary]);
}

#[test]
fn names_that_differ_in_any_byte_stay_apart() {
    let names: [&[u8]; 7] =
        [b"Red", b"red", b"Material #1", b"Material #2", b"a\\b c", b"\xba\xec", b"\xc0\xb6"];
    let (mut obj, mut mtl) = (VERTICES.as_bytes().to_vec(), Vec::new());
    for (index, name) in names.iter().enumerate() {
        obj.extend([b"usemtl ", *name, b"\nf 1 2 3\n"].concat());
        mtl.extend([b"newmtl ", *name, format!("\nNs {}\n", index + 2).as_bytes()].concat());
    }
    obj.extend(b"usemtl A\\B C # note\nf 1 2 3\nusemtl\nf 1 2 3\nusemtl other\nf 1 2 3");
    let model = files(&[("m.obj", &obj), ("m.mtl", &mtl)]);
    let found: Vec<_> = primitives(&model).iter().map(|face| face.material().shininess).collect();
    let plain = Material::default().shininess;
    assert_eq!(found, [2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 6.0, plain, plain]);
    assert_eq!(quirks(&model), [Quirk::MissingMaterial]);
}

#[test]
fn textures_are_found_however_they_are_named() {
    let cases = [
        ("old  brick.png", "lib/old  brick.png"),
        ("maps\\t.png", "lib/maps/t.png"),
        ("MAPS/É.PNG", "lib/Maps/é.png"),
        ("..\\t.png", "t.png"),
        ("t.png", "t.png"),
        ("t.png # note", "lib/textures/t.png"),
        ("C:\\My Maps\\t.png", "lib/t.png"),
        ("/home/someone/maps/t.png", "lib/maps/t.png"),
        ("-bm 1 -mm 0 1 -imfchan r -blendu off 1.png", "lib/1.png"),
    ];
    for (stated, name) in cases {
        let model = painted(&format!("map_Kd {stated}"), &[(name, &png(GREEN))]);
        assert_eq!((texel(&model), quirks(&model)), (GREEN, vec![]), "{stated}");
    }
}

#[test]
fn textures_are_decoded_by_content() {
    for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::Bmp] {
        let model = painted("map_Kd t.png", &[("lib/t.png", &image([128, 128, 128, 255], format))]);
        assert_eq!(texel(&model), [128, 128, 128, 255], "{format:?}");
    }
}

#[test]
fn map_options_apply_on_either_side_of_the_name() {
    for stated in ["-s 2 -3 1 -o -0.5 -clamp on t.png", "t.png -clamp on -o -0.5 0 -s 2 -3"] {
        let model = painted(&format!("map_Kd {stated}"), &[("lib/t.png", &png(GREEN))]);
        assert_eq!(primitives(&model)[0].uvs(), Some([Vec2::new(1.5, -3.0); 3]));
        assert_eq!(material(&model, 0).texture.unwrap().wrap(), [Wrap::Clamp; 2]);
    }
}

#[test]
fn a_mask_gives_its_alpha_or_brightness_once() {
    let (green, grey, half) = (png(GREEN), png([51, 51, 51, 255]), png([0, 255, 0, 128]));
    let images = [("green", &green[..]), ("grey", &grey), ("half", &half), ("copy", &half)];
    let alpha = |properties| texel(&painted(properties, &images))[3];
    assert_eq!(alpha("map_Kd green\nmap_d grey"), 51);
    assert_eq!(alpha("map_d grey"), 51);
    assert_eq!(alpha("map_Kd green\nmap_d half"), 128);
    assert_eq!(alpha("map_Kd half\nmap_d half"), 128);
    assert_eq!(alpha("map_Kd half\nmap_d copy"), 128);
    assert_eq!(alpha("map_Kd grey\nmap_d grey"), 255);
}

#[test]
fn a_missing_or_broken_texture_is_a_warning() {
    let missing = painted("Kd 0 0 0\nmap_Kd gone.png", &[]);
    assert_eq!((quirks(&missing), missing.warnings[0].line), (vec![Quirk::MissingTexture], Some(3)));
    assert_eq!(material(&missing, 0).colour, Material::default().colour);
    let mut boastful = image(GREEN, ImageFormat::Tga);
    for (side, cause) in [(16_000u16, "cannot be an image"), (60_000, "limit")] {
        boastful[12..16].copy_from_slice(&[side.to_le_bytes(); 2].concat());
        let warning = painted("map_Kd t.tga", &[("t.tga", &boastful)]).warnings.remove(0);
        assert!(warning.quirk == Quirk::BadTexture && warning.example.contains(cause), "{warning}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_never_opened() {
    let folder = tempfile::tempdir().unwrap();
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status().unwrap().success());
    let text = obj("mtllib pipe\nnewmtl paint\nmap_Kd pipe\nusemtl paint");
    let model = impasto::load::from_bytes(&text, folder.path().join("m.obj")).unwrap();
    assert_eq!(quirks(&model), [Quirk::MissingLibrary, Quirk::MissingTexture]);
}
