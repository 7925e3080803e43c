//! The playlist as thumbnails, to search and to choose from.
//!
//! Only those on the screen and the next screenful are drawn, a few at a time, and each model is let
//! go as soon as its picture is made.

use std::collections::HashMap;
use std::time::Duration;

use crossterm::event::{KeyCode, KeyEvent};
use rastty::load::Progress;
use rastty::{Background, Framebuffer, Grid, Presenter, Style, Target};

use super::keys::ViewerAction;
use super::source::ModelSource;
use crate::export::mosaic::Mosaic;
use crate::session::Task;
use crate::terminal::Waker;
use crate::ui::keymap::{KeyTable, Keymap, bind};
use crate::ui::labels::Labels;
use crate::ui::status::{Priority, StatusLine};
use crate::ui::text::draw_message;
use crate::view::mouse::Gesture;
use crate::view::thumbnail::{THUMBNAIL_CELLS, ThumbnailLayout, draw_thumbnail};

/// Two, so that one huge model does not hold up the rest.
const MOST_JOBS: usize = 2;
/// The memory for thumbnails that are off the screen.
const CACHE_BYTES: usize = 48 << 20;
/// Thumbnails grow with the screen, to keep about so many in a row.
const USUAL_COLUMNS: usize = 6;

#[derive(Clone, Copy)]
enum GalleryAction {
    Move(isize, isize),
    Page(isize),
    Open,
    Search,
}

#[rustfmt::skip]
const GALLERY_KEYS: KeyTable<GalleryAction> = &[("", &[
    bind("", &[
        ("left", "left h", GalleryAction::Move(-1, 0)), ("down", "down j", GalleryAction::Move(0, 1)),
        ("up", "up k", GalleryAction::Move(0, -1)), ("right", "right l", GalleryAction::Move(1, 0)),
        ("page-up", "pageup", GalleryAction::Page(-1)), ("page-down", "pagedown space", GalleryAction::Page(1)),
        ("first", "home", GalleryAction::Page(-1 << 20)), ("last", "end", GalleryAction::Page(1 << 20)),
    ]),
    bind("open", &[("open", "enter", GalleryAction::Open)]),
    bind("search", &[("search", "/", GalleryAction::Search)]),
])];

/// A picture, or why there is none.
type Thumbnail = Result<Framebuffer, String>;

struct ThumbnailJob {
    entry: usize,
    task: Task<Thumbnail>,
    progress: Progress,
    /// It keeps its place until it has ended, so that fast scrolling cannot pile up loads.
    is_cancelled: bool,
}

impl Drop for ThumbnailJob {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// What input has done to the gallery.
#[derive(PartialEq)]
pub enum GalleryEvent {
    Ignored,
    Taken,
    /// The user wants this entry of the playlist.
    Opened(usize),
}

#[derive(Default)]
pub struct Gallery {
    pub is_open: bool,
    search: String,
    is_typing: bool,
    /// The entries whose names hold the search.
    found: Vec<usize>,
    /// Index into `found`.
    chosen: usize,
    top_row: usize,
    layout: Option<ThumbnailLayout>,
    thumbnails: HashMap<usize, Thumbnail>,
    jobs: Vec<ThumbnailJob>,
}

impl Gallery {
    pub fn open(&mut self, sources: &[ModelSource], entry: usize) {
        self.is_open = true;
        self.filter(sources);
        self.chosen = self.found.iter().position(|&found| found == entry).unwrap_or(0);
    }

    /// Follows a playlist whose files have changed.
    pub fn refresh(&mut self, sources: &[ModelSource]) {
        self.forget();
        self.filter(sources);
    }

    fn forget(&mut self) {
        self.thumbnails.clear();
        self.cancel_jobs(|_| true);
    }

    fn cancel_jobs(&mut self, is_unwanted: impl Fn(usize) -> bool) {
        for job in self.jobs.iter_mut().filter(|job| is_unwanted(job.entry)) {
            job.is_cancelled = true;
            job.progress.cancel();
        }
    }

