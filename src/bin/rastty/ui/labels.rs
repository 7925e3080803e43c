//! Text at a place in the picture.

use std::fmt::Display;

use glam::Vec2;
use rastty::{Grid, Style, text_width};

/// The part of a grid that the picture covers.
pub struct Labels<'a> {
    pub grid: &'a mut Grid,
    /// The column and the row of the picture's top left cell.
    pub corner: [usize; 2],
    pub columns: usize,
    pub rows: usize,
}

impl<'a> Labels<'a> {
    /// For a picture on the first rows.
    pub fn new(grid: &'a mut Grid, rows: usize) -> Self {
        Self { corner: [0; 2], columns: grid.columns(), rows, grid }
    }

    /// Centres text on a screen position, and nudges it inside the picture.
    pub fn label(&mut self, at: Option<Vec2>, text: impl Display, style: Style) {
        let Some(at) = at.filter(|at| (*at - 0.5).abs().max_element() <= 0.6) else { return };
        let width = text_width(&text);
        let column = (at.x * self.columns as f32 - width as f32 / 2.0).round() as usize;
        let row = ((at.y * self.rows as f32) as usize).min(self.rows.saturating_sub(1));
        let [left, top] = self.corner;
        self.grid.text(left + column.min(self.columns.saturating_sub(width)), top + row, text, style);
    }

    /// Writes a bar of colours between two texts at the left of a row, and returns the column after them.
    pub fn color_scale(
        &mut self,
        row: usize,
        before: impl Display,
        after: impl Display,
        color: &dyn Fn(f32) -> [u8; 3],
    ) -> usize {
        let width = (self.columns / 4).clamp(2, 24);
        let mut at = self.grid.text(self.corner[0], row, format_args!(" {before} "), Style::PANEL);
        for step in 0..width {
            let color = color(step as f32 / (width - 1) as f32);
            at = self.grid.text(at, row, ' ', Style { foreground: color, background: Some(color) });
        }
        self.grid.text(at, row, format_args!(" {after} "), Style::PANEL)
    }

    /// Puts text just clear of a line through `at`, on the side that `outward` points to on the screen.
    pub fn label_beside(&mut self, at: Vec2, outward: Vec2, text: impl Display, style: Style) {
        let cells = Vec2::new(self.columns.max(1) as f32, self.rows.max(1) as f32);
        // In rows, each of which is about two columns.
        let half_size = Vec2::new((text_width(&text) + 1) as f32 / 4.0, 0.8);
        let step = if outward.y.abs() > 0.95 {
            outward * half_size.y
        } else {
            Vec2::X * half_size.dot(outward.abs()) / outward.x
        };
        let step = step.clamp_length_max(half_size.x + 1.0) + Vec2::Y * outward.y * 0.3;
        self.label(Some(at + step * Vec2::new(2.0, 1.0) / cells), text, style);
    }
}

/// Coloured letters on the panel's background.
pub fn ink(color: [u8; 3]) -> Style {
    Style { foreground: color, ..Style::PANEL }
}
