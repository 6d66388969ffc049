//! Drives the real window. Each test starts an X server of its own, so they need `Xvfb` and `xdotool`:
//!
//!     cargo test --test window -- --ignored

#![cfg(target_os = "linux")]

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, ExitStatus, Stdio},
    sync::atomic::{AtomicU32, Ordering},
    thread,
    time::{Duration, Instant},
};

use tempfile::TempDir;

const SCREEN: (usize, usize) = (800, 600);
/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
const SORTS: [&str; 9] =
    ["auto", "radix", "delta", "parallel-delta", "hierarchical", "radix16", "linked", "std", "none"];

/// A process that ends with the test.
struct Process(Child);

impl Process {
    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(None) = self.0.try_wait() {
            self.signal("TERM");
            self.0.wait().unwrap();
        }
    }
}

/// The viewer, filling a screen of its own and writing to a folder of its own.
struct Desktop {
    viewer: Process,
    _server: Process,
    display: String,
    window: String,
    folder: TempDir,
}

impl Desktop {
    fn open(arguments: &[&str]) -> Self {
        static OPENED: AtomicU32 = AtomicU32::new(0);
        let number = 1000 + std::process::id() % 5000 * 10 + OPENED.fetch_add(1, Ordering::Relaxed);
        let (display, size) = (format!(":{number}"), format!("{}x{}", SCREEN.0, SCREEN.1));
        let folder = tempfile::tempdir().unwrap();

        let mut server = Command::new("Xvfb");
        server.args([&display, "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0"]);
        server.arg(format!("{size}x24")).arg("-fbdir").arg(folder.path()).stdout(Stdio::piped());
        let mut server = Process(server.spawn().expect("Xvfb is installed"));
        let ready = BufReader::new(server.0.stdout.take().unwrap()).lines().next();
        assert!(ready.is_some(), "Xvfb did not start on {display}");

        let mut viewer = Command::new(env!("CARGO_BIN_EXE_impasto"));
        viewer.args(["--size", &size]).args(arguments).env("DISPLAY", &display).current_dir(&folder);
        let viewer =
            Process(viewer.stderr(File::create(folder.path().join("log")).unwrap()).spawn().unwrap());

        let mut desktop = Self { viewer, _server: server, display, window: String::new(), folder };
        desktop.window = until("a window", || desktop.try_xdotool("search --name impasto"));
        desktop.xdotool("mousemove 500 300");
        desktop.expect_title("the first frame", |title| !title.contains("loading"));
        desktop
    }

    fn try_xdotool(&self, commands: &str) -> Option<String> {
        let mut xdotool = Command::new("xdotool");
        let output = xdotool.args(commands.split(' ')).env("DISPLAY", &self.display).output();
        let output = output.expect("xdotool is installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn xdotool(&self, commands: &str) -> String {
        self.try_xdotool(commands)
            .unwrap_or_else(|| panic!("xdotool {commands} failed: {}", self.read("log")))
    }

    fn expect_title(&self, what: &str, holds: impl Fn(&str) -> bool) {
        until(what, || holds(&self.xdotool(&format!("getwindowname {}", self.window))).then_some(()));
    }

    /// Returns once the viewer has read all that went before, which a change of sort shows.
    fn catch_up(&self) {
        for (key, sort) in [(2, "radix"), (1, "auto")] {
            self.xdotool(&format!("key {key}"));
            self.expect_title(sort, |title| title.contains(&format!("sort: {sort}")));
        }
    }

    fn drag(&self, button: u8) {
        // The pointer is polled, so a press or a release that came with a move could be seen at either end of it.
        for step in [
            "mousemove 500 300",
            &format!("mousedown {button}"),
            "mousemove 620 360",
            &format!("mouseup {button}"),
        ] {
            self.xdotool(step);
            self.catch_up();
        }
    }

    /// The pixels of a band across the middle of the screen, clear of the overlay.
    fn picture(&self) -> Vec<u32> {
        let dump = fs::read(self.path("Xvfb_screen0")).unwrap();
        let (pixels, _) = dump[dump.len() - SCREEN.0 * SCREEN.1 * 4..].as_chunks();
        let rows = pixels.chunks(SCREEN.0).skip(150).take(300);
        rows.flat_map(|row| &row[320..]).map(|&pixel| u32::from_ne_bytes(pixel) & 0xff_ffff).collect()
    }

    /// Does something, and waits until a fiftieth of the picture is different.
    fn expect_change(&self, what: &str, action: impl FnOnce()) {
        let before = self.picture();
        action();
        let changed = || self.picture().iter().zip(&before).filter(|(now, then)| now != then).count();
        until(what, || (changed() > before.len() / 50).then_some(()));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn exit_status(&mut self) -> ExitStatus {
        until("the viewer to end", || self.viewer.0.try_wait().unwrap())
    }

    fn resident_kilobytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.viewer.0.id())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim_end_matches("kB").trim().parse().unwrap()
    }
}

