//! The ways a terminal can show a picture.

use super::ColorDepth;
use crate::framebuffer::Framebuffer;

/// How pixels reach the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Half blocks: 1x2 pixels a cell, each in its own colour
    #[default]
    Half,
    /// The block shape that fits each cell best, from 8x8 pixels
    Blocks,
    /// Quadrants: 2x2 pixels in two colours
    Quad,
    /// Sextants: 2x3 pixels in two colours
    Sextant,
    /// Octants: 2x4 pixels in two colours
    Octant,
    /// 2x4 dots, best for wireframes
    Braille,
    /// 7-bit characters, chosen by shape and brightness
    Ascii,
    /// Real pixels, by the kitty graphics protocol
    Kitty,
    /// Real pixels, as sixels
    Sixel,
    /// Real pixels, by iTerm2's inline images
    Iterm,
}

impl Mode {
    /// Every mode, in the order that the viewer steps through them.
    pub const ALL: [Self; 10] = [
        Self::Half,
        Self::Blocks,
        Self::Quad,
        Self::Sextant,
        Self::Octant,
        Self::Braille,
        Self::Ascii,
        Self::Kitty,
        Self::Sixel,
        Self::Iterm,
    ];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["half", "blocks", "quad", "sextant", "octant", "braille", "ascii", "kitty", "sixel", "iterm"]
            [self as usize]
    }

    /// Whether it sends an image in place of characters.
    pub fn is_image(self) -> bool {
        matches!(self, Self::Kitty | Self::Sixel | Self::Iterm)
    }
}

/// The short way, if a terminal has one, to write the same cell many times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runs {
    /// There is none.
    Spelled,
    /// Erasing leaves the pen's background colour.
    Erased,
    /// REP repeats an ASCII character.
    RepeatedAscii,
    /// REP repeats any character.
    Repeated,
}

/// Block shapes that only some terminals draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Glyphs {
    /// 2x3 patterns, from Unicode 13.
    pub sextants: bool,
    /// 2x4 patterns, from Unicode 16.
    pub octants: bool,
    /// Cells cut along a diagonal, and eighths from the top and the right, from Unicode 13.
    pub wedges: bool,
}

/// All that has to be known of a terminal to draw a picture on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// How pixels reach the screen.
    pub mode: Mode,
    /// Which colours there are.
    pub depth: ColorDepth,
    /// The shapes that [`Mode::Blocks`] may use beside Unicode's Block Elements.
    pub glyphs: Glyphs,
    /// Whether wires and marks are braille dots over each cell's colour, and not part of the pixels.
    /// The modes that draw images or ASCII ignore it.
    pub thin_lines: bool,
    /// A cell's width and height in screen pixels.
    pub cell_size: [u16; 2],
    /// The terminal's own background, which shows through transparent pixels.
    pub background: [u8; 3],
    /// Whether text may go beyond ASCII.
    pub unicode: bool,
    /// Whether the terminal is tmux, which has to be asked to pass kitty images on.
    pub tmux: bool,
    /// How a run of equal cells is written.
    pub runs: Runs,
    /// The most colours in a sixel image.
    pub sixel_colors: u16,
    /// The longest side of a sixel image. A larger picture is sent in tiles.
    pub sixel_side: u16,
}

impl Default for Format {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Format {
    /// Truecolor half blocks on black.
    pub const DEFAULT: Self = Self {
        mode: Mode::Half,
        depth: ColorDepth::Truecolor,
        glyphs: Glyphs { sextants: false, octants: false, wedges: false },
        thin_lines: false,
        cell_size: [8, 16],
        background: [0; 3],
        unicode: true,
        tmux: false,
        runs: Runs::Erased,
        sixel_colors: 256,
        sixel_side: u16::MAX,
    };

    /// The most columns, and the most rows, that are drawn.
    pub const MAX_CELLS: usize = 2048;

    /// The framebuffer's pixels across and down one cell.
    pub fn pixels_per_cell(&self) -> [usize; 2] {
        match self.mode {
            Mode::Half => [1, 2],
            Mode::Blocks => [8, 8],
            Mode::Quad => [2, 2],
            Mode::Sextant => [2, 3],
            Mode::Octant | Mode::Braille => [2, 4],
            Mode::Ascii => [3, 5],
            Mode::Kitty | Mode::Sixel | Mode::Iterm => self.cell_size.map(|side| usize::from(side.max(1))),
        }
    }

    /// Gives a framebuffer the size and the pixel aspect that fill so many cells.
    pub fn fit(&self, framebuffer: &mut Framebuffer, columns: usize, rows: usize) {
        let [across, down] = self.pixels_per_cell();
        let [width, height] = self.cell_size.map(|side| f32::from(side.max(1)));
        framebuffer.resize(columns * across, rows * down);
        framebuffer.pixel_aspect = (width / across as f32) / (height / down as f32);
        let has_dots = self.thin_lines && self.unicode && !self.mode.is_image() && self.mode != Mode::Ascii;
        framebuffer.set_dots(has_dots.then_some([2 * columns, 4 * rows]));
    }

    /// The cells that a framebuffer covers, across and down.
    pub fn cells(&self, framebuffer: &Framebuffer) -> [usize; 2] {
        let [across, down] = self.pixels_per_cell();
        [framebuffer.width().div_ceil(across), framebuffer.height().div_ceil(down)]
    }

    /// Whether the picture is ink on the terminal's own background, so that a drawn one is clutter.
    pub fn wants_transparency(&self) -> bool {
        matches!(self.mode, Mode::Braille | Mode::Ascii)
            || (self.depth == ColorDepth::None && !self.mode.is_image())
    }
}
