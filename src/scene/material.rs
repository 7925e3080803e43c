//! How surfaces look.

use glam::{Affine2, Vec3, Vec4};

/// The look of a surface. Colours are in linear light, and each map multiplies its factor.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The file's name for it.
    pub name: String,
    /// Base colour and alpha.
    pub color: Vec4,
    /// sRGB colour and linear alpha.
    pub color_map: Option<Texture>,
    /// How it answers to light.
    pub lighting: Lighting,
    /// Strength and tint of the Blinn-Phong highlight.
    pub specular: Vec3,
    /// sRGB.
    pub specular_map: Option<Texture>,
    /// The Blinn-Phong exponent.
    pub shininess: f32,
    /// 0 for a dielectric, 1 for a metal.
    pub metallic: f32,
    /// Perceptual roughness, 0 to 1.
    pub roughness: f32,
    /// Roughness in green and metalness in blue.
    pub metallic_roughness_map: Option<Texture>,
    /// Tangent-space normals, green pointing to the top of the image.
    pub normal_map: Option<Texture>,
    /// Scales the normal map's tilt.
    pub normal_scale: f32,
    /// The share of ambient light that arrives, in red.
    pub occlusion_map: Option<Texture>,
    /// How much of the occlusion map applies.
    pub occlusion_strength: f32,
    /// Light given off.
    pub emissive: Vec3,
    /// sRGB.
    pub emissive_map: Option<Texture>,
    /// The index of refraction, which sets what a dielectric reflects head-on.
    pub ior: f32,
    /// Scales and tints that reflection, for [`Lighting::MetallicRoughness`].
    pub reflectance: Vec3,
    /// sRGB.
    pub reflectance_map: Option<Texture>,
    /// The share of light that passes through, tinted by the base colour, in place of the diffuse.
    pub transmission: f32,
    /// In red.
    pub transmission_map: Option<Texture>,
    /// The strength of a clear varnish over everything else.
    pub clearcoat: f32,
    /// In red.
    pub clearcoat_map: Option<Texture>,
    /// The varnish's own roughness.
    pub clearcoat_roughness: f32,
    /// The colour of a cloth's glow at grazing angles.
    pub sheen: Vec3,
    /// sRGB.
    pub sheen_map: Option<Texture>,
    /// How widely that glow spreads.
    pub sheen_roughness: f32,
    /// What alpha means.
    pub alpha: Alpha,
    /// The author states that back faces are not to be seen.
    pub single_sided: bool,
}

impl Default for Material {
    /// A warm, lightly glossy clay, for models that bring no look of their own.
    fn default() -> Self {
        Self {
            name: String::new(),
            color: Vec4::new(0.72, 0.60, 0.46, 1.0),
            color_map: None,
            lighting: Lighting::BlinnPhong,
            specular: Vec3::splat(0.2),
            specular_map: None,
            shininess: 32.0,
            metallic: 0.0,
            roughness: 0.5,
            metallic_roughness_map: None,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_map: None,
            ior: 1.5,
            reflectance: Vec3::ONE,
            reflectance_map: None,
            transmission: 0.0,
            transmission_map: None,
            clearcoat: 0.0,
            clearcoat_map: None,
            clearcoat_roughness: 0.0,
            sheen: Vec3::ZERO,
            sheen_map: None,
            sheen_roughness: 0.0,
            alpha: Alpha::Opaque,
            single_sided: false,
        }
    }
}

impl Material {
    /// The default look in white, which shows vertex colours and textures as they are.
    pub fn white() -> Self {
        Self { color: Vec4::ONE, specular: Vec3::splat(0.04), ..Self::default() }
    }

    /// The maps that it has.
    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        [
            &self.color_map,
            &self.specular_map,
            &self.metallic_roughness_map,
            &self.normal_map,
            &self.occlusion_map,
            &self.emissive_map,
            &self.reflectance_map,
            &self.transmission_map,
            &self.clearcoat_map,
            &self.sheen_map,
        ]
        .into_iter()
        .flatten()
    }

    /// The same, to be changed.
    pub fn textures_mut(&mut self) -> impl Iterator<Item = &mut Texture> {
        [
            &mut self.color_map,
            &mut self.specular_map,
            &mut self.metallic_roughness_map,
            &mut self.normal_map,
            &mut self.occlusion_map,
            &mut self.emissive_map,
            &mut self.reflectance_map,
            &mut self.transmission_map,
            &mut self.clearcoat_map,
            &mut self.sheen_map,
        ]
        .into_iter()
        .flatten()
    }
}

/// The reflection model that a material asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lighting {
    /// Uses `specular` and `shininess`.
    BlinnPhong,
    /// glTF's model. Uses `metallic` and `roughness`.
    MetallicRoughness,
    /// The base colour as it is.
    Unlit,
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    /// Nothing.
    Opaque,
    /// The surface is cut away where alpha is below this value.
    Cutout(f32),
    /// Source-over blending.
    Blend,
    /// Whichever of those suits the colour map, by [`Image::alpha`](super::Image::alpha), for formats
    /// that do not say. It is settled when the map is decoded.
    FromTexture,
}

/// An image and the way it is sampled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texture {
    /// Index into [`Scene::images`](super::Scene::images).
    pub image: usize,
    /// Which of a mesh's two sets of coordinates it uses.
    pub uv_set: usize,
    /// Applied to the coordinates first.
    pub transform: Affine2,
    /// Along u and along v.
    pub wrap: [Wrap; 2],
    /// Magnified texels stay square, as pixel art wants.
    pub crisp: bool,
    /// The image is a strip of this many frames, side by side.
    pub frames: u32,
    /// How fast a strip plays.
    pub frames_per_second: f32,
}

impl Texture {
    /// A still, smooth, repeating texture.
    pub fn new(image: usize) -> Self {
        Self {
            image,
            uv_set: 0,
            transform: Affine2::IDENTITY,
            wrap: [Wrap::Repeat; 2],
            crisp: false,
            frames: 1,
            frames_per_second: 0.0,
        }
    }
}

/// What lies outside coordinates 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The image again, mirrored each time.
    Mirror,
    /// The edge texel.
    Clamp,
}

/// Another set of materials for the same meshes, such as a product's other colour.
#[derive(Clone, Debug, Default)]
pub struct Variant {
    /// The file's name for it.
    pub name: String,
    /// Each mesh that changes and its material, in the order of the meshes.
    pub materials: Vec<(usize, usize)>,
}
