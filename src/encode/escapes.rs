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
#[inline(always)]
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
#[inline(always)]
pub(super) fn glyph(out: &mut Vec<u8>, glyph: char) {
    let mut bytes = [0; 4];
    let length = glyph.encode_utf8(&mut bytes).len();
    append(out, &bytes, length);
}

/// Copying a whole array and cutting it back is faster than copying a slice of unknown length.
#[inline(always)]
fn append<const N: usize>(out: &mut Vec<u8>, bytes: &[u8; N], length: usize) {
    let end = out.len() + length;
    out.extend_from_slice(bytes);
    out.truncate(end);
}

/// Sets the foreground, the background or both, in one sequence.
#[inline(always)]
pub(super) fn colors(out: &mut Vec<u8>, foreground: Option<Color>, background: Option<Color>) {
    if foreground.is_none() && background.is_none() {
        return;
    }
    let start = out.len();
    out.extend_from_slice(&[0x1b; 48]);
    let mut sequence = Sequence { text: out.last_chunk_mut().expect("just added"), length: 1 };
    if let Some(color) = foreground {
        sequence.color(30, color);
    }
    if let Some(color) = background {
        sequence.color(40, color);
    }
    sequence.put((*b"m   ", 1));
    // The first parameter's semicolon makes way for the bracket.
    sequence.text[1] = b'[';
    let end = start + sequence.length;
    out.truncate(end);
}

/// A sequence being written over room that is enough for any.
struct Sequence<'a> {
    text: &'a mut [u8; 48],
    length: usize,
}

impl Sequence<'_> {
    #[inline(always)]
    fn put(&mut self, (bytes, count): ([u8; 4], u8)) {
        self.text[self.length..self.length + 4].copy_from_slice(&bytes);
        self.length += usize::from(count);
    }

    #[inline(always)]
    fn number(&mut self, value: u8) {
        self.put(PARAMETERS[usize::from(value)]);
    }

    /// `base` is 30 for the foreground and 40 for the background.
    #[inline(always)]
    fn color(&mut self, base: u8, color: Color) {
        let extended = ([b';', b'0' + base / 10, b'8', b';'], 4);
        match (color.direct(), color.index()) {
            (Some([red, green, blue]), _) => {
                self.put(extended);
                self.put((*b"2   ", 1));
                self.number(red);
                self.number(green);
                self.number(blue);
            }
            (_, Some(index @ ..8)) => self.number(base + index),
            (_, Some(index @ ..16)) => self.number(base + 52 + index),
            (_, Some(index)) => {
                self.put(extended);
                self.put((*b"5   ", 1));
                self.number(index);
            }
            (None, None) => self.number(base + 9),
        }
    }
}
