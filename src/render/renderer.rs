//! From a model, a camera and settings to a frame.

use std::sync::atomic::AtomicU8;

use glam::UVec2;

use super::frame::{Passes, Stats};
use super::geometry::camera::{Camera, within};
use super::geometry::draws::DrawParameters;
use super::geometry::project;
use super::geometry::transform::ViewProjection;
use super::model::Model;
use super::parameters::FrameParameters;
use super::pipeline::Pipeline;
use super::settings::Settings;
use super::simd::SimdLevel;
use crate::framebuffer::{Dots, Framebuffer};

/// A texture that is decoded may prove to have holes, through which others come to show.
const MOST_ATTEMPTS: usize = 6;

/// Draws models. It keeps its buffers, so frames after the first allocate nothing.
pub struct Renderer {
    simd: SimdLevel,
    passes: Passes,
    wanted_levels: Vec<AtomicU8>,
}

impl Default for Renderer {
    fn default() -> Self {
        Self::with_simd_level(SimdLevel::new())
    }
}

impl Renderer {
    /// The most samples in a frame: pixels times `aa` squared. Past it, `aa` is lowered.
    pub const MAX_SAMPLES: usize = 1 << 27;
    /// The most samples along a side of a frame. Past it, `aa` is lowered; a framebuffer with more
    /// pixels than this along a side is left transparent.
    pub const MAX_SIDE: usize = project::MAX_SIDE;

    /// A renderer on the best SIMD level of this machine and on the current rayon pool.
    pub fn new() -> Self {
        Self::default()
    }

    /// A renderer on another SIMD level, to test that all of them agree.
    #[doc(hidden)]
    pub fn with_simd_level(simd: SimdLevel) -> Self {
        Self { simd, passes: Passes::default(), wanted_levels: Vec::new() }
    }

    /// Draws a frame over every pixel of `target`. Textures are decoded here, as they come to show.
    pub fn render(
        &mut self,
        model: &Model,
        camera: &Camera,
        settings: &Settings,
        target: &mut Framebuffer,
    ) -> Stats {
        let pixels = target.pixels().len();
        let side = target.width().max(target.height());
        if pixels == 0 || side > Self::MAX_SIDE {
            target.clear();
            return Stats::default();
        }
        let most_aa = (Self::MAX_SAMPLES / pixels).isqrt().min(Self::MAX_SIDE / side).min(Settings::MAX_AA);
        let aa = settings.aa.min(most_aa).max(1);
        let size = UVec2::new((target.width() * aa) as u32, (target.height() * aa) as u32);
        let aspect = size.x as f32 / size.y as f32 * within(target.pixel_aspect, 1.0 / 16.0, 16.0);
        let viewer = &camera.sanitized();
        let view = ViewProjection::new(viewer, size, aspect);
        let pipeline = &Pipeline::new(settings);
        target.marks_by_hue = pipeline.marks_by_hue;

        let mut stats = Stats::default();
        for _ in 0..MOST_ATTEMPTS {
            target.dots_mut().into_iter().for_each(Dots::clear);
            let textures = &model.textures().for_frame(&mut self.wanted_levels, model.seconds());
            let draws =
                &DrawParameters { aa, ..pipeline.draw_parameters(settings, model, textures, viewer, view) };
            stats = self.passes.draw(FrameParameters { simd: self.simd, settings, pipeline, draws }, target);
            if !model.textures().supply(model.scene(), textures) {
                break;
            }
        }
        stats
    }
}
