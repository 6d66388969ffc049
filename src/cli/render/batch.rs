//! A picture for each of many models.
//!
//! Workers are threads of their own, outside rayon's pool. A rayon task that waits takes up another,
//! which would open ever more models; a worker holds one, and fills the gaps that the others' serial
//! steps leave in the pool.

use std::{
    collections::HashMap,
    path::PathBuf,
    slice,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

use anyhow::{Context, Result, bail, ensure};
use impasto::Subject;

use super::{Job, Template};
use crate::cli::{
    Usage,
    console::{self, Progress},
    refuse_to_overwrite,
};

/// Draws every model that can be drawn, and fails if any cannot.
pub fn run(job: &Job<'_>, models: &[PathBuf], template: &Template) -> Result<()> {
    check_names(models, template)?;
    let progress = Progress::new(&format!("{} models", models.len()));
    let [next, done, failed] = [0; 3].map(AtomicUsize::new);
    let work = || {
        while let Some(model) = models.get(next.fetch_add(1, Relaxed)) {
            if let Err(error) = draw(job, model, &progress) {
                progress.aside(|| console::error(&error));
                failed.fetch_add(1, Relaxed);
            }
            progress.set((done.fetch_add(1, Relaxed) + 1) as f32 / models.len() as f32);
        }
    };
    thread::scope(|scope| {
        for _ in 0..rayon::current_num_threads().min(models.len()) {
            scope.spawn(work);
        }
    });
    let failed = failed.into_inner();
    ensure!(failed == 0, "{failed} of {} models were not drawn", models.len());
    Ok(())
}

fn draw(job: &Job<'_>, model: &PathBuf, progress: &Progress) -> Result<()> {
    let mut subject = Subject::open(slice::from_ref(model), &|_| {})?;
    for warning in subject.warnings() {
        progress.aside(|| console::warn(warning));
    }
    job.arguments.options.pose(&mut subject)?;
    job.run(&mut subject, &|_| {}).with_context(|| model.display().to_string())
}

/// No picture may take the place of another, or of its model.
fn check_names(models: &[PathBuf], template: &Template) -> Result<()> {
    let mut owners = HashMap::new();
    for model in models {
        let name = template.fill(model, 0);
        refuse_to_overwrite(&name, [model])?;
        if let Some(other) = owners.insert(name.clone(), model).filter(|&other| other != model) {
            let [other, model, name] = [other, model, &name].map(|path| path.display());
            let advice = "put {model.ext} or {folder} in the output's name";
            bail!(Usage(format!("{other} and {model} would both be drawn to {name}; {advice}")));
        }
    }
    Ok(())
}
