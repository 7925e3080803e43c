//! Real pixels, in tiles. A tile that has not changed is not sent, tiles are compressed side by
//! side, and a slow link can take a few at a time.

use std::ops::Range;

use super::patch::Patch;
use super::{escapes, iterm, kitty, sixel};
use crate::cells::{Format, Grid, Mode};
use crate::framebuffer::Framebuffer;
use crate::parallel;

/// xterm keeps 16 images, and a wide picture needs two tiles across.
const BANDS: usize = 6;

/// The kitty id of the first tile. Ids stay below 256, which tmux passes on as a colour unchanged.
const FIRST_ID: usize = 224;

/// Each protocol's encoder, with the buffers that it reuses.
enum Codec {
    Kitty(Box<kitty::Kitty>),
    Sixel(sixel::Sixel),
    Iterm(iterm::Iterm),
}

impl Codec {
    fn new(mode: Mode) -> Self {
        match mode {
            Mode::Kitty => Self::Kitty(Box::new(kitty::Kitty::new())),
            Mode::Sixel => Self::Sixel(sixel::Sixel::new()),
            _ => Self::Iterm(iterm::Iterm::default()),
        }
    }
}

struct ImageTile {
    patch: Patch,
    codec: Codec,
    /// The tolerance at which the screen shows the patch; `None` if it does not show it.
    shown: Option<u8>,
    /// The kitty id on the screen. Its partner differs in the lowest bit.
    id: usize,
    /// Encoded and not yet sent.
    bytes: Vec<u8>,
}

impl ImageTile {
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
    tiles: Vec<ImageTile>,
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
            patches(format, [cells[0], rows], rows.div_ceil(BANDS)).enumerate().map(|(number, patch)| {
                ImageTile {
                    patch,
                    codec: Codec::new(format.mode),
                    shown: None,
                    id: FIRST_ID + 2 * number,
                    bytes: Vec::new(),
                }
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
        parallel::for_each(self.tiles.iter_mut(), |tile| {
            tile.prepare(framebuffer, grid, self.cells, tolerance)
        });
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
