//! Materials and their textures.

use std::borrow::Cow;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::buffers::{self, Data};
use super::primitives::NO_MATERIAL;
use super::schema::{self, Document, Map};
use super::{item, specular};
use crate::load::context::Context;
use crate::load::{Cause, geometry, images};
use crate::scene::{Alpha, ImageSource, Lighting, Material, Scene, Texture, Wrap};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// What is left of glass that lets all light through, so that it can still be seen.
const GLASS_OPACITY: f32 = 0.25;

/// Reads the materials that the scene's meshes use, and renumbers the meshes to suit.
pub(super) fn read<'a>(data: &'a Data<'a>, scene: &mut Scene, context: &mut Context) -> Result<(), Cause> {
    let document = data.document;
    let used: BTreeSet<_> = scene.meshes.iter().map(|mesh| mesh.material).collect();
    let described = || used.iter().filter_map(|&index| document.materials.get(index));
    let wanted: BTreeSet<_> = described().flat_map(maps).filter_map(|map| image_of(document, map)).collect();
    let sources = wanted.iter().map(|&index| encoded(data, index, context)).collect();
    let mut textures = Textures { document, numbers: BTreeMap::new() };
    for (index, image) in wanted.into_iter().zip(images::decode_all(sources, context)?) {
        if let Some(image) = image {
            textures.numbers.insert(index, scene.images.len());
            scene.images.push(image.into());
        }
    }

    let mut numbers = BTreeMap::new();
    for mesh in &mut scene.meshes {
        let source = document.materials.get(mesh.material);
        if source.is_none() && mesh.material != NO_MATERIAL {
            context.warn(format!("material {} is not defined", mesh.material));
        }
        let key = source.map(|_| mesh.material).ok_or(mesh.colors.is_empty());
        if let Entry::Vacant(new) = numbers.entry(key) {
            new.insert(scene.materials.len());
            scene.materials.push(match source {
                Some(source) => convert(source, &textures, &mut scene.images, context)?,
                None => geometry::plain_material(mesh),
            });
        }
        mesh.material = numbers[&key];
    }
    Ok(())
}

fn maps(material: &schema::Material) -> impl Iterator<Item = &Map> {
    let metal = &material.pbr_metallic_roughness;
    let [color, surface] = match &material.extensions.specular_glossiness {
        Some(gloss) => [&gloss.diffuse_texture, &gloss.specular_glossiness_texture],
        None => [&metal.base_color_texture, &metal.metallic_roughness_texture],
    };
    [color, surface, &material.normal_texture, &material.occlusion_texture, &material.emissive_texture]
        .into_iter()
        .flatten()
}

fn image_of(document: &Document, map: &Map) -> Option<usize> {
    let texture = document.textures.get(map.index?)?;
    // Where there is a WebP, the plain source is only a fallback and may be a stand-in.
    let webp = texture.extensions.webp.source;
    webp.filter(|_| cfg!(feature = "webp")).or(texture.source).or(texture.extensions.ktx2.source).or(webp)
}

fn encoded<'a, 'c: 'a>(data: &'a Data<'a>, index: usize, context: &mut Context<'c>) -> images::Encoded<'a> {
    let image = item(&data.document.images, index, "image");
    let file = image.as_ref().ok().and_then(|image| {
        image.uri.clone().filter(|uri| !uri.starts_with("data:")).or_else(|| image.name.clone())
    });
    let bytes = image.and_then(|image| match (image.buffer_view, &image.uri) {
        (Some(view), _) => data.view(view).map(Cow::from),
        (None, Some(uri)) => buffers::fetch(uri, context),
        (None, None) => Err(Cause::malformed("it has no content")),
    });
    (file.unwrap_or_else(|| format!("image {index}")), bytes)
}

struct Textures<'a> {
    document: &'a Document,
    /// The scene's number for each of the document's images that could be decoded.
    numbers: BTreeMap<usize, usize>,
}

