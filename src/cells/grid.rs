//! A screenful of cells.

use rayon::prelude::*;

use super::{Color, ColorDepth, Format, Mode, ascii, blocks, braille, ink};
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
    pub(crate) kind: Kind,
}

/// In what other ways a cell could be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// One colour, which is both foreground and background: a space or a full block.
    Solid,
    /// The same as `inverse` with its colours exchanged.
    Block { inverse: char },
    /// Only as it is, though in colours that are near.
    Ink,
    /// Only exactly as it is. It shows over an image.
    Text,
}

impl Cell {
    /// Nothing but the terminal's background.
    pub const BLANK: Self = Self::ink(' ', Color::DEFAULT);
    /// The glyph of a cell that lies under the right half of a wide character.
    pub const COVERED: char = '\0';

    /// Whether the glyph and both colours are the same.
    #[inline]
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        (self.glyph == other.glyph)
            & (self.foreground == other.foreground)
            & (self.background == other.background)
    }

    /// One colour all over.
    #[inline]
    pub(crate) const fn solid(color: Color) -> Self {
        Self { glyph: ' ', foreground: color, background: color, kind: Kind::Solid }
    }

    /// A glyph on the terminal's own background.
    #[inline]
    pub(crate) const fn ink(glyph: char, foreground: Color) -> Self {
        Self { glyph, foreground, background: Color::DEFAULT, kind: Kind::Ink }
    }
}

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
            Mode::Quad => self.draw_with::<2, 4>(framebuffer, blocks::cell),
            Mode::Sextant => self.draw_with::<2, 6>(framebuffer, blocks::cell),
            Mode::Octant => self.draw_with::<2, 8>(framebuffer, blocks::cell),
            Mode::Braille => self.draw_with::<2, 8>(framebuffer, braille::cell),
            Mode::Ascii => self.draw_with::<3, 15>(framebuffer, ascii::cell),
            Mode::Kitty | Mode::Sixel | Mode::Iterm => self.cells.fill(Cell::BLANK),
        }
    }

    /// Hands each cell's `N` pixels, in rows of `ACROSS`, to the function that chooses it.
    fn draw_with<const ACROSS: usize, const N: usize>(
        &mut self,
        framebuffer: &Framebuffer,
        choose: impl Fn([[u8; 4]; N], &Format, usize, usize) -> Cell + Sync,
    ) {
        /// Fewer pixels than this are not worth waking a thread for.
        const PIXELS_PER_TASK: usize = 16_000;
        let (format, width, down) = (self.format, framebuffer.width(), N / ACROSS);
        let loses_marks = framebuffer.marks_by_hue && format.depth == ColorDepth::None;
        let choose = |pixels: [[u8; 4]; N], x, y| {
            let pixels =
                if loses_marks { pixels.map(|pixel| ink::hue_as_contrast(pixel, &format)) } else { pixels };
            choose(pixels, &format, x, y)
        };
        let draw_row = |(y, cells): (usize, &mut [Cell])| {
            let band = framebuffer.pixels().get(y * down * width..).unwrap_or_default();
            let whole = if band.len() >= down * width { (width / ACROSS).min(cells.len()) } else { 0 };
            let (inside, beyond) = cells.split_at_mut(whole);
            let is_plain = N == 2 && format.depth == ColorDepth::Truecolor;
            if !(is_plain && blocks::opaque_halves(band, width, inside)) {
                draw_inside::<ACROSS, N>(band, width, inside, |pixels, x| choose(pixels, x, y));
            }
            // What lies past the picture's edge is transparent.
            for (x, cell) in (whole..).zip(beyond) {
                let pixel = |dot: usize| {
                    let column = x * ACROSS + dot % ACROSS;
                    band.get(dot / ACROSS * width + column).filter(|_| column < width)
                };
                *cell = choose(std::array::from_fn(|dot| pixel(dot).copied().unwrap_or_default()), x, y);
            }
        };
        let columns = self.columns.max(1);
        let rows_per_task = PIXELS_PER_TASK.div_ceil(columns * N);
        self.cells.par_chunks_mut(columns).enumerate().with_min_len(rows_per_task).for_each(draw_row);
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
    choose: impl Fn([[u8; 4]; N], usize) -> Cell,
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
            choose(pixels, x)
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
