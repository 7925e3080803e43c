//! glTF's metallic-roughness model, with its extensions for specular, clear coat and sheen.

use std::f32::consts::PI;

use glam::Vec3;

use super::material::{emission, mapped};
use super::shader::{Colors, simd_shader};
use super::surfaces::Surfaces;
use super::values::{BATCH, Normals, Rgba};
use crate::render::prepare::textures::Map;
use crate::render::simd::*;

/// What a clear coat reflects head-on.
const VARNISH: f32 = 0.04;
/// The share of a light's colour that the model leaves to the base of a white surface facing it.
const LIGHT_SCALE: f32 = 0.9 * PI;
/// A smoother surface would mirror the key light in less than a sample, and sparkle.
const SMOOTHEST: f32 = 0.12;

/// A material at sixteen samples.
#[derive(Clone, Copy)]
struct Finish<S: Simd> {
    color: Vec3x16<S>,
    /// What it reflects head-on where it is no metal.
    dielectric: Vec3x16<S>,
    metallic: f32x16<S>,
    roughness: f32x16<S>,
}

impl<S: Simd> Finish<S> {
    #[inline(always)]
    fn varnish(simd: S, roughness: f32) -> Self {
        Self {
            color: Vec3x16::splat(simd, Vec3::ZERO),
            dielectric: Vec3x16::splat(simd, Vec3::splat(VARNISH)),
            metallic: f32x16::splat(simd, 0.0),
            roughness: f32x16::splat(simd, roughness.clamp(SMOOTHEST, 1.0)),
        }
    }

    /// What it reflects head-on.
    #[inline(always)]
    fn mirror(&self) -> Vec3x16<S> {
        self.dielectric.mix(self.color, self.metallic)
    }

    /// The BRDF of the specification's appendix B, for unit vectors: GGX's distribution of
    /// microfacets, Smith's visibility, and Schlick's Fresnel term over a Lambertian base.
    #[inline(always)]
    fn brdf(&self, normal: Vec3x16<S>, light: Vec3x16<S>, eye: Vec3x16<S>) -> Vec3x16<S> {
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
        let fresnel = self.mirror().mix(Vec3x16::grey(f32x16::splat(alpha.simd, 1.0)), grazing);
        let diffuse = (1.0 - grazing) * (1.0 - self.metallic) * (1.0 - self.dielectric.y) * (1.0 / PI);
        (fresnel * specular).add_scaled(self.color, diffuse)
    }

    /// The BRDF over a whole environment, given its light about the normal and about the reflection.
    ///
    /// The mirrored share is the fit of Karis, "Physically Based Shading on Mobile" (2014), as a scale and a bias of [`Self::mirror`].
    /// The base gets only what that leaves, so no energy is gained.
    #[inline(always)]
    fn under_environment(&self, to_eye: f32x16<S>, diffuse: Vec3x16<S>, reflected: Vec3x16<S>) -> Vec3x16<S> {
        let (rough, smooth) = (self.roughness, 1.0 - self.roughness);
        let grazing =
            (smooth * smooth).min(exp2(to_eye * -9.28)).mul_add(smooth, rough.mul_add(-0.0275, 0.0425));
        let scale = grazing.mul_add(-1.04, rough.mul_add(-0.572, 1.04));
        let bias = grazing.mul_add(1.04, rough.mul_add(0.022, -0.04));
        let to_base = (1.0 - scale.mul_add(self.dielectric.y, bias)) * (1.0 - self.metallic);
        (Vec3x16::grey(bias).add_scaled(self.mirror(), scale) * reflected)
            .add_scaled(self.color * diffuse, to_base)
    }
}

simd_shader!(
    /// glTF's physically based model, and a tone curve.
    MetallicRoughness,
    metallic_roughness
);

