//! Frames to the scrollback and to files.

mod cast;
pub mod file;
mod gif;
pub mod mosaic;
pub mod paint;
mod palette;
pub mod plan;
pub mod png;
pub mod source;
