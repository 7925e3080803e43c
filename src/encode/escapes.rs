//! Spelling numbers, colours and cursor moves. This is the encoder's inner loop, so it avoids `fmt`.

use crate::cells::Color;

/// For each byte, a semicolon and its digits, and their length.
static PARAMETERS: [([u8; 4], u8); 256] = {
    let mut table = [([0; 4], 0); 256];
    let mut index = 0;
    while index < 256 {
        let value = index as u8;
        let [hundreds, tens, ones] = [b'0' + value / 100, b'0' + value / 10 % 10, b'0' + value % 10];
        table[index] = match value {
            0..10 => ([b';', ones, 0, 0], 2),
            10..100 => ([b';', tens, ones, 0], 3),
            _ => ([b';', hundreds, tens, ones], 4),
        };
        index += 1;
    }
    table
};

/// Writes a number in decimal.
pub(super) fn number(out: &mut Vec<u8>, value: usize) {
    if value >= 10 {
        number(out, value / 10);
    }
    out.push(b'0' + (value % 10) as u8);
}

/// Writes a control sequence with one count, which is left out when it is 1.
pub(super) fn counted(out: &mut Vec<u8>, count: usize, command: u8) {
    out.extend_from_slice(b"\x1b[");
    if count != 1 {
        number(out, count);
    }
    out.push(command);
}

/// The length of what [`counted`] writes.
pub(super) fn counted_length(count: usize) -> usize {
    if count < 2 { 3 } else { 4 + count.ilog10() as usize }
}

/// Moves the cursor to a cell.
pub(super) fn move_to(out: &mut Vec<u8>, column: usize, row: usize) {
    if column == 0 {
        return counted(out, row + 1, b'H');
    }
    out.extend_from_slice(b"\x1b[");
    number(out, row + 1);
    out.push(b';');
    number(out, column + 1);
    out.push(b'H');
}

/// Writes a character as UTF-8.
#[inline]
pub(super) fn glyph(out: &mut Vec<u8>, glyph: char) {
    let mut bytes = [0; 4];
    let length = glyph.encode_utf8(&mut bytes).len();
    append(out, &bytes, length);
}

/// Copying a whole array and cutting it back is faster than copying a slice of unknown length.
#[inline]
fn append<const N: usize>(out: &mut Vec<u8>, bytes: &[u8; N], length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(bytes);
    out.truncate(end);
}

/// Sets the foreground, the background or both, in one sequence.
#[inline]
pub(super) fn colors(out: &mut Vec<u8>, foreground: Option<Color>, background: Option<Color>) {
    if foreground.is_none() && background.is_none() {
        return;
    }
    let start = out.len();
    out.resize(start + 40, 0x1b);
    let text = &mut out[start..start + 40];
    let mut length = 1;
    let mut put = |(bytes, count): ([u8; 4], u8)| {
        text[length..length + 4].copy_from_slice(&bytes);
        length += usize::from(count);
    };
    for (base, color) in [(30, foreground), (40, background)] {
        let Some(color) = color else { continue };
        let extended = |space| ([b';', b'0' + base / 10, b'8', space], 4);
        match (color.index(), color.to_rgb()) {
            (None, Some(rgb)) => {
                put(extended(b';'));
                put((*b"2   ", 1));
                rgb.into_iter().for_each(|channel| put(PARAMETERS[usize::from(channel)]));
            }
            (Some(index @ ..8), _) => put(PARAMETERS[usize::from(base + index)]),
            (Some(index @ ..16), _) => put(PARAMETERS[usize::from(base + 52 + index)]),
            (Some(index), _) => {
                put(extended(b';'));
                put((*b"5   ", 1));
                put(PARAMETERS[usize::from(index)]);
            }
            (None, None) => put(PARAMETERS[usize::from(base + 9)]),
        }
    }
    // The first parameter's semicolon makes way for the bracket.
    text[1] = b'[';
    text[length] = b'm';
    out.truncate(start + length + 1);
}
