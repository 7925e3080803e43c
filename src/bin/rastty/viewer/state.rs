//! The viewer's state, and how it moves on and is drawn. What input does to it is in `input`.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crossterm::event::Event;

use super::defects::Defects;
use super::exhibit::{Exhibit, Setup};
use super::keys::{KEYS, RULER_KEYS};
use super::lens::Sheet;
use super::mouse::Mouse;
use super::panel::Panel;
use super::playlist::{Arrival, Playlist};
use super::status::{self, Status};
use super::subject::Subject;
use crate::session::Task;
use crate::session::{Activity, App, Context, Figures, Flow, Shot, Stage, Waker};
use rastty::Model;
use rastty::{Grid, Style};

/// How often the progress of a load is redrawn.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// How far the work that speeds up later frames has got. It must not delay the first.
#[derive(Clone, Copy, PartialEq)]
enum Tuning {
    AwaitsFrame,
    Due,
    Started,
}

pub struct Viewer {
    pub(super) setup: Setup,
    pub(super) exhibit: Exhibit,
    pub(super) playlist: Playlist,
    pub(super) mouse: Mouse,
    pub(super) panel: Option<Panel>,
    pub(super) help: bool,
    /// Shown until the next key, so that no timer disturbs a still picture.
    pub(super) notice: Option<(String, Style)>,
    /// Whether the picture has changed since the loop last asked.
    pub(super) changed: bool,
    pub(super) saving: Vec<Task<io::Result<PathBuf>>>,
    pub(super) waker: Waker,
    /// Why the chosen file is not what is shown.
    failure: Option<String>,
    finding_defects: Option<Task<Defects>>,
    tuning: Tuning,
    columns: usize,
}

impl Viewer {
    /// Starts to load the playlist's first model.
    pub fn new(mut playlist: Playlist, setup: Setup, waker: &Waker) -> Self {
        playlist.step(0, &setup);
        Self {
            exhibit: Exhibit::new(Subject::empty(playlist.name()), &setup),
            setup,
            playlist,
            mouse: Mouse::default(),
            panel: None,
            help: false,
            notice: None,
            changed: true,
            saving: Vec::new(),
            waker: waker.clone(),
            failure: None,
            finding_defects: None,
            tuning: Tuning::AwaitsFrame,
            columns: 0,
        }
    }

    /// The error of a viewer that has nothing to show and nothing to wait for.
    pub fn fatal_error(&self) -> Option<&str> {
        self.failure.as_deref().filter(|_| self.playlist.is_hopeless())
    }

    /// Waits for pictures that are still being saved, and returns what the user should be left with.
    pub fn finish(self) -> Vec<String> {
        let unsaved = self.saving.iter().filter_map(|task| task.wait(Duration::MAX)?.err());
        let unsaved = unsaved.map(|error| format!("cannot save the picture: {error}"));
        self.exhibit.subject.warnings.iter().cloned().chain(unsaved).collect()
    }

    /// Takes in a load that ends within `patience`.
    pub fn receive(&mut self, patience: Duration) {
        let Some(Arrival { outcome, is_reload }) = self.playlist.poll(&self.setup, patience) else { return };
        let has_model = !self.exhibit.subject.is_empty();
        self.failure = outcome.as_ref().err().cloned();
        match outcome {
            Err(error) if is_reload && has_model => {
                self.failure = Some(format!("{error} (showing the last good version)"));
                return;
            }
            Err(_) => self.exhibit.replace(Subject::empty(self.playlist.name()), self.setup.home),
            Ok(subject) if is_reload && has_model => self.exhibit.update(subject),
            Ok(subject) => self.exhibit.replace(subject, self.setup.home),
        }
        self.notice = match self.exhibit.subject.warnings.as_slice() {
            [] => None,
            [only] => Some((only.clone(), Style::ACCENT)),
            [first, more @ ..] => Some((format!("{first} (and {} more)", more.len()), Style::ACCENT)),
        };
        self.panel = self.panel.take().map(|_| Panel::new(self.exhibit.subject.facts()));
        (self.finding_defects, self.tuning, self.changed) = (None, Tuning::AwaitsFrame, true);
    }

