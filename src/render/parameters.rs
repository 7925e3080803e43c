//! What one frame is of, and what follows from that for its passes.

use glam::{IVec2, Vec3, Vec4Swizzles};

use super::geometry::draws::DrawParameters;
use super::geometry::rect::Rect;
use super::passes::section;
use super::passes::visibility::{VisibilityOptions, VisibilityPass};
use super::pipeline::Pipeline;
use super::prepare::panorama::Prefiltered;
use super::schedule::slabs::Slabs;
use super::settings::Settings;
use super::shade::context::ShadingContext;
use super::shade::lights::Lights;
use super::shade::neighbours::NEAR_REACH;
use super::shade::ssao::SsaoKernel;
use super::simd::SimdLevel;

/// From this alpha up, a blended surface hides what is behind it, and goes into the depth buffer.
const SOLID_ALPHA: f32 = 0.998;

#[derive(Clone, Copy)]
pub struct FrameParameters<'a> {
    pub simd: SimdLevel,
    pub settings: &'a Settings,
    pub pipeline: &'a Pipeline<'a>,
    pub draws: &'a DrawParameters<'a>,
}

impl<'a> FrameParameters<'a> {
    pub fn multisamples(&self) -> bool {
        self.settings.multisample
            && !self.settings.painter
            && (self.draws.aa == 1 || self.draws.aa.is_multiple_of(2))
    }

    /// Work is cut up at multiples of so many rows, and of so many blocks.
    pub fn alignment(&self) -> usize {
        self.draws.aa.max(if self.multisamples() { 2 } else { 1 })
    }

    pub fn backdrop<'l>(&self, lights: &'l Lights) -> Option<&'l Prefiltered> {
        lights.panorama.as_ref().filter(|_| self.settings.backdrop && !self.pipeline.is_data)
    }

    pub fn visibility_options(&self) -> VisibilityOptions {
        VisibilityOptions {
            painter: self.settings.painter,
            ground: self.pipeline.ground,
            solid_alpha: SOLID_ALPHA,
        }
    }

    /// What shading knows before any pass has run.
    pub fn context(&self, lights: &'a Lights, ssao: Option<&'a SsaoKernel>) -> ShadingContext<'a> {
        let DrawParameters { model, textures, view, aa, section: cut, .. } = self.draws;
        let cap = cut.map_or((Vec3::ZERO, Vec3::ZERO), |cut| {
            (
                -section::plane_in_view(&cut, model, view).xyz().normalize_or_zero(),
                section::cap_color(model.scene()),
            )
        });
        ShadingContext {
            simd: self.simd,
            model,
            textures,
            view,
            aa: *aa,
            options: self.pipeline.options,
            lights,
            cap,
            ssao,
            key_shadow: None,
            from_below: None,
            visibility: None,
            depth_range: [0.0; 2],
        }
    }

    pub fn slabs(&self, lights: &Lights, visibility: &VisibilityPass) -> Slabs {
        let DrawParameters { model, ref view, aa, .. } = *self.draws;
        let fills_screen = visibility.has_ground() || model.has_overlays() || self.backdrop(lights).is_some();
        let used = if fills_screen { Rect::of_size(view.size) } else { visibility.list.covered };
        let reach = if self.pipeline.ssao { SsaoKernel::margin(view, aa) } else { IVec2::ZERO };
        Slabs::new(
            view.size,
            (aa, self.alignment()),
            used,
            reach.max(IVec2::splat(NEAR_REACH)),
            self.pipeline.needs_depth_range,
        )
    }
}
