//! Writing pictures beside the image crate, and the cost of a capture: `cargo bench --bench output`.
//!
//! Each figure is the best of several runs, taken in turns so that all meet the same noise.

use std::{io::Cursor, time::Instant};

use anyhow::Result;
use image::ImageFormat;
use impasto::{Framebuffer, Renderer, Settings, Subject, output::PictureFormat, timing::Capture};

const RUNS: usize = 15;
const CAPTURED_ROWS: u32 = 10_000;

type Encode<'a> = &'a dyn Fn(&mut Vec<u8>) -> Result<()>;

fn main() -> Result<()> {
    let (subject, settings) = (Subject::open(&[], &|_| {})?, Settings::default());
    let (mut renderer, mut picture) = (Renderer::default(), Framebuffer::new("1920x1080".parse()?));
    let camera = subject.camera(picture.size().aspect());
    let frames = (0..RUNS).map(|_| renderer.render(subject.scene(), &camera, &settings, &mut picture));
    let frames = frames.collect::<Result<Vec<_>, _>>()?;
    let frame = frames.iter().min_by_key(|frame| frame.total).expect("there are frames");
    println!("{} at {}, drawn in {:.2?}", subject.name(), picture.size(), frame.total);
    encoders(&picture)?;

    let folder = tempfile::tempdir()?;
    let (mut capture, start) = (Capture::create(&folder.path().join("frames.csv"))?, Instant::now());
    for _ in 0..CAPTURED_ROWS {
        capture.record("model.obj", &settings, picture.size(), frame)?;
    }
    let row = start.elapsed() / CAPTURED_ROWS;
    println!("  a captured row: {row:.2?}, {:.2}% of that frame", 100.0 * row.div_duration_f64(frame.total));
    Ok(())
}

fn encoders(picture: &Framebuffer) -> Result<()> {
    let contenders: [(&str, Encode<'_>); 4] = [
        ("image's PNG", &|out| Ok(picture.to_image().write_to(&mut Cursor::new(out), ImageFormat::Png)?)),
        ("PNG", &|out| Ok(PictureFormat::Png { alpha: false }.write(out, picture)?)),
        ("PNG with alpha", &|out| Ok(PictureFormat::Png { alpha: true }.write(out, picture)?)),
        ("JPEG", &|out| Ok(PictureFormat::Jpeg.write(out, picture)?)),
    ];
    let (mut file, mut results) = (Vec::new(), [(f64::INFINITY, 0); 4]);
    for _ in 0..RUNS {
        for ((_, encode), result) in contenders.iter().zip(&mut results) {
            file.clear();
            let start = Instant::now();
            encode(&mut file)?;
            *result = (result.0.min(start.elapsed().as_secs_f64()), file.len());
        }
    }
    for ((name, _), (seconds, bytes)) in contenders.iter().zip(results) {
        println!(
            "  {name:15} {:6.2} ms {:5.2}x {:5} kB",
            1e3 * seconds,
            results[0].0 / seconds,
            bytes / 1000
        );
    }
    Ok(())
}
