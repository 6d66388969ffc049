//! The thread that opens models: the first, its neighbours, and new versions of them.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{Receiver, RecvTimeoutError},
    },
    time::Duration,
};

use anyhow::{Result, ensure};
use impasto::Subject;

use super::{
    Host, Launch, folder,
    navigation::Navigator,
    pose::Poser,
    report::{Opened, Report, Reporter, Work},
    watch::{self, Watch},
};

/// How often watched files are looked at. A save counts once they have been still for this long.
const WATCH_INTERVAL: Duration = Duration::from_millis(150);

/// Asks for the model that is some `steps` on through the folder; with none, for the same one again.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub steps: isize,
    /// Of the window that the model is to be framed for.
    pub aspect: f64,
}

impl Request {
    /// Both as one, so that a held arrow key skips the models that there was no time to open.
    fn then(self, next: Self) -> Self {
        Self { steps: self.steps + next.steps, ..next }
    }
}

pub struct Loader {
    /// What was asked for last, whether or not it opened.
    arguments: Vec<PathBuf>,
    aspect: f64,
    /// What opened last.
    shown: Option<(Vec<PathBuf>, Wholeness)>,
    watch: Option<Watch>,
    host: Arc<dyn Host>,
    reporter: Reporter,
}

/// A model as it was read, before it is known to be wanted.
type Version = (Box<Opened>, Wholeness);

/// The signs that a file has been written to its end. Part of an OBJ file is often valid OBJ.
#[derive(Clone, Copy, Debug)]
struct Wholeness {
    has_faces: bool,
    ends_its_lines: bool,
}

impl Loader {
    pub fn new(launch: &Launch, host: Arc<dyn Host>, reporter: Reporter) -> Self {
        let (arguments, aspect) = (launch.models.clone(), launch.size.aspect());
        Self { arguments, aspect, shown: None, watch: launch.watch.then(Watch::default), host, reporter }
    }

    /// Opens the first model, and works on until nobody is left to make requests.
    pub fn run(mut self, requests: &Receiver<Request>) {
        let mut outcome = Some(self.open());
        loop {
            if let Some(outcome) = outcome {
                let outcome = outcome.map(|read| self.accept(read));
                self.reporter.send(Report::Opened(outcome));
            }
            outcome = match requests.recv_timeout(WATCH_INTERVAL) {
                Ok(first) => Some(self.serve(requests.try_iter().fold(first, Request::then))),
                Err(RecvTimeoutError::Timeout) => self.follow_save(),
                Err(RecvTimeoutError::Disconnected) => return,
            };
        }
    }

    fn serve(&mut self, request: Request) -> Result<Version> {
        self.aspect = request.aspect;
        if request.steps != 0 {
            self.arguments = vec![folder::neighbour(&self.arguments[0], request.steps)?];
            self.watch = self.watch.take().map(|_| Watch::default());
        }
        self.reopen()
    }

    /// Opens the model again if it was saved, unless it is being written once more.
    fn follow_save(&mut self) -> Option<Result<Version>> {
        self.watch.as_mut()?.was_saved().then_some(())?;
        let read = self.reopen().and_then(|(opened, now)| {
            let before = self.shown.as_ref().filter(|_| opened.is_reload).map_or(now, |&(_, before)| before);
            let is_whole = now.has_faces >= before.has_faces && now.ends_its_lines >= before.ends_its_lines;
            ensure!(is_whole, "{} looks half written; F5 opens it as it is", opened.subject.name());
            Ok((opened, now))
        });
        (!self.watch.as_mut()?.is_changing()).then_some(read)
    }

    fn reopen(&mut self) -> Result<Version> {
        let is_stream = |path: &PathBuf| path.as_os_str() == "-" || path.exists() && !path.is_file();
        ensure!(
            !self.arguments.iter().any(is_stream),
            "a model that came through a pipe cannot be read again"
        );
        self.open()
    }

    fn open(&mut self) -> Result<Version> {
        self.watch_too(self.arguments.clone());
        let name = Subject::name_of(&self.arguments);
        let progress = |share| self.reporter.send(Report::Progress(Work::Loading, name.clone(), share));
        progress(0.0);
        let mut subject = Subject::open(&self.arguments, &progress)?;
        // A file that is missing may be about to be saved.
        let expected = |name| subject.arguments()[0].with_file_name("").join(name);
        self.watch_too(
            subject.references().iter().map(|file| file.path.clone().unwrap_or_else(|| expected(&file.name))),
        );
        if self.shown.is_none() {
            self.host.pose(&mut subject)?;
        }
        let (camera, up) = self.host.aim(&subject, self.aspect)?;
        let mut navigator = Navigator::new(camera, up, subject.framing_bounds());
        navigator.is_composed = subject.has_camera();
        let (counts, poser) = (subject.scene().counts(), Poser::new(&subject));
        let is_reload = self.shown.as_ref().is_some_and(|(shown, _)| *shown == self.arguments);
        let ends_its_lines = !self.arguments.iter().any(|path| watch::ends_mid_line(path));
        let wholeness = Wholeness { has_faces: counts.triangles > 0, ends_its_lines };
        Ok((Box::new(Opened { subject, is_reload, counts, navigator, poser }), wholeness))
    }

    fn watch_too(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        if let Some(watch) = &mut self.watch {
            watch.add(paths);
        }
    }

    fn accept(&mut self, (opened, wholeness): Version) -> Box<Opened> {
        self.shown = Some((self.arguments.clone(), wholeness));
        opened
    }
}
