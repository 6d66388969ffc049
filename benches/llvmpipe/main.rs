//! The painter beside Mesa's llvmpipe, the z-buffer that a machine without a GPU has today.
//!
//! `cargo bench --bench llvmpipe -- [MODEL…]` times built-in scenes, or the models named. The two take
//! turns on one path, and each ratio is the median of the rounds. `--help` lists the options.

mod batches;
mod peer;

use std::{path::PathBuf, time::Instant};

use anyhow::Result;
use clap::Parser;
use impasto::{
    Camera, Cull, Framebuffer, InstructionSet, Renderer, Settings, Size, Sort, Subject,
    timing::{CameraPath, Route},
};

use crate::peer::{Llvmpipe, Upload};

const BUILT_IN: [&str; 4] = ["demo:still-life", "demo:monsters", "demo:crowd-100000", "demo:crowd-1000000"];

#[derive(Parser)]
struct Options {
    /// Model files or demo:NAME, each timed on its own
    #[arg(default_values = BUILT_IN)]
    models: Vec<PathBuf>,
    /// Follow these cameras instead of an orbit
    #[arg(long)]
    cameras: Option<PathBuf>,
    #[arg(long, default_value = "1920x1080")]
    size: Size,
    #[arg(long, default_value_t = 24)]
    frames: u32,
    #[arg(long, default_value_t = 3)]
    rounds: usize,
    /// Unless this is back, llvmpipe draws both sides
    #[arg(long, default_value = "back")]
    cull: Cull,
    #[arg(long, default_value = "auto")]
    sort: Sort,
    /// Below 1, llvmpipe blends without sorting, which is wrong and quick
    #[arg(long, default_value_t = 1.0)]
    opacity: f32,
    #[arg(long, default_value = "best")]
    instructions: InstructionSet,
    /// Write each side's last frame here, to see that they draw the same
    #[arg(long)]
    pictures: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let peer = Llvmpipe::new(options.size)?;
    println!("{}, {} threads, {}", peer.version(), rayon::current_num_threads(), options.size);
    let mut product = 1.0;
    for model in &options.models {
        product *= race(&peer, &Subject::open(std::slice::from_ref(model), &|_| {})?, &options)?;
    }
    println!("geometric mean {:.2}x", product.powf(1.0 / options.models.len() as f64));
    Ok(())
}

/// Prints one model's line, and returns how many times faster the painter is.
fn race(peer: &Llvmpipe, subject: &Subject, options: &Options) -> Result<f64> {
    let path = match &options.cameras {
        Some(file) => CameraPath::read(file)?,
        None => Route::Orbit.from(subject.camera(options.size.aspect()), options.frames),
    };
    let cameras: Vec<Camera> = path.shots.iter().map(|shot| shot.camera).collect();
    let mut settings =
        Settings { sort: options.sort, instructions: options.instructions, ..Settings::default() };
    (settings.geometry.cull, settings.geometry.opacity) = (options.cull, options.opacity);
    let upload = Upload::new(peer, subject.scene(), &cameras[0], &settings);
    let (mut renderer, mut picture) = (Renderer::default(), Framebuffer::new(options.size));

    let mut rounds = Vec::new();
    for _ in 0..=options.rounds {
        let start = Instant::now();
        cameras.iter().for_each(|camera| upload.draw(camera));
        let theirs = start.elapsed();
        for camera in &cameras {
            renderer.render(subject.scene(), camera, &settings, &mut picture)?;
        }
        rounds.push(
            [theirs, start.elapsed() - theirs].map(|time| time.as_secs_f64() * 1e3 / cameras.len() as f64),
        );
    }
    // The first round warms both up.
    let timed = &mut rounds[1..];
    timed.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    let ([theirs, ours], name) = (timed[timed.len() / 2], subject.name());
    println!("{name:24} llvmpipe {theirs:7.1} ms  impasto {ours:6.1} ms  {:5.2}x", theirs / ours);

    if let Some(folder) = &options.pictures {
        let stem = name.replace(':', "-");
        peer.picture().save(folder.join(format!("{stem}.llvmpipe.png")))?;
        picture.to_image().save(folder.join(format!("{stem}.impasto.png")))?;
    }
    Ok(theirs / ours)
}
