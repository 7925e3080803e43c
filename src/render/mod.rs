//! The pipeline, from a model and a camera to pixels. docs/pipeline.md follows a triangle through it.
//!
//! `frame` and `color` list the `passes` in order. They send primitives through `geometry` and `raster` to find
//! the nearest surface at every sample, and have `shade` colour each of those once. `prepare` runs
//! once for a model, and `simd` and `schedule` are there only for speed.

mod color;
mod frame;
mod geometry;
mod model;
mod parameters;
mod passes;
mod pick;
mod pipeline;
mod prepare;
mod raster;
mod renderer;
mod schedule;
mod settings;
mod shade;
mod simd;

pub use frame::Stats;
pub use geometry::camera::Camera;
pub use geometry::draws::Cull;
pub use geometry::section::Section;
pub use model::{Model, Tint};
pub use passes::lines::WireDetail;
pub use passes::overdraw::OVERDRAW_COLORS;
pub use pick::{Hit, Survey};
pub use renderer::Renderer;
pub use settings::{Background, Mark, Settings, Shading, View};
pub use shade::shader::{Colors, Shader, Surface};
pub use shade::surfaces::Surfaces;
pub use shade::views::{Channel, object_color};

/// The built-in shaders, which one of your own can call.
pub mod shaders {
    pub use super::pipeline::ByMaterial;
    pub use super::shade::blinn_phong::BlinnPhong;
    pub use super::shade::pbr::MetallicRoughness;
    pub use super::shade::toon::Toon;
    pub use super::shade::views::{ObjectColors, UvChecker};
}

/// The formulas of the classic pipeline, in order. The renderer calls these very functions.
pub mod stages {
    pub use super::geometry::transform::{look_at, orthographic, perspective, viewport};
    pub use super::raster::barycentric::{barycentrics, interpolate, perspective_correct};
    pub use super::raster::depth::depth_test;
    pub use super::raster::edge::{edge_function, edge_gradient, is_back_facing, is_top_left, signed_area};
    pub use super::simd::Number;
}
