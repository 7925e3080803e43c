//! What a material gives before and after the light: its colour, what it lets pass, and its glow.

use glam::{Vec3, Vec4};

use super::shader::{Colors, simd_shader};
use super::surfaces::Surfaces;
use super::values::Rgba;
use crate::render::prepare::textures::Map;
use crate::render::simd::*;
use crate::scene::Alpha;

#[inline(always)]
pub fn fill<S: Simd>(simd: S, groups: &mut [Rgba], color: Vec4) {
    for group in groups {
        group.rgb.store(Vec3x16::splat(simd, color.truncate()));
        group.alpha.store(f32x16::splat(simd, color.w));
    }
}

/// A factor times its map, where there is one.
#[inline(always)]
pub fn mapped<S: Simd>(simd: S, factor: Vec3, texels: Option<&[Rgba]>, group: usize) -> Vec3x16<S> {
    let factor = Vec3x16::splat(simd, factor);
    match texels {
        Some(texels) => factor * texels[group].rgb.load(simd),
        None => factor,
    }
}

simd_shader!(
    /// The material's colour and alpha: its factor times the vertices' colours times its map.
    BaseColor,
    base_color
);

#[simd]
fn base_color<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    colors.transmits = false;
    let (context, material, groups) = (surfaces.context, surfaces.material, colors.of(surfaces));
    let tint = surfaces.object().map(|object| context.model.tint(object)).unwrap_or_default();
    if let Some(color) = tint.color {
        return fill(simd, groups, color.extend(tint.opacity.clamp(0.0, 1.0)));
    }
    // What is in the depth buffer has passed its test of alpha already.
    let mode = if context.visibility.is_some() { Alpha::Opaque } else { context.textures.alpha(material) };
    let (vertex_colors, texels) = (surfaces.vertex_colors(), surfaces.map(Map::Color));
    if mode == Alpha::Opaque && vertex_colors.is_none() && texels.is_none() {
        return fill(simd, groups, material.color.with_w(tint.opacity.clamp(0.0, 1.0)));
    }
    fill(simd, groups, material.color);
    for (color, out) in vertex_colors.as_deref().unwrap_or_default().iter().zip(&mut *groups) {
        out.rgb.store(out.rgb.load(simd) * color.rgb.load(simd));
        out.alpha.store(out.alpha.load(simd) * color.alpha.load(simd));
    }
    for (texel, out) in texels.as_deref().unwrap_or_default().iter().zip(&mut *groups) {
        let alpha = texel.alpha.load(simd);
        out.rgb.store(out.rgb.load(simd) * texel.rgb.load(simd) * alpha.max(1e-6).recip());
        out.alpha.store(out.alpha.load(simd) * alpha);
    }
    let opacity = f32x16::splat(simd, tint.opacity.clamp(0.0, 1.0));
    for out in groups {
        let alpha = out.alpha.load(simd);
        out.alpha.store(match mode {
            Alpha::Blend => alpha * opacity,
            Alpha::Cutout(cutoff) => alpha.simd_ge(cutoff).select(opacity, f32x16::splat(simd, 0.0)),
            _ => opacity,
        });
    }
}

simd_shader!(
    /// Moves a see-through material's share of its colour from the surface to what lies behind, as
    /// in `KHR_materials_transmission`. Nothing is bent or blurred.
    Transmission,
    transmission
);

#[simd]
fn transmission<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    let material = surfaces.material;
    if material.transmission <= 0.0 {
        return;
    }
    colors.transmits = true;
    let (map, finish) = (surfaces.map(Map::Transmission), surfaces.map(Map::MetallicRoughness));
    let (normals, to_eye) = (surfaces.normals(), surfaces.eye_directions());
    let outputs = colors.groups.iter_mut().zip(&mut colors.transmittance);
    for (group, (normal, (out, transmittance))) in normals.iter().zip(outputs).enumerate() {
        let factors = Vec3::new(0.0, material.roughness, material.metallic);
        let Vec3Lanes { y: roughness, z: metallic, .. } = mapped(simd, factors, finish.as_deref(), group);
        let wanted = mapped(simd, Vec3::splat(material.transmission), map.as_deref(), group).x;
        // Frosted glass would blur what is behind it; here it veils it.
        let share = saturate(wanted * (1.0 - metallic)) * (roughness * roughness).mul_add(-0.3, 0.97);
        let slant = 1.0 - normal.load(simd).dot(to_eye[group].load(simd)).abs();
        let fresnel = (slant * slant * slant).mul_add(0.9, 0.04);
        let color = out.rgb.load(simd);
        transmittance.store(color * (share * (1.0 - fresnel)));
        out.rgb.store(color * (1.0 - share));
    }
}

/// Adds the light that the surface gives off.
#[simd]
pub fn emission<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    let material = surfaces.material;
    if material.emissive == Vec3::ZERO {
        return;
    }
    let texels = surfaces.map(Map::Emissive);
    // With its map switched off, the factor alone would make the whole surface glow.
    if texels.is_some() || material.emissive_map.is_none() {
        for (group, out) in colors.of(surfaces).iter_mut().enumerate() {
            out.rgb.store(out.rgb.load(simd) + mapped(simd, material.emissive, texels.as_deref(), group));
        }
    }
}
