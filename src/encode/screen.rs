//! From a framebuffer to bytes, in any mode.

use super::encoder::{Encoder, write_lines};
use super::image::{self, Tiles};
use super::kitty;
use crate::cells::{Cell, Format, Grid, Mode};
use crate::framebuffer::Framebuffer;

/// One picture as lines for the scrollback, a pipe or a file. Without colour it is plain text.
pub fn print(framebuffer: &Framebuffer, format: Format) -> Vec<u8> {
    print_with_text(framebuffer, format, |_| {})
}

/// The same, with text written over the picture. An image has its lines of text below it.
pub fn print_with_text(framebuffer: &Framebuffer, format: Format, write: impl FnOnce(&mut Grid)) -> Vec<u8> {
    let mut grid = Grid::of(framebuffer, format);
    write(&mut grid);
    let mut bytes = Vec::new();
    let is_image = format.mode.is_image();
    if is_image {
        image::print(framebuffer, &format, &mut bytes);
    }
    let rows = (0..grid.rows()).map(|row| grid.row(row));
    write_lines(rows.filter(|row| !is_image || row.iter().any(|cell| *cell != Cell::BLANK)), &mut bytes);
    bytes
}

/// A whole terminal screen that shows one frame after another.
///
/// It remembers what is on the screen and sends only what has changed. The first frame sets every
/// cell. Frames after the first few allocate nothing, except for iTerm2's PNG files.
pub struct Screen {
    /// The colour error, of 255 a channel, that may be traded for bytes.
    pub tolerance: u8,
    /// A frame stops soon after this many bytes, and the next one goes on from there.
    pub limit: usize,
    grid: Grid,
    encoder: Encoder,
    tiles: Tiles,
    bytes: Vec<u8>,
    complete: bool,
}

impl Screen {
    /// A screen whose contents are unknown.
    pub fn new(format: Format, columns: usize, rows: usize) -> Self {
        Self::with_picture_rows(format, columns, rows, rows)
    }

    /// The same, with an image stretched over only the first rows.
    pub fn with_picture_rows(format: Format, columns: usize, rows: usize, picture_rows: usize) -> Self {
        // A sixel image that reaches the last row scrolls the screen.
        let free_rows = rows.saturating_sub(usize::from(format.mode == Mode::Sixel));
        Self {
            tolerance: 0,
            limit: usize::MAX,
            grid: Grid::new(format, columns, rows),
            encoder: Encoder::new(columns, rows),
            tiles: Tiles::new(&format, [columns, picture_rows], free_rows),
            // Room for new colours in every cell.
            bytes: Vec::with_capacity(columns * rows * 40),
            complete: false,
        }
    }

    /// The cells of the last frame.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Whether the last frame was sent whole, within [`Screen::limit`].
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The bytes that turn the screen into a picture sized by [`Format::fit`]; none if it shows that
    /// already. They are valid UTF-8.
    pub fn update(&mut self, framebuffer: &Framebuffer) -> &[u8] {
        self.update_with_text(framebuffer, |_| {})
    }

    /// The same, with text written over the picture.
    pub fn update_with_text(&mut self, framebuffer: &Framebuffer, write: impl FnOnce(&mut Grid)) -> &[u8] {
        let Self { grid, encoder, bytes, .. } = self;
        grid.draw(framebuffer);
        write(grid);
        bytes.clear();
        if !grid.format().mode.is_image() {
            self.complete = encoder.encode(grid, self.tolerance, self.limit, bytes);
            return bytes;
        }
        encoder.encode(grid, 0, usize::MAX, bytes);
        let text_end = bytes.len();
        self.complete = self.tiles.encode(framebuffer, grid, self.tolerance, self.limit, bytes);
        if bytes.len() > text_end {
            encoder.forget_cursor_and_pen();
            // Only kitty keeps the text that an image lies on.
            if grid.format().mode != Mode::Kitty {
                encoder.forget_text(self.tiles.rows());
                encoder.encode(grid, 0, usize::MAX, bytes);
            }
        }
        bytes
    }

    /// The bytes that take its images off the screen and out of the terminal's memory.
    pub fn cleanup(&self) -> Vec<u8> {
        let (format, mut bytes) = (self.grid.format(), Vec::new());
        if format.mode == Mode::Kitty {
            self.tiles.kitty_ids().for_each(|id| kitty::delete(id, format, &mut bytes));
        }
        if format.mode.is_image() {
            bytes.extend_from_slice(b"\x1b[0m\x1b[2J");
        }
        bytes
    }
}
