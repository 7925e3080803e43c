//! The viewer as the loop sees it: how it moves on, and what it draws.

use std::time::Duration;

use crossterm::event::Event;
use rastty::{Grid, Presenter, Stats, Style};

use super::pages::PanelPage;
use super::panel::Panel;
use super::state::{Notice, Viewer};
use crate::session::{Activity, App, Flow, FrameMetrics, FrameRequest, InputContext, Shot};
use crate::terminal::ModeChoice;
use crate::ui::keymap::Keymap;
use crate::ui::labels::Labels;
use crate::ui::status::{Priority, StatusLine};
use crate::ui::text::draw_message;
use crate::view::legend::draw_legends;
use crate::view::look;
use crate::view::ruler::{RULER_KEYS, Ruler};
use crate::view::state::ViewState;
use crate::view::status::describe;

/// How often the progress of a load is redrawn.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// How long a caption stays on a picture that moves. On a still one it stays until the next key, so
/// that no timer disturbs the rest.
const CAPTION_TIME: Duration = Duration::from_secs(4);

impl App for Viewer {
    fn input(&mut self, event: &Event, context: &InputContext) -> Flow {
        self.columns = context.cells[0];
        match event {
            Event::Key(key) if !key.is_release() => return self.press(key, context),
            Event::Mouse(mouse) => self.point(mouse, context),
            Event::Resize(..) if std::mem::take(&mut self.awaits_mode) => {
                self.tell(look::explained("mode", ModeChoice::Fixed(context.format.mode)));
            }
            _ => {}
        }
        Flow::Continue
    }

    fn advance(&mut self, elapsed: Duration) -> Activity {
        self.poll_tasks();
        let moving =
            !self.gallery.is_open && self.view.advance(elapsed.as_secs_f32(), self.mouse.is_dragging());
        self.notice.take_if(|notice| {
            moving && notice.style == Style::PANEL && notice.since.elapsed() > CAPTION_TIME
        });
        match (std::mem::take(&mut self.changed), moving) {
            _ if self.fatal_error().is_some() => Activity::Finished,
            (_, true) => Activity::Moving,
            (true, _) => Activity::Changed,
            _ if self.playlist.is_loading() => Activity::Waiting(PROGRESS_INTERVAL),
            _ => Activity::Resting,
        }
    }

    fn shot(&mut self, request: &FrameRequest) -> Option<Shot<'_>> {
        if self.gallery.is_open {
            return None;
        }
        self.view.covered = self.panel.as_ref().map_or(0.0, |_| Panel::share_of(self.columns));
        let document = &self.view.document;
        self.view.highlight = self.panel.as_ref().and_then(|panel| panel.highlight(document));
        let answers = document
            .answers
            .get()
            .filter(|_| self.panel.as_ref().is_some_and(|panel| panel.page == PanelPage::Print));
        self.view.extra_lines.clear();
        self.view.extra_lines.extend(answers.iter().flat_map(|answers| &answers.lines));
        Some(self.view.shot(request.target))
    }

    fn paint(&mut self, request: &FrameRequest, presenter: &mut Presenter) -> Stats {
        self.gallery.paint(
            request.target,
            self.playlist.sources().len(),
            presenter.framebuffer_mut(),
            &self.waker,
        );
        Stats::default()
    }

    fn annotate(&mut self, grid: &mut Grid, metrics: &FrameMetrics) {
        if self.gallery.is_open {
            self.gallery.annotate(grid, self.playlist.sources(), &self.keymap);
            return self.help.iter().for_each(|help| help.draw(grid));
        }
        self.note_first_frame();
        let ViewState { document, ruler, .. } = &self.view;
        let rows = grid.rows().saturating_sub(1).max(1);
        let labels = &mut Labels::new(grid, rows);
        self.view.label(labels);
        draw_legends(&self.view, &metrics.stats, labels);
        self.draw_readings(labels);
        ruler.iter().for_each(|ruler| ruler.draw_cursor(labels));
        let page_key = self.keymap.keys_of("next-page").next();
        self.panel.iter_mut().for_each(|panel| panel.draw(grid, rows, document, page_key));
        self.playlist.draw_progress(grid);
        if grid.rows() > 1 {
            self.draw_status(grid, metrics);
        }
        self.help.iter().for_each(|help| help.draw(grid));
    }
}

impl Viewer {
    fn draw_status(&self, grid: &mut Grid, metrics: &FrameMetrics) {
        let mut status = StatusLine::new(&self.view.document.name);
        let count = self.playlist.sources().len();
        if count > 1 && !self.playlist.is_together() {
            status.add(format_args!("{}/{count}", self.playlist.index() + 1), Style::DIM, Priority::Highest);
        }
        describe(&self.view, metrics, &mut status);
        if self.shows_collision() {
            status.add("collision", Style::ACCENT, Priority::High);
        }
        if self.playlist.watches() {
            status.add("watching", Style::ACCENT, Priority::High);
        }
        status.add_session(&self.keymap, metrics, grid.format().mode);
        status.draw(grid);
    }

    /// Stacks readings and messages upward from the bottom of the picture.
    fn draw_readings(&self, labels: &mut Labels) {
        let ViewState { document, ruler, .. } = &self.view;
        let mut free = labels.rows;
        let mut line = |write: &mut dyn FnMut(&mut Grid, usize) -> usize| {
            if free > 0 && write(labels.grid, free - 1) > 0 {
                free -= 1;
            }
        };
        if let Some(ruler) = ruler {
            line(&mut |grid, row| Keymap::new(RULER_KEYS).draw_hints(grid, 0, row));
            line(&mut |grid, row| ruler.report(document, grid, row));
        }
        line(&mut |grid, row| document.playback.report(document.model.scene(), grid, row));
        line(&mut |grid, row| self.view.report(grid, row));
        if self.view.is_analysing() {
            line(&mut |grid, row| grid.text(0, row, " analysing… ", Style::DIM));
        }
        if let Some(values) = ruler.as_ref().and_then(Ruler::values) {
            free = draw_message(labels.grid, free, values, Style::PANEL);
        }
        if let Some(failure) = &self.failure {
            free = draw_message(
                labels.grid,
                free,
                failure,
                if self.playlist.awaited().is_some() { Style::ACCENT } else { Style::ALERT },
            );
        }
        if let Some(Notice { text, style, .. }) = &self.notice {
            draw_message(labels.grid, free, text, *style);
        }
    }
}
