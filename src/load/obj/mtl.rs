//! Material libraries.

use std::fmt::Write;

use glam::{DVec3, Vec3};
use hashbrown::{HashMap, HashSet};

use super::lines::{Statements, keyword};
use super::maps::{Maps, MtlMap};
use super::tidy::Notes;
use crate::color::{to_linear, to_srgb};
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::pictures::{MapSource, Pictures};
use crate::load::references::FileKind;
use crate::load::text::number;
use crate::load::{text, textures};
use crate::scene::{Alpha, ImageSource, Lighting, Material, Texture};

/// The material for each name that the OBJ file uses, where a library has it.
pub(super) fn read(
    notes: &Notes,
    images: &mut Vec<ImageSource>,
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
    let mut pictures = Pictures::new();
    for map in maps.iter().flatten().flat_map(|maps| maps.0.iter().flatten()) {
        pictures.open(&*map.file, || textures::referred_to(&map.file, context))?;
    }
    let pairs = used.iter().zip(&maps);
    let materials =
        pairs.map(|(&entry, maps)| Some(convert(&entry?.0, maps.as_ref()?, &mut pictures))).collect();
    *images = pictures.finish(context)?;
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
        } else if !context.has(statement, FileKind::Material)
            && statement.to_lowercase().matches(".mtl").count() > 1
        {
            statement.split_whitespace().collect()
        } else {
            vec![statement]
        };
        for name in names {
            // A renamed model often has its library renamed with it.
            let renamed = format!("{}.mtl", context.stem());
            let use_renamed =
                !context.has(name, FileKind::Material) && context.has(&renamed, FileKind::Material);
            context.mention(name, FileKind::Material);
            let name = if use_renamed { &renamed } else { name };
            let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
            let library = context.read(name, FileKind::Material).and_then(|bytes| {
                let text = text::decode(&bytes);
                mention_pictures(&text, folder, context);
                tobj::load_mtl_buf(&mut tidy(&text).as_bytes()).map_err(Cause::malformed)
            });
            match library {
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

/// Lists every picture that a library names, also in maps and materials that are not used.
fn mention_pictures(text: &str, folder: &str, context: &mut Context) {
    let mut files = HashSet::new();
    for statement in Statements::new(text) {
        let (keyword, rest) = keyword(&statement);
        let keyword = keyword.to_ascii_lowercase();
        if keyword.starts_with("map_") || matches!(&*keyword, "bump" | "norm" | "disp" | "decal" | "refl") {
            files.extend(MtlMap::parse(rest, folder).map(|map| map.file));
        }
    }
    files.iter().for_each(|file| context.mention(file, FileKind::Picture));
}

/// Keeps the statements that are used, in the spelling that tobj knows.
fn tidy(text: &str) -> String {
    // Blender writes colours in linear light, and signs its files. The rest write what a screen shows.
    let is_linear = text.trim_start().starts_with("# Blender");
    let mut output = String::new();
    for statement in Statements::new(text) {
        let (keyword, rest) = keyword(&statement);
        let keyword = keyword.to_ascii_lowercase();
        let numbers = rest.split_whitespace().filter_map(|word| number(word.as_bytes()));
        let mut numbers: Vec<_> = numbers.filter(|value| value.is_finite()).take(3).collect();
        if is_linear && matches!(keyword.as_str(), "kd" | "ke") {
            numbers.iter_mut().for_each(|value| *value = to_srgb(value.min(1.0) as f32).into());
        }
        let _ = match (keyword.as_str(), &numbers[..]) {
            ("newmtl", _) if rest.trim_matches('"').trim().is_empty() => writeln!(output, "newmtl (null)"),
            _ if rest.trim().is_empty() => Ok(()),
            ("newmtl", _) => writeln!(output, "newmtl {}", rest.trim_matches('"')),
            ("kd" | "ks" | "ke", [r, g, b]) => writeln!(output, "K{} {r} {g} {b}", &keyword[1..]),
            ("kd" | "ks" | "ke", [grey, ..]) => writeln!(output, "K{} {grey} {grey} {grey}", &keyword[1..]),
            ("ns", [exponent, ..]) => writeln!(output, "Ns {exponent}"),
            ("d" | "tr" | "pr" | "pm", [value, ..]) => writeln!(output, "{keyword} {value}"),
            ("illum", [model, ..]) => writeln!(output, "illum {}", *model as u8),
            ("map_kd" | "map_ks" | "map_ke", _) => writeln!(output, "map_K{} {rest}", &keyword[5..]),
            ("map_bump" | "bump" | "norm" | "map_kn", _) => writeln!(output, "bump {rest}"),
            ("map_d", _) => writeln!(output, "map_d {rest}"),
            _ => Ok(()),
        };
    }
    output
}

fn convert<'a>(source: &tobj::Material, maps: &'a Maps, pictures: &mut Pictures<&'a str>) -> Material {
    let [color, mask, specular, bump, glow] = maps.0.each_ref().map(Option::as_ref);
    let file = |map: Option<&'a MtlMap>| map.map(|map| &*map.file);
    let painted = pictures.make_color(file(color), file(mask));
    let color_map = painted
        .and_then(|(image, colored)| Some(Texture { image, ..if colored { color } else { mask }?.texture }));
    let mut texture = |map: Option<&'a MtlMap>, source: fn(&'a str) -> MapSource<&'a str>| {
        Some(Texture { image: pictures.make(source(&map?.file))?, ..map?.texture })
    };

    let rgb = |values: Option<[f64; 3]>| {
        let values = DVec3::from_array(values?).as_vec3();
        Some((values / if values.max_element() > 8.0 { 255.0 } else { 1.0 }).clamp(Vec3::ZERO, Vec3::ONE))
    };
    let linear = |values| rgb(values).map(|srgb| srgb.map(to_linear));
    let stated = |keyword: &str| source.unknown_param.get(keyword)?.parse::<f64>().ok();
    let [roughness, metallic] = ["pr", "pm"].map(|keyword| Some(stated(keyword)?.clamp(0.0, 1.0) as f32));
    let default = Material::default();
    // A picture replaces the colour, as in the programs that write both, often as grey or black.
    let diffuse = match painted {
        Some((_, true)) => Some(Vec3::ONE),
        _ => linear(source.diffuse).filter(|&diffuse| color.is_none() || diffuse != Vec3::ZERO),
    };
    // `d` wins over `Tr`, which exporters write both ways round. Nobody means a surface to vanish.
    let opacity = source.dissolve.or(stated("tr").map(|value| 1.0 - value)).filter(|&opacity| opacity > 0.0);
    let opacity = opacity.map_or(1.0, |opacity| opacity.min(1.0) as f32);

    let (specular_map, emissive_map) = (texture(specular, MapSource::Plain), texture(glow, MapSource::Plain));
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
        color_map,
        alpha: if opacity < 1.0 {
            Alpha::Blend
        } else {
            color_map.map_or(Alpha::Opaque, |_| Alpha::FromTexture)
        },
        specular: if matte && specular_map.is_none() {
            Vec3::ZERO
        } else {
            factor(specular_map, source.specular)
        },
        specular_map,
        lighting: roughness.or(metallic).map_or(Lighting::BlinnPhong, |_| Lighting::MetallicRoughness),
        roughness: roughness.unwrap_or(default.roughness),
        metallic: metallic.unwrap_or(default.metallic),
        shininess: source.shininess.map_or(default.shininess, |exponent| exponent.clamp(1.0, 1000.0) as f32),
        normal_map: texture(bump, MapSource::Bump),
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
