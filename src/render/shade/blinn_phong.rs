//! The classic lighting model (Blinn, "Models of Light Reflection for Computer Synthesized
//! Pictures", 1977).

use glam::Vec3;

use super::material::{emission, mapped};
use super::shader::{Colors, simd_shader};
use super::surfaces::Surfaces;
use super::values::BATCH;
use crate::render::prepare::textures::Map;
use crate::render::simd::*;
use crate::scene::Light;

simd_shader!(
    /// Lambert's diffuse light, the environment, a rim and a highlight.
    BlinnPhong,
    blinn_phong
);

/// Even black paint gives back a little, so that its shape still reads.
#[inline(always)]
pub fn albedo<S: Simd>(color: Vec3x16<S>) -> Vec3x16<S> {
    const DARKEST: f32 = 0.02;
    Vec3x16::splat(color.x.simd, Vec3::splat(DARKEST))
        .add_scaled(color, f32x16::splat(color.x.simd, 1.0 - DARKEST))
}

/// (n·h)², where h lies halfway between the light l and the eye v: how nearly the surface mirrors one
/// into the other. As |l + v|² = 2 + 2 l·v, h itself is never needed.
#[inline(always)]
pub fn half_cosine_squared<S: Simd>(
    normal_light: f32x16<S>,
    normal_eye: f32x16<S>,
    light_eye: f32x16<S>,
) -> f32x16<S> {
    let sum = (normal_light + normal_eye).max(0.0);
    sum * sum / light_eye.mul_add(2.0, 2.000_001)
}

#[simd]
fn blinn_phong<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    if !surfaces.takes_light() {
        return;
    }
    let (view, lights, material) = (surfaces.context.view, surfaces.context.lights, surfaces.material);
    let (normals, exposure) = (surfaces.mapped_normals(), surfaces.exposure());
    let specular_map = surfaces.map(Map::Specular);
    let shininess = material.shininess.max(1.0);
    let rim_color = lights.rim();
    // Highlights are balanced so that the studio's key light gives white ones.
    let white_balance = Light::KEY_COLOR.recip();

    // A loop of its own lets the processor overlap the slow roots.
    let mut to_eyes = [Wide3::default(); BATCH];
    for (fragment, to_eye) in surfaces.fragments.iter().zip(&mut to_eyes) {
        to_eye.store(fragment.eye_direction(simd, view));
    }
    for (group, (fragment, out)) in surfaces.fragments.iter().zip(&mut colors.groups).enumerate() {
        let normal = normals[group].normal.load(simd);
        let to_eye = to_eyes[group].load(simd);
        let normal_eye = normal.dot(to_eye);
        let ambient = exposure[group].ambient.load(simd);
        let edge = 1.0 - normal_eye.abs();
        let rim = edge * edge * (edge * ambient);

        // Most of the rim takes the surface's colour, or it would grey a flat side.
        let mut diffuse = (lights.ambient(normal, 1.0) * ambient).add_scaled(rim_color, rim);
        let mut highlights = Vec3x16::splat(simd, Vec3::ZERO);
        let mut unshadowed = exposure[group].key.load(simd);
        for light in &lights.punctual {
            let (to_light, share) = light.at(simd, fragment, view);
            let normal_light = normal.dot(to_light);
            let lambert = normal_light.max(0.0) * unshadowed;
            let highlight =
                cosine_power(half_cosine_squared(normal_light, normal_eye, to_light.dot(to_eye)), shininess);
            diffuse = diffuse.add_scaled(light.color, lambert * share);
            // The highlight fades in with the light, or it would end in a line at the shadow's edge.
            highlights = highlights
                .add_scaled(light.color * white_balance, highlight * (lambert * 4.0).min(1.0) * share);
            unshadowed = ambient;
        }
        let specular = mapped(simd, material.specular, specular_map.as_deref(), group) * highlights;
        out.rgb.store((albedo(out.rgb.load(simd)) * diffuse + specular).add_scaled(rim_color * 0.3, rim));
    }
    emission(simd, surfaces, colors);
}
