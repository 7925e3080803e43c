//! Sending only the cells that the screen has wrong.

use super::escapes;
use super::pen::{Pen, Tolerance};
use crate::cells::{Cell, Color, Grid, Kind, Runs};

/// What a screen holds before anything is sent. No cell is equal or near to it.
const UNKNOWN: Cell =
    Cell { glyph: '\x7f', foreground: Color::UNKNOWN, background: Color::UNKNOWN, kind: Kind::Text };

/// How many cells ahead a new colour is chosen for.
const LOOKAHEAD: usize = 24;

/// Turns grids into bytes. It keeps what is really on the screen and measures each frame against
/// that, so that error never builds up.
pub struct Encoder {
    shown: Vec<Cell>,
    columns: usize,
    pen: Pen,
    /// Column and row, when known.
    cursor: Option<(usize, usize)>,
    /// Where the last frame ran out of bytes.
    first_row: usize,
    /// The columns to be written in the present row.
    stale: Vec<usize>,
}

impl Encoder {
    /// For a screen whose contents are unknown.
    pub fn new(columns: usize, rows: usize) -> Self {
        let (shown, stale) = (vec![UNKNOWN; columns * rows], vec![0; columns]);
        Self { shown, columns, pen: Pen::UNKNOWN, cursor: None, first_row: 0, stale }
    }

    /// Appends the bytes that bring every cell to within `tolerance` of a grid of the screen's size.
    ///
    /// Once `out` is longer than `limit` it stops at the end of a row and returns false. The next
    /// call starts from there.
    pub fn encode(&mut self, grid: &Grid, tolerance: u8, limit: usize, out: &mut Vec<u8>) -> bool {
        assert_eq!((grid.columns(), grid.columns() * grid.rows()), (self.columns, self.shown.len()));
        let (first, start) = (std::mem::take(&mut self.first_row), out.len());
        for row in (first..grid.rows()).chain(0..first) {
            if out.len() > limit.max(start) {
                self.first_row = row;
                return false;
            }
            // The exact case is compiled apart, with no test of nearness left in it.
            match tolerance {
                0 => self.encode_row(grid, row, Tolerance::EXACT, out),
                _ => self.encode_row(grid, row, Tolerance::new(tolerance), out),
            }
        }
        true
    }

    /// Something else has written to the terminal.
    pub(super) fn forget_cursor_and_pen(&mut self) {
        (self.cursor, self.pen) = (None, Pen::UNKNOWN);
    }

    /// An image has covered the text in the first `rows`.
    pub(super) fn forget_text(&mut self, rows: usize) {
        let covered = self.shown.iter_mut().take(rows * self.columns);
        covered.filter(|cell| cell.kind == Kind::Text).for_each(|cell| *cell = UNKNOWN);
    }

    #[inline(always)]
    fn encode_row(&mut self, grid: &Grid, row: usize, tolerance: Tolerance, out: &mut Vec<u8>) {
        let wanted = grid.row(row);
        let shown = &mut self.shown[row * self.columns..][..self.columns];
        let count = find_stale(shown, wanted, tolerance, &mut self.stale);
        let mut stale = &self.stale[..count];
        while let [column, rest @ ..] = stale {
            let (column, cell) = (*column, &wanted[*column]);
            stale = rest;
            if cell.glyph == Cell::COVERED {
                shown[column] = *cell;
                continue;
            }
            match self.cursor {
                Some(cursor) if cursor == (column, row) => {}
                Some((from, at)) if at == row && from < column => {
                    // Spaces over a short gap can be cheaper than a step over it.
                    let space = Cell::solid(self.pen.background);
                    let takes_space = |at: usize| {
                        (shown[at].glyph == ' ' && shown[at].background == space.background)
                            || (wanted[at].kind != Kind::Text
                                && tolerance.at(&wanted[at], &wanted[0]).accepts(&space, &wanted[at]))
                    };
                    if column - from <= 3 && (from..column).all(takes_space) {
                        shown[from..column]
                            .iter_mut()
                            .filter(|cell| cell.glyph != ' ' || cell.background != space.background)
                            .for_each(|cell| *cell = space);
                        out.resize(out.len() + column - from, b' ');
                    } else {
                        escapes::counted(out, column - from, b'C');
                    }
                }
                Some((_, at)) if at + 1 == row && column == 0 => out.extend_from_slice(b"\r\n"),
                _ => escapes::move_to(out, column, row),
            }

            let stroke = self.pen.stroke(
                [cell, &shown[column]],
                tolerance.at(cell, &wanted[0]),
                rest.iter().take(LOOKAHEAD).map(|&next| &wanted[next]),
            );
            self.pen.change_to(stroke.pen, out);
            // Terminals disagree on the width of rarer characters, so text does not lean on it.
            let is_sure = cell.kind != Kind::Text || cell.glyph.is_ascii() || cell.glyph == '─';
            let continues = |(step, &next): (usize, &usize)| {
                next == column + 1 + step
                    && tolerance.at(&wanted[next], &wanted[0]).accepts(&stroke.shown, &wanted[next])
            };
            let run = 1 + if is_sure {
                rest.iter().enumerate().take_while(|&next| continues(next)).count()
            } else {
                0
            };
            shown[column..column + run].fill(stroke.shown);
            stale = &rest[run - 1..];
            let advanced = write_run(stroke.glyph, run, grid.format().runs, stale.is_empty(), out);
            // In the last column the cursor stays put, or is about to wrap.
            self.cursor = Some((
                if is_sure && column + run < self.columns { column + advanced } else { usize::MAX },
                row,
            ));
        }
    }
}

