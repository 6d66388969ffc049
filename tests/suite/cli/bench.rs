//! `impasto bench`, and the files that it reads and writes.

use serde_json::Value;

use super::*;

/// Stored files must open in every release, so this text never changes.
const STORED_PATH: &str = r#"[
{"eye": [0, 0, 2], "target": [0, 0, 0], "up": [0, 1, 0], "fov": 90, "near": 0.1},
{"eye":[-1.5,0.25,3.0],"target":[0.0,0.0,0.5],"up":[0.0,1.0,0.0],"fov":35.0,"near":1e-4,"projection":"orthographic","time":0.5,"from a later release":1}
]"#;

fn json(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

#[test]
fn a_stored_path_gives_the_frames_that_render_does() {
    let folder = Folder::new();
    folder.write("path.json", format!("\u{feff}{STORED_PATH}"));
    folder.run("bench squares.obj --cameras path.json --size 64x48 --save-frames frames --sort delta");
    let cameras = [
        "--eye 0,0,2 --target 0,0,0 --fov 90 --near 0.1",
        "--eye -1.5,0.25,3 --target 0,0,0.5 --fov 35 --near 1e-4 --ortho",
    ];
    for (frame, camera) in cameras.iter().enumerate() {
        let rendered = folder.render(&format!("--size 64x48 --aa 1 {camera}"));
        assert!(folder.picture(&format!("frames/{frame:04}.png")) == rendered, "frame {frame}");
    }
}

#[test]
fn a_moving_scene_follows_the_times_in_a_path() {
    let folder = Folder::new();
    let entry =
        impasto::demo::list().iter().find(|entry| impasto::demo::Demo::open(entry.name).unwrap().is_moving());
    let (name, mut path) = (entry.unwrap().name, impasto::timing::CameraPath::default());
    let camera = impasto::demo::Demo::open(name).unwrap().camera();
    path.push(camera, Some(0.0));
    path.push(camera, Some(2.5));
    path.save(&folder.path("path.json")).unwrap();
    folder.run(&format!("bench demo:{name} --cameras path.json --size 96x64 --save-frames ."));
    folder.run(&format!("render demo:{name} --time 2.5 --size 96x64 --aa 1 -o later.png"));
    assert!(folder.picture("0001.png") == folder.picture("later.png"));
    assert!(folder.picture("0000.png") != folder.picture("later.png"));
}

#[test]
fn the_timing_file_keeps_its_columns() {
    let folder = Folder::new();
    folder.run("bench squares.obj --frames 3 --size 64x48 --sort radix --timings t.csv");
    assert_eq!(folder.column("t.csv", "frame"), ["0", "1", "2"]);
    assert_eq!(folder.column("t.csv", "sort"), ["radix"; 3]);
    assert!(folder.column("t.csv", "total_ms").iter().all(|time| time.parse::<f64>().unwrap() > 0.0));
    let columns = "model method sort_used overlap width height samples cull_ms geometry_ms sort_ms overlap_ms \
                   paint_ms clusters clusters_hidden polygons moves fallbacks pieces by_rectangle \
                   by_depth_extent by_projection by_plane_side swaps splits";
    for heading in columns.split(' ') {
        assert_eq!(folder.column("t.csv", heading).len(), 3);
    }
}

#[test]
fn a_comparison_counts_the_pixels_that_a_sort_alone_gets_wrong() {
    let folder = Folder::new();
    for (overlap, is_exact) in [("on", true), ("off", false)] {
        let compare =
            format!("--compare --sort radix,delta --overlap {overlap} --json s.json --timings t.csv");
        let table = folder.run(&format!("bench demo:still-life --frames 2 --size 160x90 {compare}"));
        assert!(String::from_utf8(table).unwrap().contains("wrong px"));
        let summary = json(&folder, "s.json");
        assert_eq!(summary["options"]["overlap"], overlap);
        for (run, sort) in ["radix", "delta"].iter().enumerate() {
            assert_eq!(summary["runs"][run]["sort"], *sort);
            assert_eq!(summary["runs"][run]["wrong_pixels"].as_u64().unwrap() == 0, is_exact);
        }
        assert_eq!(folder.column("t.csv", "frame"), ["0", "1", "0", "1"]);
    }
}

#[test]
fn a_trace_nests_each_stage_in_a_frame() {
    let folder = Folder::new();
    folder.run("bench squares.obj --compare --frames 3 --size 64x48 --trace trace.json");
    let trace = json(&folder, "trace.json");
    let (mut frames, mut frame) = (0, 0..0);
    for slice in trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X") {
        let start = slice["ts"].as_u64().unwrap();
        let span = start..start + slice["dur"].as_u64().unwrap();
        if slice["name"] == "frame" {
            (frames, frame) = (frames + 1, span);
        } else {
            assert!(frame.start <= span.start && span.end <= frame.end);
        }
    }
    assert_eq!(frames, 3 * 9);
}

#[cfg(unix)]
#[test]
fn the_report_stands_alone_and_a_name_stays_text() {
    let folder = Folder::new();
    folder.write("<script>&.obj", SQUARES);
    folder.run("bench '<script>&.obj' --compare --frames 1 --size 64x48 --report r.html");
    let page = folder.text("r.html");
    assert!(page.contains("&lt;script&gt;&amp;.obj") && page.contains("painter/parallel-delta"));
    assert_eq!(page.matches("<svg").count(), 3);
    assert!(["<script", "src=", "href=", "url("].iter().all(|fetch| !page.contains(fetch)));
}