    /// Starts the work that is due, and takes in what has finished.
    fn tend_tasks(&mut self) {
        self.receive(Duration::ZERO);
        let model = &self.exhibit.subject.model;
        if self.tuning == Tuning::Due {
            self.tuning = Tuning::Started;
            self.in_background(model, |model| {
                model.optimize();
                model.simplify();
            });
        }
        if let Some(defects) = Task::finish(&mut self.finding_defects) {
            (self.exhibit.defects, self.changed) = (Some(Arc::new(defects)), true);
        } else if self.exhibit.lacks_defects() && self.finding_defects.is_none() {
            self.finding_defects = Some(self.in_background(model, Defects::find));
        }
        self.saving.retain(|task| {
            let Some(outcome) = task.wait(Duration::ZERO) else { return true };
            self.notice = Some(match outcome {
                Ok(path) => (format!("saved {}", path.display()), Style::PANEL),
                Err(error) => (format!("cannot save the picture: {error}"), Style::ALERT),
            });
            false
        });
    }

    fn in_background<T: Send + 'static>(&self, model: &Model, work: fn(&Model) -> T) -> Task<T> {
        let model = model.clone();
        Task::spawn(&self.waker, move || work(&model))
    }

    /// Stacks readings and messages upward from the bottom of the picture.
    fn write_readings(&self, sheet: &mut Sheet) {
        let Exhibit { subject, ruler, .. } = &self.exhibit;
        let mut free = sheet.rows;
        let mut line = |write: &mut dyn FnMut(&mut Grid, usize) -> usize| {
            if free > 0 && write(sheet.grid, free - 1) > 0 {
                free -= 1;
            }
        };
        if let Some(ruler) = ruler {
            line(&mut |grid, row| status::hints(&RULER_KEYS, grid, 0, row));
            line(&mut |grid, row| ruler.report(&subject.model, &subject.unit, grid, row));
        }
        line(&mut |grid, row| subject.playback.report(subject.model.scene(), grid, row));
        line(&mut |grid, row| self.exhibit.report(grid, row));
        if self.exhibit.lacks_defects() {
            line(&mut |grid, row| grid.text(0, row, " looking for defects… ", Style::DIM));
        }
        if let Some(failure) = &self.failure {
            free = status::message(sheet.grid, free, failure, Style::ALERT);
        }
        if let Some((notice, style)) = &self.notice {
            status::message(sheet.grid, free, notice, *style);
        }
    }
}

impl App for Viewer {
    fn input(&mut self, event: &Event, context: &Context) -> Flow {
        self.columns = context.cells[0];
        match event {
            Event::Key(key) if !key.is_release() => return self.press(key, context),
            Event::Mouse(mouse) => self.point(mouse, context),
            _ => {}
        }
        Flow::Continue
    }

    fn advance(&mut self, elapsed: Duration) -> Activity {
        self.tend_tasks();
        let moving = self.exhibit.advance(elapsed.as_secs_f32(), self.mouse.is_dragging());
        match (std::mem::take(&mut self.changed), moving) {
            _ if self.fatal_error().is_some() => Activity::Finished,
            (_, true) => Activity::Moving,
            (true, _) => Activity::Changed,
            _ if self.playlist.is_loading() => Activity::Waiting(PROGRESS_INTERVAL),
            _ => Activity::Resting,
        }
    }

    fn shot(&mut self, stage: &Stage) -> Option<Shot<'_>> {
        self.exhibit.covered = self.panel.as_ref().map_or(0.0, |_| Panel::share_of(self.columns));
        Some(self.exhibit.shot(stage.aspect, stage.pixels[1]))
    }

    fn annotate(&mut self, grid: &mut Grid, figures: &Figures) {
        if self.tuning == Tuning::AwaitsFrame {
            self.tuning = Tuning::Due;
            self.waker.wake();
        }
        let Exhibit { subject, settings, viewpoint, ruler, spin, .. } = &self.exhibit;
        let rows = grid.rows().saturating_sub(1).max(1);
        let sheet = &mut Sheet { grid, rows };
        self.exhibit.label(sheet);
        self.write_readings(sheet);
        ruler.iter().for_each(|ruler| ruler.draw_cursor(sheet));
        self.panel.iter_mut().for_each(|panel| panel.draw(grid, rows, &subject.name, &subject.model));
        self.playlist.draw_progress(grid);
        let switches = [
            ("watching", self.playlist.watches()),
            ("spin", *spin),
            ("ortho", viewpoint.camera().orthographic),
            (["up:y", "up:z"][subject.model.up as usize], subject.model.up != subject.model.scene().up),
        ];
        if grid.rows() > 1 {
            Status {
                name: &subject.name,
                place: self.playlist.place(),
                settings,
                switches: &switches,
                figures,
            }
            .draw(grid);
        }
        if self.help {
            KEYS.draw_help(grid);
        }
    }
}
