//! The pictures that a material library names, and their options.

use glam::{Affine2, Vec2};
use hashbrown::HashMap;

use super::bump;
use super::lines::keyword;
use crate::load::context::Context;
use crate::load::text::number;
use crate::load::{Cause, files, images, limits};
use crate::scene::{Alpha, Image, Texture, Wrap};

/// A picture's name and the options before it.
pub(super) struct Map {
    pub file: String,
    texture: Texture,
    pub bump_scale: f32,
}

impl Map {
    fn parse(mut rest: &str, folder: &str) -> Option<Self> {
        let (mut scale, mut offset, mut wrap, mut bump_scale) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat, 1.0);
        loop {
            let (option, mut after) = keyword(rest);
            let most = match option {
                "-s" | "-o" | "-t" => 3,
                "-mm" => 2,
                "-bm" | "-boost" | "-texres" => 1,
                "-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => 0,
                _ => break,
            };
            if most == 0 {
                let (word, tail) = keyword(after);
                wrap = if (option, word) == ("-clamp", "on") { Wrap::Clamp } else { wrap };
                after = tail;
            }
            for axis in 0..most {
                let (word, tail) = keyword(after);
                let Some(value) = number(word.as_bytes()).filter(|_| !tail.is_empty()) else { break };
                match (option, axis) {
                    ("-s", 0 | 1) => scale[axis] = value as f32,
                    ("-o", 0 | 1) => offset[axis] = value as f32,
                    ("-bm", _) => bump_scale = value as f32,
                    _ => {}
                }
                after = tail;
            }
            rest = after;
        }
        // Some exporters put options after the name.
        if let Some((name, multiplier)) = rest.split_once(" -bm ") {
            (rest, bump_scale) = (name, number(multiplier.trim().as_bytes()).unwrap_or(1.0) as f32);
        }
        // The options count v from the bottom, and meshes from the top.
        let shift = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
        let transform = Affine2::from_scale_angle_translation(scale, 0.0, shift);
        let texture = Texture { transform, wrap: [wrap; 2], ..Texture::new(0) };
        let name = rest.trim_matches('"');
        files::steps(name).last().map(|_| Self { file: format!("{folder}{name}"), texture, bump_scale })
    }
}

/// A material's maps of colour, opacity, highlight, bumps and glow.
pub(super) struct Maps(pub [Option<Map>; 5]);

impl Maps {
    pub fn of(source: &tobj::Material, folder: &str) -> Self {
        let statements = [
            source.diffuse_texture.as_ref(),
            source.dissolve_texture.as_ref(),
            source.specular_texture.as_ref(),
            source.normal_texture.as_ref(),
            source.unknown_param.get("map_Ke"),
        ];
        Self(statements.map(|statement| Map::parse(statement?, folder)))
    }
}

/// What is made of a picture.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Purpose<'a> {
    Plain,
    /// With the alpha of another picture.
    Masked(&'a str),
    /// White, with its own brightness as alpha.
    Mask,
    Bump,
}

/// The decoded pictures, and the images that were made of them for the scene.
pub(super) struct Pictures<'a> {
    decoded: HashMap<&'a str, Image>,
    made: HashMap<(&'a str, Purpose<'a>), (usize, Alpha)>,
    /// `None` for a picture that is used as it is, and is moved there at the end.
    used: Vec<Option<Image>>,
    texels: u64,
}

impl<'a> Pictures<'a> {
    pub fn read(maps: impl Iterator<Item = &'a Maps>, context: &mut Context) -> Result<Self, Cause> {
        let mut names: Vec<_> = maps.flat_map(|maps| maps.0.iter().flatten()).map(|map| &*map.file).collect();
        names.sort_unstable();
        names.dedup();
        let sources = names.iter().map(|&name| (name.to_owned(), context.read(name))).collect();
        let decoded = names.into_iter().zip(images::decode_all(sources, context)?);
        let decoded = decoded.filter_map(|(name, image)| Some((name, image?))).collect();
        Ok(Self { decoded, made: HashMap::new(), used: Vec::new(), texels: 0 })
    }

    pub fn texture(&mut self, map: &'a Map, purpose: Purpose<'a>) -> Option<(Texture, Alpha)> {
        let picture = self.decoded.get(&*map.file)?;
        let is_ready = purpose == Purpose::Bump && bump::holds_normals(picture);
        let key = (&*map.file, if is_ready { Purpose::Plain } else { purpose });
        if !self.made.contains_key(&key) {
            self.texels += picture.texels.len() as u64;
            limits::TEXELS.check(self.texels).ok()?;
            let white = || Image { texels: vec![[255; 4]; picture.texels.len()], ..picture.clone() };
            let image = match key.1 {
                Purpose::Plain => None,
                Purpose::Masked(mask) => Some(masked(picture.clone(), self.decoded.get(mask)?)),
                Purpose::Mask => Some(masked(white(), picture)),
                Purpose::Bump => Some(bump::normals_of_heights(picture)),
            };
            self.made.insert(key, (self.used.len(), image.as_ref().unwrap_or(picture).alpha()));
            self.used.push(image);
        }
        let (image, alpha) = self.made[&key];
        Some((Texture { image, ..map.texture }, alpha))
    }

    /// The images that the textures refer to.
    pub fn finish(mut self) -> Result<Vec<Image>, Cause> {
        limits::TEXELS.check(self.texels)?;
        for ((file, _), (number, _)) in self.made.into_iter().filter(|(key, _)| key.1 == Purpose::Plain) {
            self.used[number] = self.decoded.remove(file);
        }
        Ok(self.used.into_iter().flatten().collect())
    }
}

/// Takes alpha from a mask's own alpha if it has any, or else from its brightness.
fn masked(mut image: Image, mask: &Image) -> Image {
    let channel = if mask.texels.iter().any(|texel| texel[3] < 255) { 3 } else { 1 };
    for (y, row) in image.texels.chunks_mut(image.width).enumerate() {
        for (x, texel) in row.iter_mut().enumerate() {
            texel[3] = mask.stretched(x, y, image.width, image.height)[channel];
        }
    }
    image
}
