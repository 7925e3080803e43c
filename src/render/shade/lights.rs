//! The studio's lights, and Blinn-Phong and toon shading under them.

use glam::Vec3;

use super::fragment::Fragment;
use crate::render::camera::Lens;
use crate::render::wide::*;
use crate::render::{Camera, Settings};

pub const KEY: Vec3 = Vec3::new(0.98, 0.94, 0.87);
const FILL: Vec3 = Vec3::new(0.13, 0.16, 0.22);
const SKY: Vec3 = Vec3::new(0.15, 0.16, 0.19);
const FLOOR: Vec3 = Vec3::new(0.065, 0.055, 0.05);
const RIM: Vec3 = Vec3::new(0.14, 0.19, 0.28);
/// Even black paint gives back a little, so that its shape still reads.
const DARKEST: f32 = 0.02;

/// Directions in view space. The lights travel with the camera, so every side of a model is lit.
pub struct Lights {
    pub key: Vec3,
    pub fill: Vec3,
    /// The world's up.
    pub up: Vec3,
}

impl Lights {
    pub fn new(settings: &Settings, lens: &Lens) -> Self {
        Self {
            key: Camera::orbit(settings.light_yaw, settings.light_pitch, 1.0).eye,
            fill: Camera::orbit(settings.light_yaw + 110.0, -5.0, 1.0).eye,
            up: lens.world_to_view.transform_vector3(Vec3::Y),
        }
    }

    /// The diffuse light from everything but the key.
    #[inline(always)]
    pub fn ambient<S: Simd>(&self, normal: Vectors<S>) -> Vectors<S> {
        Vectors::splat(normal.x.simd, (SKY + FLOOR) / 2.0)
            .plus_each((SKY - FLOOR) / 2.0, normal.along(self.up))
            .plus_each(FILL, normal.along(self.fill).max(0.0))
    }

    /// With h halfway between the light and the eye, the highlight is (n·h) to the shininess.
    #[simd]
    pub fn blinn_phong<S: Simd>(&self, _: S, fragments: &mut [Fragment<S>], shininess: f32) {
        for fragment in &mut *fragments {
            let (to_key, to_eye, to_half2) = self.cosines(fragment);
            let edge = 1.0 - to_eye.abs();
            fragment.terms = [to_key.max(0.0) * fragment.sun, to_half2, edge * edge * (edge * fragment.sky)];
        }
        for fragment in fragments {
            let [key, to_half2, rim] = fragment.terms;
            // The highlight fades in with the light, or it would end in a line at the shadow's edge.
            let highlight = cosine_power(to_half2, shininess.max(1.0)) * (key * 4.0).min(1.0);
            let light = (self.ambient(fragment.normal) * fragment.sky).plus_each(KEY, key);
            // Most of the rim takes the surface's colour, or it would grey a flat side.
            let lit = paint(fragment) * light.plus_each(RIM, rim);
            fragment.color = lit.plus_each(RIM * 0.3, rim).plus(fragment.specular, highlight);
        }
    }

    /// The same light in flat bands.
    #[simd]
    pub fn toon<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>]) {
        for fragment in fragments {
            let (to_key, _, to_half2) = self.cosines(fragment);
            let key = to_key * fragment.sun;
            let bands = smoothstep(0.1, 0.14, key).mul_add(0.42, smoothstep(0.64, 0.68, key) * 0.4);
            let light = (Vectors::splat(simd, SKY + FLOOR) * fragment.sky).plus_each(KEY, bands);
            let glint = smoothstep(0.968, 0.976, to_half2) * fragment.sun;
            fragment.color = (paint(fragment) * light).plus(fragment.specular, glint);
        }
    }

    /// n·l, n·v and (n·h)². As |l + v|² = 2 + 2 l·v, h itself is never needed.
    #[inline(always)]
    fn cosines<S: Simd>(&self, fragment: &Fragment<S>) -> (Floats<S>, Floats<S>, Floats<S>) {
        let (to_key, to_eye) = (fragment.normal.along(self.key), fragment.normal.dot(fragment.to_eye));
        let sum = (to_key + to_eye).max(0.0);
        (to_key, to_eye, sum * sum / fragment.to_eye.along(self.key).mul_add(2.0, 2.000_001))
    }
}

#[inline(always)]
fn paint<S: Simd>(fragment: &Fragment<S>) -> Vectors<S> {
    let (simd, color) = (fragment.alpha.simd, fragment.color);
    Vectors::splat(simd, Vec3::splat(DARKEST)).plus(color, splat(simd, 1.0 - DARKEST))
}
