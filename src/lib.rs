//! A 3D rasterizer for the terminal.

pub mod color;
pub mod framebuffer;
pub mod render;
pub mod scene;
