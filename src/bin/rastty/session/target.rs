//! A presenter and the picture that it drew last.

use std::time::{Duration, Instant};

use rastty::{Presenter, Stats};

use super::app::{App, FrameRequest, Shot};

#[derive(Default)]
pub(super) struct RenderTarget {
    pub presenter: Presenter,
    pub stats: Stats,
    /// How long the picture took.
    pub time: Duration,
}

impl RenderTarget {
    pub fn render(&mut self, shot: Shot, request: &FrameRequest) {
        let start = Instant::now();
        self.stats =
            self.presenter.present(shot.model, &shot.camera, shot.settings, request.target, request.quality);
        self.time = start.elapsed();
    }

    /// Lets a program that has no shot draw the picture itself.
    pub fn paint(&mut self, app: &mut impl App, request: &FrameRequest) {
        let start = Instant::now();
        self.presenter.clear(request.target);
        self.stats = app.paint(request, &mut self.presenter);
        self.time = start.elapsed();
    }
}
