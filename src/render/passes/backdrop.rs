//! Shows the rig's panorama behind the model.

use glam::{Vec2, Vec3};

use super::strip::ColorBlock;
use crate::render::prepare::panorama::Prefiltered;
use crate::render::shade::context::ShadingContext;
use crate::render::simd::LANES;

/// The half height, at a distance of 1, of the view that a parallel projection is given.
const PARALLEL_SLOPE: f32 = 0.27;

/// Lays the panorama under row `y` of premultiplied pixels.
pub fn lay_under(panorama: &Prefiltered, context: &ShadingContext, row: &mut [ColorBlock], y: usize) {
    let view = context.view;
    let spread = if view.orthographic { PARALLEL_SLOPE / view.corner.y } else { 1.0 };
    for (block, [color @ .., alpha]) in row.iter_mut().enumerate() {
        for lane in (0..LANES).filter(|&lane| alpha.0[lane] < 1.0) {
            let sample = (Vec2::new((block * LANES + lane) as f32, y as f32) + 0.5) * context.aa as f32 - 0.5;
            let ray = ((view.corner + sample * view.step) * spread).extend(-1.0);
            let light =
                panorama.backdrop(context.lights.view_to_world * ray).min(Vec3::ONE) * (1.0 - alpha.0[lane]);
            color.iter_mut().zip(light.to_array()).for_each(|(channel, light)| channel.0[lane] += light);
        }
        alpha.0 = [1.0; LANES];
    }
}
