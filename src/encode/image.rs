//! Real pixels, in tiles. A tile that has not changed is not sent, tiles are compressed side by
//! side, and a slow link can take a few at a time.

use std::ops::Range;

use rayon::prelude::*;

use super::{escapes, iterm, kitty, sixel};
use crate::cells::{Format, Grid, Kind, Mode};
use crate::framebuffer::Framebuffer;

/// xterm keeps 16 images, and a wide picture needs two tiles across.
const BANDS: usize = 6;

/// The kitty id of the first tile. Ids stay below 256, which tmux passes on as a colour unchanged.
const FIRST_ID: usize = 224;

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
    fn new(columns: Range<usize>, rows: Range<usize>) -> Self {
        Self { text: vec![false; columns.len() * rows.len()], columns, rows, ..Self::default() }
    }

    /// Takes its part of a picture that covers `cells`, and says whether that has changed.
    fn take_pixels(&mut self, framebuffer: &Framebuffer, cells: [usize; 2]) -> bool {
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
    fn take_text(&mut self, grid: &Grid) -> bool {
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

/// Each protocol's encoder, with the buffers that it reuses.
enum Codec {
    Kitty(kitty::Kitty),
    Sixel(sixel::Sixel),
    Iterm(iterm::Iterm),
}

impl Codec {
    fn new(mode: Mode) -> Self {
        match mode {
            Mode::Kitty => Self::Kitty(kitty::Kitty::new()),
            Mode::Sixel => Self::Sixel(sixel::Sixel::new()),
            _ => Self::Iterm(iterm::Iterm::default()),
        }
    }
}

struct Tile {
    patch: Patch,
    codec: Codec,
    /// The tolerance at which the screen shows the patch; `None` if it does not show it.
    shown: Option<u8>,
    /// The kitty id on the screen. Its partner differs in the lowest bit.
    id: usize,
    /// Encoded and not yet sent.
    bytes: Vec<u8>,
}

impl Tile {
    fn prepare(&mut self, framebuffer: &Framebuffer, grid: &Grid, cells: [usize; 2], tolerance: u8) {
        let (format, patch, out) = (grid.format(), &mut self.patch, &mut self.bytes);
        let changed = patch.take_pixels(framebuffer, cells) | patch.take_text(grid);
        if !changed && self.shown.is_some_and(|shown| shown <= tolerance) {
            return;
        }
        self.shown = Some(tolerance);
        out.clear();
        if patch.pixels.is_empty() {
            return;
        }
        escapes::move_to(out, patch.columns.start, patch.rows.start);
        match &mut self.codec {
            Codec::Kitty(kitty) => kitty.replace(patch, self.id, format, tolerance, out),
            Codec::Sixel(sixel) => sixel.encode(patch, format, tolerance, false, out),
            Codec::Iterm(iterm) => iterm.encode(patch, tolerance, true, out),
        }
    }
}

/// The tiles of a screen; none in a mode of characters.
pub(super) struct Tiles {
    tiles: Vec<Tile>,
    /// The columns and rows that a framebuffer is stretched over.
    cells: [usize; 2],
    /// Where the last frame ran out of bytes.
    first: usize,
}

/// Parts `count` cells into runs of at most `most`.
fn runs(count: usize, most: usize) -> impl Iterator<Item = Range<usize>> + Clone {
    let most = most.clamp(1, count.max(1));
    (0..count).step_by(most).map(move |start| start..(start + most).min(count))
}

/// Covers `cells` with patches that are no more than `tallest` rows high, nor too large for sixel.
fn patches(format: &Format, cells: [usize; 2], tallest: usize) -> impl Iterator<Item = Patch> {
    let side = if format.mode == Mode::Sixel { usize::from(format.sixel_side) } else { usize::MAX };
    let [across, down] = format.pixels_per_cell().map(|pixels| side / pixels);
    runs(cells[1], tallest.min(down))
        .flat_map(move |rows| runs(cells[0], across).map(move |columns| Patch::new(columns, rows.clone())))
}

impl Tiles {
    /// For a picture over `cells`, of which only the first `free_rows` may be drawn.
    pub(super) fn new(format: &Format, cells: [usize; 2], free_rows: usize) -> Self {
        let rows = if format.mode.is_image() { cells[1].min(free_rows) } else { 0 };
        let tiles =
            patches(format, [cells[0], rows], rows.div_ceil(BANDS)).enumerate().map(|(number, patch)| Tile {
                patch,
                codec: Codec::new(format.mode),
                shown: None,
                id: FIRST_ID + 2 * number,
                bytes: Vec::new(),
            });
        Self { tiles: tiles.collect(), cells, first: 0 }
    }

    pub(super) fn rows(&self) -> usize {
        self.cells[1]
    }

    pub(super) fn kitty_ids(&self) -> Range<usize> {
        FIRST_ID..FIRST_ID + 2 * self.tiles.len()
    }

    /// Appends the tiles that have changed, and returns whether all of them came within `limit`.
    pub(super) fn encode(
        &mut self,
        framebuffer: &Framebuffer,
        grid: &Grid,
        tolerance: u8,
        limit: usize,
        out: &mut Vec<u8>,
    ) -> bool {
        self.tiles.par_iter_mut().for_each(|tile| tile.prepare(framebuffer, grid, self.cells, tolerance));
        let (first, start) = (std::mem::take(&mut self.first), out.len());
        for number in (first..self.tiles.len()).chain(0..first) {
            let tile = &mut self.tiles[number];
            if tile.bytes.is_empty() {
                continue;
            }
            if out.len() > limit.max(start) {
                self.first = number;
                return false;
            }
            out.append(&mut tile.bytes);
            tile.id ^= usize::from(!grid.format().tmux);
        }
        true
    }
}

/// Writes a picture at the cursor, and leaves the cursor on the line below it.
pub(super) fn print(framebuffer: &Framebuffer, format: &Format, out: &mut Vec<u8>) {
    let cells = format.cells(framebuffer);
    let patches: Vec<Patch> = patches(format, cells, usize::MAX).collect();
    let (tiled, mut codec) = (patches.len() > 1, Codec::new(format.mode));
    if tiled {
        // Scroll first, so that each tile can be placed from one saved position.
        out.extend(std::iter::repeat_n(b'\n', cells[1]));
        escapes::counted(out, cells[1], b'A');
        out.extend_from_slice(b"\x1b7");
    }
    let go_to = |out: &mut Vec<u8>, column: usize, row: usize| {
        out.extend_from_slice(b"\x1b8");
        let moves = [(column, b'C'), (row, b'B')].into_iter().filter(|&(count, _)| count > 0);
        moves.for_each(|(count, command)| escapes::counted(out, count, command));
    };
    for mut patch in patches {
        patch.take_pixels(framebuffer, cells);
        if tiled {
            go_to(out, patch.columns.start, patch.rows.start);
        }
        match &mut codec {
            Codec::Kitty(kitty) => kitty.print(&patch, format, out),
            Codec::Sixel(sixel) => sixel.encode(&patch, format, 0, true, out),
            Codec::Iterm(iterm) => iterm.encode(&patch, 0, false, out),
        }
    }
    if tiled { go_to(out, 0, cells[1]) } else { out.push(b'\n') }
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
