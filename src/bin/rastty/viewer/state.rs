//! The viewer's state, and the work that it does in the background.

use std::io;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use rastty::Style;
use rastty::scene::Up;

use super::gallery::Gallery;
use super::keys::{VIEWER_KEYS, ViewerAction};
use super::pages::PanelPage;
use super::panel::Panel;
use super::playlist::{FinishedLoad, Playlist};
use crate::document::contents::Document;
use crate::document::loader::Loader;
use crate::messages::{notify, warn};
use crate::options::overrides::Overrides;
use crate::session::Task;
use crate::terminal::Waker;
use crate::ui::help::Help;
use crate::ui::keymap::Keymap;
use crate::view::mouse::Mouse;
use crate::view::state::ViewState;

/// How far the work that speeds up later frames has got. It must not delay the first.
#[derive(Clone, Copy, PartialEq)]
enum Optimization {
    AwaitsFrame,
    Due,
    Started,
}

/// A caption or a warning, shown until the next key.
pub(super) struct Notice {
    pub text: String,
    pub style: Style,
    pub since: Instant,
}

impl Notice {
    pub fn new(text: impl Into<String>, style: Style) -> Self {
        Self { text: text.into(), style, since: Instant::now() }
    }
}

pub struct Viewer {
    pub keymap: Keymap<ViewerAction>,
    pub(super) loader: Loader,
    pub(super) gallery: Gallery,
    /// Whether Esc goes back there.
    pub(super) came_from_gallery: bool,
    pub(super) view: ViewState,
    pub(super) playlist: Playlist,
    pub(super) mouse: Mouse,
    pub(super) panel: Option<Panel>,
    pub(super) help: Option<Help>,
    pub(super) notice: Option<Notice>,
    /// The up axis that the user has chosen by key. The next files of a folder most likely share it.
    pub(super) up: Option<Up>,
    /// Whether the picture has changed since the loop last asked.
    pub(super) changed: bool,
    /// Whether the loop has been asked for another mode, which has yet to get its caption.
    pub(super) awaits_mode: bool,
    /// Whether the load under way is for a robot's other shapes.
    pub(super) awaits_shapes: bool,
    pub(super) saving: Vec<Task<io::Result<PathBuf>>>,
    /// The command line that was copied last.
    pub(super) copied: Option<String>,
    pub(super) waker: Waker,
    /// Why the chosen file is not what is shown.
    pub(super) failure: Option<String>,
    pub(super) columns: usize,
    /// The view of the model, while that of one of its materials' UV layouts is shown.
    pub(super) behind_layout: Option<(ViewState, usize)>,
    /// The last view of a model, kept while one that cannot be read is shown.
    parked: Option<ViewState>,
    /// Whether the options ask for a robot's collision shapes.
    asks_collision: bool,
    optimization: Optimization,
    /// How many of the warnings that came up in drawing have been shown.
    late_warnings: usize,
}

impl Viewer {
    /// Starts to load the playlist's first model.
    pub fn new(mut playlist: Playlist, loader: &Loader, waker: &Waker) -> Self {
        playlist.begin();
        Self {
            keymap: Keymap::new(VIEWER_KEYS),
            loader: loader.clone(),
            gallery: Gallery::default(),
            came_from_gallery: false,
            view: ViewState::new(Document::empty(playlist.current().name.clone(), Overrides::default())),
            playlist,
            mouse: Mouse::default(),
            panel: None,
            help: None,
            notice: None,
            up: None,
            changed: true,
            awaits_mode: false,
            awaits_shapes: false,
            saving: Vec::new(),
            copied: None,
            waker: waker.clone(),
            failure: None,
            columns: 0,
            behind_layout: None,
            parked: None,
            asks_collision: loader.options.has_flag("collision"),
            late_warnings: 0,
            optimization: Optimization::AwaitsFrame,
        }
    }

    /// The error of a viewer that has nothing to show and nothing to wait for.
    pub fn fatal_error(&self) -> Option<&str> {
        self.failure.as_deref().filter(|_| self.playlist.has_nothing_to_wait_for())
    }

    /// Waits for pictures that are still being saved, leaves the warnings and the copied command line
    /// on standard error, and returns the last document.
    pub fn finish(self) -> Document {
        self.view.document.warnings.iter().chain(&self.view.document.model.warnings()).for_each(warn);
        for error in self.saving.iter().filter_map(|task| task.wait(Duration::MAX)?.err()) {
            warn(format_args!("cannot save the picture: {error}"));
        }
        // Not every terminal lets a program write to the clipboard.
        self.copied.iter().for_each(|line| notify(format_args!("the copied view: {line}")));
        self.view.document
    }