fn until<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn keys_switch_the_sort_and_escape_quits() {
    let mut desktop = Desktop::open(&[]);
    for (index, sort) in SORTS.iter().enumerate().rev() {
        desktop.xdotool(&format!("key {}", index + 1));
        desktop.expect_title(sort, |title| title == format!("demo:still-life - sort: {sort} - impasto"));
    }
    desktop.xdotool("key Escape");
    assert!(desktop.exit_status().success());
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn drags_the_wheel_and_the_overlap_key_change_the_picture() {
    // Without refinement, nothing but the action changes the picture.
    let desktop = Desktop::open(&["--aa", "1"]);
    desktop.expect_change("the overlap tests to stop", || _ = desktop.xdotool("key o"));
    for (button, what) in [(1, "an orbit"), (2, "a pan"), (3, "a zoom")] {
        desktop.expect_change(what, || desktop.drag(button));
    }
    desktop.expect_change("the wheel's zoom", || _ = desktop.xdotool("click 4"));
    desktop.expect_change("the model to be framed", || _ = desktop.xdotool("key Return"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn recordings_appear_and_survive_an_interrupt() {
    let mut desktop = Desktop::open(&[]);
    desktop.xdotool("key t key j");
    desktop.drag(1);
    let timings = "demo-still-life-001-timings.csv";
    until("rows of timings", || (desktop.read(timings).lines().count() > 3).then_some(()));
    desktop.viewer.signal("INT");
    assert_eq!(desktop.exit_status().code(), Some(130));

    let mut capture = csv::Reader::from_path(desktop.path(timings)).unwrap();
    assert!(capture.headers().unwrap().iter().any(|name| name == "total_ms"));
    assert!(capture.records().all(|row| row.is_ok()));
    assert!(desktop.read("log").contains(&format!("frames to {}", desktop.path(timings).display())));
    let cameras = impasto::timing::CameraPath::read(&desktop.path("demo-still-life-001-cameras.json"));
    assert!(cameras.unwrap().shots.len() > 1);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_printed_commands_write_the_same_files() {
    let mut desktop = Desktop::open(&["--aa", "1"]);
    desktop.drag(1);
    desktop.xdotool("key e key c key bracketright key v key o key F2 key F3 key F12 key Escape");
    assert!(desktop.exit_status().success());

    let log = desktop.read("log");
    let commands: Vec<_> = log.lines().filter_map(|line| line.strip_prefix("impasto ")).collect();
    assert_eq!(commands.len(), 3, "{log}");
    for (command, extension) in commands.into_iter().zip(["svg", "pdf", "png"]) {
        let (name, elsewhere) = (format!("demo-still-life-001.{extension}"), tempfile::tempdir().unwrap());
        let mut render = Command::new(env!("CARGO_BIN_EXE_impasto"));
        assert!(
            render.args(shlex::split(command).unwrap()).current_dir(&elsewhere).status().unwrap().success()
        );
        let [saved, again] =
            [desktop.path(&name), elsewhere.path().join(&name)].map(|path| fs::read(path).unwrap());
        assert!(saved == again, "{command}");
    }
}

/// `IMPASTO_SEED` chooses other input.
#[test]
#[ignore = "needs Xvfb and xdotool"]
fn random_input_neither_panics_nor_grows_memory() {
    let seed = std::env::var("IMPASTO_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    let mut desktop = Desktop::open(&[]);
    let memory = [(); 8].map(|()| {
        let batch: Vec<_> = (0..400).map(|_| random_input(&mut random, &desktop.window)).collect();
        desktop.xdotool(&batch.join(" "));
        desktop.xdotool(&format!("windowsize {} {} {} mousemove 0 0", desktop.window, SCREEN.0, SCREEN.1));
        desktop.catch_up();
        desktop.resident_kilobytes()
    });
    desktop.xdotool("key Escape");
    assert!(desktop.exit_status().success(), "seed {seed}: {}", desktop.read("log"));

    // Buffers come and go with the settings, by a factor of two. A leak would raise the floor.
    println!("seed {seed}: memory went {memory:?} kB");
    let (early, late) = memory.split_at(memory.len() / 2);
    assert!(*late.iter().min().unwrap() < early.iter().max().unwrap() * 2);
}

/// Any key but Escape and those that change the model, whose size would hide a leak.
/// Keys go to the window under the pointer, so the pointer ends up in its corner.
fn random_input(random: &mut fastrand::Rng, window: &str) -> String {
    const NAMED: &str = "Return Tab space Up Prior Next F2 F3 F5 F12 plus minus comma period slash semicolon \
                         bracketleft bracketright question";
    let (x, y) = (random.usize(..SCREEN.0), random.usize(..SCREEN.1));
    let (button, back) = (random.u8(1..=3), "sleep 0.01 mousemove 0 0");
    let inside = format!("windowsize {window} 400 300 mousemove {} {}", x / 2, y / 2);
    match random.u8(..20) {
        0 => format!("windowsize {window} {} {} {back}", x + 1, y + 1),
        1 => format!("windowsize {window} {} {} {back}", x % 3 + 1, y % 3 + 1),
        2..=3 => format!("{inside} click {} {back}", random.u8(4..=5)),
        4..=6 => format!("mousedown {button} sleep 0.01 mousemove {x} {y} mouseup {button} {back}"),
        7 => format!("{inside} mousedown 1 sleep 0.02 mouseup 1 {back}"),
        8..=11 => format!("key {}", random.choice(NAMED.split(' ').collect::<Vec<_>>()).unwrap()),
        _ => format!("key {}", random.alphanumeric()),
    }
}

#[test]
fn with_no_display_the_viewer_names_the_render_command() {
    let output = Command::new(env!("CARGO_BIN_EXE_impasto")).env_remove("DISPLAY").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(message.contains("no display") && message.contains("impasto render"), "{message}");
}
