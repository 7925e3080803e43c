//! The effects of COLLADA's common profile, and their pictures.

use glam::{Vec3, Vec4};

use super::document::{ColladaDocument, ElementRef, floats_at, identity};
use crate::color::to_linear;
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::pictures::{MapSource, Pictures};
use crate::load::references::FileKind;
use crate::load::textures;
use crate::load::xml::XmlElement;
use crate::scene::{Alpha, ImageSource, Lighting, Material, Texture, Wrap};

/// The file that an `image` element names, if it is not embedded.
pub(super) fn file_of(image: ElementRef, context: &mut Context) -> Option<String> {
    let uri = image.find("init_from/ref").or(image.find("init_from"))?.text();
    (!uri.is_empty()).then(|| context.name_in_uri(uri, FileKind::Picture))
}

fn open_image(image: ElementRef, context: &mut Context) -> Result<Option<ImageSource>, Cause> {
    if let Some(file) = file_of(image, context) {
        return textures::referred_to(&file, context);
    }
    let text = image.find("init_from/hex").or(image.find("data")).map_or("", XmlElement::text);
    let digits: Vec<_> = text.chars().filter_map(|digit| digit.to_digit(16)).collect();
    let bytes = digits.as_chunks().0.iter().map(|[high, low]| (high << 4 | low) as u8).collect();
    textures::embedded(image.attribute("id").unwrap_or("image"), Ok(bytes), context)
}

pub(super) struct Effect<'a> {
    effect: ElementRef<'a>,
    /// A `phong`, `blinn`, `lambert` or `constant`.
    shader: ElementRef<'a>,
}

impl<'a> Effect<'a> {
    pub fn of(document: &ColladaDocument<'a>, material: ElementRef<'a>) -> Option<Self> {
        let effect = document.follow(material.find("instance_effect")?, "url", "effect").ok()?;
        let technique = effect.find("profile_COMMON/technique")?;
        Some(Self {
            effect,
            shader: ["phong", "blinn", "lambert", "constant"]
                .into_iter()
                .find_map(|it| technique.find(it))?,
        })
    }