impl Textures<'_> {
    fn get(&self, map: &Option<Map>) -> Option<Texture> {
        let map = map.as_ref()?;
        let image = *self.numbers.get(&image_of(self.document, map)?)?;
        let sampler =
            self.document.textures[map.index?].sampler.and_then(|index| self.document.samplers.get(index));
        let wrap = |mode| match mode {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        };
        let moved = &map.extensions.transform;
        let scale = moved.scale.map_or(Vec2::ONE, Vec2::from);
        Some(Texture {
            uv_set: Some(moved.tex_coord.unwrap_or(map.tex_coord)).filter(|&set| set < 2)?,
            // The angle is anticlockwise in a picture whose v runs down.
            transform: Affine2::from_scale_angle_translation(scale, -moved.rotation, moved.offset.into()),
            wrap: sampler.map_or([Wrap::Repeat; 2], |sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap)),
            crisp: sampler.is_some_and(|sampler| sampler.mag_filter == NEAREST),
            ..Texture::new(image)
        })
    }
}

fn convert(
    source: &schema::Material,
    textures: &Textures,
    images: &mut Vec<ImageSource>,
    context: &mut Context,
) -> Result<Material, Cause> {
    let (metal, extensions) = (&source.pbr_metallic_roughness, &source.extensions);
    let strength = |map: &Option<Map>| map.as_ref().and_then(|map| map.scale).unwrap_or(1.0);
    let unit = |factor: Option<f32>| factor.unwrap_or(1.0).clamp(0.0, 1.0);
    let mut material = Material {
        name: source.name.clone().unwrap_or_default(),
        color: metal.base_color_factor.map_or(Vec4::ONE, Vec4::from),
        color_map: textures.get(&metal.base_color_texture),
        lighting: if extensions.unlit.is_some() { Lighting::Unlit } else { Lighting::MetallicRoughness },
        metallic: unit(metal.metallic_factor),
        roughness: unit(metal.roughness_factor),
        metallic_roughness_map: textures.get(&metal.metallic_roughness_texture),
        normal_map: textures.get(&source.normal_texture),
        normal_scale: strength(&source.normal_texture),
        occlusion_map: textures.get(&source.occlusion_texture),
        occlusion_strength: strength(&source.occlusion_texture),
        emissive: Vec3::from(source.emissive_factor) * extensions.emission.emissive_strength.unwrap_or(1.0),
        emissive_map: textures.get(&source.emissive_texture),
        alpha: match source.alpha_mode.as_str() {
            "MASK" => Alpha::Cutout(source.alpha_cutoff.unwrap_or(0.5)),
            "BLEND" => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        single_sided: !source.double_sided,
        ..Material::white()
    };
    // Factors that were meant to scale a missing map would make the whole surface glow, or a mirror.
    if source.emissive_texture.is_some() && material.emissive_map.is_none() {
        material.emissive = Vec3::ZERO;
    }
    if metal.metallic_roughness_texture.is_some() && material.metallic_roughness_map.is_none() {
        material.metallic = 0.0;
    }
    if let Some(gloss) = &extensions.specular_glossiness {
        material.color = gloss.diffuse_factor.map_or(Vec4::ONE, Vec4::from);
        material.color_map = textures.get(&gloss.diffuse_texture);
        let map = textures.get(&gloss.specular_glossiness_texture);
        let lost = map.is_none() && gloss.specular_glossiness_texture.is_some();
        let specular = if lost { Vec3::ZERO } else { gloss.specular_factor.map_or(Vec3::ONE, Vec3::from) };
        specular::convert(
            &mut material,
            specular.extend(unit(gloss.glossiness_factor)),
            map,
            images,
            context,
        )?;
    }
    // There is no refraction, so glass is drawn as a thin veil.
    let glass = &extensions.transmission;
    if glass.transmission_factor > 0.0
        && glass.transmission_texture.is_none()
        && material.alpha == Alpha::Opaque
    {
        material.color.w = 1.0 - glass.transmission_factor.min(1.0) * (1.0 - GLASS_OPACITY);
        material.alpha = Alpha::Blend;
    }
    // The Blinn-Phong lobe of the same width, for shading that does not follow the material.
    material.shininess = (2.0 / material.roughness.powi(4) - 2.0).clamp(4.0, 256.0);
    Ok(material)
}
