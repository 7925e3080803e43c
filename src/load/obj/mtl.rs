//! Material libraries.

use std::fmt::Write;

use glam::{Affine2, DVec3, Vec2, Vec3};
use hashbrown::HashMap;

use super::bump;
use super::lines::{Statements, keyword};
use super::tidy::Notes;
use crate::color::to_linear;
use crate::load::context::Context;
use crate::load::text::number;
use crate::load::{Cause, files, format, images, limits};
use crate::scene::{Alpha, Image, Material, Texture, Wrap};

/// The material for each name that the OBJ file uses, where a library has it.
pub(super) fn read(
    notes: &Notes,
    images: &mut Vec<Image>,
    context: &mut Context,
) -> Result<Vec<Option<Material>>, Cause> {
    let (defined, complete) = read_libraries(&notes.libraries.list[1..], context);
    let mut by_name: HashMap<_, _> =
        defined.iter().map(|entry| (entry.0.name.to_lowercase(), entry)).collect();
    by_name.extend(defined.iter().map(|entry| (entry.0.name.clone(), entry)));
    let names = &notes.materials.list;
    let find = |name: &String| by_name.get(name).or_else(|| by_name.get(&name.to_lowercase())).copied();
    let mut used: Vec<_> = names.iter().map(find).collect();
    // Scanners write one material, and may never ask for it.
    if let ([none @ None], [only]) = (&mut used[..], &defined[..]) {
        *none = Some(only).filter(|only| only.0.diffuse_texture.is_some());
    }
    let is_placeholder =
        |name: &str| matches!(name.to_lowercase().as_str(), "" | "(null)" | "none" | "default");
    let undefined = names.iter().zip(&used).find(|(name, found)| found.is_none() && !is_placeholder(name));
    if let Some((name, _)) = undefined.filter(|_| complete) {
        context.warn(format!("material {name} is not defined"));
    }

    let maps: Vec<_> =
        used.iter().map(|entry| entry.map(|(source, folder)| Maps::of(source, folder))).collect();
    let mut pictures = Pictures::read(maps.iter().flatten(), context)?;
    let pairs = used.iter().zip(&maps);
    let materials =
        pairs.map(|(&entry, maps)| Some(convert(&entry?.0, maps.as_ref()?, &mut pictures))).collect();
    limits::TEXELS.check(pictures.texels)?;
    *images = pictures.used;
    Ok(materials)
}

/// A material, and the folder of its library.
type Defined = (tobj::Material, String);

/// Also tells whether every library was there.
fn read_libraries(statements: &[String], context: &mut Context) -> (Vec<Defined>, bool) {
    let (mut defined, mut complete) = (Vec::new(), true);
    for statement in statements {
        // Spaces may part several names, or be part of one.
        let names: Vec<_> = if statement.contains('"') {
            statement.split('"').map(str::trim).filter(|name| !name.is_empty()).collect()
        } else if context.find(statement).is_none() && statement.to_lowercase().matches(".mtl").count() > 1 {
            statement.split_whitespace().collect()
        } else {
            vec![statement]
        };
        for name in names {
            // A renamed model often has its library renamed with it.
            let renamed = format!("{}.mtl", context.stem());
            let use_renamed = context.find(name).is_none() && context.find(&renamed).is_some();
            let name = if use_renamed { &renamed } else { name };
            let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
            let parse = |bytes: &[u8]| tobj::load_mtl_buf(&mut tidy(&format::text(bytes)).as_bytes());
            match context.read(name).and_then(|bytes| parse(&bytes).map_err(Cause::malformed)) {
                Ok((materials, _)) => defined.extend(materials.into_iter().map(|m| (m, folder.to_owned()))),
                Err(cause) => {
                    context.warn(format!("material library {name}: {cause}"));
                    complete = false;
                }
            }
        }
    }
    (defined, complete)
}

/// Keeps the statements that are used, in the spelling that tobj knows.
fn tidy(text: &str) -> String {
    let mut output = String::new();
    for statement in Statements::new(text) {
        let (keyword, rest) = keyword(&statement);
        let keyword = keyword.to_ascii_lowercase();
        let numbers = rest.split_whitespace().filter_map(|word| number(word.as_bytes()));
        let numbers: Vec<_> = numbers.filter(|value| value.is_finite()).take(3).collect();
        let _ = match (keyword.as_str(), &numbers[..]) {
            ("newmtl", _) if rest.trim_matches('"').trim().is_empty() => writeln!(output, "newmtl (null)"),
            _ if rest.trim().is_empty() => Ok(()),
            ("newmtl", _) => writeln!(output, "newmtl {}", rest.trim_matches('"')),
            ("kd" | "ks" | "ke", [r, g, b]) => writeln!(output, "K{} {r} {g} {b}", &keyword[1..]),
            ("kd" | "ks" | "ke", [grey, ..]) => writeln!(output, "K{} {grey} {grey} {grey}", &keyword[1..]),
            ("ns", [exponent, ..]) => writeln!(output, "Ns {exponent}"),
            ("d" | "tr", [value, ..]) => writeln!(output, "{keyword} {value}"),
            ("illum", [model, ..]) => writeln!(output, "illum {}", *model as u8),
            ("map_kd" | "map_ks" | "map_ke", _) => writeln!(output, "map_K{} {rest}", &keyword[5..]),
            ("map_bump" | "bump" | "norm" | "map_kn", _) => writeln!(output, "bump {rest}"),
            ("map_d", _) => writeln!(output, "map_d {rest}"),
            _ => Ok(()),
        };
    }
    output
}

