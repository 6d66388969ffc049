//! The geometry of OBJ files.

use std::fmt::Write;

use impasto::{
    glam::{DVec3, Vec3, dvec3},
    load::{self, Quirk},
    scene::Shape,
};

use super::{TRIANGLE, assert_refused, corners, material, open, primitives, quirks};

pub const VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
const PLAIN: &str = "v 0.0 0.0 0.0\nv 1.0 0.0 0.0\nv 0.0 1.0 0.0\nf 1 2 3\n";

#[test]
fn every_spelling_gives_the_same_triangle() {
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{PLAIN}").encode_utf16().flat_map(bytes).collect();
    let edits = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n\n \t"),
        ("\n", " # note\n"),
        ("\n", "#note\n"),
        ("\n", "\n# saved in C:\\models\\\n"),
        (" ", "\t"),
        (" ", "   "),
        (" ", " \\\n"),
        (" ", "\\\r\n"),
        ("v", "V"),
        ("1.0", "+10e-1"),
        ("0.0", ".0"),
        ("0.0\n", "0.0 0.5\n"),
        ("3\n", "3"),
        ("f 1 2 3", "f -3 -2 -1"),
        ("f 1 2 3", "f 1// 2/ 3//"),
        ("f 1 2 3", "vt 0\nvt 0 0 0\nvn 0 0 1\nf 1/1/ 2//1 3/2/1"),
        ("f 1", "g f\no f 1 2 3\ns off\nusemtl\nf 0000000001"),
    ];
    let mut spellings: Vec<Vec<u8>> = edits.map(|(from, to)| PLAIN.replace(from, to).into()).into();
    spellings.extend([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), format!("\u{feff}{PLAIN}").into()]);
    spellings.extend([format!("f 1 2 3\n{VERTICES}").into(), [b"g \xe9\xff\n", PLAIN.as_bytes()].concat()]);
    for spelling in spellings {
        let (model, text) = (open(&spelling), String::from_utf8_lossy(&spelling));
        assert_eq!((corners(&model), quirks(&model)), (vec![TRIANGLE], vec![]), "{text}");
        assert!(primitives(&model)[0].colours().is_none(), "{text}");
    }
}

#[test]
fn each_oddity_keeps_the_triangle_and_warns_once_with_its_line_and_count() {
    let cases = [
        (".", ",", Quirk::DecimalComma, 1, 9),
        (".0 ", ".0, ", Quirk::SeparatingComma, 1, 6),
        (".0 ", ".0,", Quirk::SeparatingComma, 1, 6),
        ("f 1 2 3", "f 1//0 2//0 3//0", Quirk::BadNormal, 4, 3),
        ("f 1 2 3", "f 1//7 2//7 3//7", Quirk::BadNormal, 4, 1),
        ("f 1 2 3", "vn nan nan nan\nvn -1.#IND00 0 -nan(ind)\nf 1//1 2//2 3//1", Quirk::BadNormal, 4, 2),
        ("f 1 2 3", "f 1/9 2/9 3/9", Quirk::BadUv, 4, 1),
        ("3\n", "3\nv inf 0 0\nf 1 2 4\n", Quirk::BadPosition, 5, 1),
        ("3\n", "3\nv 1 x 0\n", Quirk::UnusedBadVertex, 5, 1),
        ("3\n", "3\nf 1 2\nl 1\n", Quirk::TooFewCorners, 5, 2),
        ("3\n", "3\nf 3 2 1\0\0\0\0", Quirk::Truncated, 5, 1),
        ("3\n", "3\nsurf 0 1 0 1 1 2 3\nend\n", Quirk::FreeForm, 5, 1),
        ("3\n", "3\nwibble\nwobble\n", Quirk::UnknownKeyword, 5, 2),
    ];
    for (from, to, quirk, line, count) in cases {
        let model = load::from_bytes(PLAIN.replace(from, to).as_bytes(), "nowhere/odd.obj").unwrap();
        assert_eq!(corners(&model), [TRIANGLE], "{to}");
        assert_eq!(primitives(&model)[0].normals(), Some([Vec3::Z; 3]), "{to}");
        let found: Vec<_> = model.warnings.iter().map(|w| (w.quirk, w.line, w.count)).collect();
        assert_eq!(found, [(quirk, Some(line), count)], "{to}");
    }
}

