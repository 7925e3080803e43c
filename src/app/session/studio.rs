//! A program's frames, off screen: from its shot to terminal bytes.

use super::{App, Context, Figures, Quality, Stage};
use crate::cells::{Format, Grid};
use crate::encode::Screen;
use crate::framebuffer::Framebuffer;
use crate::render::Renderer;

/// Turns a program's state into bytes. The loop uses it, and so can a test or a benchmark.
pub struct Studio {
    /// What the terminal shows.
    pub screen: Screen,
    /// What the status line is told.
    pub figures: Figures,
    renderer: Renderer,
    framebuffer: Framebuffer,
}

impl Studio {
    /// For a screen of this size.
    pub fn new(format: Format, columns: usize, rows: usize) -> Self {
        let mut framebuffer = Framebuffer::new(0, 0);
        format.fit(&mut framebuffer, columns, rows.saturating_sub(1).max(1));
        Self {
            screen: Screen::new(format, columns, rows),
            figures: Figures::default(),
            renderer: Renderer::new(),
            framebuffer,
        }
    }

    /// What goes with an event.
    pub fn context(&self) -> Context<'_> {
        let cells = self.grid().format().cells(&self.framebuffer);
        Context { renderer: &self.renderer, cells, aspect: self.framebuffer.aspect(), key_releases: false }
    }

    /// The cells of the last frame.
    pub fn grid(&self) -> &Grid {
        self.screen.grid()
    }

    /// Draws a frame with its text, and returns the bytes that show it.
    pub fn frame(&mut self, app: &mut impl App, quality: Quality) -> &[u8] {
        let pixels = [self.framebuffer.width(), self.framebuffer.height()];
        let stage =
            Stage { quality, aspect: self.framebuffer.aspect(), pixels, format: *self.grid().format() };
        if let Some(shot) = app.shot(&stage) {
            self.figures.stats =
                self.renderer.render(shot.model, &shot.camera, shot.settings, &mut self.framebuffer);
        }
        self.screen.update_with_text(&self.framebuffer, |grid| app.annotate(grid, &self.figures))
    }
}
