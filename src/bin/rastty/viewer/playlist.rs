//! The models to step through, loaded in the background and reloaded when they change.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::exhibit::Setup;
use super::source::Source;
use super::status::Tail;
use super::subject::Subject;
use super::watch::{Stamps, Watch};
use crate::session::Task;
use crate::session::Waker;
use rastty::load;
use rastty::{Grid, Style};

/// A load that ends sooner shows no progress.
const QUIET: Duration = Duration::from_millis(150);
const BAR_WIDTH: usize = 32;

/// The end of a load.
pub struct Arrival {
    pub outcome: Result<Subject, String>,
    /// Whether it is a newer version of the model before.
    pub is_reload: bool,
}

struct Load {
    index: usize,
    is_reload: bool,
    task: Task<Result<Subject, String>>,
    progress: load::Progress,
    started: Instant,
}

impl Drop for Load {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

pub struct Playlist {
    sources: Vec<Source>,
    /// The entry that is shown, or at first the one to start with.
    index: usize,
    has_arrived: bool,
    texture: Option<PathBuf>,
    load: Option<Load>,
    /// The watched files as they were when their last load began; `None` if nothing is watched.
    stamps: Option<Stamps>,
    watch: Option<Watch>,
    waker: Waker,
}

impl Playlist {
    /// `sources` is not empty, and `first` is one of its indices.
    pub fn new(
        sources: Vec<Source>,
        first: usize,
        texture: Option<PathBuf>,
        watch: bool,
        waker: &Waker,
    ) -> Self {
        let (stamps, waker) = (watch.then(Stamps::default), waker.clone());
        Self { sources, index: first, has_arrived: false, texture, load: None, stamps, watch: None, waker }
    }

    pub fn name(&self) -> String {
        self.sources[self.index].name()
    }

    /// The entry's number, from 1, and how many there are.
    pub fn place(&self) -> (usize, usize) {
        (self.index + 1, self.sources.len())
    }

    pub fn watches(&self) -> bool {
        self.stamps.is_some()
    }

    pub fn is_loading(&self) -> bool {
        self.load.is_some()
    }

    /// Whether a failed load leaves nothing else to show or to wait for.
    pub fn is_hopeless(&self) -> bool {
        let may_mend = || self.watches() && self.sources[0].path().is_some_and(|path| path.exists());
        self.sources.len() == 1 && !self.has_arrived && !may_mend()
    }

    /// Starts to load another entry, counting from the one that is loading.
    pub fn step(&mut self, by: isize, setup: &Setup) {
        let from = self.load.as_ref().map_or(self.index, |load| load.index);
        self.start((from as isize + by).rem_euclid(self.sources.len() as isize) as usize, false, setup);
    }

    /// Ends the load, and says whether there is any reason to stay.
    pub fn cancel(&mut self) -> bool {
        self.load = None;
        self.resume_watch();
        self.has_arrived || self.sources.len() > 1
    }

    /// The load, if it ends within `patience`. Also starts one if a watched file has changed.
    pub fn poll(&mut self, setup: &Setup, patience: Duration) -> Option<Arrival> {
        if self.watch.as_ref().is_some_and(Watch::has_fired) {
            self.start(self.index, true, setup);
        }
        let load = self.load.as_ref()?;
        let (outcome, is_reload) = (load.task.wait(patience)?, load.is_reload);
        (self.index, self.load) = (load.index, None);
        if let Ok(subject) = &outcome {
            self.has_arrived = true;
            self.stamps = self.stamps.take().map(|stamps| stamps.including(subject.files.iter().cloned()));
        }
        self.resume_watch();
        Some(Arrival { outcome, is_reload })
    }

    fn start(&mut self, index: usize, is_reload: bool, setup: &Setup) {
        let (source, setup) = (self.sources[index].clone(), setup.clone());
        // Stamping first means that a change during the load is noticed afterwards.
        self.stamps = self.stamps.take().map(|stamps| match source.path() {
            _ if is_reload => stamps.retake(),
            path => Stamps::default().including(path.map(PathBuf::from)),
        });
        let options = load::Options { texture: self.texture.clone(), ..Default::default() };
        let progress = options.progress.clone();
        let task = Task::spawn(&self.waker, move || source.read(&options, &setup));
        (self.load, self.watch) =
            (Some(Load { index, is_reload, task, progress, started: Instant::now() }), None);
    }

    fn resume_watch(&mut self) {
        self.watch = self.stamps.clone().map(|stamps| Watch::start(stamps, &self.waker));
    }

    /// Shows how far a long load has got, in the middle of the screen.
    pub fn draw_progress(&self, grid: &mut Grid) {
        let Some(load) = self.load.as_ref().filter(|load| load.started.elapsed() > QUIET) else { return };
        let (left, top) =
            (grid.columns().saturating_sub(BAR_WIDTH + 9) / 2, grid.rows().saturating_sub(6) / 2);
        let fraction = load.progress.fraction();
        let done = ((fraction * BAR_WIDTH as f32) as usize).min(BAR_WIDTH);
        grid.panel(left, top, BAR_WIDTH + 9, 5, "Loading");
        grid.text(left + 2, top + 1, Tail(&self.sources[load.index].name(), BAR_WIDTH + 5), Style::PANEL);
        let at = grid.text(left + 2, top + 2, format_args!("{:█<done$}", ""), Style::ACCENT);
        let at = grid.text(at, top + 2, format_args!("{:·<1$}", "", BAR_WIDTH - done), Style::DIM);
        grid.text(at, top + 2, format_args!("{:4.0}%", fraction * 100.0), Style::PANEL);
        grid.text(left + 2, top + 3, "Esc cancels", Style::DIM);
    }
}