/// A picture's name and the options before it.
struct Map {
    file: String,
    texture: Texture,
    bump_scale: f32,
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
struct Maps([Option<Map>; 5]);

impl Maps {
    fn of(source: &tobj::Material, folder: &str) -> Self {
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
enum Purpose<'a> {
    Color,
    /// With the alpha of another picture.
    Masked(&'a str),
    /// White, with its own brightness as alpha.
    Mask,
    Bump,
}

/// The decoded pictures, and the images that were made of them for the scene.
struct Pictures<'a> {
    decoded: HashMap<&'a str, Image>,
    made: HashMap<(&'a str, Purpose<'a>), (usize, Alpha)>,
    used: Vec<Image>,
    texels: u64,
}

impl<'a> Pictures<'a> {
    fn read(maps: impl Iterator<Item = &'a Maps>, context: &mut Context) -> Result<Self, Cause> {
        let mut names: Vec<_> = maps.flat_map(|maps| maps.0.iter().flatten()).map(|map| &*map.file).collect();
        names.sort_unstable();
        names.dedup();
        let sources = names.iter().map(|&name| (name.to_owned(), context.read(name))).collect();
        let decoded = names.into_iter().zip(images::decode_all(sources, context)?);
        let decoded = decoded.filter_map(|(name, image)| Some((name, image?))).collect();
        Ok(Self { decoded, made: HashMap::new(), used: Vec::new(), texels: 0 })
    }

    fn texture(&mut self, map: &'a Map, purpose: Purpose<'a>) -> Option<(Texture, Alpha)> {
        let key = (&*map.file, purpose);
        if !self.made.contains_key(&key) {
            let picture = self.decoded.get(key.0)?;
            self.texels += picture.texels.len() as u64;
            limits::TEXELS.check(self.texels).ok()?;
            let image = match purpose {
                Purpose::Masked(mask) => masked(picture.clone(), self.decoded.get(mask)?),
                Purpose::Mask => {
                    masked(Image { texels: vec![[255; 4]; picture.texels.len()], ..picture.clone() }, picture)
                }
                Purpose::Bump if !bump::holds_normals(picture) => bump::normals_of_heights(picture),
                Purpose::Color | Purpose::Bump => picture.clone(),
            };
            self.made.insert(key, (self.used.len(), images::alpha_of(&image)));
            self.used.push(image);
        }
        let (image, alpha) = self.made[&key];
        Some((Texture { image, ..map.texture }, alpha))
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

fn convert<'a>(source: &tobj::Material, maps: &'a Maps, pictures: &mut Pictures<'a>) -> Material {
    let [color, mask, specular, bump, glow] = maps.0.each_ref().map(Option::as_ref);
    // Some exporters name the colour picture as the mask to say that its alpha counts.
    let mask = mask.filter(|mask| color.is_none_or(|color| color.file != mask.file));
    let painted =
        (color.zip(mask).and_then(|(color, mask)| pictures.texture(color, Purpose::Masked(&mask.file))))
            .or_else(|| pictures.texture(color?, Purpose::Color));
    let with_alpha = painted.or_else(|| pictures.texture(mask?, Purpose::Mask));
    let mut texture = |map: Option<&'a Map>, purpose| Some(pictures.texture(map?, purpose)?.0);

    let rgb = |values: Option<[f64; 3]>| {
        let values = DVec3::from_array(values?).as_vec3();
        Some((values / if values.max_element() > 8.0 { 255.0 } else { 1.0 }).clamp(Vec3::ZERO, Vec3::ONE))
    };
    let linear = |values| rgb(values).map(|srgb| srgb.map(to_linear));
    let default = Material::default();
    // A picture replaces the colour, as in the programs that write both, often as grey or black.
    let diffuse = match painted {
        Some(_) => Some(Vec3::ONE),
        None => linear(source.diffuse).filter(|&diffuse| color.is_none() || diffuse != Vec3::ZERO),
    };
    // `d` wins over `Tr`, which exporters write both ways round. Nobody means a surface to vanish.
    let transparency = source.unknown_param.get("tr").and_then(|value| value.parse::<f64>().ok());
    let opacity = source.dissolve.or(transparency.map(|value| 1.0 - value)).filter(|&opacity| opacity > 0.0);
    let opacity = opacity.map_or(1.0, |opacity| opacity.min(1.0) as f32);

    let (specular_map, emissive_map) = (texture(specular, Purpose::Color), texture(glow, Purpose::Color));
    let factor = |map: Option<Texture>, values| match linear(values) {
        None | Some(Vec3::ZERO) if map.is_some() => Vec3::ONE,
        stated => stated.unwrap_or(Vec3::ZERO),
    };
    // An exponent near zero would spread the highlight over the whole surface.
    let matte =
        matches!(source.illumination_model, Some(0 | 1)) || source.shininess.is_some_and(|ns| ns < 1.0);
    Material {
        name: source.name.clone(),
        color: diffuse.unwrap_or(default.color.truncate()).extend(opacity),
        color_map: with_alpha.map(|(texture, _)| texture),
        alpha: if opacity < 1.0 {
            Alpha::Blend
        } else {
            with_alpha.map_or(Alpha::Opaque, |(_, alpha)| alpha)
        },
        specular: if matte && specular_map.is_none() {
            Vec3::ZERO
        } else {
            factor(specular_map, source.specular)
        },
        specular_map,
        shininess: source.shininess.map_or(default.shininess, |exponent| exponent.clamp(1.0, 1000.0) as f32),
        normal_map: texture(bump, Purpose::Bump),
        normal_scale: bump.map_or(1.0, |map| map.bump_scale),
        emissive: if glow.is_some() && emissive_map.is_none() {
            Vec3::ZERO
        } else {
            factor(emissive_map, source.emissive)
        },
        emissive_map,
        ..default
    }
}