    fn filter(&mut self, sources: &[ModelSource]) {
        let search = self.search.to_lowercase();
        let has_words = |name: &str| search.split_whitespace().all(|word| name.contains(word));
        self.found =
            (0..sources.len()).filter(|&entry| has_words(&sources[entry].name.to_lowercase())).collect();
        self.move_by(0);
    }

    fn move_by(&mut self, by: isize) {
        self.chosen = self.chosen.saturating_add_signed(by).min(self.found.len().saturating_sub(1));
    }

    pub fn key(&mut self, key: &KeyEvent, sources: &[ModelSource]) -> GalleryEvent {
        match key.code {
            KeyCode::Char(letter) if self.is_typing => self.search.push(letter),
            KeyCode::Backspace if self.is_typing => _ = self.search.pop(),
            KeyCode::Esc if self.is_typing || !self.search.is_empty() => {
                self.search.clear();
                self.is_typing = false;
            }
            _ => {
                return Keymap::new(GALLERY_KEYS)
                    .action(key)
                    .map_or(GalleryEvent::Ignored, |action| self.act(action));
            }
        }
        self.chosen = 0;
        self.filter(sources);
        GalleryEvent::Taken
    }

    fn act(&mut self, action: GalleryAction) -> GalleryEvent {
        let [across, down] = self.layout.map_or([1; 2], |layout| layout.counts.map(|count| count as isize));
        match action {
            GalleryAction::Move(right, rows) => self.move_by(right + rows * across),
            GalleryAction::Page(by) => self.move_by(by * across * down),
            GalleryAction::Search => self.is_typing = true,
            GalleryAction::Open => {
                self.is_typing = false;
                return self
                    .found
                    .get(self.chosen)
                    .map_or(GalleryEvent::Taken, |&entry| GalleryEvent::Opened(entry));
            }
        }
        GalleryEvent::Taken
    }

    /// A click chooses, a second one opens, and the wheel scrolls.
    pub fn gesture(&mut self, gesture: Gesture, cell: [usize; 2]) -> GalleryEvent {
        let place =
            self.layout.and_then(|layout| layout.place_at(cell)).map(|place| self.first_shown() + place);
        match (gesture, place.filter(|&place| place < self.found.len())) {
            (Gesture::Zoom(factor), _) => self.act(GalleryAction::Move(0, if factor > 1.0 { -1 } else { 1 })),
            (Gesture::Click(_) | Gesture::DoubleClick, Some(place)) if place == self.chosen => {
                self.act(GalleryAction::Open)
            }
            (Gesture::Click(_), Some(place)) => {
                self.chosen = place;
                GalleryEvent::Taken
            }
            _ => GalleryEvent::Ignored,
        }
    }

    fn first_shown(&self) -> usize {
        self.layout.map_or(0, |layout| self.top_row * layout.counts[0])
    }

    /// The entries of so many screenfuls, from the first that is shown.
    fn entries(&self, screens: usize) -> &[usize] {
        let rest = self.found.get(self.first_shown()..).unwrap_or_default();
        &rest[..rest.len().min(screens * self.layout.map_or(0, ThumbnailLayout::places))]
    }

    /// Takes in finished thumbnails and starts on the next. Says whether one on the screen has come.
    pub fn poll(&mut self, sources: &[ModelSource], waker: &Waker) -> bool {
        let wanted = if self.is_open { self.entries(2).to_vec() } else { Vec::new() };
        self.cancel_jobs(|entry| !wanted.contains(&entry));
        let mut arrived = Vec::new();
        self.jobs.retain(|job| {
            let Some(thumbnail) = job.task.wait(Duration::ZERO) else { return true };
            arrived.extend((!job.is_cancelled).then_some((job.entry, thumbnail)));
            false
        });
        let is_shown = arrived.iter().any(|(entry, _)| self.entries(1).contains(entry));
        self.thumbnails.extend(arrived);

        let Some(target) = self.layout.map(ThumbnailLayout::target) else { return is_shown };
        if self.thumbnails.len() * 4 * target.pixels().iter().product::<usize>() > CACHE_BYTES && self.is_open
        {
            self.thumbnails.retain(|entry, _| wanted.contains(entry));
        }
        for entry in wanted {
            let is_known =
                self.thumbnails.contains_key(&entry) || self.jobs.iter().any(|job| job.entry == entry);
            if !is_known && self.jobs.len() < MOST_JOBS {
                self.jobs.push(start(entry, sources[entry].clone(), target, waker));
            }
        }
        is_shown
    }

