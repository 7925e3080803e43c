//! Half blocks.

use super::{Cell, Color, Grid};
use crate::framebuffer::Framebuffer;

pub(super) fn draw(framebuffer: &Framebuffer, grid: &mut Grid) {
    let columns = grid.columns();
    for row in 0..grid.rows().min(framebuffer.height() / 2) {
        for x in 0..columns.min(framebuffer.width()) {
            let [background, foreground] = [0, 1].map(|half| {
                let [red, green, blue, _] = framebuffer.pixel(x, 2 * row + half);
                Color::rgb([red, green, blue])
            });
            grid.cells[row * columns + x] = Cell { glyph: '▄', foreground, background };
        }
    }
}
