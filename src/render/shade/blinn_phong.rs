//! The classic lighting model (Blinn, "Models of Light Reflection for Computer Synthesized
//! Pictures", 1977).

use glam::Vec3;

use super::lights::ViewLight;
use super::material::{emission, mapped};
use super::shader::{Colors, simd_shader};
use super::surfaces::Surfaces;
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
    let lights = surfaces.context.lights;
    let (first, others) = lights.punctual.split_first().unwrap_or((&ViewLight::OFF, &[]));
    // Lighting replaces the colours that further lights need.
    let base_colors = if others.is_empty() { Vec::new() } else { colors.groups.to_vec() };
    let (normals, exposure) = (surfaces.mapped_normals(), surfaces.exposure());
    let specular_map = surfaces.map(Map::Specular);
    // Highlights are balanced so that the studio's key light gives white ones.
    let specular = |light: &ViewLight| surfaces.material.specular * light.color / Light::KEY_COLOR;

    direct_terms(simd, surfaces, first, true, colors);
    let (rim_color, tint) = (lights.rim(), specular(first));
    for (group, (out, [lambert, highlight, normal_eye, _])) in
        colors.groups.iter_mut().zip(&colors.terms).take(normals.len()).enumerate()
    {
        let ambient = exposure[group].ambient.load(simd);
        let edge = 1.0 - normal_eye.load(simd).abs();
        let rim = edge * edge * (edge * ambient);
        let around = lights.ambient(normals[group].normal.load(simd), 1.0) * ambient;
        // Most of the rim takes the surface's colour, or it would grey a flat side.
        let diffuse = albedo(out.rgb.load(simd))
            * around.add_scaled(first.color, lambert.load(simd)).add_scaled(rim_color, rim);
        let specular = mapped(simd, tint, specular_map.as_deref(), group);
        out.rgb.store(diffuse.add_scaled(rim_color * 0.3, rim).add_scaled(specular, highlight.load(simd)));
    }
    for light in others {
        direct_terms(simd, surfaces, light, false, colors);
        for (group, (out, [lambert, highlight, ..])) in
            colors.groups.iter_mut().zip(&colors.terms).take(normals.len()).enumerate()
        {
            let diffuse = albedo(base_colors[group].rgb.load(simd)) * Vec3x16::splat(simd, light.color);
            let specular = mapped(simd, specular(light), specular_map.as_deref(), group);
            out.rgb.store(
                out.rgb
                    .load(simd)
                    .add_scaled(diffuse, lambert.load(simd))
                    .add_scaled(specular, highlight.load(simd)),
            );
        }
    }
    emission(simd, surfaces, colors);
}

/// Sets the terms of one light: Lambert's n·l, the highlight (n·h) to the shininess, and n·v. Short
/// loops keep their values in registers, and let the processor overlap the slow roots.
#[inline(never)]
#[simd]
fn direct_terms<S: Simd>(
    simd: S,
    surfaces: &Surfaces,
    light: &ViewLight,
    casts_shadows: bool,
    colors: &mut Colors,
) {
    let (view, normals, exposure) = (surfaces.context.view, surfaces.mapped_normals(), surfaces.exposure());
    let terms = &mut colors.terms[..normals.len()];
    for ((fragment, normals), [cosine, half_cosine2, normal_eye, arriving]) in
        surfaces.fragments.iter().zip(&*normals).zip(&mut *terms)
    {
        let (to_light, share) = light.at(simd, fragment, view);
        let (normal, to_eye) = (normals.normal.load(simd), fragment.eye_direction(simd, view));
        cosine.store(normal.dot(to_light));
        normal_eye.store(normal.dot(to_eye));
        half_cosine2.store(half_cosine_squared(
            cosine.load(simd),
            normal_eye.load(simd),
            to_light.dot(to_eye),
        ));
        arriving.store(share);
    }
    let shininess = surfaces.material.shininess.max(1.0);
    for ([first, second, _, arriving], exposure) in terms.iter_mut().zip(&*exposure) {
        let lambert = first.load(simd).max(0.0)
            * if casts_shadows { &exposure.key } else { &exposure.ambient }.load(simd);
        // The highlight fades in with the light, or it would end in a line at the shadow's edge.
        let highlight = cosine_power(second.load(simd), shininess) * (lambert * 4.0).min(1.0);
        first.store(lambert * arriving.load(simd));
        second.store(highlight * arriving.load(simd));
    }
}