    /// `count` is the length of the playlist.
    pub fn paint(&mut self, target: Target, count: usize, whole: &mut Framebuffer, waker: &Waker) {
        let mosaic = Mosaic(target);
        let width = THUMBNAIL_CELLS[0].max(mosaic.cells()[0] / USUAL_COLUMNS);
        let layout =
            ThumbnailLayout::of_size(mosaic, [width, width * THUMBNAIL_CELLS[1] / THUMBNAIL_CELLS[0]]);
        // A few get all the room.
        let layout = (count < layout.places())
            .then(|| ThumbnailLayout::holding(mosaic, count))
            .flatten()
            .unwrap_or(layout);
        let before = (self.layout.replace(layout), self.top_row);
        let row = self.chosen / layout.counts[0];
        self.top_row = self.top_row.clamp((row + 1).saturating_sub(layout.counts[1]), row);
        if before.0 != Some(layout) {
            self.forget();
        }
        if before != (Some(layout), self.top_row) {
            // Other thumbnails are wanted now.
            waker.wake();
        }
        mosaic.begin(whole, Background::Gradient);
        for (place, entry) in self.entries(1).iter().enumerate() {
            self.thumbnails
                .get(entry)
                .into_iter()
                .flatten()
                .for_each(|picture| layout.paste(whole, picture, place));
        }
    }

    /// Writes the names, and the status line.
    pub fn annotate(&self, grid: &mut Grid, sources: &[ModelSource], keymap: &Keymap<ViewerAction>) {
        let Some(layout) = self.layout else { return };
        let rows = layout.mosaic.cells()[1];
        let chosen = self.found.get(self.chosen);
        for (place, entry) in self.entries(1).iter().enumerate() {
            let remark = match self.thumbnails.get(entry) {
                None => Some(("…", Style::DIM)),
                Some(outcome) => outcome.is_err().then_some(("unreadable", Style::ALERT)),
            };
            let name = &sources[*entry].name;
            let labels = &mut Labels::new(grid, rows);
            if chosen == Some(entry) {
                let marked = Style { foreground: [0; 3], background: Some(Style::ACCENT.foreground) };
                layout.label(labels, place, format_args!(" {name} <"), marked, remark);
            } else {
                layout.label(labels, place, name, Style::PANEL, remark);
            }
        }
        if let Some(Err(error)) = chosen.and_then(|entry| self.thumbnails.get(entry)) {
            draw_message(grid, rows, error, Style::ALERT);
        }
        let mut status = StatusLine::new(chosen.map_or("nothing found", |&entry| &sources[entry].name));
        status.add(
            format_args!("{}/{}", (self.chosen + 1).min(self.found.len()), self.found.len()),
            Style::DIM,
            Priority::Highest,
        );
        if self.is_typing || !self.search.is_empty() {
            status.add(
                format_args!(" /{}{}", self.search, if self.is_typing { "_" } else { "" }),
                Style::ACCENT,
                Priority::Highest,
            );
        }
        let keys = Keymap::new(GALLERY_KEYS);
        status.hint(&keys, "open", "open", Priority::Middle);
        status.hint(&keys, "search", "search", Priority::Middle);
        status.hint(keymap, "quit", "quit", Priority::Middle);
        status.draw(grid);
    }
}

fn start(entry: usize, source: ModelSource, target: Target, waker: &Waker) -> ThumbnailJob {
    let progress = Progress::default();
    let followed = progress.clone();
    let task = Task::spawn(waker, move || {
        let mut presenter = Presenter::new();
        draw_thumbnail(source.read(&followed)?, &mut presenter, target);
        Ok(presenter.framebuffer().clone())
    });
    ThumbnailJob { entry, task, progress, is_cancelled: false }
}
