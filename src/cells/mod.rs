//! From pixels to character cells: which glyph, in which two colours.

mod ascii;
mod blocks;
mod braille;
mod coarsen;
mod color;
mod format;
mod glyphs;
mod grid;
mod ink;
mod palette;
mod text;

pub use coarsen::coarsen;
pub(crate) use color::over;
pub use color::{Color, ColorDepth, dither_threshold};
pub use format::{Format, Mode, Runs};
pub use glyphs::glyph_mask;
pub(crate) use grid::Kind;
pub use grid::{Cell, Grid};
pub use text::{Style, printable, text_width};
