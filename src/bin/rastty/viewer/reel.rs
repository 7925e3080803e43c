//! An exhibit off screen: a still, a turn or one loop of its clip.

use std::sync::Arc;

use super::defects::Defects;
use super::exhibit::Exhibit;
use super::lens::Sheet;
use crate::export::Film;
use rastty::Framebuffer;
use rastty::Grid;
use rastty::{Renderer, Stats};

pub struct Reel {
    exhibit: Exhibit,
    renderer: Renderer,
    /// The phase that the exhibit is at.
    phase: f32,
    /// Of the last frame.
    pub stats: Stats,
}

impl Reel {
    /// Phase 0 is the exhibit as it stands. It turns if it spins, or if nothing else moves.
    pub fn new(mut exhibit: Exhibit) -> Self {
        exhibit.spin |= exhibit.subject.playback.motion().is_none();
        if exhibit.lacks_defects() {
            exhibit.defects = Some(Arc::new(Defects::find(&exhibit.subject.model)));
        }
        Self { exhibit, renderer: Renderer::new(), phase: 0.0, stats: Stats::default() }
    }
}

impl Film for Reel {
    fn draw(&mut self, phase: f32, target: &mut Framebuffer) {
        let step = phase - std::mem::replace(&mut self.phase, phase);
        let Exhibit { subject, viewpoint, spin, .. } = &mut self.exhibit;
        if *spin && step != 0.0 {
            viewpoint.spin(360.0 * step);
        }
        subject.playback.skip(step);
        let shot = self.exhibit.shot(target.aspect(), target.height());
        self.stats = self.renderer.render(shot.model, &shot.camera, shot.settings, target);
    }

    fn begin_loop(&mut self) {
        if self.exhibit.spin {
            self.exhibit.viewpoint.make_room_to_spin();
        }
    }

    fn annotate(&self, grid: &mut Grid) {
        self.exhibit.label(&mut Sheet { rows: grid.rows(), grid });
    }

    fn seconds(&self) -> Option<f32> {
        self.exhibit.subject.playback.motion().map(|(_, seconds)| seconds)
    }
}
