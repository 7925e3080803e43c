//! The kitty graphics protocol.

use std::fmt::Arguments;
use std::io::Write;

use flate2::{Compress, Compression, FlushCompress};

use super::escapes;
use super::patch::{Patch, base64};
use crate::cells::{Color, Format};

/// Bytes that make 4096 in base64, the most that one command may carry.
const CHUNK: usize = 3072;

/// The combining marks by which the protocol numbers rows and columns, as runs of code points.
#[rustfmt::skip]
const DIACRITICS: &[(u32, u32)] = &[
    (0x305, 1), (0x30d, 2), (0x310, 1), (0x312, 1), (0x33d, 3), (0x346, 1), (0x34a, 3), (0x350, 3),
    (0x357, 1), (0x35b, 1), (0x363, 13), (0x483, 5), (0x592, 4), (0x597, 3), (0x59c, 6), (0x5a8, 2),
    (0x5ab, 2), (0x5af, 1), (0x5c4, 1), (0x610, 8), (0x657, 5), (0x65d, 2), (0x6d6, 7), (0x6df, 4),
    (0x6e4, 1), (0x6e7, 2), (0x6eb, 2), (0x730, 1), (0x732, 2), (0x735, 2), (0x73a, 1), (0x73d, 1),
    (0x73f, 3), (0x743, 1), (0x745, 1), (0x747, 1), (0x749, 2), (0x7eb, 7), (0x7f3, 1), (0x816, 4),
    (0x81b, 9), (0x825, 3), (0x829, 5), (0x951, 1), (0x953, 2), (0xf82, 2), (0xf86, 2), (0x135d, 3),
    (0x17dd, 1), (0x193a, 1), (0x1a17, 1), (0x1a75, 8), (0x1b6b, 1), (0x1b6d, 7), (0x1cd0, 3), (0x1cda, 2),
    (0x1ce0, 1), (0x1dc0, 2), (0x1dc3, 7), (0x1dcb, 2), (0x1dd1, 22), (0x1dfe, 1), (0x20d0, 2), (0x20d4, 4),
    (0x20db, 2), (0x20e1, 1), (0x20e7, 1), (0x20e9, 1), (0x20f0, 1), (0x2cef, 3), (0x2de0, 32), (0xa66f, 1),
    (0xa67c, 2), (0xa6f0, 2), (0xa8e0, 18), (0xaab0, 1), (0xaab2, 2), (0xaab7, 2), (0xaabe, 2), (0xaac1, 1),
    (0xfe20, 7), (0x10a0f, 1), (0x10a38, 1), (0x1d185, 5), (0x1d1aa, 4), (0x1d242, 3),
];

pub(super) struct Kitty {
    packed: Vec<u8>,
    /// The quick one serves while the link has room for exact frames.
    quick: Compress,
    thorough: Compress,
    compressed: Vec<u8>,
}

impl Kitty {
    pub(super) fn new() -> Self {
        Self {
            packed: Vec::new(),
            quick: Compress::new(Compression::new(1), true),
            thorough: Compress::new(Compression::new(2), true),
            compressed: Vec::new(),
        }
    }

    /// Shows a patch at the cursor in place of the image `shown`.
    pub(super) fn replace(
        &mut self,
        patch: &Patch,
        shown: usize,
        format: &Format,
        tolerance: u8,
        out: &mut Vec<u8>,
    ) {
        if format.tmux {
            self.transmit(patch, format_args!(",i={shown},p=1,U=1"), format, tolerance, out);
            for (row, text) in patch.text.chunks(patch.columns.len()).enumerate() {
                escapes::move_to(out, patch.columns.start, patch.rows.start + row);
                placeholders(shown, row, text, out);
            }
        } else {
            // Sending an id again would blank it meanwhile, so two take turns.
            let next = shown ^ 1;
            self.transmit(patch, format_args!(",i={next},p=1,C=1"), format, tolerance, out);
            delete(shown, format, out);
        }
    }

    /// Shows a patch at the cursor for good, and leaves the cursor on its last row.
    pub(super) fn print(&mut self, patch: &Patch, format: &Format, out: &mut Vec<u8>) {
        if !format.tmux {
            return self.transmit(patch, format_args!(""), format, 0, out);
        }
        // Placeholders need an id. One made from the picture seldom replaces an earlier print.
        let mut checksum = flate2::Crc::new();
        checksum.update(patch.pixels.as_flattened());
        let id = 16 + checksum.sum() as usize % 208;
        self.transmit(patch, format_args!(",i={id},p=1,U=1"), format, 0, out);
        for (row, text) in patch.text.chunks(patch.columns.len()).enumerate() {
            out.extend_from_slice(if row > 0 { b"\n" } else { b"" });
            placeholders(id, row, text, out);
        }
    }

    fn transmit(
        &mut self,
        patch: &Patch,
        keys: Arguments,
        format: &Format,
        tolerance: u8,
        out: &mut Vec<u8>,
    ) {
        let bits = 8 * patch.pack(tolerance, &mut self.packed);
        self.compressed.clear();
        self.compressed.reserve(self.packed.len() + self.packed.len() / 4 + 128);
        let compressor = if tolerance == 0 { &mut self.quick } else { &mut self.thorough };
        compressor.reset();
        let finished = compressor.compress_vec(&self.packed, &mut self.compressed, FlushCompress::Finish);
        finished.expect("there is room for data that does not compress");
        let Patch { width, height, .. } = patch;
        let (columns, rows) = (patch.columns.len(), patch.rows.len());
        for (number, chunk) in self.compressed.chunks(CHUNK).enumerate() {
            command(format, out, |out| {
                if number == 0 {
                    let _ = write!(out, "a=T,f={bits},o=z,s={width},v={height},c={columns},r={rows}{keys},");
                }
                let _ = write!(out, "q=2,m={};", u8::from((number + 1) * CHUNK < self.compressed.len()));
                base64(chunk, out);
            });
        }
    }
}

/// Removes an image and frees its memory.
pub(super) fn delete(id: usize, format: &Format, out: &mut Vec<u8>) {
    command(format, out, |out| {
        let _ = write!(out, "a=d,d=I,i={id},q=2");
    });
}

/// Frames a command. tmux passes on what is wrapped in its own DCS, with each ESC doubled.
fn command(format: &Format, out: &mut Vec<u8>, body: impl FnOnce(&mut Vec<u8>)) {
    out.extend_from_slice(if format.tmux { b"\x1bPtmux;\x1b\x1b_G" } else { b"\x1b_G" });
    body(out);
    out.extend_from_slice(if format.tmux { b"\x1b\x1b\\\x1b\\" } else { b"\x1b\\" });
}

/// One row of the characters that stand for an image where tmux keeps the screen, except under text.
/// Only the first of a run says where in the image it is.
fn placeholders(id: usize, row: usize, text: &[bool], out: &mut Vec<u8>) {
    let diacritic = |number| DIACRITICS.iter().flat_map(|&(first, count)| first..first + count).nth(number);
    escapes::colors(out, Some(Color::indexed(id as u8)), Some(Color::DEFAULT));
    let mut column = 0;
    for run in text.chunk_by(|a, b| a == b) {
        if let (false, Some(down), Some(across)) = (run[0], diacritic(row), diacritic(column)) {
            let codes =
                [0x10eeee, down, across].into_iter().chain(std::iter::repeat_n(0x10eeee, run.len() - 1));
            codes.filter_map(char::from_u32).for_each(|glyph| escapes::glyph(out, glyph));
        } else {
            escapes::counted(out, run.len(), b'C');
        }
        column += run.len();
    }
    out.extend_from_slice(b"\x1b[0m");
}
