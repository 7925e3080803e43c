//! Text at a place in the picture.

use std::fmt::Display;

use glam::Vec2;
use rastty::{Grid, Style, text_width};

/// The part of a grid that the picture covers.
pub struct Labels<'a> {
    pub grid: &'a mut Grid,
    pub rows: usize,
}

impl Labels<'_> {
    /// Centres text on a screen position, and nudges it inside the picture.
    pub fn label(&mut self, at: Option<Vec2>, text: impl Display, style: Style) {
        let Some(at) = at.filter(|at| (*at - 0.5).abs().max_element() <= 0.6) else { return };
        let (columns, width) = (self.grid.columns(), text_width(&text));
        let column = (at.x * columns as f32 - width as f32 / 2.0).round() as usize;
        let row = ((at.y * self.rows as f32) as usize).min(self.rows.saturating_sub(1));
        self.grid.text(column.min(columns.saturating_sub(width)), row, text, style);
    }
}

/// Coloured letters on the panel's background.
pub fn ink(color: [u8; 3]) -> Style {
    Style { foreground: color, ..Style::PANEL }
}
