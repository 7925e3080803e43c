//! The shapes of block characters, as data.

use std::sync::OnceLock;

use super::format::Glyphs;
use super::glyphs::{self, glyph_mask};

/// A cell's pixels across and down, in [`Mode::Blocks`](super::Mode::Blocks).
pub(super) const SIDE: usize = 8;

const LOWER_EIGHTHS: [char; 7] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇'];
const LEFT_EIGHTHS: [char; 7] = ['▏', '▎', '▍', '▌', '▋', '▊', '▉'];
const UPPER_EIGHTHS: [char; 7] = ['▔', '\u{1fb82}', '\u{1fb83}', '▀', '\u{1fb84}', '\u{1fb85}', '\u{1fb86}'];
const RIGHT_EIGHTHS: [char; 7] = ['▕', '\u{1fb87}', '\u{1fb88}', '▐', '\u{1fb89}', '\u{1fb8a}', '\u{1fb8b}'];

/// From U+1FB3C, the ends of each wedge's diagonal, in halves across and thirds down. It is filled
/// below that. The next 22 characters are the same, filled above.
const FIRST_WEDGE: u32 = 0x1fb3c;
#[rustfmt::skip]
const WEDGES: [[(u8, u8); 2]; 22] = [
    [(0, 2), (1, 3)], [(0, 2), (2, 3)], [(0, 1), (1, 3)], [(0, 1), (2, 3)], [(0, 0), (1, 3)],
    [(0, 1), (1, 0)], [(0, 1), (2, 0)], [(0, 2), (1, 0)], [(0, 2), (2, 0)], [(0, 3), (1, 0)],
    [(0, 2), (2, 1)],
    [(1, 3), (2, 2)], [(0, 3), (2, 2)], [(1, 3), (2, 1)], [(0, 3), (2, 1)], [(1, 3), (2, 0)],
    [(1, 0), (2, 1)], [(0, 0), (2, 1)], [(1, 0), (2, 2)], [(0, 0), (2, 2)], [(1, 0), (2, 3)],
    [(0, 1), (2, 2)],
];

/// Whether a block or braille character covers a place in its cell, which runs from 0 to 1 across and
/// down; `None` for any other character. A braille dot covers its whole eighth.
pub fn glyph_covers(glyph: char, x: f32, y: f32) -> Option<bool> {
    let eighths = [(LOWER_EIGHTHS, 1.0 - y), (LEFT_EIGHTHS, x), (UPPER_EIGHTHS, y), (RIGHT_EIGHTHS, 1.0 - x)];
    for (series, distance) in eighths {
        if let Some(place) = series.iter().position(|&known| known == glyph) {
            return Some(distance * 8.0 < (place + 1) as f32);
        }
    }
    if let Some(number @ 0..44) = u32::from(glyph).checked_sub(FIRST_WEDGE).map(|number| number as usize) {
        let [(x0, y0), (x1, y1)] = WEDGES[number % 22].map(|(x, y)| (f32::from(x) / 2.0, f32::from(y) / 3.0));
        return Some((y > y0 + (x - x0) * (y1 - y0) / (x1 - x0)) == (number < 22));
    }
    let (across, down, pattern) = glyph_mask(glyph)?;
    let part = |at: f32, parts: usize| ((at * parts as f32) as usize).min(parts - 1);
    Some(pattern >> (part(y, down) * across + part(x, across)) & 1 != 0)
}

/// One way to part a cell in two.
pub(super) struct Shape {
    pub glyph: char,
    /// The character for the other part, if the terminal has one.
    pub inverse: Option<char>,
    /// A bit for each pixel that `glyph` covers, row by row.
    pub mask: u64,
    /// The columns that it covers in each row, from the first to just past the last.
    pub spans: [[u8; 2]; SIDE],
    /// 1 / (k·(n − k)), for k of n pixels.
    pub weight: f32,
}

/// The shapes that a terminal has.
pub(super) struct Shapes {
    pub list: Vec<Shape>,
    /// They are too many for the list, and have a search of their own.
    pub has_octants: bool,
}

impl Shapes {
    pub fn of(set: Glyphs) -> &'static Self {
        static TABLES: [OnceLock<Shapes>; 8] = [const { OnceLock::new() }; 8];
        let number = usize::from(set.sextants) | usize::from(set.octants) << 1 | usize::from(set.wedges) << 2;
        TABLES[number].get_or_init(|| Self::new(set))
    }

    fn new(set: Glyphs) -> Self {
        // Of two shapes that fit equally well the earlier is taken, and of two inverses the earlier is
        // written. So the most widely drawn come first.
        let mut all: Vec<char> = ['▄', '▌'].into_iter().chain(LOWER_EIGHTHS).chain(LEFT_EIGHTHS).collect();
        all.extend((1..15).map(|pattern| glyphs::block(4, pattern)).chain(['▔', '▕']));
        if set.sextants {
            all.extend((1..63).map(|pattern| glyphs::block(6, pattern)));
        }
        if set.wedges {
            all.extend(
                (FIRST_WEDGE..FIRST_WEDGE + 44)
                    .filter_map(char::from_u32)
                    .chain(UPPER_EIGHTHS)
                    .chain(RIGHT_EIGHTHS),
            );
        }
        let mut list: Vec<Shape> = Vec::new();
        for glyph in all {
            let mask = mask_of(glyph);
            match list.iter_mut().find(|shape| shape.mask == mask || shape.mask == !mask) {
                Some(shape) if shape.mask == !mask => shape.inverse = shape.inverse.or(Some(glyph)),
                Some(_) => {}
                None => list.push(Shape::new(glyph, mask)),
            }
        }
        Self { list, has_octants: set.octants }
    }
}

impl Shape {
    /// Every row of `mask` is one run.
    pub fn new(glyph: char, mask: u64) -> Self {
        let spans = mask.to_le_bytes().map(|row| {
            let first = row.trailing_zeros() as u8;
            [first, first + row.count_ones() as u8]
        });
        let weight = ((mask.count_ones() * mask.count_zeros()) as f32).recip();
        Self { glyph, inverse: None, mask, spans, weight }
    }

    pub fn octant(pattern: u8) -> Self {
        let rows: [u8; SIDE] =
            std::array::from_fn(|row| [0, 0x0f, 0xf0, 0xff][usize::from(pattern >> (row / 2 * 2) & 3)]);
        Self {
            inverse: Some(glyphs::block(8, !pattern)),
            ..Self::new(glyphs::block(8, pattern), u64::from_le_bytes(rows))
        }
    }
}

fn mask_of(glyph: char) -> u64 {
    let middle = |at: usize| (at as f32 + 0.5) / SIDE as f32;
    let covers = |pixel: usize| glyph_covers(glyph, middle(pixel % SIDE), middle(pixel / SIDE)) == Some(true);
    (0..SIDE * SIDE).map(|pixel| u64::from(covers(pixel)) << pixel).sum()
}
