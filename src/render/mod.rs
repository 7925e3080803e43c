//! The pipeline, from a model and a camera to pixels.

mod camera;
mod model;
mod settings;

pub use camera::Camera;
pub use model::Model;
pub use settings::{Background, Cull, Mark, Section, Settings, Shading, View};

use glam::Vec3;

use crate::framebuffer::Framebuffer;

/// Draws models. It keeps its buffers, so frames after the first allocate nothing.
#[derive(Default)]
pub struct Renderer {}

/// What a frame drew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Triangles left after frustum and back-face culling.
    pub triangles_drawn: usize,
    /// Triangles of every instance that is not hidden.
    pub triangles: usize,
    /// Whether a simplified level stood in for some of the model.
    pub simplified: bool,
}

/// The surface under a pixel, in the scene's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The point itself.
    pub position: Vec3,
    /// The nearest vertex of the triangle, line or point that was hit.
    pub vertex: Vec3,
    /// Index into the scene's instances.
    pub instance: usize,
}

impl Renderer {
    /// The most samples in a frame: pixels times `aa` squared. Past it, `aa` is lowered.
    pub const MAX_SAMPLES: usize = 1 << 27;
    /// The most samples along a side of a frame. Past it, `aa` is lowered.
    pub const MAX_SIDE: usize = 1 << 14;

    /// A renderer on the best SIMD level of this machine and on the current rayon pool.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws a frame over every pixel of `target`.
    pub fn render(&mut self, _: &Model, _: &Camera, _: &Settings, target: &mut Framebuffer) -> Stats {
        target.pixels_mut().fill([0; 4]);
        Stats::default()
    }

    /// The surface that the last frame showed at a place on a screen that runs from 0 to 1.
    pub fn pick(&self, _: &Model, _at: glam::Vec2) -> Option<Hit> {
        None
    }
}