#[simd]
fn metallic_roughness<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    if !surfaces.takes_light() {
        return;
    }
    let material = surfaces.material;
    let (finish_map, reflectance_map) =
        (surfaces.map(Map::MetallicRoughness), surfaces.map(Map::Reflectance));
    // Fresnel's equation, head-on.
    let reflectance =
        (material.reflectance * ((material.ior - 1.0) / (material.ior + 1.0)).powi(2)).min(Vec3::ONE);
    let factors = Vec3::new(0.0, material.roughness, material.metallic);
    let mut finishes = [Finish::varnish(simd, 0.0); BATCH];
    for (group, (finish, base)) in finishes.iter_mut().zip(colors.of(surfaces)).enumerate() {
        let Vec3Lanes { y: roughness, z: metallic, .. } = mapped(simd, factors, finish_map.as_deref(), group);
        *finish = Finish {
            color: base.rgb.load(simd),
            dielectric: mapped(simd, reflectance, reflectance_map.as_deref(), group),
            metallic: saturate(metallic),
            roughness: roughness.max(SMOOTHEST).min(1.0),
        };
    }
    reflect(simd, surfaces, &finishes, &surfaces.mapped_normals(), colors.of(surfaces));
    if material.sheen != Vec3::ZERO {
        sheen(simd, surfaces, colors);
    }
    emission(simd, surfaces, colors);
    if material.clearcoat > 0.0 {
        clear_coat(simd, surfaces, colors);
    }
    tone_map(simd, colors.of(surfaces));
}

/// The studio is brighter here than for Blinn-Phong, which adds a rim light to it.
#[inline(always)]
fn ambient_gain<S: Simd>(simd: S, surfaces: &Surfaces) -> f32x16<S> {
    f32x16::splat(simd, if surfaces.context.lights.panorama.is_some() { 1.0 } else { 1.5 })
}

/// What a layer reflects of all the light.
#[inline(never)]
#[simd]
fn reflect<S: Simd>(
    simd: S,
    surfaces: &Surfaces,
    finishes: &[Finish<S>],
    normals: &[Normals],
    out: &mut [Rgba],
) {
    let (view, lights, exposure) = (surfaces.context.view, surfaces.context.lights, surfaces.exposure());
    let (eyes, around) = (surfaces.eye_directions(), surfaces.irradiance());
    for (group, ((fragment, finish), out)) in surfaces.fragments.iter().zip(finishes).zip(out).enumerate() {
        let normal = normals[group].load(simd);
        let eye = eyes[group].load(simd);
        let to_eye = normal.dot(eye).abs();
        let ambient = exposure[group].ambient.load(simd);
        let mirrored = lights.reflected((-eye).add_scaled(normal, to_eye * 2.0), finish.roughness);
        let mut sum = finish.under_environment(
            to_eye,
            around[group].load(simd) * ambient_gain(simd, surfaces),
            mirrored,
        ) * ambient;
        let mut unshadowed = exposure[group].key.load(simd);
        for light in &lights.punctual {
            let (to_light, share) = light.at(simd, fragment, view);
            let reflected =
                finish.brdf(normal, to_light, eye) * Vec3x16::splat(simd, light.color * LIGHT_SCALE);
            sum = sum.add_scaled(reflected, normal.dot(to_light).max(0.0) * share * unshadowed);
            unshadowed = ambient;
        }
        out.rgb.store(sum);
    }
}

/// A colourless layer over the rest, which ignores the normal map and takes what it reflects from
/// what lies under it.
#[inline(never)]
#[simd]
fn clear_coat<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    let (material, normals, map) = (surfaces.material, surfaces.normals(), surfaces.map(Map::Clearcoat));
    let finishes = [Finish::varnish(simd, material.clearcoat_roughness); BATCH];
    let mut coats = [Rgba::default(); BATCH];
    reflect(simd, surfaces, &finishes, &normals, &mut coats);
    for (group, (eye, out)) in surfaces.eye_directions().iter().zip(&mut colors.groups).enumerate() {
        let strength = saturate(mapped(simd, Vec3::splat(material.clearcoat), map.as_deref(), group).x);
        let slant = 1.0 - normals[group].load(simd).dot(eye.load(simd)).abs();
        let fresnel = (slant * slant * (slant * slant) * slant).mul_add(1.0 - VARNISH, VARNISH);
        out.rgb.store(
            (out.rgb.load(simd) * (1.0 - fresnel * strength))
                .add_scaled(coats[group].rgb.load(simd), strength),
        );
    }
}

