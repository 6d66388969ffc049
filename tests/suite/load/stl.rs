//! STL.

use impasto::{glam::DVec3, load::Quirk};

use super::{TRIANGLE, assert_refused, corners, files, open, quirks};

pub const TEXT: &str = "solid part
facet normal 0 0 1\n outer loop\n  vertex 0 0 0\n  vertex 1 0 0\n  vertex 0 1 0\n endloop\nendfacet
endsolid part\n";

pub fn binary(header: &str, claimed: u32) -> Vec<u8> {
    let numbers = [0.0f32, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes);
    [format!("{header:80}").as_bytes(), &claimed.to_le_bytes(), numbers.as_flattened(), &[0; 2]].concat()
}

#[test]
fn every_form_gives_the_same_triangle_with_z_up() {
    let texts = [
        TEXT.into(),
        TEXT.to_uppercase(),
        TEXT.replace(" part", ""),
        TEXT.replace("part", "part\0\0"),
        TEXT.replace("0 0 1", "nan nan nan"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([binary("", 1), binary("solid part\n", 1)]) {
        let model = open(bytes);
        assert_eq!((corners(&model), model.scene.up), (vec![TRIANGLE], DVec3::Z));
    }
}

#[test]
fn every_solid_is_read_and_a_cut_one_is_kept_as_far_as_it_goes() {
    assert_eq!(corners(&open(TEXT.repeat(2))), [TRIANGLE; 2]);
    let cut = open(format!("{TEXT}solid\nfacet\nouter loop\nvertex 0 0 0\n"));
    assert_eq!((corners(&cut), quirks(&cut)), (vec![TRIANGLE], vec![Quirk::Truncated]));
}

#[test]
fn a_text_that_stops_between_facets_is_reported() {
    assert_eq!(quirks(&open(TEXT)), []);
    assert_eq!(quirks(&open(TEXT.replace("endsolid part\n", ""))), [Quirk::Truncated]);
}

#[test]
fn a_long_text_is_read_whole_and_its_lines_are_counted() {
    assert_eq!(open(TEXT.repeat(5000)).scene.counts().triangles, 5000);
    assert_refused(TEXT.repeat(5000) + &TEXT.replace("1 0 0", "1 x 0"), Some(45_005), "not a number");
}

#[test]
fn triangles_that_the_header_does_not_count_are_read_and_padding_is_not() {
    let uncounted = files(&[("m.stl", &binary("", 0))]);
    assert_eq!((corners(&uncounted), quirks(&uncounted)), (vec![TRIANGLE], vec![Quirk::Uncounted]));
    for padding in [&[0; 100][..], b"\r\n"] {
        let padded = files(&[("m.stl", &[&binary("", 1), padding].concat())]);
        assert_eq!((corners(&padded), quirks(&padded)), (vec![TRIANGLE], vec![]));
    }
}

#[test]
fn faults_are_named() {
    assert_refused(binary("solid", u32::MAX), None, "claims 4294967295 triangles, but the file holds 1");
    assert_refused(TEXT.replace("1 0 0", "1 x 0"), Some(5), "not a number");
    assert_refused(TEXT.replace("vertex 1 0 0", ""), Some(7), "2 vertices");
}
