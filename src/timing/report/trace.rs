//! Every frame in Chrome's Trace Event format, which Perfetto opens.
//!
//! Each run is a track, and each frame a slice on it, with its counters as arguments. Tiles go
//! through the stages side by side, so a frame's stages are its shares of time, laid end to end.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    time::Duration,
};

use serde::Serializer;
use serde_json::{Value, json};

use super::Report;
use crate::timing::Lap;

const PROCESS: u32 = 1;

impl Report<'_> {
    /// Writes a Chrome trace of every frame.
    pub fn write_trace(&self, out: &mut impl Write) -> io::Result<()> {
        let tracks = (1..).zip(self.runs).flat_map(|(track, run)| {
            let frames = run.laps.iter().enumerate().flat_map(move |(frame, lap)| slices(track, frame, lap));
            [label("thread_name", track, &run.name())].into_iter().chain(frames)
        });
        let events = [label("process_name", 0, &self.heading())].into_iter().chain(tracks);
        out.write_all(br#"{"displayTimeUnit":"ms","traceEvents":"#)?;
        serde_json::Serializer::new(&mut *out).collect_seq(events)?;
        writeln!(out, "}}")
    }
}

fn label(kind: &str, track: u32, name: &str) -> Value {
    json!({ "ph": "M", "name": kind, "pid": PROCESS, "tid": track, "args": { "name": name } })
}

fn slices(track: u32, frame: usize, lap: &Lap) -> Vec<Value> {
    // Whole microseconds, so that no reader's rounding makes a stage stick out of its frame.
    let slice = |name: &str, start: Duration, end: Duration| {
        let (start, end) = (start.as_micros() as u64, end.as_micros() as u64);
        json!({ "ph": "X", "name": name, "pid": PROCESS, "tid": track, "ts": start, "dur": end - start })
    };
    let frame_end = lap.start + lap.stats.total;
    let mut whole = slice("frame", lap.start, frame_end);
    whole["args"] = json!(BTreeMap::from_iter(lap.stats.counts.named()));
    whole["args"]["frame"] = frame.into();
    whole["args"]["sort_used"] = lap.stats.sort.to_string().into();
    let (mut slices, mut start) = (vec![whole], lap.start);
    for (stage, time) in lap.stats.times.named().into_iter().filter(|(_, time)| !time.is_zero()) {
        let end = frame_end.min(start + time);
        slices.push(slice(stage, start, end));
        start = end;
    }
    slices
}
