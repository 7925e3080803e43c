//! The models to step through, loaded in the background and reloaded when they change.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rastty::load::Progress;
use rastty::{Grid, Style};

use super::source::ModelSource;
use super::watch::{Stamps, Watch};
use crate::document::contents::Document;
use crate::document::folders::builtin_name;
use crate::document::loader::Loader;
use crate::session::Task;
use crate::terminal::Waker;
use crate::ui::text::Tail;

/// A load that ends sooner shows no progress.
const QUIET: Duration = Duration::from_millis(150);
const BAR_WIDTH: usize = 32;

/// The end of a load.
pub struct FinishedLoad {
    pub outcome: Result<Document, String>,
    /// Whether a change on disk has caused it.
    pub is_reload: bool,
}

struct PendingLoad {
    index: usize,
    is_reload: bool,
    task: Task<Result<Document, String>>,
    progress: Progress,
    started: Instant,
}

impl Drop for PendingLoad {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Lists the entries anew, when a watched folder has changed.
pub type Listing = Arc<dyn Fn() -> Vec<ModelSource> + Send + Sync>;

pub struct Playlist {
    sources: Vec<ModelSource>,
    /// The entry that is shown, or at first the one to start with.
    index: usize,
    has_arrived: bool,
    load: Option<PendingLoad>,
    /// The watched files as they were when their last load began; `None` if nothing is watched.
    stamps: Option<Stamps>,
    watch: Option<Watch>,
    /// The watched folders, and how to list them.
    folders: Option<(Vec<PathBuf>, Listing)>,
    /// Whether a new file takes the place of the one that is shown. Not while the user looks back.
    follows: bool,
    /// All the entries as one, while they are shown together.
    joined: Option<(ModelSource, Loader)>,
    /// Whether a watched file has changed since that was last asked.
    has_changed: bool,
    waker: Waker,
}

impl Playlist {
    /// `sources` is not empty, and `first` is one of its indices.
    pub fn new(sources: Vec<ModelSource>, first: usize, watch: bool, waker: &Waker) -> Self {
        Self {
            sources,
            index: first,
            has_arrived: false,
            load: None,
            stamps: watch.then(Stamps::default),
            watch: None,
            folders: None,
            follows: true,
            joined: None,
            has_changed: false,
            waker: waker.clone(),
        }
    }

    /// Also takes in the files that come to these folders.
    pub fn follow(&mut self, folders: Vec<PathBuf>, listing: Listing) {
        self.folders = Some((folders, listing));
    }

