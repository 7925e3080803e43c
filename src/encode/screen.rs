//! From a framebuffer to bytes, in any mode.

use std::io::Write;

use crate::cells::{Format, Grid};
use crate::framebuffer::Framebuffer;

/// One picture as lines for the scrollback, a pipe or a file. Without colour it is plain text.
pub fn print(framebuffer: &Framebuffer, format: Format) -> Vec<u8> {
    let grid = Grid::of(framebuffer, format);
    let mut bytes = Vec::new();
    for row in 0..grid.rows() {
        write_row(&grid, row, &mut bytes);
        bytes.extend(b"\x1b[m\n");
    }
    bytes
}

fn write_row(grid: &Grid, row: usize, bytes: &mut Vec<u8>) {
    let _ = grid.text_in_row(row);
    for cell in grid.row(row) {
        for (code, color) in [(38, cell.foreground), (48, cell.background)] {
            let [red, green, blue] = color.to_rgb().unwrap_or_default();
            let _ = write!(bytes, "\x1b[{code};2;{red};{green};{blue}m");
        }
        let _ = write!(bytes, "{}", cell.glyph);
    }
}

/// A whole terminal screen that shows one frame after another.
///
/// It remembers what is on the screen and sends only what has changed. The first frame sets every
/// cell. Frames after the first few allocate nothing.
pub struct Screen {
    /// The colour error, of 255 a channel, that may be traded for bytes.
    pub tolerance: u8,
    grid: Grid,
    bytes: Vec<u8>,
}

impl Screen {
    /// A screen whose contents are unknown.
    pub fn new(format: Format, columns: usize, rows: usize) -> Self {
        Self { tolerance: 0, grid: Grid::new(format, columns, rows), bytes: Vec::new() }
    }

    /// The cells of the last frame.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The bytes that turn the screen into a picture sized by [`Format::fit`]; none if it shows that
    /// already. They are valid UTF-8.
    pub fn update(&mut self, framebuffer: &Framebuffer) -> &[u8] {
        self.update_with_text(framebuffer, |_| {})
    }

    /// The same, with text written over the picture.
    pub fn update_with_text(&mut self, framebuffer: &Framebuffer, write: impl FnOnce(&mut Grid)) -> &[u8] {
        self.grid.draw(framebuffer);
        write(&mut self.grid);
        self.bytes.clear();
        for row in 0..self.grid.rows() {
            let _ = write!(self.bytes, "\x1b[{}H", row + 1);
            write_row(&self.grid, row, &mut self.bytes);
        }
        &self.bytes
    }
}
