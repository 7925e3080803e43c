//! A program's frames, off screen: from its shot to terminal bytes.

use std::time::Duration;

use rastty::{Format, Grid, Quality, Screen, Target};

use super::app::{App, FrameMetrics, FrameRequest, InputContext, Shot};
use super::target::RenderTarget;
use super::task::Task;
use crate::terminal::Waker;

/// A moving frame that takes longer is followed by one on other threads.
const SLOW: Duration = Duration::from_millis(50);

/// Until a frame of it has been timed, a model with more vertices is taken to be slow.
const MANY_VERTICES: usize = 1_000_000;

/// Turns a program's state into bytes. It needs no terminal.
pub struct FrameComposer {
    /// What the terminal shows.
    pub screen: Screen,
    /// What the status line is told.
    pub metrics: FrameMetrics,
    /// Samples along a pixel's side, if the user has chosen.
    pub aa: Option<usize>,
    /// How many pixels along each side of a moving frame become one.
    pub coarseness: usize,
    /// Whether the terminal reports the release of keys.
    pub key_releases: bool,
    picture_rows: usize,
    target: RenderTarget,
    /// Of the model last drawn, by which another is noticed.
    vertices: usize,
    is_slow: bool,
}

impl FrameComposer {
    /// For a screen of this size, with one row for the status line.
    pub fn new(format: Format, columns: usize, rows: usize) -> Self {
        let picture_rows = rows.saturating_sub(1).max(1).min(rows);
        Self {
            screen: Screen::with_picture_rows(format, columns, rows, picture_rows),
            metrics: FrameMetrics::default(),
            aa: None,
            coarseness: 1,
            key_releases: false,
            picture_rows,
            target: RenderTarget::default(),
            vertices: 0,
            is_slow: false,
        }
    }

    /// What goes with an event.
    pub fn context(&self) -> InputContext {
        let cells = [self.grid().columns(), self.picture_rows];
        InputContext {
            cells,
            aspect: self.request(Quality::Moving).target.aspect(),
            key_releases: self.key_releases,
            format: *self.grid().format(),
        }
    }

    /// The cells of the last frame.
    pub fn grid(&self) -> &Grid {
        self.screen.grid()
    }

    /// Draws a frame with its text, and returns the bytes that show it.
    #[cfg(test)]
    pub fn frame(&mut self, app: &mut impl App, quality: Quality) -> &[u8] {
        let task = self.render_in_background(app, quality, RenderTarget::default(), &Waker::default());
        self.exchange(&mut task.wait(Duration::MAX).unwrap(), quality);
        self.encode(app)
    }

    /// Draws a moving frame, unless that would hold up the keys, and says whether it has.
    pub(super) fn draw_if_quick(&mut self, app: &mut impl App) -> bool {
        let request = self.request(Quality::Moving);
        let aa = self.samples(app, &request);
        self.target.presenter.aa = aa;
        self.target.presenter.coarseness = self.coarseness;
        let Some(shot) = app.shot(&request) else {
            self.target.paint(app, &request);
            self.metrics.stats = self.target.stats;
            return true;
        };
        let scene = shot.model.scene();
        let vertices =
            scene.instances.iter().map(|instance| scene.meshes[instance.mesh].positions.len()).sum();
        if std::mem::replace(&mut self.vertices, vertices) != vertices {
            self.is_slow = vertices > MANY_VERTICES;
        }
        if self.is_slow {
            return false;
        }
        self.target.render(shot, &request);
        self.metrics.stats = self.target.stats;
        self.is_slow = self.target.time > SLOW;
        true
    }

    /// Draws on a spare target, on other threads. With every triangle of a huge model that can take
    /// seconds, and keys must answer meanwhile.
    pub(super) fn render_in_background(
        &self,
        app: &mut impl App,
        quality: Quality,
        mut target: RenderTarget,
        waker: &Waker,
    ) -> Task<RenderTarget> {
        let request = self.request(quality);
        target.presenter.aa = self.samples(app, &request);
        target.presenter.coarseness = self.coarseness;
        let shot = app.shot(&request).map(|shot| (shot.model.clone(), shot.camera, shot.settings.clone()));
        if shot.is_none() {
            target.paint(app, &request);
        }
        Task::spawn(waker, move || {
            if let Some((model, camera, settings)) = &shot {
                target.render(Shot { model, camera: *camera, settings }, &request);
            }
            target
        })
    }

    /// Takes a target that was drawn elsewhere, and gives up its own.
    pub(super) fn exchange(&mut self, target: &mut RenderTarget, quality: Quality) {
        std::mem::swap(&mut self.target, target);
        self.metrics.stats = self.target.stats;
        if quality == Quality::Moving {
            self.is_slow = self.target.time > SLOW;
        }
    }

    /// The bytes that show the last picture under the program's present text.
    pub(super) fn encode(&mut self, app: &mut impl App) -> &[u8] {
        self.screen
            .update_with_text(self.target.presenter.framebuffer(), |grid| app.annotate(grid, &self.metrics))
    }

    /// Along a pixel's side, unless the presenter is to choose.
    fn samples(&self, app: &impl App, request: &FrameRequest) -> Option<usize> {
        let pixels = request.target.pixels().iter().product::<usize>().max(1);
        self.aa.or_else(|| app.moving_aa(pixels).filter(|_| request.quality == Quality::Moving))
    }

    fn request(&self, quality: Quality) -> FrameRequest {
        let cells = [self.grid().columns(), self.picture_rows];
        FrameRequest { quality, target: Target::Cells(*self.grid().format(), cells) }
    }
}