/// Cloth's glow, by the "Charlie" distribution of Estevez and Kulla (2017) and the visibility term of
/// Neubelt and Pettineo (2013).
#[inline(never)]
#[simd]
fn sheen<S: Simd>(simd: S, surfaces: &Surfaces, colors: &mut Colors) {
    let (view, lights, material) = (surfaces.context.view, surfaces.context.lights, surfaces.material);
    let (normals, exposure, map) = (surfaces.mapped_normals(), surfaces.exposure(), surfaces.map(Map::Sheen));
    let (eyes, around) = (surfaces.eye_directions(), surfaces.irradiance());
    let exponent = material.sheen_roughness.clamp(0.15, 1.0).powi(-2);
    for (group, (fragment, out)) in surfaces.fragments.iter().zip(&mut colors.groups).enumerate() {
        let normal = normals[group].load(simd);
        let eye = eyes[group].load(simd);
        let to_eye = normal.dot(eye).abs().min(1.0);
        // The share of even light that the fibres return: little head-on, most at the rim.
        let albedo = ((1.0 - to_eye) * (1.0 - to_eye)).mul_add(0.6, 0.15 / exponent);
        let mut light_sum = around[group].load(simd)
            * ambient_gain(simd, surfaces)
            * (albedo * exposure[group].ambient.load(simd));
        for light in &lights.punctual {
            let (direction, share) = light.at(simd, fragment, view);
            let (to_light, to_half) =
                (normal.dot(direction).max(0.0), normal.dot((direction + eye).normalize()));
            let sines2 = (1.0 - to_half * to_half).max(0.0).to_array();
            let spread = f32x16::from_fn(simd, |lane| sines2[lane].powf(exponent / 2.0))
                * ((2.0 + exponent) / (2.0 * PI));
            let visibility = ((to_light + to_eye - to_light * to_eye) * 4.0).max(1e-3).recip();
            let arriving = to_light * share * exposure[group].key.load(simd);
            light_sum = light_sum.add_scaled(light.color * LIGHT_SCALE, spread * visibility * arriving);
        }
        let tint = mapped(simd, material.sheen, map.as_deref(), group);
        let kept = 1.0 - saturate(tint.x.max(tint.y).max(tint.z) * albedo);
        out.rgb.store(out.rgb.load(simd) * kept + tint * light_sum);
    }
}

/// Leaves colours below a knee as they are, so that they stay true, and rolls brighter ones off
/// towards white without shifting their hue. The shoulder is that of Khronos's PBR Neutral curve.
#[simd]
pub fn tone_map<S: Simd>(simd: S, groups: &mut [Rgba]) {
    const KNEE: f32 = 0.76;
    const ROOM: f32 = 1.0 - KNEE;
    for group in groups {
        let color = group.rgb.load(simd);
        let peak = color.x.max(color.y).max(color.z).max(KNEE);
        if peak.simd_gt(KNEE).any_true() {
            let new_peak = 1.0 - ROOM * ROOM / (peak + (ROOM - KNEE));
            let whiteness = 1.0 - (peak - new_peak).mul_add(0.15, 1.0).recip();
            group.rgb.store((color * (new_peak / peak)).mix(Vec3x16::grey(new_peak), whiteness));
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    fn finish<S: Simd>(simd: S, color: f32, metallic: f32, roughness: f32) -> Finish<S> {
        Finish {
            color: Vec3x16::grey(f32x16::splat(simd, color)),
            dielectric: Vec3x16::grey(f32x16::splat(simd, 0.04)),
            metallic: f32x16::splat(simd, metallic),
            roughness: f32x16::splat(simd, roughness),
        }
    }

    fn brdf(color: f32, metallic: f32, roughness: f32, light: Vec3, eye: Vec3) -> f32 {
        dispatch!(Level::new(), simd => {
            let [normal, light, eye] = [Vec3::Z, light, eye].map(|vector| Vec3x16::splat(simd, vector));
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
                let (white, to_eye) = (Vec3x16::grey(f32x16::splat(simd, 1.0)), f32x16::from_fn(simd, |lane| lane as f32 / 15.0));
                let reflected = finish(simd, 1.0, metallic, roughness).under_environment(to_eye, white, white).x;
                assert!(reflected.reduce_max() < 1.001 && reflected.reduce_min() > 0.4, "{reflected:?}");
            }
        });
    }

    #[test]
    fn the_tone_curve_keeps_base_colours_and_bounds_bright_ones() {
        dispatch!(Level::new(), simd => {
            let mut groups = [Rgba::default()];
            let red = f32x16::from_fn(simd, |lane| [0.01, 0.3, 0.7, 1.0, 2.0, 8.0, 50.0, 1e4][lane / 2]);
            groups[0].rgb.store(Vec3x16::new(red, red * 0.5, red * 0.1));
            tone_map(simd, &mut groups);
            let mapped = groups[0].rgb.load(simd);
            (0..6).for_each(|lane| assert_close(mapped.y[lane], red[lane] * 0.5));
            assert!(mapped.x.is_sorted() && mapped.x.reduce_max() <= 1.0);
        });
    }
}
