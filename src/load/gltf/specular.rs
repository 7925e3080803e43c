//! From the specular-glossiness model to metallic-roughness.

use glam::{Vec3, Vec4};

use crate::color::{to_byte, to_linear, to_srgb};
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::parallel;
use crate::scene::{Image, ImageSource, Material, Texture};

/// What a non-metal reflects head-on.
const DIELECTRIC: f32 = 0.04;

/// The base colour and metalness that reflect as much as `diffuse` and `specular` do.
///
/// For brightnesses d, s and b, metallic-roughness has d = b (1 - 0.04)(1 - m) and
/// s = 0.04 (1 - m) + b m. Removing b leaves a quadratic in m.
fn solve(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    let brightness = |color: Vec3| (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt();
    let diffuse = diffuse * (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
    let (d, s) = (brightness(diffuse), brightness(specular));
    let (linear, constant) = (d + s - 2.0 * DIELECTRIC, DIELECTRIC - s);
    let root =
        ((linear * linear - 4.0 * DIELECTRIC * constant).max(0.0).sqrt() - linear) / (2.0 * DIELECTRIC);
    let metallic = if s > DIELECTRIC { root.clamp(0.0, 1.0) } else { 0.0 };
    let as_dielectric = diffuse / (1.0 - metallic).max(1e-4);
    let as_metal = (specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-4);
    (as_dielectric.lerp(as_metal, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE), metallic)
}

/// Rewrites a material whose colour is the diffuse one. `factor` and `map` hold the specular
/// colour, with glossiness as their fourth.
pub(super) fn convert(
    material: &mut Material,
    factor: Vec4,
    map: Option<Texture>,
    images: &mut Vec<ImageSource>,
    context: &mut Context,
) -> Result<(), Cause> {
    let diffuse = material.color;
    material.metallic_roughness_map = None;
    let uniform =
        map.is_none() && (material.color_map.is_none() || factor.truncate().max_element() <= DIELECTRIC);
    let Some(layout) = material.color_map.or(map).filter(|_| !uniform) else {
        let (color, metallic) = solve(diffuse.truncate(), factor.truncate());
        (material.color, material.metallic, material.roughness) =
            (color.extend(diffuse.w), metallic, 1.0 - factor.w);
        return Ok(());
    };

    let [diffuse_map, specular_map] =
        [material.color_map, map].map(|map| map.map(|map| images[map.image].clone()));
    let (name, size @ [width, height]) =
        (images[layout.image].name().to_owned(), images[layout.image].size());
    let mut converted = |encode: fn(Vec4, f32, f32) -> Vec4| {
        let sources = [diffuse_map.clone(), specular_map.clone()];
        let image = ImageSource::deferred(&name, size, move || {
            let [diffuse_map, specular_map] =
                sources.each_ref().map(|it| it.as_ref().map(ImageSource::decode).transpose());
            let (diffuse_map, specular_map) = (diffuse_map?, specular_map?);
            let linear: [f32; 256] = std::array::from_fn(|byte| to_linear(byte as f32 / 255.0));
            let sample = |image: Option<&Image>, index: usize| {
                let Some(image) = image else { return Vec4::ONE };
                let [r, g, b, a] =
                    image.stretched(index % width, index / width, width, height).map(usize::from);
                Vec4::new(linear[r], linear[g], linear[b], a as f32 / 255.0)
            };
            let texel = |index: usize| {
                let diffuse = diffuse * sample(diffuse_map.as_deref(), index);
                let specular = factor * sample(specular_map.as_deref(), index);
                let (color, metallic) = solve(diffuse.truncate(), specular.truncate());
                encode(color.extend(diffuse.w), 1.0 - specular.w, metallic).to_array().map(to_byte)
            };
            let texels = parallel::from_fn(width * height, 1 << 14, texel);
            Ok(Image { name: String::new(), width, height, texels })
        });
        images.push(image);
        context.count_texels(size).map(|()| Some(Texture { image: images.len() - 1, ..layout }))
    };
    material.color_map = converted(|color, _, _| color.truncate().map(to_srgb).extend(color.w))?;
    material.metallic_roughness_map =
        converted(|_, roughness, metallic| Vec4::new(1.0, roughness, metallic, 1.0))?;
    (material.color, material.metallic, material.roughness) = (Vec4::ONE, 1.0, 1.0);
    Ok(())
}
