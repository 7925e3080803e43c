//! The viewer's state, and the work that it does in the background.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rastty::Style;
use rastty::scene::Up;

use super::keys::{VIEWER_KEYS, ViewerAction};
use super::mouse::Mouse;
use super::panel::Panel;
use super::playlist::{Arrival, Playlist};
use crate::document::contents::Document;
use crate::messages::{complain, warn};
use crate::options::overrides::Overrides;
use crate::session::Task;
use crate::terminal::Waker;
use crate::ui::help::Help;
use crate::ui::keymap::Keymap;
use crate::view::state::ViewState;

/// How far the work that speeds up later frames has got. It must not delay the first.
#[derive(Clone, Copy, PartialEq)]
enum Tuning {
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
    /// The typed options that no key changes, which a copied command line has to repeat.
    pub fixed_options: Vec<String>,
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
    pub(super) saving: Vec<Task<io::Result<PathBuf>>>,
    /// The command line that was copied last.
    pub(super) copied: Option<String>,
    pub(super) waker: Waker,
    /// Why the chosen file is not what is shown.
    pub(super) failure: Option<String>,
    pub(super) columns: usize,
    /// The last view of a model, kept while one that cannot be read is shown.
    parked: Option<ViewState>,
    tuning: Tuning,
}

impl Viewer {
    /// Starts to load the playlist's first model.
    pub fn new(mut playlist: Playlist, waker: &Waker) -> Self {
        playlist.step(0);
        Self {
            keymap: Keymap::new(VIEWER_KEYS),
            fixed_options: Vec::new(),
            view: ViewState::new(Document::empty(playlist.current().name.clone(), Overrides::default())),
            playlist,
            mouse: Mouse::default(),
            panel: None,
            help: None,
            notice: None,
            up: None,
            changed: true,
            awaits_mode: false,
            saving: Vec::new(),
            copied: None,
            waker: waker.clone(),
            failure: None,
            columns: 0,
            parked: None,
            tuning: Tuning::AwaitsFrame,
        }
    }

    /// The error of a viewer that has nothing to show and nothing to wait for.
    pub fn fatal_error(&self) -> Option<&str> {
        self.failure.as_deref().filter(|_| self.playlist.is_hopeless())
    }

    /// Waits for pictures that are still being saved, leaves the warnings and the copied command line
    /// on standard error, and returns the last document.
    pub fn finish(self) -> Document {
        self.view.document.warnings.iter().for_each(warn);
        for error in self.saving.iter().filter_map(|task| task.wait(Duration::MAX)?.err()) {
            warn(format_args!("cannot save the picture: {error}"));
        }
        // Not every terminal lets a program write to the clipboard.
        self.copied.iter().for_each(|line| complain(format_args!("the copied view: {line}")));
        self.view.document
    }

    /// Takes in a load that ends within `patience`.
    pub fn receive(&mut self, patience: Duration) {
        let Some(Arrival { outcome, is_reload }) = self.playlist.poll(patience) else { return };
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
        self.panel = self.panel.take().map(|_| Panel::new(self.view.document.facts()));
        self.tuning = Tuning::AwaitsFrame;
        self.changed = true;
    }

    pub(super) fn tell(&mut self, caption: impl Into<String>) {
        self.notice = Some(Notice::new(caption, Style::PANEL));
    }

    pub(super) fn note_first_frame(&mut self) {
        if self.tuning == Tuning::AwaitsFrame {
            self.tuning = Tuning::Due;
            self.waker.wake();
        }
    }

    /// Starts the work that is due, and takes in what has finished.
    pub(super) fn tend_tasks(&mut self) {
        self.receive(Duration::ZERO);
        if self.tuning == Tuning::Due {
            self.tuning = Tuning::Started;
            let model = self.view.document.model.clone();
            Task::spawn(&self.waker, move || model.simplify());
        }
        self.changed |= self.view.analyse(Some(&self.waker));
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
