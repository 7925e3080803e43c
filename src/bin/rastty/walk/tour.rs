//! A room off screen: a still of it, or one walk around its art.

use std::path::PathBuf;

use rastty::{Grid, Presenter, Quality, Settings, Stats, Target};

use super::game::Game;
use super::text;
use crate::export::source::FrameSource;

/// How long one walk around the middle takes.
pub(super) const LAP_SECONDS: f32 = 12.0;

/// Draws the first room of a game.
pub struct Tour {
    game: Game,
    settings: Settings,
}

impl Tour {
    /// Phase 0 is what the player would see first.
    pub fn new(game: Game, settings: Settings) -> Self {
        Self { game, settings }
    }
}

impl FrameSource for Tour {
    fn draw(&mut self, phase: f32, presenter: &mut Presenter, target: Target, quality: Quality) -> Stats {
        let stance = self.game.opening().circled(360.0 * phase);
        let (model, camera) = self.game.pose((phase * LAP_SECONDS).into(), &stance, target.aspect(), false);
        presenter.present(model, &camera, &self.settings, target, quality)
    }

    fn files(&self) -> Vec<PathBuf> {
        self.game.world.files.clone()
    }

    fn annotate(&self, grid: &mut Grid) {
        let rows = grid.rows();
        text::captions(grid, rows, &self.game.room, &self.game.opening());
    }

    fn seconds(&self) -> Option<f32> {
        Some(LAP_SECONDS)
    }
}
