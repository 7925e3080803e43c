//! From primitives on the screen to the samples that they cover. Start with `edge` and `depth`.

pub mod barycentric;
pub mod depth;
pub mod edge;
pub mod line;
pub mod occlusion;
mod point;
pub mod rasterizer;
pub mod sink;
mod spans;
pub mod tile;
mod triangle;
pub mod visibility;
