//! 7-bit characters: by shape where an edge crosses the cell, and by brightness elsewhere.

use super::cell::{Cell, CellPlace};
use super::ink::Tones;

/// From the least ink to the most.
const RAMP: &[u8] = b".:-=+*#%@";

/// What an edge can look like in 3x5 pixels, a row to each group of bits, with the character for it
/// in strong ink and in weak.
#[rustfmt::skip]
#[allow(clippy::unusual_byte_groupings)]
const SHAPES: &[(u16, char, char)] = &[
    // Lines
    (0b010_010_010_010_010, '|', '|'), (0b100_100_100_100_100, '|', '|'), (0b001_001_001_001_001, '|', '|'),
    (0b001_001_010_100_100, '/', '/'), (0b000_001_010_100_000, '/', '/'), (0b001_011_010_110_100, '/', '/'),
    (0b100_100_010_001_001, '\\', '\\'), (0b000_100_010_001_000, '\\', '\\'), (0b100_110_010_011_001, '\\', '\\'),
    (0b000_000_111_000_000, '-', '-'), (0b000_111_000_000_000, '~', '~'), (0b000_000_000_111_000, '-', '-'),
    (0b000_000_000_000_111, '_', '_'), (0b111_000_000_000_000, '"', '\''), (0b010_010_111_010_010, '+', '+'),
    (0b001_010_100_010_001, '<', '<'), (0b100_010_001_010_100, '>', '>'), (0b101_101_010_101_101, 'X', 'x'),
    // Corners
    (0b100_000_000_000_000, '`', '`'), (0b110_100_000_000_000, '\'', '\''),
    (0b001_000_000_000_000, '`', '`'), (0b011_001_000_000_000, '`', '`'),
    (0b000_000_000_000_100, '.', '.'), (0b000_000_000_100_110, ',', '.'),
    (0b000_000_000_000_001, '.', '.'), (0b000_000_000_001_011, ',', '.'),
    // The sides of a filled shape
    (0b111_111_000_000_000, '"', '"'), (0b111_111_111_000_000, '*', '"'),
    (0b000_000_000_111_111, '_', '_'), (0b000_000_111_111_111, 'o', '_'),
    (0b110_110_110_110_110, ')', '|'), (0b011_011_011_011_011, '(', '|'),
    (0b000_001_001_011_111, '/', '/'), (0b001_011_011_111_111, 'd', '/'),
    (0b000_100_100_110_111, '\\', '\\'), (0b100_110_110_111_111, 'b', '\\'),
    (0b111_110_100_100_000, '/', '/'), (0b111_111_110_110_100, 'P', '/'),
    (0b111_011_001_001_000, '\\', '\\'), (0b111_111_011_011_001, 'Y', '\\'),
];

pub(super) fn cell(pixels: &[[u8; 4]; 15], CellPlace { format, .. }: CellPlace) -> Cell {
    let ink = Tones::of(pixels, format);
    if ink.is_empty() {
        return Cell::BLANK;
    }
    let by_brightness = || char::from(RAMP[((ink.mean() * RAMP.len() as f32) as usize).min(RAMP.len() - 1)]);
    let glyph = ink.has_edge().then(|| by_shape(&ink)).flatten().unwrap_or_else(by_brightness);
    Cell::ink(glyph, ink.color(pixels, format))
}

/// The shape with the least squared error, unless a full cell is nearer still.
fn by_shape(ink: &Tones<15>) -> Option<char> {
    // Inking a pixel of strength v changes the error from v² to (1 − v)², which saves 2v − 1.
    let savings = ink.amounts.map(|amount| 2.0 * (amount - ink.least) / (ink.most - ink.least) - 1.0);
    let saving =
        |shape: u16| (0..15).map(|dot| f32::from(shape >> (14 - dot) & 1) * savings[dot]).sum::<f32>();
    let candidates = SHAPES.iter().map(|&(shape, strong, weak)| (saving(shape), strong, weak));
    let (best, strong, weak) = candidates.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best > saving(u16::MAX)).then_some(if ink.most > 0.6 { strong } else { weak })
}
