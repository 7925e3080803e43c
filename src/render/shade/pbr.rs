//! glTF's metallic-roughness model, under the key light and a studio of soft boxes.

use std::f32::consts::PI;

use glam::Vec3;

use super::fragment::Fragment;
use super::lights::{KEY, Lights};
use crate::render::wide::*;

/// What a dielectric reflects head-on.
const DIELECTRIC: f32 = 0.04;
/// A smoother surface would mirror the key light in less than a sample, and sparkle.
const SMOOTHEST: f32 = 0.12;

/// A material at each sample of a fragment.
#[derive(Clone, Copy)]
struct Finish<S: Simd> {
    color: Vectors<S>,
    metallic: Floats<S>,
    roughness: Floats<S>,
}

impl<S: Simd> Finish<S> {
    /// What it reflects head-on.
    #[inline(always)]
    fn mirror(&self) -> Vectors<S> {
        Vectors::grey(splat(self.metallic.simd, DIELECTRIC)).mix(self.color, self.metallic)
    }

    /// The BRDF of the specification's appendix B, for unit vectors: GGX's distribution of
    /// microfacets, Smith's visibility, and Schlick's Fresnel term over a Lambertian base.
    #[inline(always)]
    fn brdf(&self, normal: Vectors<S>, light: Vectors<S>, eye: Vectors<S>) -> Vectors<S> {
        let half = (light + eye).normalize();
        let (to_light, to_eye, to_half) = (normal.dot(light).abs(), normal.dot(eye).abs(), normal.dot(half));
        let alpha = self.roughness * self.roughness;
        let alpha2 = alpha * alpha;

        let spread = (to_half * to_half).mul_add(alpha2 - 1.0, 1.0);
        let masking = to_light + (to_light * to_light).mul_add(1.0 - alpha2, alpha2).sqrt();
        let shadowing = to_eye + (to_eye * to_eye).mul_add(1.0 - alpha2, alpha2).sqrt();
        let specular = alpha2 / (spread * spread * masking * shadowing * PI);

        let slant = 1.0 - eye.dot(half).abs();
        let grazing = slant * slant * (slant * slant) * slant;
        let fresnel = self.mirror().mix(Vectors::grey(splat(alpha.simd, 1.0)), grazing);
        let diffuse = (1.0 - grazing) * (1.0 - self.metallic) * ((1.0 - DIELECTRIC) / PI);
        (fresnel * specular).plus(self.color, diffuse)
    }

    /// The BRDF over a whole environment, given its light about the normal and about the reflection.
    ///
    /// The mirrored share is Karis's fit to the integral, as a scale and a bias of [`Self::mirror`].
    /// The base gets only what that leaves, so no energy is gained.
    #[inline(always)]
    fn under_environment(&self, to_eye: Floats<S>, diffuse: Vectors<S>, reflected: Vectors<S>) -> Vectors<S> {
        let (rough, smooth) = (self.roughness, 1.0 - self.roughness);
        let grazing =
            (smooth * smooth).min(exp2(to_eye * -9.28)).mul_add(smooth, rough.mul_add(-0.0275, 0.0425));
        let scale = grazing.mul_add(-1.04, rough.mul_add(-0.572, 1.04));
        let bias = grazing.mul_add(1.04, rough.mul_add(0.022, -0.04));
        let to_base = (1.0 - scale.mul_add(DIELECTRIC, bias)) * (1.0 - self.metallic);
        (Vectors::grey(bias).plus(self.mirror(), scale) * reflected).plus(self.color * diffuse, to_base)
    }
}

impl Lights {
    #[simd]
    pub fn metallic_roughness<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>]) {
        let key = Vectors::splat(simd, self.key);
        for fragment in fragments {
            let roughness = fragment.roughness.max(SMOOTHEST).min(1.0);
            let finish = Finish { color: fragment.color, metallic: saturate(fragment.metallic), roughness };
            let (normal, eye) = (fragment.normal, fragment.to_eye);
            let to_eye = normal.dot(eye).abs();

            let studio = self.studio((-eye).plus(normal, to_eye * 2.0), roughness);
            let around = finish.under_environment(to_eye, self.ambient(normal) * splat(simd, 1.5), studio);
            let direct = finish.brdf(normal, key, eye) * Vectors::splat(simd, KEY * (0.9 * PI));
            fragment.color = (around * fragment.sky).plus(direct, normal.dot(key).max(0.0) * fragment.sun);
        }
    }

    /// What a mirror sees: a bright ceiling, a dim floor and two soft boxes, blurred by roughness.
    #[inline(always)]
    fn studio<S: Simd>(&self, direction: Vectors<S>, roughness: Floats<S>) -> Vectors<S> {
        const FLOOR: Vec3 = Vec3::new(0.13, 0.12, 0.11);
        const CEILING: Vec3 = Vec3::new(0.50, 0.54, 0.62);
        let sharpness = roughness.mul_add(roughness * 2.0, 0.1).recip();
        let height = saturate((direction.along(self.up) + 0.15).mul_add(sharpness * 0.6, 0.5));
        let room = Vectors::splat(direction.x.simd, FLOOR).plus_each(CEILING - FLOOR, height);
        let key = saturate((direction.along(self.key) - 0.8).mul_add(sharpness * 1.2, 0.5));
        let fill = saturate((direction.along(self.fill) - 0.85).mul_add(sharpness * 1.2, 0.5));
        // A blurred box spreads the same light more widely.
        let strength = roughness.mul_add(-0.5, 1.0);
        room.plus_each(KEY * 0.9, key * strength).plus_each(Vec3::new(0.45, 0.52, 0.65), fill * strength)
    }
}

