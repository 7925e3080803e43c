//! The pixels of one tile of an image, as every protocol takes them.

use std::ops::Range;

use crate::cells::{Grid, Kind};
use crate::framebuffer::Framebuffer;

/// A rectangle of cells and the pixels that are stretched over it.
#[derive(Default)]
pub(super) struct Patch {
    pub(super) columns: Range<usize>,
    pub(super) rows: Range<usize>,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) pixels: Vec<[u8; 4]>,
    /// For each cell, whether text lies over it.
    pub(super) text: Vec<bool>,
}

impl Patch {
    pub(super) fn new(columns: Range<usize>, rows: Range<usize>) -> Self {
        Self { text: vec![false; columns.len() * rows.len()], columns, rows, ..Self::default() }
    }

    /// Takes its part of a picture that covers `cells`, and says whether that has changed.
    pub(super) fn take_pixels(&mut self, framebuffer: &Framebuffer, cells: [usize; 2]) -> bool {
        let scale =
            |range: &Range<usize>, pixels, cells| range.start * pixels / cells..range.end * pixels / cells;
        let across = scale(&self.columns, framebuffer.width(), cells[0]);
        let down = scale(&self.rows, framebuffer.height(), cells[1]);
        let mut changed = (self.width, self.height) != (across.len(), down.len());
        (self.width, self.height) = (across.len(), down.len());
        self.pixels.resize(self.width * self.height, [0; 4]);
        for (y, kept) in down.zip(self.pixels.chunks_mut(self.width.max(1))) {
            let row = &framebuffer.pixels()[y * framebuffer.width()..][across.clone()];
            changed = changed || kept != row;
            kept.copy_from_slice(row);
        }
        changed
    }

    /// Notes where text lies, and says whether that has changed.
    pub(super) fn take_text(&mut self, grid: &Grid) -> bool {
        let cells = self.rows.clone().flat_map(|row| &grid.row(row)[self.columns.clone()]);
        let is_text = cells.map(|cell| cell.kind == Kind::Text);
        self.text
            .iter_mut()
            .zip(is_text)
            .fold(false, |changed, (kept, now)| changed | (std::mem::replace(kept, now) != now))
    }

    /// The spans of a row of pixels that lie under text.
    pub(super) fn holes(&self, y: usize) -> impl Iterator<Item = Range<usize>> {
        let columns = self.columns.len();
        let text = &self.text[y * self.rows.len() / self.height * columns..][..columns];
        let edge = move |column: usize| column * self.width / columns;
        (0..columns).filter(|&column| text[column]).map(move |column| edge(column)..edge(column + 1))
    }

    /// Lays out the pixels as RGB, or as RGBA if any is not opaque, and returns the bytes in each.
    /// Bits that the tolerance does not need are dropped, which helps compression. Text shows through
    /// holes, as kitty 0.26 draws the layers below text wrongly.
    pub(super) fn pack(&self, tolerance: u8, packed: &mut Vec<u8>) -> usize {
        let half_step = tolerance.checked_ilog2().map_or(0, |bits| 1_u8 << bits.min(6));
        let keep = !(2 * half_step).saturating_sub(1);
        let round =
            |[red, green, blue, _]: [u8; 4]| [red, green, blue].map(|channel| channel & keep | half_step);
        let is_opaque = self.pixels.iter().fold(255, |all, pixel| all & pixel[3]) == 255;
        let stride = if is_opaque && !self.text.contains(&true) { 3 } else { 4 };
        packed.resize(self.pixels.len() * stride, 0);
        if stride == 3 {
            packed
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(&self.pixels)
                .for_each(|(out, &pixel)| *out = round(pixel));
        } else {
            for (out, &pixel) in packed.as_chunks_mut().0.iter_mut().zip(&self.pixels) {
                let [red, green, blue] = round(pixel);
                *out = [red, green, blue, pixel[3]];
            }
            for (y, row) in packed.as_chunks_mut::<4>().0.chunks_mut(self.width).enumerate() {
                self.holes(y).flatten().for_each(|x| row[x][3] = 0);
            }
        }
        stride
    }
}

/// Appends bytes in base64.
pub(super) fn base64(bytes: &[u8], out: &mut Vec<u8>) {
    use base64::Engine;
    let start = out.len();
    out.resize(start + bytes.len().div_ceil(3) * 4, 0);
    base64::prelude::BASE64_STANDARD
        .encode_slice(bytes, &mut out[start..])
        .expect("four bytes for every three");
}