    /// Takes in a load that ends within `patience`.
    pub fn receive(&mut self, patience: Duration) {
        let Some(FinishedLoad { outcome, is_reload }) = self.playlist.poll(patience) else { return };
        if let Some((model, _)) = self.behind_layout.take() {
            self.view = model;
        }
        if std::mem::take(&mut self.awaits_shapes)
            && let Err(error) = &outcome
        {
            self.loader.swaps_shapes.fetch_not(Ordering::Relaxed);
            self.notice = Some(Notice::new(error, Style::ALERT));
            return;
        }
        self.failure = outcome.as_ref().err().map(|error| match self.playlist.awaited() {
            Some(path) if path.is_dir() => format!("waiting for a model in {}", path.display()),
            Some(path) => format!("waiting for {}", path.display()),
            None => error.clone(),
        });
        match outcome {
            Err(_) if is_reload && !self.view.document.is_empty() => {
                self.failure.iter_mut().for_each(|text| text.push_str(" (showing the last good version)"));
                return;
            }
            Err(_) => {
                let empty = Document::empty(
                    self.playlist.current().name.clone(),
                    self.view.document.overrides.clone(),
                );
                let last = std::mem::replace(&mut self.view, ViewState::new(empty));
                self.parked.get_or_insert(last);
            }
            Ok(mut document) => {
                if let Some(last) = self.parked.take() {
                    self.view = last;
                }
                document.model.up = self.up.unwrap_or(document.model.up);
                if is_reload && !self.view.document.is_empty() {
                    self.view.update(document)
                } else {
                    self.view.replace(document)
                }
            }
        }
        self.notice = match self.view.document.warnings.as_slice() {
            [] => None,
            [only] => Some(Notice::new(only, Style::ACCENT)),
            [first, more @ ..] => {
                Some(Notice::new(format!("{first} (and {} more)", more.len()), Style::ACCENT))
            }
        };
        self.panel.iter_mut().for_each(|panel| panel.refresh(&self.view.document));
        self.optimization = Optimization::AwaitsFrame;
        self.changed = true;
    }

    pub fn open_gallery(&mut self) {
        self.gallery.open(self.playlist.sources(), self.playlist.index());
        self.changed = true;
    }

    /// A model that is picked from among thumbnails opens as its thumbnail shows it.
    pub(super) fn open_from_gallery(&mut self, entry: usize) {
        self.gallery.is_open = false;
        self.came_from_gallery = true;
        self.parked = None;
        self.behind_layout = None;
        self.failure = None;
        self.view = ViewState::new(Document::empty(
            self.playlist.sources()[entry].name.clone(),
            Overrides::default(),
        ));
        self.playlist.go_to(entry);
        self.changed = true;
    }

    pub(super) fn shows_collision(&self) -> bool {
        self.asks_collision != self.loader.swaps_shapes.load(Ordering::Relaxed)
    }

    pub(super) fn tell(&mut self, caption: impl Into<String>) {
        self.notice = Some(Notice::new(caption, Style::PANEL));
    }

    pub(super) fn note_first_frame(&mut self) {
        if self.optimization == Optimization::AwaitsFrame {
            self.optimization = Optimization::Due;
            self.waker.wake();
        }
    }

    /// Starts the work that is due, and takes in what has finished.
    pub(super) fn poll_tasks(&mut self) {
        self.receive(Duration::ZERO);
        if self.playlist.take_change() {
            self.gallery.refresh(self.playlist.sources());
            self.changed |= self.gallery.is_open;
        }
        self.changed |= self.gallery.poll(self.playlist.sources(), &self.waker);
        if self.optimization == Optimization::Due {
            self.optimization = Optimization::Started;
            let model = self.view.document.drawn().clone();
            Task::spawn(&self.waker, move || model.simplify());
        }
        if self.view.analyse(Some(&self.waker)) {
            self.changed = true;
            // A coloured copy is a new model to the renderer.
            self.optimization = Optimization::AwaitsFrame;
            self.panel.iter_mut().for_each(|panel| panel.refresh(&self.view.document));
            if let Some(error) = &self.view.document.recoloring.error {
                self.notice = Some(Notice::new(error, Style::ALERT));
            }
        }
        if self.panel.as_ref().is_some_and(|panel| panel.page == PanelPage::Print) {
            self.changed |= self.view.document.answer(&self.waker);
        }
        let warnings = self.view.document.model.warnings();
        if let Some(new) = warnings.get(std::mem::replace(&mut self.late_warnings, warnings.len())) {
            self.notice = Some(Notice::new(new, Style::ACCENT));
            self.changed = true;
        }
        self.saving.retain(|task| {
            let Some(outcome) = task.wait(Duration::ZERO) else { return true };
            self.notice = Some(match outcome {
                Ok(path) => Notice::new(format!("saved {}", path.display()), Style::PANEL),
                Err(error) => Notice::new(format!("cannot save the picture: {error}"), Style::ALERT),
            });
            false
        });
    }
}
