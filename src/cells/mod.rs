//! From pixels to character cells: which glyph, in which two colours.

mod blocks;
mod format;
mod grid;
mod palette;
mod text;

pub use format::{Format, Mode};
pub use grid::{Cell, Grid};
pub use palette::{Color, ColorDepth};
pub use text::{Style, printable, text_width};