/// Lists the columns that have to be written, and returns their count.
#[inline(always)]
fn find_stale(shown: &[Cell], wanted: &[Cell], tolerance: Tolerance, stale: &mut [usize]) -> usize {
    // Both passes count where they could branch, as the outcome is hard to predict.
    let (mut changed, mut count) = (0, 0);
    for (column, (shown, wanted)) in shown.iter().zip(wanted).enumerate() {
        stale[changed] = column;
        changed += usize::from(!shown.looks_like(wanted));
    }
    if tolerance == Tolerance::EXACT {
        return changed;
    }
    for index in 0..changed {
        let (column, cell) = (stale[index], &wanted[stale[index]]);
        stale[count] = column;
        count += usize::from(!tolerance.at(cell, &wanted[0]).accepts(&shown[column], cell));
    }
    count
}

/// Writes a glyph `count` times, and returns how far the cursor has moved.
#[inline(always)]
fn write_run(glyph: char, count: usize, runs: Runs, ends_row: bool, out: &mut Vec<u8>) -> usize {
    let repeats = runs == Runs::Repeated || (runs == Runs::RepeatedAscii && glyph.is_ascii());
    if count > 2 && repeats && escapes::counted_length(count - 1) < (count - 1) * glyph.len_utf8() {
        escapes::glyph(out, glyph);
        escapes::counted(out, count - 1, b'b');
    } else if runs == Runs::Erased && glyph == ' ' && count > if ends_row { 4 } else { 10 } {
        escapes::counted(out, count, b'X');
        return 0;
    } else {
        for _ in 0..count {
            escapes::glyph(out, glyph);
        }
    }
    count
}

/// Writes rows as lines that need no cursor movement, each of which leaves the pen as it found it.
pub(super) fn write_lines<'a>(rows: impl Iterator<Item = &'a [Cell]>, out: &mut Vec<u8>) {
    for cells in rows {
        let end = cells.iter().rposition(|cell| *cell != Cell::BLANK).map_or(0, |last| last + 1);
        let mut pen = Pen::DEFAULT;
        for cell in cells[..end].iter().filter(|cell| cell.glyph != Cell::COVERED) {
            let stroke = pen.stroke([cell; 2], Tolerance::EXACT, [].iter());
            pen.change_to(stroke.pen, out);
            escapes::glyph(out, stroke.glyph);
        }
        out.extend_from_slice(if pen == Pen::DEFAULT { b"\n" } else { b"\x1b[0m\n" });
    }
}

impl Pen {
    #[inline(always)]
    fn change_to(&mut self, next: Self, out: &mut Vec<u8>) {
        let changed = |held, wanted| (held != wanted).then_some(wanted);
        escapes::colors(
            out,
            changed(self.foreground, next.foreground),
            changed(self.background, next.background),
        );
        *self = next;
    }
}
