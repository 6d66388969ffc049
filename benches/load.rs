//! Loading beside tobj: `cargo bench --bench load [-- MODEL.obj…]`.
//!
//! With no model it times a bumpy sheet of a million triangles. Each figure is the best of several
//! runs, taken in turns so that both sides meet the same noise.

use std::{
    fs::File,
    hint::black_box,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    time::Instant,
};

const RUNS: usize = 7;
const SHEET_SIDE: usize = 708;

fn main() -> io::Result<()> {
    let mut models: Vec<PathBuf> =
        std::env::args().skip(1).filter(|a| !a.starts_with('-')).map(Into::into).collect();
    let folder = tempfile::tempdir()?;
    if models.is_empty() {
        models.push(folder.path().join("sheet.obj"));
        write_sheet(&models[0])?;
    }
    models.iter().for_each(|model| compare(model));
    Ok(())
}

fn compare(model: &Path) {
    let options = tobj::LoadOptions { triangulate: true, ..Default::default() };
    let contenders: [(&str, &dyn Fn()); 3] = [
        ("tobj::load_obj", &|| drop(black_box(tobj::load_obj(model, &options).expect("tobj reads it")))),
        ("impasto::load::parse_obj", &|| {
            drop(black_box(impasto::load::parse_obj(model).expect("it parses")))
        }),
        ("impasto::load", &|| drop(black_box(impasto::load(model).expect("it loads")))),
    ];
    let mut best = [f64::INFINITY; 3];
    for _ in 0..RUNS {
        for ((_, run), best) in contenders.iter().zip(&mut best) {
            let start = Instant::now();
            run();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    println!("{}, {} threads", model.display(), rayon::current_num_threads());
    for ((name, _), seconds) in contenders.iter().zip(best) {
        println!("  {name:26} {:8.1} ms {:6.2}x", 1e3 * seconds, best[0] / seconds);
    }
}

fn write_sheet(path: &Path) -> io::Result<()> {
    let mut out = BufWriter::new(File::create(path)?);
    let grid = |side: usize| (0..side).flat_map(move |row| (0..side).map(move |column| (row, column)));
    for (row, column) in grid(SHEET_SIDE + 1) {
        let [x, z] = [column, row].map(|step| step as f64 / 100.0);
        writeln!(out, "v {x:.6} {:.6} {z:.6}", 0.2 * (3.0 * x).sin() * (2.0 * z).cos())?;
    }
    for (row, column) in grid(SHEET_SIDE) {
        let near = row * (SHEET_SIDE + 1) + column + 1;
        let far = near + SHEET_SIDE + 1;
        writeln!(out, "f {near} {far} {}\nf {near} {} {}", far + 1, far + 1, near + 1)?;
    }
    out.flush()
}
