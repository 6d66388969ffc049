//! The whole viewer but for its window: polls go in, and pictures and files come out.

use std::{fs, sync::Mutex, time::Instant};

use impasto::{Framebuffer, Renderer, glam::DVec2, timing::CameraPath};
use tempfile::TempDir;

use super::{
    input::{Button, Key, KeyEvent, Mouse, Poll},
    *,
};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const SQUARE: &str = "o lid\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";
const TRIANGLE: &str = "v -1 -1 0\nv 3 -1 0\nv 1 1 0\nf 1 2 3\n";

/// Keeps what the viewer says.
#[derive(Default)]
struct Listener(Mutex<String>);

impl Host for Listener {
    fn pose(&self, _: &mut Subject) -> Result<()> {
        Ok(())
    }

    fn aim(&self, subject: &Subject, aspect: f64) -> Result<(Camera, DVec3)> {
        Ok((subject.camera(aspect), subject.scene().up))
    }

    fn command(&self, _: &Subject, _: &View, output: &Path) -> String {
        format!("render {}", output.display())
    }

    fn say(&self, message: &str) {
        self.0.lock().unwrap().push_str(message);
    }

    fn is_interrupted(&self) -> bool {
        false
    }
}

struct Rig {
    app: App,
    listener: Arc<Listener>,
    folder: TempDir,
    size: Option<Size>,
}

impl Rig {
    /// Shows `text` as a.obj, with no figures over it.
    fn open(text: &str, adjust: impl FnOnce(&mut Launch)) -> Self {
        let (folder, listener) = (tempfile::tempdir().unwrap(), Arc::new(Listener::default()));
        let model = folder.path().join("a.obj");
        fs::write(&model, text).unwrap();
        let mut launch = Launch {
            models: vec![model],
            size: size(),
            settings: Settings::default(),
            samples_at_rest: 1,
            timings: None,
            watch: false,
            font_scale: 1.0,
            folder: folder.path().into(),
        };
        adjust(&mut launch);
        let mut rig =
            Self { app: App::start(launch, listener.clone()), listener, folder, size: Some(size()) };
        rig.press(Key::Char('Q'));
        rig.until("the first frame", |rig| !rig.app.title().contains("loading"));
        rig
    }

    fn poll(&mut self, keys: Vec<KeyEvent>, mouse: Mouse) {
        self.app.handle(&Poll { size: self.size, focused: true, keys, mouse });
    }

    fn press(&mut self, key: Key) {
        self.poll(vec![KeyEvent::Down(key), KeyEvent::Up(key)], Mouse::default());
    }

    fn drag(&mut self, button: Button, from: DVec2, to: DVec2) {
        self.poll(vec![], Mouse { position: from, button: Some(button), notches: 0.0 });
        self.poll(vec![], Mouse { position: to, button: None, notches: 0.0 });
    }

