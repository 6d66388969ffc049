//! Bad input gets an exit status, a message that names the cause, and harms nothing.

use super::*;

/// Each case is a command, and a part of its message. `old.png` and `old.csv` must survive.
fn assert_refused(status: i32, cases: &[(&str, &str)]) {
    let folder = Folder::new();
    folder.write("old.png", "old");
    folder.write("old.csv", "old");
    folder.write("range.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n");
    folder.write("number.obj", "v 0 0 0\nv 1 one 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("empty.obj", "");
    folder.write("none.json", "[]");
    folder.write("cut.json", "[\n{\"eye\": [0, 0");
    folder.write("partial.json", r#"[{"eye": [0,0,1], "target": [0,0,0], "up": [0,1,0], "near": 1}]"#);
    folder
        .write("blind.json", r#"[{"eye": [0,0,1], "target": [0,0,1], "up": [0,1,0], "fov": 9, "near": 1}]"#);
    let before = folder.names();
    for (arguments, cause) in cases {
        let output = folder.command(arguments).output().unwrap();
        let said = format!("{arguments}: {}", messages(&output));
        assert_eq!(output.status.code(), Some(status), "{said}");
        assert!(messages(&output).contains(cause) && output.stdout.is_empty(), "{said}");
        assert_eq!(folder.names(), before, "{said}");
        assert_eq!([folder.text("old.png"), folder.text("old.csv")], ["old"; 2], "{said}");
        assert_eq!(folder.text("squares.obj"), SQUARES, "{said}");
    }
}

#[test]
fn files_that_cannot_be_read_or_written() {
    assert_refused(
        1,
        &[
            ("render absent.obj -o old.png", "absent.obj"),
            ("render range.obj -o old.png", "range.obj:4"),
            ("render number.obj -o old.png", "number.obj:2"),
            ("render empty.obj -o old.png", "no geometry"),
            ("render demo:absent -o old.png", "still-life"),
            ("render demo:still-life squares.obj -o old.png", "cannot be combined"),
            ("render squares.obj --set sim/absent=1 -o old.png", "sim/absent"),
            ("render squares.obj --lod 7 -o old.png", "level of detail 7"),
            ("render squares.obj -o absent/new.png", "cannot write absent/new.png"),
            ("render squares.obj -o old.png/new.png", "cannot write old.png/new.png"),
            ("render squares.obj -o . --format png", "cannot write ."),
            ("render 'new\u{1b}[2J.obj' -o old.png", "new\\u{1b}[2J.obj"),
            ("bench absent.obj --timings old.csv", "absent.obj"),
            ("bench squares.obj --timings old.csv --json absent/new.json", "cannot write absent/new.json"),
            ("bench squares.obj --timings old.csv --save-frames old.png", "cannot write old.png"),
            ("bench squares.obj --timings old.csv --cameras absent.json", "absent.json"),
            ("bench squares.obj --timings old.csv --cameras none.json", "no cameras"),
            ("bench squares.obj --timings old.csv --cameras cut.json", "line 2"),
            ("bench squares.obj --timings old.csv --cameras partial.json", "`fov`"),
            (
                "bench squares.obj --timings old.csv --cameras blind.json",
                "frame 0: the camera's eye and target",
            ),
        ],
    );
}

#[test]
fn values_that_make_no_picture() {
    let cases = [
        ("--size 0x10", "from 1 to 30000"),
        ("--size 99999999999x1", "from 1 to 30000"),
        ("--size 640", "WIDTHxHEIGHT"),
        ("--eye 1,2,3 --target 1,2,3", "the same point"),
        ("--eye 0,0,3 --target 0,0,0 --up z", "line of sight"),
        ("--eye 1e200,0,0", "finite"),
        ("--eye nan,0,0", "three finite numbers"),
        ("--target 1,2", "three finite numbers"),
        ("--up 0,0,0", "zero"),
        ("--fov 180", "between 0 and 180"),
        ("--near -1", "above 0"),
        ("--zoom 0", "above 0"),
        ("--elevation 91", "-90 to 90"),
        ("--aa 0", "1..=64"),
        ("--threads 0", "from 1 to"),
        ("--opacity 1.5", "from 0 to 1"),
        ("--background red", "#RRGGBB"),
        ("--section 0,0,0", "a point and a direction"),
        ("--sort bubble", "radix"),
        ("--sort radix,delta", "--compare"),
    ];
    for command in ["render squares.obj -o old.png", "bench squares.obj --timings old.csv"] {
        let commands = cases.map(|(options, cause)| (format!("{command} {options}"), cause));
        assert_refused(2, &commands.each_ref().map(|(command, cause)| (command.as_str(), *cause)));
    }
}

#[test]
fn outputs_that_cannot_be_meant() {
    assert_refused(
        2,
        &[
            ("render squares.obj", "--output"),
            ("render squares.obj -o new.webp", ".png"),
            ("render squares.obj -o new.jpg --background transparent", "cannot be transparent"),
            ("render squares.obj -o new.jpg --turntable 3", "{frame}"),
            ("render squares.obj -o '{frame}.png'", "--turntable"),
            ("render squares.obj -o '{name}.png'", "{model}"),
            ("render squares.obj -o new.gif --size 20000x20000", "at most"),
            ("render squares.obj -o ./squares.obj --format png", "is an input"),
            ("bench squares.obj --timings squares.obj", "is an input"),
            ("bench squares.obj --timings old.csv --json old.csv", "two kinds"),
            ("bench squares.obj --frames 0", "--frames"),
            ("bench squares.obj --cameras none.json --fov 20", "cannot be used with"),
        ],
    );
}
