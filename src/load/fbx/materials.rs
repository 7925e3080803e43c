//! FBX materials, which ufbx has sorted into the slots of a physically based one.

use glam::{Affine2, DVec3, Vec2, Vec3};
use ufbx::{MaterialMap, ShaderType};

use super::convert::matrix;
use crate::color::to_linear;
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::pictures::{MapSource, Pictures};
use crate::load::references::FileKind;
use crate::load::{text, textures};
use crate::scene::{Alpha, ImageSource, Lighting, Material, Texture, Wrap};

/// The name to look for: the one from the model's folder, or else the one on the author's machine.
pub(super) fn file_of(texture: &ufbx::Texture, context: &mut Context) -> String {
    let [relative, absolute] =
        [&texture.raw_relative_filename, &texture.raw_absolute_filename].map(|it| text::decode(it));
    let is_better = relative.is_empty()
        || (!context.has(&relative, FileKind::Picture) && context.has(&absolute, FileKind::Picture));
    if is_better { absolute } else { relative }.into_owned()
}

fn open(texture: &ufbx::Texture, context: &mut Context) -> Result<Option<ImageSource>, Cause> {
    let name = file_of(texture, context);
    match &*texture.content {
        [] => textures::referred_to(&name, context),
        content => textures::embedded(&name, Ok(content.into()), context),
    }
}

/// The picture behind a slot, which may lie under layers and shader nodes.
fn picture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    map.texture
        .as_ref()?
        .file_textures
        .first()
        .map(|texture| &**texture)
        .filter(|it| it.has_file || !it.content.is_empty())
}

fn placed(source: &ufbx::Texture, image: usize) -> Texture {
    let moved = matrix(&source.uv_to_texture);
    let moved = Affine2::from_cols(
        moved.x_axis.truncate().truncate(),
        moved.y_axis.truncate().truncate(),
        moved.w_axis.truncate().truncate(),
    );
    // The transform counts v from the bottom, and meshes from the top.
    let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    Texture {
        transform: if source.has_uv_transform { flip * moved * flip } else { Affine2::IDENTITY },
        wrap: [source.wrap_u, source.wrap_v]
            .map(|mode| if mode == ufbx::WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat }),
        ..Texture::new(image)
    }
}

pub(super) fn convert(
    source: &ufbx::Material,
    pictures: &mut Pictures<(u32, u32)>,
    context: &mut Context,
) -> Result<Material, Cause> {
    let (pbr, classic) = (&source.pbr, &source.fbx);
    let color = picture(&pbr.base_color).or(picture(&classic.diffuse_color));
    let mask = picture(&pbr.opacity)
        .or(picture(&classic.transparency_color))
        .or(picture(&classic.transparency_factor));
    let bump = picture(&pbr.normal_map).or(picture(&classic.bump));
    let [specular, glow, occlusion] =
        [&pbr.specular_color, &pbr.emission_color, &pbr.ambient_occlusion].map(picture);
    let [roughness, metalness] = [&pbr.roughness, &pbr.metalness].map(picture);
    // Textures that name one file share it.
    let key = |texture: &ufbx::Texture| {
        if texture.has_file { (texture.file_index, u32::MAX) } else { (u32::MAX, texture.element.typed_id) }
    };
    for texture in [color, mask, bump, specular, glow, occlusion, roughness, metalness].into_iter().flatten()
    {
        pictures.open(key(texture), || open(texture, context))?;
    }
    let surface = pictures.make(MapSource::Surface([roughness, metalness].map(|it| it.map(key))));
    let painted = pictures.make_color(color.map(key), mask.map(key));
    let mut texture = |source: Option<&ufbx::Texture>, map: fn(_) -> _| {
        Some(placed(source?, pictures.make(map(key(source?)))?))
    };

    // Classic materials hold what a screen shows, and the others linear light.
    let is_classic =
        matches!(source.shader_type, ShaderType::FbxLambert | ShaderType::FbxPhong | ShaderType::Unknown);
    let number = |map: &MaterialMap, usual: f32| {
        if map.has_value { (map.value_vec4.x as f32).clamp(0.0, 1.0) } else { usual }
    };
    let rgb = |map: &MaterialMap| {
        let stated = DVec3::new(map.value_vec4.x, map.value_vec4.y, map.value_vec4.z)
            .as_vec3()
            .max(Vec3::ZERO)
            .min(Vec3::ONE);
        map.has_value.then(|| if is_classic { stated.map(to_linear) } else { stated })
    };
    let default = Material::default();
    let diffuse = if painted.is_some_and(|it| it.1) {
        Some(Vec3::ONE)
    } else {
        rgb(&pbr.base_color).or(rgb(&classic.diffuse_color))
    };
    // Exporters disagree on what the transparent colour means, but most also state the opacity.
    let stated_opacity = source.element.props.find_prop("Opacity").map(|it| it.value_vec4.x as f32);
    let clear = number(&classic.transparency_factor, 0.0) * number(&classic.transparency_color, 1.0);
    let opacity = number(&pbr.opacity, stated_opacity.unwrap_or(1.0 - clear));
    let opacity = if opacity > 0.0 && mask.is_none() { opacity.min(1.0) } else { 1.0 };
    let emissive_map = texture(glow, MapSource::Plain);
    let exponent = classic.specular_exponent.value_vec4.x as f32;
    let highlight = rgb(&classic.specular_color)
        .filter(|_| exponent >= 1.0)
        .map(|it| it * number(&classic.specular_factor, 1.0));
    Ok(Material {
        name: source.element.name.to_string(),
        color: diffuse.unwrap_or(default.color.truncate()).extend(opacity),
        color_map: painted.zip(color.or(mask)).map(|((image, _), source)| placed(source, image)),
        alpha: if opacity < 1.0 { Alpha::Blend } else { Alpha::FromTexture },
        lighting: if is_classic { Lighting::BlinnPhong } else { Lighting::MetallicRoughness },
        specular: highlight.unwrap_or(Material::white().specular),
        specular_map: texture(specular, MapSource::Plain),
        shininess: if exponent >= 1.0 { exponent.min(1000.0) } else { default.shininess },
        metallic: if metalness.and(surface).is_some() { 1.0 } else { number(&pbr.metalness, 0.0) },
        metallic_roughness_map: surface
            .zip(roughness.or(metalness))
            .map(|(image, source)| placed(source, image)),
        roughness: if roughness.and(surface).is_some() {
            1.0
        } else {
            number(&pbr.roughness, default.roughness)
        },
        emissive: emissive_map.map_or(rgb(&pbr.emission_color).unwrap_or_default(), |_| Vec3::ONE)
            * number(&pbr.emission_factor, 1.0),
        emissive_map,
        normal_map: texture(bump, MapSource::Bump),
        occlusion_map: texture(occlusion, MapSource::Plain),
        ..default
    })
}