/// Leaves colours below a knee as they are, so that they stay true, and rolls brighter ones off
/// towards white without shifting their hue. The shoulder is that of Khronos's PBR Neutral curve.
#[simd]
pub fn tone_map<S: Simd>(_: S, fragments: &mut [Fragment<S>]) {
    const KNEE: f32 = 0.76;
    const ROOM: f32 = 1.0 - KNEE;
    for Fragment { color, .. } in fragments {
        let peak = color.x.max(color.y).max(color.z).max(KNEE);
        if peak.simd_gt(KNEE).any_true() {
            let new_peak = 1.0 - ROOM * ROOM / (peak + (ROOM - KNEE));
            let whiteness = 1.0 - (peak - new_peak).mul_add(0.15, 1.0).recip();
            *color = (*color * (new_peak / peak)).mix(Vectors::grey(new_peak), whiteness);
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    fn finish<S: Simd>(simd: S, color: f32, metallic: f32, roughness: f32) -> Finish<S> {
        Finish {
            color: Vectors::grey(splat(simd, color)),
            metallic: splat(simd, metallic),
            roughness: splat(simd, roughness),
        }
    }

    fn brdf(color: f32, metallic: f32, roughness: f32, light: Vec3, eye: Vec3) -> f32 {
        dispatch!(Level::new(), simd => {
            let [normal, light, eye] = [Vec3::Z, light, eye].map(|vector| Vectors::splat(simd, vector));
            finish(simd, color, metallic, roughness).brdf(normal, light, eye).x[0]
        })
    }

    fn assert_close(found: f32, expected: f32) {
        assert!((found / expected - 1.0).abs() < 1e-3, "{found} is not {expected}");
    }

    #[test]
    fn the_brdf_has_the_specifications_values_head_on() {
        // With all vectors equal, D = 1/(π α²), V = 1/4 and F = f0. Roughness 0.5 is α = 1/4.
        let specular = 16.0 / PI / 4.0;
        assert_close(brdf(0.8, 1.0, 0.5, Vec3::Z, Vec3::Z), 0.8 * specular);
        assert_close(brdf(0.8, 0.0, 0.5, Vec3::Z, Vec3::Z), 0.04 * specular + 0.96 * 0.8 / PI);
    }

    #[test]
    fn the_brdf_has_the_specifications_value_at_sixty_degrees() {
        // Roughness 1 gives D = 1/π and V = 1/(1 + cos 60°)², and F = 0.04 + 0.96/2⁵.
        let (light, eye) = (Vec3::new(0.75f32.sqrt(), 0.0, 0.5), Vec3::new(-(0.75f32.sqrt()), 0.0, 0.5));
        assert_close(brdf(0.5, 0.0, 1.0, light, eye), 0.07 / PI / 2.25 + 0.93 * 0.5 / PI);
    }

    #[test]
    fn white_gains_no_energy_under_uniform_light() {
        dispatch!(Level::new(), simd => for metallic in [0.0, 0.5, 1.0] {
            for roughness in [0.0, 0.2, 0.5, 1.0] {
                let (white, to_eye) = (Vectors::grey(splat(simd, 1.0)), Floats::from_fn(simd, |lane| lane as f32 / 15.0));
                let reflected = finish(simd, 1.0, metallic, roughness).under_environment(to_eye, white, white).x;
                assert!(reflected.reduce_max() < 1.001 && reflected.reduce_min() > 0.4, "{reflected:?}");
            }
        });
    }

    #[test]
    fn the_tone_curve_keeps_base_colours_and_bounds_bright_ones() {
        dispatch!(Level::new(), simd => {
            let mut fragments = [Fragment::blank(simd)];
            let red = Floats::from_fn(simd, |lane| [0.01, 0.3, 0.7, 1.0, 2.0, 8.0, 50.0, 1e4][lane / 2]);
            fragments[0].color = Vectors::new(red, red * 0.5, red * 0.1);
            tone_map(simd, &mut fragments);
            let mapped = fragments[0].color;
            (0..6).for_each(|lane| assert_close(mapped.y[lane], red[lane] * 0.5));
            assert!(mapped.x.is_sorted() && mapped.x.reduce_max() <= 1.0);
        });
    }
}
