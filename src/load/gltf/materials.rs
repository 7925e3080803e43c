//! Materials and their textures.

use std::borrow::Cow;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::buffers::{self, Buffers};
use super::primitives::NO_MATERIAL;
use super::schema::{self, GltfDocument, GltfMap, item};
use super::specular;
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::references::FileKind;
use crate::load::textures;
use crate::scene::{Alpha, ImageSource, Lighting, Material, Scene, Texture, Wrap};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// Reads the materials that the scene's meshes and variants use, and renumbers those to suit.
pub(super) fn read(data: &Buffers, scene: &mut Scene, context: &mut Context) -> Result<(), Cause> {
    let document = data.document;
    let Scene { meshes, variants, materials, images, .. } = scene;
    let in_variants =
        variants.iter_mut().flat_map(|variant| &mut variant.materials).map(|(_, material)| (material, true));
    let uses: Vec<_> = meshes
        .iter_mut()
        .map(|mesh| (&mut mesh.material, mesh.colors.is_empty()))
        .chain(in_variants)
        .collect();
    let used: BTreeSet<_> = uses.iter().map(|(material, _)| **material).collect();
    let described = used.iter().filter_map(|&index| document.materials.get(index));
    let wanted: BTreeSet<_> =
        described.flat_map(|it| it.maps()).filter_map(|map| image_of(document, map)).collect();

    let mut textures = TextureTable { document, numbers: BTreeMap::new() };
    for &index in &wanted {
        if let Some(image) = open_image(data, index, context)? {
            textures.numbers.insert(index, images.len());
            images.push(image);
        }
    }
    for uri in
        document.images.iter().filter_map(|image| image.uri.as_ref()).filter(|uri| !uri.starts_with("data:"))
    {
        let name = context.name_in_uri(uri, FileKind::Picture);
        context.mention(&name, FileKind::Picture);
    }

    let mut numbers = BTreeMap::new();
    for (material, is_colorless) in uses {
        let source = document.materials.get(*material);
        if source.is_none() && *material != NO_MATERIAL {
            context.warn(format!("material {material} is not defined"));
        }
        let key = source.map(|_| *material).ok_or(is_colorless);
        if let Entry::Vacant(new) = numbers.entry(key) {
            new.insert(materials.len());
            materials.push(match source {
                Some(source) => convert(source, &textures, images, context)?,
                None if is_colorless => Material::default(),
                None => Material::white(),
            });
        }
        *material = numbers[&key];
    }
    Ok(())
}

fn image_of(document: &GltfDocument, map: &GltfMap) -> Option<usize> {
    let texture = document.textures.get(map.index?)?;
    // Where there is a WebP, the plain source is only a fallback and may be a stand-in.
    let webp = texture.extensions.webp.source;
    webp.filter(|_| cfg!(feature = "webp"))
        .or(texture.source)
        .or(texture.extensions.ktx2.source)
        .or(texture.extensions.dds.source)
        .or(webp)
}

fn open_image(data: &Buffers, index: usize, context: &mut Context) -> Result<Option<ImageSource>, Cause> {
    let image = item(&data.document.images, index, "image");
    let name =
        image.as_ref().ok().and_then(|image| image.name.clone()).unwrap_or_else(|| format!("image {index}"));
    let bytes = match image.map(|image| (image.buffer_view, image.uri.as_deref())) {
        Ok((Some(view), _)) => data.view(view).map(Cow::from),
        Ok((None, Some(uri))) => match buffers::embedded(uri) {
            Some(bytes) => bytes,
            None => return textures::referred_to(&context.name_in_uri(uri, FileKind::Picture), context),
        },
        Ok((None, None)) => Err(Cause::malformed("it has no content")),
        Err(cause) => Err(cause),
    };
    data.spend(bytes.as_ref().map_or(0, |bytes| bytes.len()), 1)?;
    textures::embedded(&name, bytes, context)
}