    pub fn sources(&self) -> &[ModelSource] {
        &self.sources
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn current(&self) -> &ModelSource {
        self.entry(self.index)
    }

    fn entry(&self, index: usize) -> &ModelSource {
        self.joined.as_ref().map_or(&self.sources[index], |(joined, _)| joined)
    }

    pub fn is_together(&self) -> bool {
        self.joined.is_some()
    }

    /// Starts to load all the entries in one scene, or else the present one alone.
    pub fn join(&mut self, together: bool, loader: &Loader) {
        self.joined = together.then(|| (ModelSource::together(&self.sources, loader), loader.clone()));
        self.start(self.index, false);
    }

    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub fn watches(&self) -> bool {
        self.stamps.is_some()
    }

    pub fn is_loading(&self) -> bool {
        self.load.is_some()
    }

    /// Whether a failed load leaves nothing else to show or to wait for.
    pub fn has_nothing_to_wait_for(&self) -> bool {
        (self.sources.len() == 1 || self.is_together()) && !self.has_arrived && !self.watches()
    }

    /// The watched file or folder that has yet to hold a model.
    pub fn awaited(&self) -> Option<&Path> {
        let is_absent = |path: &&PathBuf| (!path.exists() && builtin_name(path).is_none()) || path.is_dir();
        self.current().paths.iter().find(is_absent).filter(|_| self.watches()).map(PathBuf::as_path)
    }

    /// Starts to load another entry, counting from the one that is loading.
    pub fn step(&mut self, by: isize) {
        let from = self.load.as_ref().map_or(self.index, |load| load.index);
        self.go_to((from as isize + by).rem_euclid(self.sources.len() as isize) as usize);
    }

    /// Starts to load one entry, by itself.
    pub fn go_to(&mut self, index: usize) {
        self.follows = index + 1 == self.sources.len();
        self.joined = None;
        self.start(index, false);
    }

    /// Starts to load the present entry again.
    pub fn reload(&mut self) {
        self.start(self.index, true);
    }

    /// Starts to load the first entry, unless something is loading already.
    pub fn begin(&mut self) {
        if self.load.is_none() {
            self.start(self.index, false);
        }
    }

    /// Ends the load, and says whether there is any reason to stay.
    pub fn cancel(&mut self) -> bool {
        self.load = None;
        self.resume_watch();
        !self.has_nothing_to_wait_for()
    }

    /// The load, if it ends within `patience`. Also starts one if a watched file has changed.
    pub fn poll(&mut self, patience: Duration) -> Option<FinishedLoad> {
        if self.watch.as_ref().is_some_and(Watch::has_fired) {
            self.answer_change();
        }
        let outcome = self.load.as_ref()?.task.wait(patience)?;
        let PendingLoad { index, is_reload, .. } = self.load.take()?;
        self.index = index;
        if let Ok(document) = &outcome {
            self.has_arrived = true;
            self.stamps = self.stamps.take().map(|stamps| stamps.including(document.files.iter().cloned()));
        }
        self.resume_watch();
        Some(FinishedLoad { outcome, is_reload })
    }

    fn answer_change(&mut self) {
        let shown = self.current().paths.clone();
        let has_changed = self.stamps.as_ref().is_some_and(Stamps::has_changed_file);
        self.stamps = self.stamps.as_ref().map(Stamps::retake);
        self.has_changed = true;
        let mut next = self.index;
        if let Some((_, listing)) = &self.folders {
            let before = std::mem::replace(&mut self.sources, listing());
            let known: HashSet<_> = before.iter().map(|source| &source.paths).collect();
            let newest = self.sources.iter().rposition(|source| !known.contains(&source.paths));
            let same = self.sources.iter().position(|source| source.paths == shown);
            self.index = same.unwrap_or(self.index.min(self.sources.len() - 1));
            next = newest.filter(|_| self.follows).unwrap_or(self.index);
        }
        if let Some((joined, loader)) = &mut self.joined {
            *joined = ModelSource::together(&self.sources, loader);
        }
        if has_changed || self.entry(next).paths != shown {
            self.start(next, true);
        } else {
            self.resume_watch();
        }
    }

    fn start(&mut self, index: usize, is_reload: bool) {
        let source = self.entry(index).clone();
        // Stamping first means that a change during the load is noticed afterwards.
        if let Some(stamps) = &mut self.stamps {
            let earlier = std::mem::take(stamps);
            let kept = if is_reload && index == self.index { earlier } else { earlier.folders() };
            let folders = self.folders.iter().flat_map(|(folders, _)| folders);
            *stamps = kept.including(source.paths.iter().chain(folders).cloned());
        }
        let progress = Progress::default();
        let followed = progress.clone();
        let task = Task::spawn(&self.waker, move || {
            // The status line needs the box, which takes a while for a huge model.
            source.read(&followed).inspect(|document| _ = document.bounds())
        });
        self.load = Some(PendingLoad { index, is_reload, task, progress, started: Instant::now() });
        self.watch = None;
    }

    fn resume_watch(&mut self) {
        let listing = self.folders.as_ref().map(|(_, listing)| listing.clone());
        let listed =
            move || listing.iter().flat_map(|listing| listing()).flat_map(|source| source.paths).collect();
        self.watch = self.stamps.clone().map(|stamps| Watch::start(stamps, listed, &self.waker));
    }

    /// Shows how far a long load has got, in the middle of the screen.
    pub fn draw_progress(&self, grid: &mut Grid) {
        let Some(load) = self.load.as_ref().filter(|load| load.started.elapsed() > QUIET) else { return };
        let left = grid.columns().saturating_sub(BAR_WIDTH + 9) / 2;
        let top = grid.rows().saturating_sub(6) / 2;
        let fraction = load.progress.fraction();
        let done = ((fraction * BAR_WIDTH as f32) as usize).min(BAR_WIDTH);
        grid.panel(left, top, BAR_WIDTH + 9, 5, "Loading");
        grid.text(left + 2, top + 1, Tail(&self.entry(load.index).name, BAR_WIDTH + 5), Style::PANEL);
        let at = grid.text(left + 2, top + 2, format_args!("{:█<done$}", ""), Style::ACCENT);
        let at = grid.text(at, top + 2, format_args!("{:·<1$}", "", BAR_WIDTH - done), Style::DIM);
        grid.text(at, top + 2, format_args!("{:4.0}%", fraction * 100.0), Style::PANEL);
        grid.text(
            left + 2,
            top + 3,
            format_args!("{} s  Esc cancels", load.started.elapsed().as_secs()),
            Style::DIM,
        );
    }
}
