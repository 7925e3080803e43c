//! Draws the model's depth as a light sees it.

use glam::{UVec2, Vec3};

use super::scratch::Scratch;
use super::visibility::{VisibilityOptions, VisibilityPass};
use crate::render::geometry::camera::{Camera, within};
use crate::render::geometry::draws::{Cull, DrawParameters};
use crate::render::geometry::transform::ViewProjection;
use crate::render::shade::context::ShadingContext;
use crate::render::shade::shadow::ShadowMap;
use crate::render::simd::LANES;

#[derive(Default)]
pub struct ShadowPass(VisibilityPass);

impl ShadowPass {
    /// From the key light, which lies in `direction`.
    pub fn for_key(
        &mut self,
        direction: Vec3,
        main: &DrawParameters,
        context: &ShadingContext,
        scratch: &mut Vec<Scratch>,
    ) -> ShadowMap<'_> {
        // A texel of the map is about a pixel, up to a size at which shadows are still soft.
        let pixel_width = main.view.sample_width * main.aa as f32;
        let side = within(2.0 * main.model.half_size().length() / pixel_width, 96.0, 320.0);
        self.draw(direction, side as u32, main, context, scratch)
    }

    /// From straight below and coarsely, for the soft shade where the model nears the ground.
    pub fn for_ground(
        &mut self,
        main: &DrawParameters,
        context: &ShadingContext,
        scratch: &mut Vec<Scratch>,
    ) -> ShadowMap<'_> {
        self.draw(Vec3::NEG_Y, 40, main, context, scratch)
    }

    fn draw(
        &mut self,
        direction: Vec3,
        side: u32,
        main: &DrawParameters,
        context: &ShadingContext,
        scratch: &mut Vec<Scratch>,
    ) -> ShadowMap<'_> {
        let side = side.next_multiple_of(LANES as u32);
        // The filter needs an empty border. At 90 degrees, the distance is the half height.
        let radius = main.model.half_size().length() * side as f32 / (side - 8) as f32;
        let light =
            Camera { eye: direction * radius, target: Vec3::ZERO, fov_degrees: 90.0, orthographic: true };
        let view = ViewProjection::new(&light, UVec2::splat(side), 1.0);
        let parameters = DrawParameters { view, aa: 1, cull: Cull::Off, ..*main };
        self.0.draw_whole(
            &parameters,
            VisibilityOptions { solid_alpha: 0.5, ..Default::default() },
            context,
            scratch,
        );
        ShadowMap::new(&self.0.buffer, &view, &main.view)
    }
}
