//! Braille: eight dots in one colour.

use super::cell::CellPlace;
use super::ink::{self, Tones};
use super::{Cell, dither_threshold, glyphs};

/// Lines and outlines are cut at one level, which keeps them crisp. Even tones are dithered.
pub(super) fn cell(pixels: &[[u8; 4]; 8], CellPlace { format, column: x, row: y, .. }: CellPlace) -> Cell {
    let ink = Tones::of(pixels, format);
    let dithered = || {
        let threshold = |dot: usize| dither_threshold(2 * x + dot % 2, 4 * y + dot / 2);
        let density = |ink: f32| ink * (0.4 + 0.6 * ink);
        ink::pattern::<8>(std::array::from_fn(|dot| density(ink.amounts[dot]) > threshold(dot)))
    };
    match ink.edge().unwrap_or_else(dithered) {
        0 => Cell::BLANK,
        dots => Cell::ink(glyphs::braille(dots), ink.color(pixels, format)),
    }
}
