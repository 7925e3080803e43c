//! From pixels to character cells: which glyph, in which two colours.

mod ascii;
mod blocks;
mod braille;
mod cell;
mod coarsen;
mod color;
mod fit;
mod format;
mod glyphs;
mod grid;
mod ink;
mod lines;
mod palette;
mod shapes;
mod text;

pub use cell::Cell;
pub(crate) use cell::Kind;
pub use coarsen::coarsen;
pub(crate) use color::over;
pub use color::{Color, ColorDepth, dither_threshold};
pub use format::{Format, Glyphs, Mode, Runs};
pub use grid::Grid;
pub use shapes::glyph_covers;
pub use text::{Style, printable, text_width};
