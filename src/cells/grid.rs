//! A screenful of cells.

use super::{Color, Format, blocks};
use crate::framebuffer::Framebuffer;

/// One character and its colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    /// Never a control character, except for [`Cell::COVERED`].
    pub glyph: char,
    /// The glyph's colour.
    pub foreground: Color,
    /// The colour around it.
    pub background: Color,
}

impl Cell {
    /// Nothing but the terminal's background.
    pub const BLANK: Self = Self { glyph: ' ', foreground: Color::DEFAULT, background: Color::DEFAULT };
    /// The glyph of a cell that lies under the right half of a wide character.
    pub const COVERED: char = '\0';
}

/// Rows of cells from the top left: a picture, and text over it.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub(super) format: Format,
    columns: usize,
    rows: usize,
    pub(super) cells: Vec<Cell>,
    /// Which cells hold text, which is sent exactly and shows over an image.
    pub(super) is_text: Vec<bool>,
}

impl Grid {
    /// A blank grid.
    pub fn new(format: Format, columns: usize, rows: usize) -> Self {
        let count = columns * rows;
        Self { format, columns, rows, cells: vec![Cell::BLANK; count], is_text: vec![false; count] }
    }

    /// A grid that just holds a picture.
    pub fn of(framebuffer: &Framebuffer, format: Format) -> Self {
        let [columns, rows] = format.cells(framebuffer);
        let mut grid = Self::new(format, columns, rows);
        grid.draw(framebuffer);
        grid
    }

    /// Replaces every cell with a picture, from the top left. Image modes leave the cells blank.
    pub fn draw(&mut self, framebuffer: &Framebuffer) {
        self.is_text.fill(false);
        self.cells.fill(Cell::BLANK);
        blocks::draw(framebuffer, self);
    }

    /// How it is drawn.
    pub fn format(&self) -> &Format {
        &self.format
    }

    /// Cells in a row.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The cells of a row.
    pub fn row(&self, row: usize) -> &[Cell] {
        &self.cells[row * self.columns..][..self.columns]
    }

    /// For each cell of a row, whether it holds text.
    pub(crate) fn text_in_row(&self, row: usize) -> &[bool] {
        &self.is_text[row * self.columns..][..self.columns]
    }
}

impl std::fmt::Display for Grid {
    /// The glyphs alone, a line for each row, without trailing spaces.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        (0..self.rows).try_for_each(|row| {
            let glyphs = self.row(row).iter().map(|cell| cell.glyph).filter(|&glyph| glyph != Cell::COVERED);
            writeln!(out, "{}", glyphs.collect::<String>().trim_end_matches(' '))
        })
    }
}