struct TextureTable<'a> {
    document: &'a GltfDocument,
    /// The scene's number for each of the document's images that could be opened.
    numbers: BTreeMap<usize, usize>,
}

impl TextureTable<'_> {
    fn get(&self, map: &Option<GltfMap>, uv_sets: [usize; 2]) -> Option<Texture> {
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
            uv_set: uv_sets.iter().position(|&set| set == map.uv_set())?,
            // The angle is anticlockwise in a picture whose v runs down.
            transform: Affine2::from_scale_angle_translation(scale, -moved.rotation, moved.offset.into()),
            wrap: sampler.map_or([Wrap::Repeat; 2], |sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap)),
            crisp: sampler.is_some_and(|sampler| sampler.mag_filter == NEAREST),
            ..Texture::new(image)
        })
    }
}

fn convert(
    source: &schema::GltfMaterial,
    textures: &TextureTable,
    images: &mut Vec<ImageSource>,
    context: &mut Context,
) -> Result<Material, Cause> {
    let (metal, extensions) = (&source.pbr_metallic_roughness, &source.extensions);
    let uv_sets = source.uv_sets();
    if source.maps().any(|map| !uv_sets.contains(&map.uv_set())) {
        context.warn(
            "a material uses more than two sets of texture coordinates, so some of its maps are left out",
        );
    }
    let texture = |map| textures.get(map, uv_sets);
    let reflection = &extensions.specular;
    let strength = |map: &Option<GltfMap>| map.as_ref().and_then(|map| map.scale).unwrap_or(1.0);
    let unit = |factor: Option<f32>| factor.unwrap_or(1.0).clamp(0.0, 1.0);
    let mut material = Material {
        name: source.name.clone().unwrap_or_default(),
        color: metal.base_color_factor.map_or(Vec4::ONE, Vec4::from),
        color_map: texture(&metal.base_color_texture),
        lighting: if extensions.unlit.is_some() { Lighting::Unlit } else { Lighting::MetallicRoughness },
        metallic: unit(metal.metallic_factor),
        roughness: unit(metal.roughness_factor),
        metallic_roughness_map: texture(&metal.metallic_roughness_texture),
        normal_map: texture(&source.normal_texture),
        normal_scale: strength(&source.normal_texture),
        occlusion_map: texture(&source.occlusion_texture),
        occlusion_strength: strength(&source.occlusion_texture),
        emissive: Vec3::from(source.emissive_factor) * extensions.emission.emissive_strength.unwrap_or(1.0),
        emissive_map: texture(&source.emissive_texture),
        // Zero stands for a mirror, to suit the older specular-glossiness model.
        ior: extensions
            .refraction
            .ior
            .map_or(1.5, |ior| if ior == 0.0 { 1000.0 } else { ior.clamp(1.0, 1000.0) }),
        reflectance: reflection.specular_color_factor.map_or(Vec3::ONE, Vec3::from)
            * unit(reflection.specular_factor),
        reflectance_map: texture(&reflection.specular_color_texture),
        transmission: extensions.transmission.transmission_factor.clamp(0.0, 1.0),
        transmission_map: texture(&extensions.transmission.transmission_texture),
        clearcoat: extensions.clearcoat.clearcoat_factor.clamp(0.0, 1.0),
        clearcoat_map: texture(&extensions.clearcoat.clearcoat_texture),
        clearcoat_roughness: extensions.clearcoat.clearcoat_roughness_factor.clamp(0.0, 1.0),
        sheen: extensions.sheen.sheen_color_factor.into(),
        sheen_map: texture(&extensions.sheen.sheen_color_texture),
        sheen_roughness: extensions.sheen.sheen_roughness_factor.clamp(0.0, 1.0),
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
        material.color_map = texture(&gloss.diffuse_texture);
        let map = texture(&gloss.specular_glossiness_texture);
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
    // The Blinn-Phong lobe of the same width, for shading that does not follow the material.
    material.shininess = (2.0 / material.roughness.powi(4) - 2.0).clamp(4.0, 256.0);
    Ok(material)
}
