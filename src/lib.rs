//! A 3D rasterizer for the terminal.

pub mod analysis;
pub mod cells;
pub mod color;
pub mod encode;
pub mod framebuffer;
pub mod load;
pub mod render;
pub mod scene;

#[cfg(feature = "cli")]
pub mod app;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
pub mod export;
#[cfg(feature = "cli")]
pub mod terminal;
