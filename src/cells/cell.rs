//! One character cell.

use super::color::Color;
use super::format::Format;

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

/// What goes into the choice of a cell, beside its pixels.
#[derive(Clone, Copy)]
pub(super) struct CellPlace<'a> {
    pub format: &'a Format,
    pub column: usize,
    pub row: usize,
    /// The glyph that was there in the last frame.
    pub before: char,
}
