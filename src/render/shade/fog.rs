//! Colour that changes with distance: fog, and a cue for depth.

use super::shader::{Colors, simd_shader};
use super::surfaces::Surfaces;
use crate::render::simd::*;

simd_shader!(
    /// Mixes in the scene's fog, evenly with distance from the eye.
    LinearFog,
    fog
);

#[simd]
fn fog<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    let Some(fog) = surfaces.context.model.scene().fog else { return };
    for (fragment, out) in surfaces.fragments.iter().zip(&mut colors.groups) {
        let position = fragment.position(simd, surfaces.context.view);
        let share = saturate(position.dot(position).sqrt() * fog.end.recip());
        out.rgb.store(out.rgb.load(simd).mix(Vec3x16::splat(simd, fog.color), share));
    }
}

simd_shader!(
    /// In parallel projection, darkens the model's far side. Nothing else would tell parallel faces
    /// at different depths apart.
    DepthCue,
    depth_cue
);

#[simd]
fn depth_cue<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    const DARKEST: f32 = 0.4;
    let (view, model) = (surfaces.context.view, surfaces.context.model);
    if !view.orthographic || !surfaces.context.options.edges.unwrap_or_else(|| model.is_machined()) {
        return;
    }
    let reach = view.world_to_view.row(2).truncate().abs().dot(model.half_size()).max(0.05);
    let nearest = view.eye_depth + view.world_to_view.w_axis.z + reach;
    for (fragment, out) in surfaces.fragments.iter().zip(&mut colors.groups) {
        let share = unit_range((nearest - fragment.depth.load(simd)) * (0.5 / reach));
        out.rgb.store(out.rgb.load(simd) * share.mul_add(DARKEST - 1.0, 1.0));
    }
}
