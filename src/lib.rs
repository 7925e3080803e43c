//! A 3D rasterizer for the terminal.
//!
#![doc = include_str!("../docs/library.md")]

pub mod analysis;
pub mod cells;
pub mod color;
pub mod encode;
pub mod framebuffer;
pub mod load;
mod orbit;
pub mod render;
pub mod scene;
#[cfg(feature = "ratatui")]
mod widget;

#[cfg(feature = "cli")]
pub mod app;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
pub mod terminal;

pub use cells::{Cell, Color, ColorDepth, Format, Grid, Mode};
pub use encode::{Screen, print};
pub use framebuffer::Framebuffer;
pub use glam;
pub use load::builtin::{NAMES as BUILTIN_NAMES, open as builtin};
pub use orbit::Orbit;
pub use render::{
    Background, Camera, Cull, Hit, Mark, Model, Renderer, Section, Settings, Shading, Stats, View,
};
#[cfg(feature = "ratatui")]
pub use widget::ModelView;