    /// The name by which it knows its texture coordinates.
    pub fn uv_name(&self) -> Option<&'a str> {
        self.shader.find("diffuse/texture")?.attribute("texcoord")
    }

    fn parameter(&self, name: &str) -> Option<ElementRef<'a>> {
        let scopes = [
            self.effect.find("profile_COMMON/technique"),
            self.effect.find("profile_COMMON"),
            Some(self.effect),
        ];
        scopes
            .into_iter()
            .flatten()
            .flat_map(|scope| scope.all("newparam"))
            .find(|it| it.attribute("sid") == Some(name))
    }

    /// A slot's numbers, which may stand in a parameter.
    fn numbers(&self, slot: &str) -> Vec<f32> {
        let Some(slot) = self.shader.find(slot) else { return Vec::new() };
        let holder = slot.find("param").and_then(|it| self.parameter(it.attribute("ref")?)).unwrap_or(slot);
        ["color", "float", "float3", "float4"].into_iter().flat_map(|kind| floats_at(holder, kind)).collect()
    }

    /// A texture leads to its image by a sampler and a surface, or by the image's own id.
    fn image(
        &self,
        document: &ColladaDocument<'a>,
        slot: Option<ElementRef<'a>>,
    ) -> Option<(ElementRef<'a>, [Wrap; 2])> {
        let name = slot?.find("texture")?.attribute("texture")?;
        let sampler = self.parameter(name).and_then(|it| it.find("sampler2D"));
        let by_surface =
            || Some(self.parameter(sampler?.find("source")?.text())?.find("surface/init_from")?.text());
        let id = by_surface().or_else(|| sampler?.find("instance_image")?.attribute("url")).unwrap_or(name);
        let wrap = ["wrap_s", "wrap_t"].map(|axis| {
            match sampler.and_then(|it| it.find(axis)).map(XmlElement::text) {
                Some("CLAMP" | "BORDER") => Wrap::Clamp,
                Some("MIRROR") => Wrap::Mirror,
                _ => Wrap::Repeat,
            }
        });
        Some((document.get("image", id)?, wrap))
    }

    fn opacity(&self) -> f32 {
        let factor = self.numbers("transparency").first().copied().unwrap_or(1.0);
        let color = self.numbers("transparent").first_chunk().map_or(Vec4::W, |&it| Vec4::from(it));
        let brightness = color.truncate().element_sum() / 3.0;
        let opacity = match self.shader.find("transparent").and_then(|it| it.attribute("opaque")) {
            Some("RGB_ZERO") => 1.0 - brightness * factor,
            Some("RGB_ONE") => brightness * factor,
            Some("A_ZERO") => 1.0 - color.w * factor,
            _ => color.w * factor,
        };
        // Exporters write it both ways round, and nobody means a surface to vanish.
        if opacity > 0.0 { opacity.min(1.0) } else { 1.0 }
    }

    pub fn convert(
        &self,
        document: &ColladaDocument<'a>,
        pictures: &mut Pictures<usize>,
        context: &mut Context,
    ) -> Result<Material, Cause> {
        let is_unlit = self.shader.name == "constant";
        let slots = [if is_unlit { "emission" } else { "diffuse" }, "transparent", "specular", "emission"]
            .map(|it| self.shader.find(it));
        let [color, mask, specular, glow] = slots.map(|slot| self.image(document, slot));
        let bump = self.image(document, self.effect.descendants().find(|it| it.name == "bump"));
        for (image, _) in [color, mask, specular, glow, bump].into_iter().flatten() {
            pictures.open(identity(image), || open_image(image, context))?;
        }
        let key = |map: Option<(ElementRef, _)>| map.map(|map| identity(map.0));
        let painted = pictures.make_color(key(color), key(mask));
        let mut texture = |map: Option<(ElementRef, _)>, source: fn(usize) -> MapSource<usize>| {
            Some(Texture { wrap: map?.1, ..Texture::new(pictures.make(source(key(map)?))?) })
        };
        let (specular_map, emissive_map) =
            (texture(specular, MapSource::Plain), texture(glow, MapSource::Plain));

        let rgb = |slot| {
            let stated = Vec3::from(*self.numbers(slot).first_chunk::<3>()?).max(Vec3::ZERO).min(Vec3::ONE);
            Some(if document.is_linear { stated } else { stated.map(to_linear) })
        };
        let or_white = |slot, map: Option<Texture>| map.map(|_| Vec3::ONE).or(rgb(slot)).unwrap_or_default();
        let diffuse = if painted.is_some_and(|it| it.1) {
            Some(Vec3::ONE)
        } else {
            rgb(if is_unlit { "emission" } else { "diffuse" })
        };
        let (default, opacity) = (Material::default(), self.opacity());
        // An exponent near zero would spread the highlight over the whole surface.
        let shininess = self.numbers("shininess").first().copied().filter(|&exponent| exponent >= 1.0);
        Ok(Material {
            color: diffuse.unwrap_or(default.color.truncate()).extend(opacity),
            color_map: painted
                .zip(color.or(mask))
                .map(|((image, _), (_, wrap))| Texture { wrap, ..Texture::new(image) }),
            alpha: if opacity < 1.0 { Alpha::Blend } else { Alpha::FromTexture },
            lighting: if is_unlit && diffuse.is_some_and(|it| it != Vec3::ZERO) {
                Lighting::Unlit
            } else {
                Lighting::BlinnPhong
            },
            specular: shininess.map_or(Material::white().specular, |_| or_white("specular", specular_map)),
            specular_map,
            shininess: shininess.map_or(default.shininess, |exponent| exponent.min(1000.0)),
            emissive: if is_unlit { Vec3::ZERO } else { or_white("emission", emissive_map) },
            emissive_map,
            normal_map: texture(bump, MapSource::Bump),
            ..default
        })
    }
}