#[test]
fn doubtful_geometry_is_refused_at_its_line() {
    let cases = [
        ("f 1 2 3", "f 0 1 2", 4, "count from 0"),
        ("f 1 2 3", "f 1 2 4", 4, "index 4 is out of range"),
        ("f 1 2 3", "f 1 2 99999999999999999999999", 4, "out of range"),
        ("f 1 2 3", "f 1 2 -4", 4, "negative index"),
        ("f 1 2 3", "f 1 \\\n2 x", 5, "`x` is not a vertex index"),
        ("f 1 2 3", "f 1 2 3.5", 4, "`3.5`"),
        ("1.0 0.0 0.0", "1.0 abc 0.0", 2, "`abc` is not a number"),
        ("1.0 0.0 0.0", "1.0 0.0", 2, "three coordinates"),
        ("1.0 0.0 0.0", "1,0,0", 2, "commas"),
    ];
    for (from, to, line, cause) in cases {
        assert_refused(PLAIN.replace(from, to), Some(line), cause);
    }
    assert_refused(format!("{VERTICES}cstype bezier\ncurv 0 1 1 2 3\nend\n"), None, "free-form");
    let corners = " 1".repeat(load::limits::POLYGON_CORNERS as usize + 1);
    assert_refused(format!("{VERTICES}f{corners}"), Some(4), "limit");
}

#[test]
fn a_message_cannot_steer_the_terminal() {
    let message = open(format!("{PLAIN}usemtl \x1b[2J\n f 1 2 3")).warnings[0].to_string();
    assert!(message.ends_with("\\u{1b}[2J"), "{message}");
}

#[test]
fn faces_are_numbered_in_order_and_lines_and_points_after_them() {
    let model = open(format!("{VERTICES}v 1 1 0\nl 1 2 3\no left\nf 1 2 4 3\np 4\no right\nf 1 2 3\n"));
    let found: Vec<_> = primitives(&model).iter().map(|p| (p.face(), p.shape())).collect();
    let [triangle, line, point] = [Shape::Triangle, Shape::Line, Shape::Point];
    assert_eq!(found, [(0, triangle), (0, triangle), (1, triangle), (2, line), (3, line), (4, point)]);
    assert_eq!(primitives(&model)[2].part().unwrap().name, "right");
    assert!(!material(&model, 0).one_sided);
    assert_eq!(open(VERTICES).scene.counts().points, 3);
}

#[test]
fn vertex_colours_come_in_every_scale() {
    let expected = Some([[255, 0, 0], [0, 255, 0], [0, 0, 51]]);
    for [a, b, c] in
        [["1 0 0", "0 1 0", "0 0 .2"], ["255 0 0", "0 255 0", "0 0 51"], ["1 0 0 1", "0 1 0 1", "0 0 .2 1"]]
    {
        let model = open(format!("v 0 0 0 {a}\nv 1 0 0 {b}\nv 0 1 0 {c}\nf 1 2 3"));
        assert_eq!((primitives(&model)[0].colours(), material(&model, 0).colour), (expected, Vec3::ONE));
    }
    let painted = open(format!("{VERTICES}#MRGB ffff0000ff00ff00\n#MRGB ff000033\nf 1 2 3"));
    assert_eq!(primitives(&painted)[0].colours(), expected);
    let partly = open("v 0 0 0\nv 1 0 0 0 1 0\nv 0 1 0\nf 1 2 3");
    assert_eq!(primitives(&partly)[0].colours(), Some([[204; 3], [0, 255, 0], [204; 3]]));
}

#[test]
fn map_coordinates_keep_their_millimetres_despite_a_stray_vertex() {
    let far = [
        dvec3(4_512_000.001, 5_403_000.002, 300.0),
        dvec3(4_512_000.004, 5_403_000.002, 300.0),
        dvec3(4_512_000.001, 5_403_000.007, 300.0),
    ];
    let vertices: String = far.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)).collect();
    let found = corners(&open(format!("v 0 0 0\n{vertices}f 2 3 4")))[0];
    assert!(found.iter().zip(far).all(|(found, stated)| found.distance(stated) < 1e-6), "{found:?}");
}

#[test]
fn smoothing_groups_decide_where_an_edge_is_hard() {
    let is_smooth = |first: &str, second: &str, height: f32| {
        let model = open(format!("{VERTICES}v 0 -1 {height}\n{first}\nf 1 2 3\n{second}\nf 2 1 4"));
        primitives(&model)[0].normals().unwrap()[0] != Vec3::Z
    };
    assert!(is_smooth("s 1", "", 2.0) && is_smooth("", "", 0.3));
    assert!(!is_smooth("s 1", "s 2", 0.3) && !is_smooth("s off", "", 0.3) && !is_smooth("", "", 2.0));
}

