//! `impasto render`.

use std::{fs::File, io::Cursor};

use image::{AnimationDecoder, ImageFormat, codecs};

use super::*;

#[test]
fn the_camera_and_the_background_are_as_stated() {
    let picture = Folder::new().render(&format!("{FRONT} --background '#102030'"));
    assert_eq!(picture.dimensions(), (64, 64));
    assert_eq!(count(&picture, BLUE), 16 * 16);
    assert_eq!(count(&picture, RED), 32 * 32 - 16 * 16);
    assert_eq!(count(&picture, [0x10, 0x20, 0x30, 255]), 64 * 64 - 32 * 32);
}

#[test]
fn the_extension_chooses_the_format_unless_an_option_does() {
    let folder = Folder::new();
    let (png, jpeg, gif) = (ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Gif);
    for (name, option, format) in [
        ("a.png", "", png),
        ("a.JPG", "", jpeg),
        ("a.jpeg", "", jpeg),
        ("a.gif", "", gif),
        ("a", "--format png", png),
    ] {
        folder.run(&format!("render squares.obj -o {name} {option} {FRONT}"));
        let picture = image::load_from_memory_with_format(&folder.read(name), format).unwrap().into_rgba8();
        let [red, _, blue, _] = picture[(32, 32)].0;
        assert!(red < 8 && blue > 247, "{name}");
    }
}

#[test]
fn a_model_can_come_from_standard_input() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("render - -o piped.png {FRONT} --shade id"));
    assert!(command.stdin(File::open(folder.path("squares.obj")).unwrap()).status().unwrap().success());
    assert_eq!(folder.picture("piped.png")[(32, 32)].0, [0, 0, 2, 255]);
}

#[test]
fn a_transparent_png_has_straight_alpha() {
    let picture = Folder::new().render(&format!("{FRONT} --background transparent --opacity 0.5"));
    for (place, expected) in [((0, 0), [0; 4]), ((20, 20), [255, 0, 0, 128]), ((32, 32), [85, 0, 170, 191])] {
        let found = picture[place].0;
        assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2), "{found:?} at {place:?}");
    }
}

#[test]
fn edges_are_smooth_by_default_and_keep_their_colour_over_nothing() {
    let picture = Folder::new().render("--size 64x64 --shade unlit --background transparent");
    let edge = Vec::from_iter(picture.pixels().filter(|pixel| (1..255).contains(&pixel[3])));
    assert!(edge.len() > 50);
    assert!(edge.iter().all(|pixel| u32::from(pixel[0]) + u32::from(pixel[2]) >= 245));
}

#[test]
fn angles_and_zoom_aim_the_camera() {
    let folder = Folder::new();
    let view =
        |options: &str| folder.render(&format!("--size 64x64 --shade unlit --aa 1 --elevation 0 {options}"));
    let blue = count(&view("--azimuth 0"), BLUE);
    assert!(blue > 100);
    assert_eq!(count(&view("--azimuth -180"), BLUE), 0);
    assert!((3.2..4.8).contains(&(count(&view("--azimuth 0 --zoom 2"), BLUE) as f64 / blue as f64)));
    let from_the_right = view("--azimuth 60");
    assert!(from_the_right.enumerate_pixels().all(|(x, _, pixel)| pixel.0 != BLUE || x < 32));
}

#[test]
fn looking_straight_down_needs_no_up() {
    let folder = Folder::new();
    folder.write("floor.obj", "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n");
    folder.run("render floor.obj -o a.png --size 64x64 --eye 0,2,0 --fov 90 --shade id");
    assert_eq!(count(&folder.picture("a.png"), [0, 0, 1, 255]), 32 * 32);
}

#[test]
fn a_poster_in_bands_has_every_row_in_its_place() {
    let folder = Folder::new();
    // 512 rows make a band at this width, and the first square reaches past them.
    let view = format!("{FRONT} --size 16400x520 --eye 0,1.5,2 --target 0,1.5,0");
    let picture = folder.render(&view);
    let narrow = folder.render(&format!("{view} --size 400x520"));
    assert_eq!(narrow[(200, 519)].0, RED);
    assert!(image::imageops::crop_imm(&picture, 8000, 0, 400, 520).to_image() == narrow);
}

#[test]
fn a_turntable_is_the_same_animated_or_in_numbered_files() {
    let folder = Folder::new();
    for name in ["'frames/{frame}.png'", "turn.png", "turn.gif"] {
        folder.run(&format!("render squares.obj --turntable 4 --fps 20 {FRONT} -o {name}"));
    }
    let numbered = Vec::from_iter((0..4).map(|frame| folder.picture(&format!("frames/{frame:04}.png"))));
    assert_eq!((count(&numbered[0], BLUE), count(&numbered[2], BLUE)), (16 * 16, 0));
    let png = codecs::png::PngDecoder::new(Cursor::new(folder.read("turn.png"))).unwrap().apng().unwrap();
    let gif = codecs::gif::GifDecoder::new(Cursor::new(folder.read("turn.gif"))).unwrap();
    for frames in [png.into_frames(), gif.into_frames()] {
        let frames = frames.collect_frames().unwrap();
        assert!(frames.iter().map(|frame| frame.buffer()).eq(&numbered));
        assert_eq!(std::time::Duration::from(frames[1].delay()).as_millis(), 50);
    }
}

#[test]
fn a_framed_turntable_never_leaves_the_picture() {
    let folder = Folder::new();
    folder.write("rod.obj", "v 0 0 -9\nv 0 1 9\nv 0 0 9\nv 1 0 9\nf 1 2 3\nf 1 3 4\n");
    folder.run(
        "render rod.obj --turntable 8 --azimuth 0 --size 64x48 --background transparent -o '{frame}.png'",
    );
    for frame in 0..8 {
        let picture = folder.picture(&format!("{frame:04}.png"));
        let drawn = Vec::from_iter(picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0));
        assert!(!drawn.is_empty());
        assert!(drawn.iter().all(|(x, y, _)| (1..63).contains(x) && (1..47).contains(y)), "frame {frame}");
    }
}

#[test]
fn a_light_far_under_an_x_plane_object_does_not_change_its_framing() {
    let (folder, triangle) = (Folder::new(), "VT 0 0 0 0 0 1 0 0\nVT 0 1 0 0 0 1 0 0\nVT 1 0 0 0 0 1 0 0");
    let object = format!("I\n800\nOBJ\n{triangle}\nIDX 0\nIDX 1\nIDX 2\nTRIS 0 3\n");
    folder.write("dark.obj", &object);
    folder.write("lit.obj", object + "LIGHT_NAMED beacon 0 -500 0\n");
    for options in ["", "--azimuth 10", "--turntable 2"] {
        let [dark, lit] =
            ["dark", "lit"].map(|name| folder.run(&format!("render {name}.obj -o - --size 32x32 {options}")));
        assert!(dark == lit, "{options}");
    }
}
