//! Text over the picture. Whatever a string holds, it cannot act on the terminal.

use std::fmt::{Display, Write};

use unicode_width::UnicodeWidthChar;

use super::{Cell, Color, ColorDepth, Grid, Kind};

/// The colours of text, in sRGB. The grid takes the nearest that the terminal has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    /// The letters.
    pub foreground: [u8; 3],
    /// Behind them; `None` takes the colour of the picture there.
    pub background: Option<[u8; 3]>,
}

impl Style {
    /// The body of a panel or a status line.
    pub const PANEL: Self = Self { foreground: [208, 212, 220], background: Some([28, 30, 38]) };
    /// What matters less.
    pub const DIM: Self = Self { foreground: [138, 144, 158], ..Self::PANEL };
    /// Titles, keys and switches that are on.
    pub const ACCENT: Self = Self { foreground: [255, 196, 96], ..Self::PANEL };
    /// Errors and warnings.
    pub const ALERT: Self = Self { foreground: [255, 120, 110], ..Self::PANEL };
}

/// A character that is safe to send: control codes, and marks that reorder text, become `?`.
pub fn printable(character: char) -> char {
    let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if character.is_control() || reorders { '?' } else { character }
}

/// The columns that [`Grid::text`] takes for a text.
pub fn text_width(text: impl Display) -> usize {
    let mut width = 0;
    for_each_character(text, |_, columns| width += columns);
    width
}

/// Visits each printable character and its width, without building a string.
fn for_each_character(text: impl Display, visit: impl FnMut(char, usize)) {
    struct Visitor<F>(F);
    impl<F: FnMut(char, usize)> Write for Visitor<F> {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            for character in text.chars().map(printable) {
                match character.width() {
                    Some(width @ 1..=2) => (self.0)(character, width),
                    Some(3..) => (self.0)('?', 1),
                    _ => {}
                }
            }
            Ok(())
        }
    }
    let _ = write!(Visitor(visit), "{text}");
}

/// The nearest thing to a character in ASCII.
fn ascii(character: char) -> char {
    match character {
        _ if character.is_ascii() => character,
        '─' | '–' | '—' | '·' | '−' => '-',
        '│' => '|',
        '┌'..='╋' | '╭'..='╰' => '+',
        '×' => 'x',
        '…' => '~',
        '°' => '\'',
        '←' => '<',
        '→' => '>',
        '↑' => '^',
        '↓' => 'v',
        '▀'..='▟' | '■' | '●' => '#',
        _ => '?',
    }
}

impl Grid {
    /// Writes one line, cut at the grid's edge, and returns the column after it. Given
    /// `format_args!`, it allocates nothing.
    pub fn text(&mut self, mut column: usize, row: usize, text: impl Display, style: Style) -> usize {
        for_each_character(text, |character, width| {
            if self.format.unicode && column + width <= self.columns() {
                self.put(column, row, character, style);
                if width == 2 {
                    self.put(column + 1, row, Cell::COVERED, style);
                }
            } else {
                (column..column + width).for_each(|column| self.put(column, row, ascii(character), style));
            }
            column += width;
        });
        column
    }

    /// Blanks a rectangle, cut at the grid's edges.
    pub fn fill(&mut self, column: usize, row: usize, width: usize, height: usize, style: Style) {
        for row in row..(row + height).min(self.rows()) {
            for column in column..(column + width).min(self.columns()) {
                self.put(column, row, ' ', style);
            }
        }
    }

    /// Draws an empty box with a title. The size includes the border.
    pub fn panel(&mut self, column: usize, row: usize, width: usize, height: usize, title: &str) {
        let inside = width.saturating_sub(2);
        for line in 0..height {
            let [left, middle, right] = match line {
                0 => ['┌', '─', '┐'],
                _ if line + 1 == height => ['└', '─', '┘'],
                _ => ['│', ' ', '│'],
            };
            let glyphs = [left].into_iter().chain(std::iter::repeat_n(middle, inside)).chain([right]);
            glyphs.fold(column, |at, glyph| self.text(at, row + line, glyph, Style::DIM));
        }
        if !title.is_empty() && text_width(title) + 3 <= inside {
            self.text(column + 2, row, format_args!(" {title} "), Style::ACCENT);
        }
    }

    fn put(&mut self, column: usize, row: usize, glyph: char, style: Style) {
        if column >= self.columns() || row >= self.rows() {
            return;
        }
        let at = row * self.columns() + column;
        // Half of a wide character cannot stay on its own.
        if glyph != Cell::COVERED && self.cells[at].glyph == Cell::COVERED {
            self.cells[at - 1].glyph = ' ';
        }
        if let Some(next) = self.cells.get_mut(at + 1).filter(|next| next.glyph == Cell::COVERED) {
            next.glyph = ' ';
        }
        let depth = self.format.depth;
        let background = style.background.map_or(self.cells[at].background, |rgb| match depth {
            ColorDepth::Console => {
                depth.nearest(rgb).index().map_or(Color::DEFAULT, |index| Color::indexed(index % 8))
            }
            _ => depth.nearest(rgb),
        });
        self.cells[at] =
            Cell { glyph, foreground: depth.nearest(style.foreground), background, kind: Kind::Text };
    }
}
