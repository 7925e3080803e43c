//! A 3D rasterizer for the terminal.
//!
#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]
// The shared modules hold a few things that only the command line uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Data flows from `load` through `scene`, `render`, `cells` and `encode` to `terminal`.
pub mod analysis;
mod cells;
mod color;
mod encode;
mod framebuffer;
pub mod load;
mod orbit;
mod render;
pub mod scene;
#[cfg(feature = "ratatui")]
mod widget;

#[cfg(feature = "cli")]
mod app;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
mod terminal;

pub use cells::{Cell, Color, ColorDepth, Format, Grid, Mode, Runs, Style};
pub use encode::{Screen, print, print_with_text};
pub use framebuffer::Framebuffer;
pub use glam;
pub use load::builtin::{NAMES as BUILTIN_NAMES, open as builtin};
pub use orbit::Orbit;
pub use render::{
    Background, Camera, Cull, Hit, Mark, Model, Renderer, Section, Settings, Shading, Stats, Survey, View,
};
#[cfg(feature = "ratatui")]
pub use widget::ModelView;

/// What the binary and the tests of this package need beyond the library's interface.
#[doc(hidden)]
pub mod internals {
    pub use crate::cells::{coarsen, glyph_mask};
    pub use crate::color::{linear_rgb, to_byte, to_linear, to_srgb};
    #[cfg(feature = "cli")]
    pub use crate::{app::session, cli::main};
}
