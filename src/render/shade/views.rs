//! The debug views, which put other things than lit materials on the surface.

use glam::Vec3;

use super::material::{emission, fill, mapped};
use super::shader::Shader;
use super::shader::{Colors, simd_shader};
use super::surfaces::Surfaces;
use super::values::{Normals, load_pair};
use crate::color;
use crate::render::prepare::textures::Map;
use crate::render::simd::*;

simd_shader!(
    /// Near is white, and the far end of what shows is dark grey.
    DepthRamp,
    depth
);

#[simd]
fn depth<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    let [near, far] = surfaces.context.depth_range;
    for (fragment, out) in surfaces.fragments.iter().zip(&mut colors.groups) {
        let distance = -fragment.position(simd, surfaces.context.view).z;
        let share = unit_range(
            (distance - near) / (far - near).max(1e-4 * surfaces.context.view.sample_width.min(1.0)),
        );
        out.rgb.store(Vec3x16::grey(share.mul_add(-0.8, 1.0)));
    }
}

simd_shader!(
    /// The mesh's own normals in the world, not turned to the eye, so that a flipped face shows.
    NormalColors,
    normals
);

#[simd]
fn normals<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    paint_normals(simd, &surfaces.normals(), surfaces, colors);
}

#[inline(always)]
fn paint_normals<S: Simd>(simd: S, normals: &[Normals], surfaces: &Surfaces, colors: &mut Colors) {
    for ((normals, side), out) in normals.iter().zip(&*surfaces.sides()).zip(&mut colors.groups) {
        let normal = normals.load(simd).transform(&surfaces.context.lights.view_to_world);
        out.rgb.store(Vec3x16::splat(simd, Vec3::splat(0.5)).add_scaled(normal, side.load(simd) * 0.5));
    }
}

/// The colour of an object in [`View::Objects`](crate::View::Objects), in linear light. Hues lie a
/// golden angle apart, so that neighbouring numbers differ most.
pub fn object_color(object: usize) -> Vec3 {
    let hue = (object % 1024) as f32 * 2.399_963 + 0.6;
    Vec3::from([0.0, 1.0, 2.0].map(|third| {
        let wave = (hue - third * std::f32::consts::TAU / 3.0).cos();
        color::to_linear(0.64 + 0.3 * wave)
    }))
}

simd_shader!(
    /// One colour for each object.
    ObjectColors,
    objects
);

#[simd]
fn objects<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    let color = Vec3x16::splat(simd, object_color(surfaces.object().unwrap_or(0)));
    colors.of(surfaces).iter_mut().for_each(|out| out.rgb.store(color));
}

simd_shader!(
    /// Washes the chosen object with amber, and greys the others.
    Highlight,
    highlight
);

#[simd]
fn highlight<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    let is_chosen = surfaces.object() == surfaces.context.options.highlight;
    let (wash, share) = if is_chosen { (Vec3::new(1.0, 0.5, 0.06), 0.7) } else { (Vec3::splat(0.2), 0.6) };
    for out in colors.of(surfaces) {
        out.rgb.store(out.rgb.load(simd).mix(Vec3x16::splat(simd, wash), f32x16::splat(simd, share)));
    }
}

simd_shader!(
    /// Eight squares a side, redder with u and greener with v.
    UvChecker,
    checker
);

#[simd]
fn checker<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    for (uvs, out) in surfaces.uvs(0).as_deref().unwrap_or_default().iter().zip(&mut colors.groups) {
        let uv @ [u, v] = load_pair(simd, &uvs.uv);
        let (across, down) = (load_pair(simd, &uvs.derivatives[0]), load_pair(simd, &uvs.derivatives[1]));
        let mut pattern = f32x16::splat(simd, 1.0);
        for axis in 0..2 {
            // A square wave from a triangle wave, as steep as the sample's width allows.
            let phase = uv[axis] * 4.0 - 0.25;
            let triangle = (phase - phase.round_ties_even()).abs().mul_add(-4.0, 1.0);
            let width = across[axis].abs().max(down[axis].abs()).mul_add(8.0, 1e-6);
            pattern *= (triangle / width).max(-1.0).min(1.0);
        }
        let (red, green) = (unit_range(u - u.floor()), unit_range(v - v.floor()));
        let tint = Vec3x16::new(
            red.mul_add(0.85, 0.12),
            green.mul_add(0.85, 0.12),
            (red + green).mul_add(-0.4, 0.92),
        );
        out.rgb.store(tint * pattern.mul_add(0.42, 0.58));
    }
}

simd_shader!(
    /// Red where a face looks down more steeply than the limit, unless it lies on the bed.
    Overhang,
    overhang
);

#[simd]
fn overhang<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    const BED_TOLERANCE: f32 = 0.002;
    /// Brighter than paint can be, as undersides get little light.
    const RED: Vec3 = Vec3::new(4.0, 0.03, 0.0);
    let context = surfaces.context;
    // A face modelled at exactly the limit passes.
    let limit = -(context.options.overhang_degrees + 0.05).min(89.9).to_radians().sin();
    let height = context.view.world_to_view.inverse().row(1);
    let bed = BED_TOLERANCE - context.model.half_size().y;
    for ((fragment, normals), out) in
        surfaces.fragments.iter().zip(&*surfaces.face_normals()).zip(&mut colors.groups)
    {
        let upward = normals.load(simd).dot(context.lights.up);
        let on_bed = fragment.position(simd, context.view).apply(height).simd_lt(bed) & upward.simd_lt(-0.99);
        let marked =
            (upward.simd_lt(limit) & !on_bed).select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0));
        out.rgb.store(out.rgb.load(simd).mix(Vec3x16::splat(simd, RED), marked));
    }
}

/// One input of a material, which [`View::Channel`](crate::View::Channel) shows alone and unlit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// The colour before any light.
    BaseColor,
    /// White for a metal.
    Metallic,
    /// White for matt.
    Roughness,
    /// The normal in the world, after the normal map.
    Normal,
    /// White where the occlusion map lets all light arrive.
    Occlusion,
    /// The light that it gives off.
    Emissive,
    /// White for opaque.
    Alpha,
}

impl Shader for Channel {
    fn shade(&self, surfaces: &Surfaces, colors: &mut Colors) {
        dispatch!(surfaces.context.simd, simd => channel(simd, *self, surfaces, colors));
    }
}

#[simd]
fn channel<S: Simd>(simd: S, channel: Channel, surfaces: &Surfaces, colors: &mut Colors) {
    let material = surfaces.material;
    let (map, weights) = match channel {
        Channel::BaseColor => return,
        Channel::Normal => return paint_normals(simd, &surfaces.mapped_normals(), surfaces, colors),
        Channel::Emissive => {
            fill(simd, colors.of(surfaces), glam::Vec4::W);
            return emission(simd, surfaces, colors);
        }
        Channel::Alpha => {
            for out in colors.of(surfaces) {
                out.rgb.store(Vec3x16::grey(out.alpha.load(simd)));
                out.alpha = Wide([1.0; WIDE]);
            }
            return;
        }
        Channel::Metallic => (Map::MetallicRoughness, Vec3::Z * material.metallic),
        Channel::Roughness => (Map::MetallicRoughness, Vec3::Y * material.roughness),
        Channel::Occlusion => (Map::Occlusion, Vec3::X),
    };
    let texels = surfaces.map(map);
    for (group, out) in colors.of(surfaces).iter_mut().enumerate() {
        out.rgb.store(Vec3x16::grey(mapped(simd, weights, texels.as_deref(), group).dot(Vec3::ONE)));
    }
}
