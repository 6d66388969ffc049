use miniz_oxide::inflate::decompress_to_vec_zlib;

use super::{FRONT, Folder, messages};

/// The text of all a PDF's streams.
fn streams(pdf: &[u8]) -> String {
    let starts = memchr::memmem::find_iter(pdf, b"\nstream\n");
    let inflated = starts.flat_map(|start| decompress_to_vec_zlib(&pdf[start + 8..]).unwrap());
    String::from_utf8_lossy(&inflated.collect::<Vec<_>>()).into_owned()
}

#[test]
fn svg_and_pdf_hold_the_same_paths() {
    let folder = Folder::new();
    folder.run(&format!("render squares.obj -o figure.svg --crop {FRONT}"));
    let svg = folder.text("figure.svg");
    assert!(svg.contains(r#"width="32" height="32" viewBox="256 256 512 512""#), "{svg}");
    assert!(svg.contains(r##"fill="#0000ff" stroke="#0000ff" d="m384 384 256 0 0 256-256 0z""##), "{svg}");

    let pdf = folder.run(&format!("render squares.obj -o - --format pdf --crop {FRONT}"));
    assert!(pdf.starts_with(b"%PDF-") && String::from_utf8_lossy(&pdf).contains("/MediaBox [0 0 24 24]"));
    assert!(streams(&pdf).contains("0 0 1 rg\n384 384 m\n640 384 l\n640 640 l\n384 640 l\nf"));
}

#[test]
fn lines_only_has_no_fill_and_no_background() {
    let folder = Folder::new();
    folder.run(&format!("render squares.obj -o plot.svg --lines-only --edge-colour 123456 {FRONT}"));
    let svg = folder.text("plot.svg");
    assert!(svg.contains(r##"stroke="#123456""##) && !svg.contains(r##"fill="#"##), "{svg}");
    assert_eq!(svg.matches("<path").count(), 2);
}

#[test]
fn options_that_do_not_suit_the_format_are_refused() {
    let folder = Folder::new();
    for arguments in ["a.png --crop", "a.png --lines-only", "a.svg --overlap off", "a.pdf --turntable 3"] {
        let output = folder.command(&format!("render squares.obj -o {arguments}")).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments}: {}", messages(&output));
    }
    assert_eq!(folder.names(), ["squares.mtl", "squares.obj"]);
}

#[test]
fn a_picture_gets_edges_too() {
    let black =
        |options: &str| super::count(&Folder::new().render(&format!("{FRONT} {options}")), [0, 0, 0, 255]);
    // Two pixels wide, round squares of 32 and 16.
    assert_eq!((black(""), black("--edges --line-width 2")), (0, 2 * 4 * (32 + 16)));
}
