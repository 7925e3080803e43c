//! How thick lines and points are.

use glam::{IVec2, Vec2};

use super::project::ScreenVertex;
use super::rect::Rect;
use super::transform::ViewProjection;
use crate::render::simd::*;

/// The thickness of strokes. Radii count rows of samples.
#[derive(Clone, Copy, Default)]
pub struct StrokeWidth {
    /// The least radius.
    pub radius: f32,
    /// The radius of a point where w is 1.
    pub radius_at_unit_w: f32,
    /// The greatest radius, so that a point next to the eye does not fill the screen.
    pub most: f32,
    pub sample_aspect: f32,
    pub orthographic: bool,
}

impl StrokeWidth {
    pub fn new(view: &ViewProjection) -> Self {
        let most = (view.size.y as f32 / 24.0).max(1.0);
        Self { most, sample_aspect: view.sample_aspect(), orthographic: view.orthographic, ..Self::default() }
    }

    /// How many samples a stroke at `w` may reach beyond its vertices.
    #[inline(always)]
    pub fn reach<S: Simd>(&self, w: f32x8<S>) -> f32x8<S> {
        if self.radius == 0.0 && self.radius_at_unit_w == 0.0 {
            return f32x8::splat(w.simd, 0.0);
        }
        (self.radius_at_unit_w / w).min(self.most).max(self.radius) / self.sample_aspect.min(1.0) + 1.0
    }

    pub fn most_reach(&self) -> f32 {
        self.most.max(self.radius) / self.sample_aspect.min(1.0)
    }

    /// The samples that a line between two corners may touch.
    pub fn around(&self, [from, to]: [ScreenVertex; 2]) -> Rect {
        let reach = Vec2::new(self.radius / self.sample_aspect, self.radius);
        let (from, to) = (from.position(), to.position());
        Rect {
            min: (from.min(to) - reach).ceil().as_ivec2(),
            max: (from.max(to) + reach).floor().as_ivec2().saturating_add(IVec2::ONE),
        }
    }
}
