//! A view off screen: a still, a turn or one loop of its clip.

use std::path::PathBuf;

use rastty::{Grid, Presenter, Quality, Stats, Target};

use super::legend::draw_legends;
use super::state::ViewState;
use crate::export::source::FrameSource;
use crate::ui::labels::Labels;

pub struct Turntable {
    view: ViewState,

    /// The phase that the view is at.
    phase: f32,

    /// Of the last frame.
    stats: Stats,
}

impl Turntable {
    /// Phase 0 is the view as it stands. It turns if it spins, or if nothing else moves.
    pub fn new(mut view: ViewState) -> Self {
        view.spin |= view.document.playback.motion().is_none();
        view.analyse(None);
        Self { view, phase: 0.0, stats: Stats::default() }
    }
}

impl FrameSource for Turntable {
    fn draw(&mut self, phase: f32, presenter: &mut Presenter, target: Target, quality: Quality) -> Stats {
        let step = phase - std::mem::replace(&mut self.phase, phase);
        let ViewState { document, controls, spin, .. } = &mut self.view;
        if *spin && step != 0.0 {
            controls.spin(360.0 * step);
        }
        document.playback.skip(step);
        if quality == Quality::Still {
            self.view.frame_pose(target.aspect());
        }
        let shot = self.view.shot(target);
        self.stats = presenter.present(shot.model, &shot.camera, shot.settings, target, quality);
        self.stats
    }

    fn files(&self) -> Vec<PathBuf> {
        self.view.document.files.clone()
    }

    fn begin_loop(&mut self) {
        if self.view.spin {
            self.view.controls.make_room_to_spin();
        }
    }

    fn annotate(&self, grid: &mut Grid) {
        let rows = grid.rows();
        let labels = &mut Labels::new(grid, rows);
        self.view.label(labels);
        draw_legends(&self.view, &self.stats, labels);
    }

    fn seconds(&self) -> Option<f32> {
        self.view.document.playback.motion().map(|(_, seconds)| seconds)
    }
}
