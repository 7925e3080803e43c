//! The colours that a terminal has.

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

/// The terminal's default colour, one of its palette or an sRGB value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Color(pub(crate) u32);

impl Color {
    /// The terminal's own foreground or background.
    pub const DEFAULT: Self = Self(0);

    /// An sRGB colour.
    pub const fn rgb([red, green, blue]: [u8; 3]) -> Self {
        Self(u32::from_le_bytes([red, green, blue, 255]))
    }

    /// One of the terminal's 256 colours.
    pub const fn indexed(index: u8) -> Self {
        Self(u32::from_le_bytes([index, 0, 0, 1]))
    }

    /// Its number, if it is one of the palette.
    pub fn index(self) -> Option<u8> {
        (self.0 >> 24 == 1).then_some(self.0 as u8)
    }

    /// How it looks, unless it is the default.
    pub fn to_rgb(self) -> Option<[u8; 3]> {
        let [red, green, blue, kind] = self.0.to_le_bytes();
        (kind == 255).then_some([red, green, blue])
    }
}