#[test]
fn any_polygon_keeps_its_area_its_winding_and_each_corners_normal() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in (4..40).chain([5000]) {
        let (normal, lift) =
            (dvec3(random.f64() - 0.5, random.f64() - 0.5, random.f64() - 0.5).normalize(), 1e-4);
        let (across, up) = normal.any_orthonormal_pair();
        let star = |corner: usize| {
            let (sine, cosine) = (std::f64::consts::TAU * corner as f64 / count as f64).sin_cos();
            (0.2 + random.f64()) * (cosine * across + sine * up) + lift * random.f64() * normal
        };
        let outline: Vec<DVec3> = (0..count).map(star).collect();
        let mut text = String::new();
        for (p, n) in outline.iter().map(|&p| (p, p + 2.0 * normal)) {
            writeln!(text, "v {} {} {}\nvn {} {} {}", p.x, p.y, p.z, n.x, n.y, n.z).unwrap();
        }
        text += &(1..=count).fold("f".to_owned(), |face, index| format!("{face} {index}//{index}"));
        let model = open(text);
        let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).dot(normal);
        let whole: f64 =
            (0..count).map(|at| area([DVec3::ZERO, outline[at], outline[(at + 1) % count]])).sum();
        let areas: Vec<f64> = corners(&model).into_iter().map(area).collect();
        assert_eq!(areas.len(), count - 2);
        assert!(areas.iter().all(|&area| area > -1e-6) && (areas.iter().sum::<f64>() - whole).abs() < 1e-4);
        for (triangle, points) in primitives(&model).iter().zip(corners(&model)) {
            let (found, stated) = (triangle.normals().unwrap()[1].as_dvec3(), points[1] + 2.0 * normal);
            assert!(found.dot(stated.normalize()).abs() > 0.999);
        }
    }
}

/// Vertices and faces in turn, with every form of corner and both signs of index, over many blocks.
fn long_file(random: &mut fastrand::Rng, ending: &str) -> String {
    let mut text = String::new();
    for defined in 1..=12_000 {
        let [x, y, z] = [(); 3].map(|()| random.f32() * 20.0 - 10.0);
        write!(text, "v {x} {y:e} {z:.3}{ending}vt {x} {y}{ending}vn {z} {x} {y}{ending}f").unwrap();
        for _ in 0..3 {
            let [v, t, n] = [(); 3].map(|()| random.i32(1..=defined) * if random.bool() { 1 } else { -1 });
            write!(text, " {v}/{t}/{n}").unwrap();
        }
        text += ending;
    }
    text
}

#[test]
fn geometry_equals_tobjs_on_well_formed_files() {
    for (seed, ending) in [(1, "\n"), (2, "\r\n")] {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, long_file(&mut fastrand::Rng::with_seed(seed), ending)).unwrap();
        let ours = load::parse_obj(&file).unwrap();
        let theirs = tobj::load_obj(file.path(), &tobj::LoadOptions::default()).unwrap().0.remove(0).mesh;
        let gather = |values: &[f32], width: usize, indices: &[u32]| -> Vec<f32> {
            indices.iter().flat_map(|&index| &values[width * index as usize..][..width]).copied().collect()
        };
        let data = &ours.data;
        let lists = [
            (bytemuck::cast_slice(&data.positions), &data.corners, &theirs.positions, &theirs.indices, 3),
            (
                bytemuck::cast_slice(&data.uvs),
                &data.corner_uvs,
                &theirs.texcoords,
                &theirs.texcoord_indices,
                2,
            ),
            (
                bytemuck::cast_slice(&data.normals),
                &data.corner_normals,
                &theirs.normals,
                &theirs.normal_indices,
                3,
            ),
        ];
        assert_eq!((ours.origin, data.corners.len()), (DVec3::ZERO, 12_000));
        for (values, corners, their_values, their_indices, width) in lists {
            assert!(
                gather(values, width, corners.as_flattened()) == gather(their_values, width, their_indices)
            );
        }
    }
}

#[test]
fn lines_are_counted_and_continued_across_blocks() {
    let text = long_file(&mut fastrand::Rng::with_seed(3), "\r\n");
    let continued = text.replace(' ', " \\\r\n");
    assert!(corners(&open(&continued)) == corners(&open(&text)));
    let last = continued.lines().count() as u64 + 1;
    assert_refused(format!("{continued}f 1 2 12001"), Some(last), "out of range");
}
