//! Light in flat bands, and inked outlines (Saito and Takahashi, "Comprehensible Rendering of 3-D
//! Shapes", 1990).

use glam::{IVec2, Vec3};

use super::blinn_phong::{albedo, half_cosine_squared};
use super::environment::{FLOOR, SKY};
use super::material::{emission, mapped};
use super::neighbours::NEAR_REACH;
use super::shader::{Colors, simd_shader};
use super::surfaces::Surfaces;
use crate::render::prepare::textures::Map;
use crate::render::simd::*;

simd_shader!(
    /// Two bands of light, a glint, and lines at silhouettes and creases.
    Toon,
    toon
);

#[simd]
fn toon<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    if !surfaces.takes_light() {
        return;
    }
    let (view, lights) = (surfaces.context.view, surfaces.context.lights);
    let (normals, exposure) = (surfaces.mapped_normals(), surfaces.exposure());
    let (eyes, specular_map) = (surfaces.eye_directions(), surfaces.map(Map::Specular));
    for (group, (fragment, out)) in surfaces.fragments.iter().zip(&mut colors.groups).enumerate() {
        let normal = normals[group].load(simd);
        let to_eye = eyes[group].load(simd);
        let ambient = exposure[group].ambient.load(simd);
        let mut diffuse = Vec3x16::splat(simd, SKY + FLOOR) * ambient;
        let mut glints = Vec3x16::splat(simd, Vec3::ZERO);
        let mut unshadowed = exposure[group].key.load(simd);
        for light in &lights.punctual {
            let (to_light, share) = light.at(simd, fragment, view);
            let lambert = normal.dot(to_light) * unshadowed;
            let bands = smoothstep(0.1, 0.14, lambert).mul_add(0.42, smoothstep(0.64, 0.68, lambert) * 0.4);
            let mirrored =
                half_cosine_squared(normal.dot(to_light), normal.dot(to_eye), to_light.dot(to_eye));
            diffuse = diffuse.add_scaled(light.color, bands * share);
            glints = glints.add_scaled(Vec3::ONE, smoothstep(0.968, 0.976, mirrored) * unshadowed);
            unshadowed = ambient;
        }
        let specular = mapped(simd, surfaces.material.specular, specular_map.as_deref(), group) * glints;
        out.rgb.store(albedo(out.rgb.load(simd)) * diffuse + specular);
    }
    emission(simd, surfaces, colors);
    outline(simd, surfaces, colors);
}

/// Inks silhouettes, where depth jumps, and creases, where its slope does.
#[simd]
fn outline<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    let Some(neighbours) = surfaces.neighbours().filter(|_| surfaces.has_area()) else { return };
    // Lines are a pixel wide, and wider in large pictures.
    let reach =
        (surfaces.context.aa as i32 / 2).max(neighbours.view.size.y as i32 / 400).clamp(1, NEAR_REACH);
    for (fragment, out) in surfaces.fragments.iter().zip(&mut colors.groups) {
        let mut ink = f32x16::splat(simd, 0.0);
        for direction in [IVec2::X, IVec2::Y] {
            let (one, other) = neighbours.slopes(simd, fragment, direction, [reach; 2]);
            let bend = (one + other).abs();
            let sine = bend / (one.mul_add(one, 1.0) * other.mul_add(other, 1.0)).sqrt();
            let line = smoothstep(0.25, 0.5, sine).max(smoothstep(3.0, 6.0, bend));
            // Ribs and slots narrower than a line would turn solid black.
            let is_narrow = smoothstep(0.5, 2.0, one.min(other).max(-one.max(other)));
            ink = ink.max(line * is_narrow.mul_add(-0.6, 1.0));
        }
        out.rgb.store(out.rgb.load(simd) * ink.mul_add(-0.9, 1.0));
    }
}
