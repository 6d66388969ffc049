//! Signals, pipes and files that stop growing.

use std::{
    process::{Child, Stdio},
    thread,
    time::Duration,
};

use super::*;

/// Sends a signal once the folder has a name that starts with `prefix`, and returns the exit status.
fn interrupt(folder: &Folder, mut child: Child, prefix: &str, signal: &str) -> Option<i32> {
    while !folder.names().iter().any(|name| name.starts_with(prefix)) {
        assert_eq!(child.try_wait().unwrap(), None, "it ended before writing {prefix}");
        thread::sleep(Duration::from_millis(2));
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    child.wait().unwrap().code()
}

#[test]
fn ctrl_c_keeps_the_frames_timed_so_far() {
    let folder = Folder::new();
    let mut command = folder.command("bench squares.obj --frames 100000 --timings t.csv --save-frames .");
    assert_eq!(
        interrupt(&folder, command.stdout(Stdio::null()).spawn().unwrap(), "0001.png", "INT"),
        Some(130)
    );
    let pictures = folder.names().iter().filter(|name| name.ends_with(".png")).count();
    assert_eq!(folder.column("t.csv", "splits").len(), pictures);
    assert!(pictures < 100_000);
}

#[test]
fn neither_ctrl_c_nor_a_scheduler_leaves_part_of_a_picture() {
    let folder = Folder::new();
    let before = folder.names();
    for signal in ["INT", "TERM"] {
        let child = folder.command("render squares.obj --turntable 10000 -o turn.png").spawn().unwrap();
        assert_eq!(interrupt(&folder, child, ".impasto-", signal), Some(130));
        assert_eq!(folder.names(), before);
    }
}

#[test]
fn a_closed_pipe_fails_quietly() {
    let folder = Folder::new();
    for arguments in [
        "render squares.obj --size 64x64 -o -",
        "render squares.obj --size 64x64 -o - --format jpeg",
        "render squares.obj --size 64x64 -o - --format gif",
        "render squares.obj --size 64x64 -o - --turntable 3",
        "bench squares.obj --size 64x64 --frames 1",
        "bench squares.obj --size 64x64 --frames 1 --timings -",
        "bench squares.obj --size 64x64 --frames 300 --timings - --json s.json",
        "bench squares.obj --size 64x64 --frames 300 --trace -",
        "completions bash",
        "man",
    ] {
        // Unlike a pipe's, a socket's end stays shut even if another test's child inherits it.
        let (ours, theirs) = std::os::unix::net::UnixStream::pair().unwrap();
        ours.shutdown(std::net::Shutdown::Both).unwrap();
        let output = folder.command(arguments).stdout(std::os::fd::OwnedFd::from(theirs)).output().unwrap();
        assert_eq!((output.status.code(), messages(&output).as_str()), (Some(1), ""), "{arguments}");
    }
    assert!(folder.path("s.json").exists());
}

/// A limit on the size of files fails a write as a full disk does.
#[test]
fn a_file_that_cannot_grow_leaves_the_old_one() {
    let folder = Folder::new();
    for (arguments, name) in [
        ("render demo:still-life --size 160x90 -o", "old.png"),
        ("render demo:still-life --size 160x90 -o", "old.jpg"),
        ("render demo:still-life --size 160x90 --turntable 2 -o", "old.gif"),
        ("bench squares.obj --size 64x64 --timings", "old.csv"),
        ("bench squares.obj --size 64x64 --report", "old.html"),
    ] {
        folder.write(name, "old");
        let before = folder.names();
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {arguments} {name}");
        let output =
            Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder.path("")).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{name}: {}", messages(&output));
        assert!(messages(&output).contains(&format!("cannot write {name}")), "{}", messages(&output));
        assert_eq!((folder.text(name).as_str(), folder.names()), ("old", before));
    }
}
