//! Haze that hides what is far away.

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
