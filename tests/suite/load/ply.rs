//! PLY.

use impasto::{
    glam::{Vec2, Vec3},
    scene::Counts,
};

use super::{GREEN, TRIANGLE, assert_refused, corners, files, material, open, png, primitives, texel};

const XYZ: &str = "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
const RGB: &str = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
const FACE: &str = "element face 1\nproperty list uchar int vertex_indices\n";
const POINTS: &str = "0 0 0\n1 0 0\n0 1 0\n";
const COLOURS: [[u8; 3]; 3] = [[255, 0, 0], [0, 255, 0], [0, 0, 51]];

fn ascii(elements: &str, body: &str) -> String {
    format!("ply\nformat ascii 1.0\n{elements}end_header\n{body}")
}

pub fn text() -> String {
    ascii(&[XYZ, RGB, FACE].concat(), "0 0 0 255 0 0\n1. .0 0 0 255 0\n\n0 1 0 0 0 51\n3 0 1 2")
}

pub fn binary(order: &str, word: fn(u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes =
        format!("ply\nformat binary_{order}_endian 1.0\n{XYZ}{RGB}{FACE}end_header\n").into_bytes();
    for (corner, colour) in TRIANGLE.iter().zip(COLOURS) {
        bytes.extend(corner.as_vec3().to_array().map(|value| word(value.to_bits())).as_flattened());
        bytes.extend(colour);
    }
    [&bytes[..], &[3], [0, 1, 2].map(word).as_flattened()].concat()
}

#[test]
fn every_encoding_gives_the_same_coloured_triangle() {
    let floats = text().replace("uchar red", "float red").replace("255", "1").replace("51", "0.2");
    let latin = [b"ply\ncomment cr\xe9\xe9", &text().as_bytes()[3..]].concat();
    let [short_bytes, float_bytes] =
        ["ushort red", "float red"].map(|kind| text().replace("uchar red", kind));
    let shorts = short_bytes.replace("255", "65535").replace("51", "13107");
    let texts = [text(), text().replace('\n', "\r\n"), floats, short_bytes, float_bytes, shorts]
        .map(String::into_bytes);
    for bytes in
        texts.into_iter().chain([latin, binary("little", u32::to_le_bytes), binary("big", u32::to_be_bytes)])
    {
        let model = open(bytes);
        assert_eq!((corners(&model), primitives(&model)[0].colours()), (vec![TRIANGLE], Some(COLOURS)));
        assert_eq!(material(&model, 0).colour, Vec3::ONE);
    }
}

#[test]
fn points_edges_and_strips_are_drawn() {
    let counts = |elements: &str, body: &str| open(ascii(&[XYZ, elements].concat(), body)).scene.counts();
    assert_eq!(counts("", "0 0 0\nnan nan nan\n0 1 0"), Counts { points: 2, ..Counts::default() });
    let edge = "element edge 1\nproperty int vertex1\nproperty int vertex2\n";
    assert_eq!(counts(edge, &format!("{POINTS}0 2")), Counts { lines: 1, ..Counts::default() });
    let strips = "element tristrips 1\nproperty list int int vertex_indices\n";
    assert_eq!(counts(strips, &format!("{POINTS}8 0 1 2 0 -1 0 1 2")).triangles, 3);
}

#[test]
fn faces_may_carry_colours_and_texture_coordinates() {
    let coloured = open(ascii(&[XYZ, FACE, RGB].concat(), &format!("{POINTS}3 0 1 2 1 2 3")));
    assert_eq!(primitives(&coloured)[0].colours(), Some([[1, 2, 3]; 3]));
    let elements = format!("comment TextureFile t.png\n{XYZ}{FACE}property list uchar float texcoord\n");
    let text = ascii(&elements, &format!("{POINTS}3 0 1 2 6 0 0 1 0 0 1"));
    let model = files(&[("m.ply", text.as_bytes()), ("t.png", &png(GREEN))]);
    assert_eq!((texel(&model), primitives(&model)[0].uvs()), (GREEN, Some([Vec2::ZERO, Vec2::X, Vec2::Y])));
}

#[test]
fn properties_that_are_not_drawn_may_be_anything() {
    let others = "property float Scan Angle_(deg)\nproperty int64 id\nproperty float r\n";
    let model = open(ascii(&[XYZ, others, FACE].concat(), &(POINTS.replace('\n', " 1 2 0.1\n") + "3 0 1 2")));
    assert_eq!((corners(&model), primitives(&model)[0].colours()), (vec![TRIANGLE], None));
}

#[test]
fn faults_are_named() {
    assert_refused(text().replace("vertex 3", "vertex 4000000000"), None, "claims 4000000000");
    assert_refused(text().replace("3 0 1 2", "3 0 1 3"), Some(17), "index 3 is out of range");
    assert_refused(text().replace("3 0 1 2", "9 0 1 2"), Some(17), "fewer numbers");
    assert_refused(text().replace("float y", "real y"), Some(5), "not valid");
    assert_refused(binary("big", u32::to_be_bytes).split_last().unwrap().1, None, "face 0: the file ends");
}
