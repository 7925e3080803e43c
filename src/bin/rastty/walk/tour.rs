//! A room off screen: a still of it, or one walk around its art.

use super::game::Game;
use super::text;
use crate::export::Film;
use rastty::Framebuffer;
use rastty::Grid;
use rastty::{Renderer, Settings};

/// How long one walk around the middle takes.
pub(super) const LAP_SECONDS: f32 = 12.0;

/// Draws the first room of a game.
pub struct Tour {
    game: Game,
    settings: Settings,
    renderer: Renderer,
}

impl Tour {
    /// Phase 0 is what the player would see first.
    pub fn new(game: Game, settings: Settings) -> Self {
        Self { game, settings, renderer: Renderer::new() }
    }
}

impl Film for Tour {
    fn draw(&mut self, phase: f32, target: &mut Framebuffer) {
        let stance = self.game.opening().circled(360.0 * phase);
        let (model, camera) = self.game.pose((phase * LAP_SECONDS).into(), &stance, target.aspect(), false);
        self.renderer.render(model, &camera, &self.settings, target);
    }

    fn annotate(&self, grid: &mut Grid) {
        let rows = grid.rows();
        text::captions(grid, rows, &self.game.room, &self.game.opening());
    }

    fn seconds(&self) -> Option<f32> {
        Some(LAP_SECONDS)
    }
}
