//! `rastty info`: what a file holds.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use rastty::analysis;
use rastty::color::{to_byte, to_srgb};
use rastty::load::{Loaded, printable};
use rastty::scene::{Alpha, Lighting, Material};
use serde_json::{Value, json};

use super::report::{self, ReportArgs, figure};
use crate::document::loader::Loader;
use crate::options::choices::Choice;

/// The most entries of one list that are printed for people.
const LISTED: usize = 16;

pub fn run(args: &ReportArgs, loader: &Loader) -> Result<ExitCode> {
    let mut out = io::stdout().lock();
    let mut first = true;
    let all_read = report::each_model(&args.models, loader, |name, loaded| {
        if args.json {
            return report::write_json(&mut out, &facts(name, loaded));
        }
        let gap = if std::mem::take(&mut first) { "" } else { "\n" };
        write!(out, "{gap}{}", describe(name, loaded))
    })?;
    Ok(if all_read { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn facts(name: &str, loaded: &Loaded) -> Value {
    let Loaded { scene, counts, .. } = loaded;
    let bounds = scene.bounds();
    let corner = |corner: glam::Vec3| (short(corner) + scene.origin).to_array();
    let material = |material: &Material| {
        json!({ "name": material.name, "color": hex(material), "opacity": shortest(material.color.w),
                "textures": material.textures().map(|texture| texture.image).collect::<Vec<_>>() })
    };
    json!({
        "file": name,
        "format": loaded.format.to_string(),
        "triangles": counts.triangles,
        "lines": counts.lines,
        "points": counts.points,
        "vertices": counts.vertices,
        "size": short(bounds.size()).to_array(),
        "min": corner(bounds.min),
        "max": corner(bounds.max),
        "unit": loaded.unit,
        "up": scene.up.name(),
        "area": analysis::area(scene),
        "objects": scene.objects,
        "materials": scene.materials.iter().map(material).collect::<Value>(),
        "textures": scene.images.iter().map(|it| json!({ "name": it.name(), "width": it.size()[0], "height": it.size()[1] })).collect::<Value>(),
        "animations": scene.clips.iter().map(|it| json!({ "name": it.name, "duration": shortest(it.duration) })).collect::<Value>(),
        "warnings": loaded.warnings,
    })
}

/// The number with the fewest digits that is the same `f32`: 0.1 rather than 0.10000000149.
fn shortest(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}

fn short(vector: glam::Vec3) -> glam::DVec3 {
    vector.to_array().map(shortest).into()
}

fn describe(name: &str, loaded: &Loaded) -> String {
    let Loaded { scene, counts, .. } = loaded;
    let bounds = scene.bounds();
    let (unit, square) =
        loaded.unit.map(|unit| (format!(" {unit}"), format!(" {unit}^2"))).unwrap_or_default();
    let up = scene.up.name().to_uppercase();
    let mut rows = vec![("format", format!("{}, {up} up", loaded.format))];
    let amounts = [
        ("triangles", counts.triangles),
        ("lines", counts.lines),
        ("points", counts.points),
        ("vertices", counts.vertices),
    ];
    rows.extend(
        amounts
            .into_iter()
            .filter(|row| row.1 > 0)
            .map(|(label, count)| (label, indicatif::HumanCount(count).to_string())),
    );
    rows.push(("size", bounds.size().as_dvec3().to_array().map(figure).join(" x ") + &unit));
    rows.push((
        "centre",
        (short(bounds.center()) + scene.origin)
            .to_array()
            .map(|value| figure_near(value, bounds.size().max_element()))
            .join(", "),
    ));
    rows.extend((counts.triangles > 0).then(|| ("area", figure(analysis::area(scene)) + &square)));

    let mut list = |label, count: usize, entry: &dyn Fn(usize) -> String| {
        rows.extend((0..count.min(LISTED)).map(|index| (if index == 0 { label } else { "" }, entry(index))));
        rows.extend((count > LISTED).then(|| ("", format!("and {} more; --json lists all", count - LISTED))));
    };
    list("objects", scene.objects.len(), &|index| scene.objects[index].clone());
    let plain = [Material::default(), Material::white()];
    let materials: Vec<_> = scene.materials.iter().filter(|material| !plain.contains(material)).collect();
    list("materials", materials.len(), &|index| describe_material(materials[index]));
    list("textures", scene.images.len(), &|index| {
        let image = &scene.images[index];
        format!("{} ({}x{})", image.name(), image.size()[0], image.size()[1])
    });
    list("animations", scene.clips.len(), &|index| {
        let clip = &scene.clips[index];
        format!("{}: {} ({} s)", index + 1, named(&clip.name), figure(clip.duration.into()))
    });

    let lines = rows.into_iter().map(|(label, value)| format!("  {label:<12}{}\n", printable(value)));
    lines.fold(printable(name) + "\n", |text, line| text + &line)
}

/// A coordinate to six digits of the model's size, however far from zero it is.
fn figure_near(value: f64, size: f32) -> String {
    report::with_decimals(value, 5.0 - f64::from(size).log10().floor())
}

fn named(name: &str) -> &str {
    if name.is_empty() { "unnamed" } else { name }
}

fn hex(material: &Material) -> String {
    let [r, g, b] = material.color.truncate().to_array().map(|channel| to_byte(to_srgb(channel)));
    format!("#{r:02x}{g:02x}{b:02x}")
}

fn describe_material(material: &Material) -> String {
    let traits = [
        (material.color_map.is_some(), "textured"),
        (material.normal_map.is_some(), "normal map"),
        (material.lighting == Lighting::MetallicRoughness, "physically based"),
        (material.lighting == Lighting::Unlit, "unlit"),
        (material.alpha == Alpha::Blend, "translucent"),
        (matches!(material.alpha, Alpha::Cutout(_)), "cut out"),
    ];
    let traits =
        traits.into_iter().filter(|it| it.0).fold(hex(material), |text, (_, word)| text + ", " + word);
    format!("{} ({traits})", named(&material.name))
}