    fn until(&mut self, what: &str, mut holds: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
            self.app.wait().unwrap();
            self.poll(vec![], Mouse::default());
        }
    }

    fn until_said(&mut self, words: &str) {
        self.until(words, |rig| rig.listener.0.lock().unwrap().contains(words));
        self.listener.0.lock().unwrap().clear();
    }

    /// Waits until the window shows `expected`, above where the notices are.
    fn until_shown(&mut self, what: &str, expected: &Framebuffer) {
        let top = ..expected.pixels().len() * 2 / 3;
        self.until(what, |rig| rig.app.show(|picture| picture.pixels()[top] == expected.pixels()[top]));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

fn size() -> Size {
    Size::new(320, 480).unwrap()
}

/// A picture of one OBJ text from the camera that frames another.
fn picture(text: &str, framed_for: &str, samples: u32) -> Framebuffer {
    let [scene, framed] =
        [text, framed_for].map(|text| impasto::load::from_bytes(text.as_bytes(), "a.obj").unwrap().scene);
    let camera = Camera::framing(framed.bounds(), framed.up, size().aspect());
    let mut picture = Framebuffer::new(size());
    Renderer::default()
        .render(&scene, &camera, &Settings { samples, ..Settings::default() }, &mut picture)
        .unwrap();
    picture
}

#[test]
fn the_overlay_leaves_no_trace() {
    let mut rig = Rig::open(SQUARE, |_| {});
    let plain = picture(SQUARE, SQUARE, 1);
    for key in ['Q', 'H', 'H', 'Q'] {
        rig.app.show(|_| ());
        rig.press(Key::Char(key));
    }
    assert!(rig.app.show(|shown| *shown == plain));
    rig.press(Key::Char('H'));
    assert!(rig.app.show(|shown| *shown != plain));
}

#[test]
fn a_still_view_is_refined_once_and_then_left_alone() {
    let mut rig = Rig::open(SQUARE, |launch| {
        launch.samples_at_rest = 4;
        launch.timings = Some(launch.folder.join("frames.csv"));
    });
    rig.until_shown("a smooth picture", &picture(SQUARE, SQUARE, 4));
    assert_eq!(fs::read_to_string(rig.path("frames.csv")).unwrap().lines().count(), 2);
}

#[test]
fn recordings_and_screenshots_are_finished_on_closing() {
    let mut rig = Rig::open(SQUARE, |_| {});
    fs::write(rig.path("a-001.png"), "earlier").unwrap();
    rig.press(Key::Char('T'));
    rig.press(Key::Char('J'));
    rig.until("three frames", |rig| {
        rig.drag(Button::Left, DVec2::ZERO, DVec2::splat(5.0));
        fs::read_to_string(rig.path("a-001-timings.csv")).unwrap().lines().count() > 3
    });
    rig.press(Key::Function(12));
    rig.app.finish().unwrap();

    let path = |name| rig.folder.path().join(name);
    assert_eq!(CameraPath::read(&path("a-001-cameras.json")).unwrap().shots.len(), 3);
    assert_eq!(fs::read_to_string(path("a-001.png")).unwrap(), "earlier");
    assert_eq!(image::image_dimensions(path("a-002.png")).unwrap(), (size().width(), size().height()));
}

#[test]
fn a_click_names_the_face() {
    let mut rig = Rig::open(SQUARE, |_| {});
    let middle = DVec2::new(160.0, 240.0);
    rig.drag(Button::Left, middle, middle);
    rig.until_said("object lid, material (unnamed), face 1, at 0.00");
}

#[test]
fn watching_keeps_the_camera_and_outlasts_bad_saves() {
    let mut rig = Rig::open(SQUARE, |launch| launch.watch = true);
    let cut_short = format!("{SQUARE}f 1 2 3");
    for (text, complaint) in [("v 0 0 0\nf 1 2 9\n", "a.obj"), ("v 0 0 0\n", "half"), (&cut_short, "half")] {
        fs::write(rig.path("a.obj"), text).unwrap();
        rig.until_said(complaint);
        rig.until_shown("the old model", &picture(SQUARE, SQUARE, 1));
    }
    fs::write(rig.path("a.obj"), TRIANGLE).unwrap();
    rig.until_shown("the new model", &picture(TRIANGLE, SQUARE, 1));
}

#[test]
fn arrows_step_through_the_folder_and_past_a_broken_file() {
    let mut rig = Rig::open(SQUARE, |_| {});
    fs::write(rig.path("b.obj"), "v 0 0 0\nf 1 2 9\n").unwrap();
    fs::write(rig.path("c.obj"), TRIANGLE).unwrap();
    rig.press(Key::Right);
    rig.until_said("b.obj");
    rig.press(Key::Right);
    rig.until_shown("the third model", &picture(TRIANGLE, TRIANGLE, 1));
    assert!(rig.app.title().starts_with("c.obj"));
}

#[test]
fn no_input_upsets_it_on_any_model_at_any_size() {
    let [tiny, huge] =
        ["e-9", "e12"].map(|power| format!("v 0 0 0\nv 1{power} 0 0\nv 0 1{power} 0\nf 1 2 3\n"));
    let keys: Vec<_> = keys::bindings().map(|(key, ..)| key).chain([Key::Forward, Key::PageUp]).collect();
    for (seed, text) in
        (0..).zip([SQUARE, "v 1 2 3\np 1\n", "v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n", &tiny, &huge])
    {
        let (mut rig, mut random) = (Rig::open(text, |_| {}), fastrand::Rng::with_seed(seed));
        for step in 0..300 {
            let position = DVec2::new(random.f64(), random.f64()) * 400.0 - 100.0;
            match random.u8(..6) {
                0 => rig.size = Size::new(random.u32(..16).pow(2), random.u32(..16).pow(2)).ok(),
                1 => rig.poll(vec![], Mouse { position, button: None, notches: random.i8(..).into() }),
                2 => rig.drag(Button::Left, position, position),
                3 => rig.drag(
                    [Button::Left, Button::Middle, Button::Right][step % 3],
                    position,
                    position.perp(),
                ),
                _ => rig.press(*random.choice(&keys).unwrap()),
            }
            if step % 4 == 0 {
                rig.app.wait().unwrap();
                rig.app.show(|_| ());
            }
        }
        rig.app.finish().unwrap();
    }
}
