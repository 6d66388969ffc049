//! The program, run as a user runs it.

mod bad_input;
mod batch;
mod bench;
mod drawings;
mod info;
mod render;
#[cfg(unix)]
mod unix;

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use image::RgbaImage;

const PROGRAM: &str = env!("CARGO_BIN_EXE_impasto");

/// Two squares that face +Z: the first spans ±1 at z = 0, and the second ±0.25 at z = 1.
const SQUARES: &str = "mtllib squares.mtl
v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0
v -.25 -.25 1\nv .25 -.25 1\nv .25 .25 1\nv -.25 .25 1
usemtl red\nf 1 2 3 4\nusemtl blue\nf 5 6 7 8\n";
const MATERIALS: &str = "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n";
/// From here the first square spans the middle 32 pixels, and the second the middle 16.
const FRONT: &str = "--size 64x64 --eye 0,0,2 --target 0,0,0 --fov 90 --shade unlit --aa 1";

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A working folder that holds squares.obj.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("squares.obj", SQUARES);
        folder.write("squares.mtl", MATERIALS);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// The rows of a CSV file's column.
    fn column(&self, name: &str, heading: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        let column = reader.headers().unwrap().iter().position(|found| found == heading).expect(heading);
        reader.records().map(|row| row.unwrap()[column].to_owned()).collect()
    }

    /// Every name in the folder, hidden ones too.
    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("")).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    /// The program, with arguments that are split and unquoted as a shell would.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.path("")).env_remove("DISPLAY");
        command
    }

    /// Runs the program, which must succeed, for its standard output.
    fn run(&self, arguments: &str) -> Vec<u8> {
        let output = self.command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", messages(&output));
        output.stdout
    }

    /// Renders squares.obj with `options`.
    fn render(&self, options: &str) -> RgbaImage {
        image::load_from_memory(&self.run(&format!("render squares.obj -o - {options}")))
            .unwrap()
            .into_rgba8()
    }
}

fn messages(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn count(picture: &RgbaImage, colour: [u8; 4]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == colour).count()
}

#[test]
fn completions_and_manual_pages_know_the_options() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish"] {
        assert!(
            String::from_utf8(folder.run(&format!("completions {shell}"))).unwrap().contains("turntable")
        );
    }
    folder.run("man pages");
    assert!(folder.text("pages/impasto-render.1").contains("turntable"));
    assert!(String::from_utf8(folder.run("man")).unwrap().contains(".TH impasto 1"));
}
