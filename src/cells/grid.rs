//! A screenful of cells.

use super::cell::{Cell, CellPlace};
use super::shapes::Shapes;
use super::{ColorDepth, Format, Mode, ascii, blocks, braille, fit, ink, lines};
use crate::framebuffer::Framebuffer;
use crate::parallel;

/// Rows of cells from the top left: a picture, and text over it.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub(super) format: Format,
    columns: usize,
    rows: usize,
    pub(super) cells: Vec<Cell>,
}

impl Grid {
    /// A blank grid.
    pub fn new(format: Format, columns: usize, rows: usize) -> Self {
        Self { format, columns, rows, cells: vec![Cell::BLANK; columns * rows] }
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
        match self.format.mode {
            Mode::Half => self.draw_with::<1, 2>(framebuffer, blocks::cell),
            Mode::Blocks => {
                let shapes = Shapes::of(self.format.glyphs);
                self.draw_with::<8, 64>(framebuffer, |pixels, at| fit::cell(shapes, pixels, at));
            }
            Mode::Quad => self.draw_with::<2, 4>(framebuffer, blocks::cell),
            Mode::Sextant => self.draw_with::<2, 6>(framebuffer, blocks::cell),
            Mode::Octant => self.draw_with::<2, 8>(framebuffer, blocks::cell),
            Mode::Braille => self.draw_with::<2, 8>(framebuffer, braille::cell),
            Mode::Ascii => self.draw_with::<3, 15>(framebuffer, ascii::cell),
            Mode::Kitty | Mode::Sixel | Mode::Iterm => self.cells.fill(Cell::BLANK),
        }
        if let Some(dots) = framebuffer.dots() {
            lines::draw(dots, framebuffer, &self.format, self.cells.chunks_mut(self.columns.max(1)));
        }
    }

    /// Hands each cell's `N` pixels, in rows of `ACROSS`, to the function that chooses it.
    fn draw_with<const ACROSS: usize, const N: usize>(
        &mut self,
        framebuffer: &Framebuffer,
        choose: impl Fn(&[[u8; 4]; N], CellPlace) -> Cell + Sync,
    ) {
        /// Fewer pixels than this are not worth waking a thread for.
        const PIXELS_PER_TASK: usize = 32_000;
        let format = self.format;
        let width = framebuffer.width();
        let down = N / ACROSS;
        let loses_marks = framebuffer.marks_by_hue && format.depth == ColorDepth::None;
        let choose = |pixels: &mut [[u8; 4]; N], column, row, before: &Cell| {
            if loses_marks {
                *pixels = pixels.map(|pixel| ink::hue_as_contrast(pixel, &format));
            }
            choose(pixels, CellPlace { format: &format, column, row, before: before.glyph })
        };
        let draw_row = |(y, cells): (usize, &mut [Cell])| {
            let band = framebuffer.pixels().get(y * down * width..).unwrap_or_default();
            let whole = if band.len() >= down * width { (width / ACROSS).min(cells.len()) } else { 0 };
            let (inside, beyond) = cells.split_at_mut(whole);
            let is_plain = N == 2 && format.depth == ColorDepth::Truecolor;
            if !(is_plain && blocks::opaque_halves(band, width, inside)) {
                draw_inside::<ACROSS, N>(band, width, inside, |pixels, x, before| {
                    choose(pixels, x, y, before)
                });
            }
            // What lies past the picture's edge is transparent.
            for (x, cell) in (whole..).zip(beyond) {
                let pixel = |dot: usize| {
                    let column = x * ACROSS + dot % ACROSS;
                    band.get(dot / ACROSS * width + column).filter(|_| column < width)
                };
                *cell = choose(
                    &mut std::array::from_fn(|dot| pixel(dot).copied().unwrap_or_default()),
                    x,
                    y,
                    cell,
                );
            }
        };
        let columns = self.columns.max(1);
        let rows_per_task = PIXELS_PER_TASK.div_ceil(columns * N);
        parallel::for_each(self.cells.chunks_mut(columns * rows_per_task).enumerate(), |(task, cells)| {
            (task * rows_per_task..).zip(cells.chunks_mut(columns)).for_each(draw_row);
        });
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
    #[inline]
    pub fn row(&self, row: usize) -> &[Cell] {
        &self.cells[row * self.columns..][..self.columns]
    }
}

/// Chooses the cells of a row that lie wholly on a `band` of the picture.
#[inline]
fn draw_inside<const ACROSS: usize, const N: usize>(
    band: &[[u8; 4]],
    width: usize,
    cells: &mut [Cell],
    choose: impl Fn(&mut [[u8; 4]; N], usize, &Cell) -> Cell,
) {
    /// The dither repeats after so many cells.
    const PERIOD: usize = 4;
    let rows = || (0..N / ACROSS).map(|row| band[row * width..].as_chunks::<ACROSS>().0);
    for x in 0..cells.len() {
        // Most of a picture is background, where a cell is that of the same pixels before.
        cells[x] = if x >= PERIOD && rows().fold(true, |same, row| same & (row[x] == row[x - PERIOD])) {
            cells[x - PERIOD]
        } else {
            let mut pixels = [[0; 4]; N];
            pixels.as_chunks_mut().0.iter_mut().zip(rows()).for_each(|(dots, row)| *dots = row[x]);
            choose(&mut pixels, x, &cells[x])
        };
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
