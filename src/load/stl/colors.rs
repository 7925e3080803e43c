//! The 15-bit colours that some programs put in each triangle's two spare bytes.

/// Who wrote the file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Convention {
    /// Blue is lowest, and the top bit marks a colour.
    VisCam,
    /// Red is lowest, and the top bit marks the object's colour, which the header holds.
    Magics([u8; 4]),
    /// A header like that of Magics and its order, but the top bit marks a colour.
    MeshLab,
}

impl Convention {
    pub fn of(header: &[u8]) -> Self {
        let color = memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk());
        match color {
            Some(b"\x7f\x7f\x7f ") => Self::MeshLab,
            Some(&color) => Self::Magics(color),
            None => Self::VisCam,
        }
    }

    /// A header may have the keyword and leave the colour empty.
    pub fn object_color(self) -> Option<[u8; 3]> {
        match self {
            Self::Magics([r, g, b, _]) => {
                Some([r, g, b]).filter(|rgb| !matches!(*rgb, [0, 0, 0] | [32, 32, 32]))
            }
            Self::VisCam | Self::MeshLab => None,
        }
    }

    #[inline]
    pub fn face_color(self, word: u16) -> Option<[u8; 4]> {
        let [low, middle, high] = [0, 5, 10].map(|shift| ((word >> shift & 31) * 255 / 31) as u8);
        match (self, word >> 15) {
            (Self::VisCam, 1) => Some([high, middle, low, 255]),
            (Self::Magics(_), 0) | (Self::MeshLab, 1) => Some([low, middle, high, 255]),
            _ => None,
        }
    }

    /// Whether a face shows that colours are in use. Black and white alone are only padding.
    #[inline]
    pub fn shows_color(self, word: u16) -> bool {
        !matches!(word, 0 | 0x8000 | 0xffff) && self.face_color(word).is_some()
    }
}
