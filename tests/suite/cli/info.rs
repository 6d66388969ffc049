//! `impasto info`.

use std::fs::File;

use serde_json::{Value, json};

use super::Folder;

#[test]
fn json_has_the_counts_bounds_files_and_warnings() {
    let folder = Folder::new();
    folder.write("squares.mtl", "newmtl red\nKd 1 0 0\nmap_Kd gone.png\nnewmtl blue\nd 0.5\n");
    let found: Value = serde_json::from_slice(&folder.run("info squares.obj --json")).unwrap();
    assert_eq!([&found["triangles"], &found["lines"], &found["points"]], [4, 0, 0]);
    assert_eq!(found["bounds"], json!({ "min": [-1.0, -1.0, 0.0], "max": [1.0, 1.0, 1.0] }));
    assert_eq!(
        (&found["materials"][0]["colour"], &found["materials"][1]["opacity"]),
        (&json!("#ff0000"), &json!(0.5))
    );
    assert_eq!(found["textures"], json!([{ "name": "gone.png", "found": false, "path": null }]));
    assert_eq!(
        (&found["warnings"][0]["file"], &found["warnings"][0]["line"]),
        (&json!("squares.mtl"), &json!(3))
    );
}

#[test]
fn text_covers_standard_input_and_files_together() {
    let folder = Folder::new();
    let input = File::open(folder.path("squares.obj")).unwrap();
    let text = String::from_utf8(folder.command("info - squares.obj").stdin(input).output().unwrap().stdout)
        .unwrap();
    assert!(text.contains("triangles  8\n") && text.contains("found    squares.mtl"), "{text}");
}

#[test]
fn an_xplane_object_shows_its_stream_and_debug_shows_it_when_drawing() {
    let folder = Folder::new();
    let tables = "I\n800\nOBJ\nVT 0 0 0 0 0 1 0 0\nVT 0 1 0 0 0 1 0 0\nVT 1 0 0 0 0 1 0 0\nIDX10 0 1 2 0 1 2 0 0 0 0\n";
    folder.write("x.obj", format!("{tables}TRIS 0 3\nATTR_cull\nTRIS 3 3\nDEBUG\n"));
    let text = String::from_utf8(folder.run("info x.obj")).unwrap();
    assert!(text.contains("\n  TRIS 0 6\n") && text.contains("no far LOD"), "{text}");
    assert_eq!(folder.command("render x.obj --size 8x8 -o x.png").output().unwrap().stderr, b"TRIS 0 6\n");
}
