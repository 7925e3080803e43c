//! The character for each pattern of dots. Bit 0 is the top left, and bits run along the rows.

/// The block character that fills `pattern`, in a cell of `dots` parts.
#[inline]
pub(super) fn block(dots: usize, pattern: u8) -> char {
    let pattern = usize::from(pattern);
    match dots {
        2 => [' ', '▀', '▄', '█'][pattern],
        4 => QUADRANTS[pattern],
        6 => SEXTANTS[pattern],
        _ => OCTANTS[pattern],
    }
}

/// Braille numbers its dots down the left side, down the right, and then along the bottom.
pub(super) fn braille(pattern: u8) -> char {
    const DOT: [u32; 8] = [0, 3, 1, 4, 2, 5, 6, 7];
    let dots: u32 = (0..8).map(|bit| u32::from(pattern >> bit & 1) << DOT[bit]).sum();
    char::from_u32(0x2800 + dots).filter(|_| pattern != 0).unwrap_or(' ')
}

/// The parts across and down, and the pattern, of a block or braille character.
pub(super) fn glyph_mask(glyph: char) -> Option<(usize, usize, u8)> {
    let find = |table: &[char]| table.iter().position(|&known| known == glyph).map(|pattern| pattern as u8);
    match glyph {
        '\u{2801}'..='\u{28ff}' => (1..=255).find(|&dots| braille(dots) == glyph).map(|dots| (2, 4, dots)),
        '\u{1fb00}'..='\u{1fb3b}' => find(&SEXTANTS).map(|pattern| (2, 3, pattern)),
        _ => find(&QUADRANTS).map(|pattern| (2, 2, pattern)).or_else(|| Some((2, 4, find(&OCTANTS)?))),
    }
}

const QUADRANTS: [char; 16] =
    [' ', '▘', '▝', '▀', '▖', '▌', '▞', '▛', '▗', '▚', '▐', '▜', '▄', '▙', '▟', '█'];

static SEXTANTS: [char; 64] = numbered(0x1fb00, &[(0, ' '), (0x15, '▌'), (0x2a, '▐'), (0x3f, '█')]);

#[rustfmt::skip]
static OCTANTS: [char; 256] = numbered(0x1cd00, &[
    (0x00, ' '), (0x01, '\u{1cea8}'), (0x02, '\u{1ceab}'), (0x03, '\u{1fb82}'), (0x05, '▘'), (0x0a, '▝'),
    (0x0f, '▀'), (0x14, '\u{1fbe6}'), (0x28, '\u{1fbe7}'), (0x3f, '\u{1fb85}'), (0x40, '\u{1cea3}'),
    (0x50, '▖'), (0x55, '▌'), (0x5a, '▞'), (0x5f, '▛'), (0x80, '\u{1cea0}'), (0xa0, '▗'), (0xa5, '▚'),
    (0xaa, '▐'), (0xaf, '▜'), (0xc0, '▂'), (0xf0, '▄'), (0xf5, '▙'), (0xfa, '▟'), (0xfc, '▆'), (0xff, '█'),
]);

/// Unicode numbers the patterns in order from `code`, but skips those that it has elsewhere.
const fn numbered<const N: usize>(mut code: u32, elsewhere: &[(usize, char)]) -> [char; N] {
    let mut glyphs = [' '; N];
    let (mut pattern, mut skipped) = (0, 0);
    while pattern < N {
        if elsewhere[skipped].0 == pattern {
            glyphs[pattern] = elsewhere[skipped].1;
            skipped += 1;
        } else {
            glyphs[pattern] = char::from_u32(code).unwrap();
            code += 1;
        }
        pattern += 1;
    }
    glyphs
}
