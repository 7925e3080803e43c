//! Several pictures in one, each on a rectangle of text cells.

use rastty::{Background, Framebuffer, Grid, Style, Target};

use super::paint;
use crate::ui::labels::Labels;

/// A target as a grid of cells. An image has those of the font that is painted on it.
#[derive(Clone, Copy, PartialEq)]
pub struct Mosaic(pub Target);

impl Mosaic {
    pub fn cells(self) -> [usize; 2] {
        match self.0 {
            Target::Cells(_, cells) => cells,
            Target::Pixels(pixels) => [0, 1].map(|axis| (pixels[axis] / paint::CELL[axis]).max(1)),
        }
    }

    fn pixels_per_cell(self) -> [usize; 2] {
        match self.0 {
            Target::Cells(format, _) => format.pixels_per_cell(),
            Target::Pixels(_) => paint::CELL,
        }
    }

    /// The target for a picture of so many cells.
    pub fn tile(self, cells: [usize; 2]) -> Target {
        match self.0 {
            Target::Cells(format, _) => Target::Cells(format, cells),
            Target::Pixels(_) => Target::Pixels([0, 1].map(|axis| cells[axis] * paint::CELL[axis])),
        }
    }

    /// Gives `whole` the target's size, and the colour that shows between the tiles.
    pub fn begin(self, whole: &mut Framebuffer, background: Background) {
        let is_ink = match self.0 {
            Target::Cells(format, [columns, rows]) => {
                format.fit(whole, columns, rows);
                format.wants_transparency()
            }
            Target::Pixels([width, height]) => {
                whole.resize(width, height);
                false
            }
        };
        whole.clear();
        if let Some([red, green, blue]) =
            Style::PANEL.background.filter(|_| !is_ink && background != Background::None)
        {
            whole.pixels_mut().fill([red, green, blue, 255]);
        }
    }

    /// Copies a tile with its top left corner to a cell. What does not fit is left out.
    pub fn paste(self, whole: &mut Framebuffer, tile: &Framebuffer, cell: [usize; 2]) {
        whole.paste(tile, [0, 1].map(|axis| cell[axis] * self.pixels_per_cell()[axis]));
    }

    /// The part of a grid over some of these cells. Text on a terminal's image has cells of its own.
    pub fn labels(self, grid: &mut Grid, corner: [usize; 2], size: [usize; 2]) -> Labels<'_> {
        let counts = [grid.columns(), grid.rows()];
        let scaled =
            |cells: [usize; 2]| [0, 1].map(|axis| cells[axis] * counts[axis] / self.cells()[axis].max(1));
        let [columns, rows] = scaled(size);
        Labels { corner: scaled(corner), columns, rows, grid }
    }
}
