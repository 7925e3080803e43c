//! A 3D rasterizer for the terminal.
//!
#![doc = include_str!("../docs/library.md")]
#![warn(missing_docs)]

// Data flows from `load` through `scene`, `render` and `cells` to `encode`. `present` ties them together.
pub mod analysis;
mod cells;
pub mod color;
mod encode;
mod framebuffer;
pub mod load;
mod orbit;
mod parallel;
mod present;
mod render;
pub mod scene;
#[cfg(feature = "ratatui")]
mod widget;

pub use cells::{
    Cell, Color, ColorDepth, Format, Glyphs, Grid, Mode, Runs, Style, coarsen, dither_threshold,
    glyph_covers, printable, text_width,
};
pub use encode::{Screen, print, print_with_text};
pub use framebuffer::{Framebuffer, PixelSurface};
pub use glam;
pub use load::builtin::{NAMES as BUILTIN_NAMES, open as builtin};
pub use orbit::{Hold, Orbit, Outline};
pub use present::{Presenter, Quality, Target};
pub use render::{
    Background, Camera, Channel, Colors, Cull, Hit, Mark, Model, OVERDRAW_COLORS, Renderer, Section,
    Settings, Shader, Shading, Stats, Surface, Surfaces, Survey, Tint, View, WireDetail, object_color,
    shaders, stages,
};
#[cfg(feature = "ratatui")]
pub use widget::ModelView;
