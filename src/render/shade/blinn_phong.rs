//! The classic lighting model (Blinn, "Models of Light Reflection for Computer Synthesized
//! Pictures", 1977).

use glam::Vec3;

use super::lights::ViewLight;
use super::material::{emission, mapped};
use super::shader::{Colors, simd_shader};
use super::surfaces::Surfaces;
use super::values::Normals;
use crate::render::prepare::textures::Map;
use crate::render::simd::*;
use crate::scene::Light;

simd_shader!(
    /// Lambert's diffuse light, the environment, a rim and a highlight.
    BlinnPhong,
    blinn_phong
);

/// Even black paint gives back a little, so that its shape still reads.
const DARKEST: f32 = 0.02;

#[inline(always)]
pub fn albedo<S: Simd>(color: Vec3x16<S>) -> Vec3x16<S> {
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
    let around = surfaces.irradiance();
    let (light_color, rim_color, tint) = (first.color, lights.rim(), specular(first));
    let plain_tint = if specular_map.is_some() { Vec3::ZERO } else { tint };
    let inputs = colors.terms.iter().zip(&*around).zip(&*exposure);
    for (out, (([lambert, highlight, normal_eye, _], around), exposure)) in
        colors.groups.iter_mut().zip(inputs)
    {
        let open = exposure.ambient.load(simd);
        let edge = 1.0 - normal_eye.load(simd).abs();
        let rim = edge * edge * (edge * open);
        let Vec3Lanes { x, y, z } = &mut out.rgb;
        for (channel, (out, around)) in
            [(x, &around.x), (y, &around.y), (z, &around.z)].into_iter().enumerate()
        {
            // Most of the rim takes the surface's colour, or it would grey a flat side.
            let rim = rim * rim_color[channel];
            let light =
                around.load(simd).mul_add(open, lambert.load(simd).mul_add(light_color[channel], rim));
            let shine = highlight.load(simd).mul_add(plain_tint[channel], rim * 0.3);
            out.store(out.load(simd).mul_add(1.0 - DARKEST, DARKEST).mul_add(light, shine));
        }
    }
    let texels = specular_map.as_deref().unwrap_or_default();
    for ((out, [_, highlight, ..]), texel) in colors.groups.iter_mut().zip(&colors.terms).zip(texels) {
        let specular = texel.rgb.load(simd) * Vec3x16::splat(simd, tint);
        out.rgb.store(out.rgb.load(simd).add_scaled(specular, highlight.load(simd)));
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
    let (normals, exposure) = (surfaces.mapped_normals(), surfaces.exposure());
    let terms = &mut colors.terms[..normals.len()];
    // With the kind of light known, its loop has no branch.
    match light.if_directional() {
        Some(light) => cosines(simd, surfaces, &light, &normals, terms),
        None => cosines(simd, surfaces, light, &normals, terms),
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

/// Sets n·l, (n·h)², n·v, and the share of the light that arrives.
#[inline(always)]
fn cosines<S: Simd>(
    simd: S,
    surfaces: &Surfaces,
    light: &ViewLight,
    normals: &[Normals],
    terms: &mut [[Wide; 4]],
) {
    for (((fragment, normal), to_eye), [cosine, half_cosine2, normal_eye, arriving]) in
        surfaces.fragments.iter().zip(normals).zip(&*surfaces.eye_directions()).zip(terms)
    {
        let (to_light, share) = light.at(simd, fragment, surfaces.context.view);
        let (normal, to_eye) = (normal.load(simd), to_eye.load(simd));
        let (of_light, of_eye) = (normal.dot(to_light), normal.dot(to_eye));
        cosine.store(of_light);
        normal_eye.store(of_eye);
        half_cosine2.store(half_cosine_squared(of_light, of_eye, to_light.dot(to_eye)));
        arriving.store(share);
    }
}
