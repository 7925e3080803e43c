//! The colours of a cell.

use super::palette::{self, Palette};

/// Which colours a terminal can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColorDepth {
    /// 24 bits.
    #[default]
    Truecolor,
    /// xterm's cube and greys.
    Ansi256,
    /// The eight ANSI colours and their bright forms.
    Ansi16,
    /// The same, with no bright backgrounds, as on the Linux console.
    Console,
    /// The terminal's own two colours.
    None,
}

impl ColorDepth {
    /// The colour that stands for `rgb` in a dither, where `threshold` comes from the Bayer matrix.
    #[inline]
    pub(super) fn dithered(self, rgb: [u8; 3], threshold: f32) -> Color {
        match self {
            Self::Truecolor => Color::rgb(rgb),
            Self::Ansi256 => Color::indexed(Palette::extended().dithered(rgb, threshold)),
            // These lie so far apart that a few dots of one on another are clutter, so they start late.
            Self::Ansi16 | Self::Console => {
                Color::indexed(Palette::basic().dithered(rgb, 0.05 + 0.95 * threshold))
            }
            Self::None => Color::DEFAULT,
        }
    }

    /// The colour that looks most like `rgb`.
    pub fn nearest(self, rgb: [u8; 3]) -> Color {
        self.dithered(rgb, 1.0)
    }
}

/// The terminal's default colour, one of its palette or an sRGB value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Color(u32);

impl Color {
    /// The terminal's own foreground or background.
    pub const DEFAULT: Self = Self(0);
    /// Stands for a colour on the screen that is not known. It is near no other.
    pub(crate) const UNKNOWN: Self = Self(128 << 24);

    /// An sRGB colour.
    #[inline]
    pub const fn rgb([red, green, blue]: [u8; 3]) -> Self {
        Self(u32::from_le_bytes([red, green, blue, 255]))
    }

    /// The colour of a pixel whose alpha is 255.
    #[inline]
    pub(super) const fn of_opaque(pixel: [u8; 4]) -> Self {
        Self(u32::from_le_bytes(pixel))
    }

    /// One of the terminal's 256 colours.
    #[inline]
    pub const fn indexed(index: u8) -> Self {
        Self(u32::from_le_bytes([index, 0, 0, 1]))
    }

    /// Its number, if it is one of the palette.
    #[inline]
    pub fn index(self) -> Option<u8> {
        (self.0 >> 24 == 1).then_some(self.0 as u8)
    }

    /// How it looks, in xterm's palette if it has a number. The default has no known look.
    pub fn to_rgb(self) -> Option<[u8; 3]> {
        Self(self.look()).direct()
    }

    /// Its channels, if it is an sRGB colour.
    #[inline]
    pub(crate) fn direct(self) -> Option<[u8; 3]> {
        let [red, green, blue, kind] = self.0.to_le_bytes();
        (kind == 255).then_some([red, green, blue])
    }

    /// Red, green and blue in the low bytes, under a byte that sets the default and the unknown
    /// colour at least 127 apart from all others.
    #[inline]
    pub(crate) fn look(self) -> u32 {
        self.index().map_or(self.0, |index| Self::rgb(palette::XTERM[usize::from(index)]).0)
    }
}

/// The 4x4 Bayer matrix, between 0 and 1. It is tied to the screen, so the dither holds still.
#[inline]
pub fn dither_threshold(x: usize, y: usize) -> f32 {
    const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
    (f32::from(BAYER[y % 4][x % 4]) + 0.5) / 16.0
}

/// A pixel laid over the terminal's background.
#[inline]
pub(crate) fn over([red, green, blue, alpha]: [u8; 4], background: [u8; 3]) -> [u8; 3] {
    if alpha == 255 {
        return [red, green, blue];
    }
    let mix = |top: u8, bottom: u8| {
        ((u32::from(top) * u32::from(alpha) + u32::from(bottom) * u32::from(255 - alpha) + 127) / 255) as u8
    };
    [mix(red, background[0]), mix(green, background[1]), mix(blue, background[2])]
}
