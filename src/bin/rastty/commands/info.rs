//! `rastty info`: what a file holds.

use std::collections::HashMap;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use rastty::analysis;
use rastty::color::{to_byte, to_srgb};
use rastty::load::{Format, Loaded, printable};
use rastty::scene::{
    Alpha, JointKind, Light, LightKind, Lighting, Material, Pose, Projection, RobotJoint, Scene, SceneCamera,
};
use serde_json::{Value, json};

use super::report::{self, ReportArgs};
use crate::document::loader::{Loader, with_loading_bar};
use crate::messages::{complain, warn};
use crate::options::choices::Choice;
use crate::ui::numbers::{coordinate, figure, unit_suffix};

/// The most entries of one list that are printed for people.
const LISTED: usize = 16;

pub fn run(args: &ReportArgs, loader: &Loader) -> Result<ExitCode> {
    let mut out = io::stdout().lock();
    let (mut gap, mut status) = ("", ExitCode::SUCCESS);
    for path in loader.expand(&args.models) {
        let name = path.to_string_lossy();
        match with_loading_bar(|progress| loader.read(&path, progress)) {
            Ok(loaded) => {
                loaded.warnings.iter().for_each(warn);
                if args.json {
                    report::write_json(&mut out, &facts(&name, &loaded))?;
                } else {
                    write!(out, "{}{}", std::mem::replace(&mut gap, "\n"), describe(&name, &loaded))?;
                }
            }
            Err(error) => {
                complain(&error);
                status = ExitCode::FAILURE;
                if args.json {
                    report::write_json(&mut out, &json!({ "file": name, "error": error.to_string() }))?;
                }
            }
        }
    }
    Ok(status)
}

fn facts(name: &str, loaded: &Loaded) -> Value {
    let Loaded { scene, counts, .. } = loaded;
    let bounds = scene.bounds();
    let corner = |corner: glam::Vec3| (short(corner) + scene.origin).to_array();
    let material = |material: &Material| {
        json!({ "name": material.name, "color": hex(material.color.truncate()), "opacity": shortest(material.color.w),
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
        "scenes": loaded.scenes,
        "scene": loaded.chosen_scene.map(|index| index + 1),
        "fields": field_ranges(scene).into_iter().map(|(name, [min, max])| json!({ "name": name, "min": min, "max": max })).collect::<Value>(),
        "joints": joints(scene),
        "cameras": scene.cameras.iter().map(camera).collect::<Value>(),
        "lights": scene.lights.iter().map(|it| json!({ "name": it.name, "type": light_type(it), "color": light_color(it) })).collect::<Value>(),
        "variants": scene.variants.iter().map(|variant| &*variant.name).collect::<Value>(),
        "warnings": loaded.warnings,
    })
}

fn camera(camera: &SceneCamera) -> Value {
    match camera.projection {
        Projection::Perspective { fov_degrees } => {
            json!({ "name": camera.name, "fov": shortest(fov_degrees) })
        }
        Projection::Orthographic { half_height } => {
            json!({ "name": camera.name, "height": shortest(2.0 * half_height) })
        }
    }
}

fn joints(scene: &Scene) -> Value {
    let pose = Pose::default();
    let joint = |(index, joint): (usize, &RobotJoint)| {
        json!({
            "name": joint.name,
            "type": joint_type(joint),
            "lower": shortest(*joint.limits.start()),
            "upper": shortest(*joint.limits.end()),
            "value": shortest(pose.joint_value(scene, index)),
            "mimics": joint.mimic.map(|mimic| &scene.joints[mimic.leader].name),
        })
    };
    scene.joints.iter().enumerate().map(joint).collect()
}

fn joint_type(joint: &RobotJoint) -> &'static str {
    match joint.kind {
        JointKind::Prismatic => "prismatic",
        JointKind::Revolute if joint.limits.start().is_finite() => "revolute",
        JointKind::Revolute => "continuous",
    }
}

fn light_type(light: &Light) -> &'static str {
    match light.kind {
        LightKind::Directional => "directional",
        LightKind::Spot { .. } => "spot",
        _ => "point",
    }
}

fn light_color(light: &Light) -> String {
    hex(light.color / light.color.max_element())
}

/// The least and the greatest value under each name, in all meshes.
fn field_ranges(scene: &Scene) -> Vec<(&str, [f64; 2])> {
    let (mut ranges, mut places) = (Vec::new(), HashMap::new());
    for field in scene.meshes.iter().flat_map(|mesh| &mesh.fields) {
        let place = *places.entry(&field.name).or_insert_with(|| {
            ranges.push((&*field.name, [f64::NAN; 2]));
            ranges.len() - 1
        });
        let end = |pick: fn(f32, f32) -> f32| {
            shortest(field.values.iter().copied().fold(f32::NAN, pick)) + field.offset
        };
        let [min, max] = ranges[place].1;
        ranges[place].1 = [min.min(end(f32::min)), max.max(end(f32::max))];
    }
    ranges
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
    let [unit, square] = [1, 2].map(|power| unit_suffix(loaded.unit, power));
    let up = scene.up.name().to_uppercase();
    let mut rows = vec![("format", format!("{}, {up} up", loaded.format))];
    let amounts = [
        ("triangles", counts.triangles),
        ("lines", counts.lines),
        (
            if scene.meshes.iter().all(|mesh| mesh.points.is_empty()) { "splats" } else { "points" },
            counts.points,
        ),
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
            .map(|value| coordinate(value, bounds.size().max_element()))
            .join(", "),
    ));
    rows.extend((counts.triangles > 0).then(|| ("area", figure(analysis::area(scene)) + &square)));

    let mut list = |label, count: usize, entry: &dyn Fn(usize) -> String| {
        rows.extend((0..count.min(LISTED)).map(|index| (if index == 0 { label } else { "" }, entry(index))));
        rows.extend((count > LISTED).then(|| ("", format!("and {} more; --json lists all", count - LISTED))));
    };
    list(if loaded.format == Format::ThreeMf { "plates" } else { "scenes" }, loaded.scenes.len(), &|index| {
        let mark = if loaded.chosen_scene == Some(index) { " (this one)" } else { "" };
        format!("{}: {}{mark}", index + 1, loaded.scenes[index])
    });
    list("objects", scene.objects.len(), &|index| scene.objects[index].clone());
    let fields = field_ranges(scene);
    list("fields", fields.len(), &|index| match fields[index] {
        (name, [min, _]) if min.is_nan() => format!("{name} (no values)"),
        (name, [min, max]) if min == max => format!("{name} ({min})"),
        (name, ends @ [min, max]) => {
            format!("{name} ({})", ends.map(|end| coordinate(end, (max - min) as f32)).join(" to "))
        }
    });
    list("joints", scene.joints.len(), &|index| describe_joint(scene, &scene.joints[index]));
    let plain =
        [Material::default(), Material::white(), Material { lighting: Lighting::Unlit, ..Material::white() }];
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
    list("variants", scene.variants.len(), &|index| scene.variants[index].name.clone());
    list("cameras", scene.cameras.len(), &|index| {
        format!("{}: {}", index + 1, named(&scene.cameras[index].name))
    });
    list("lights", scene.lights.len(), &|index| {
        let light = &scene.lights[index];
        format!("{} ({}, {})", named(&light.name), light_type(light), light_color(light))
    });

    let lines = rows.into_iter().map(|(label, value)| format!("  {label:<12}{}\n", printable(value)));
    lines.fold(printable(name) + "\n", |text, line| text + &line)
}

fn named(name: &str) -> &str {
    if name.is_empty() { "unnamed" } else { name }
}

fn hex(color: glam::Vec3) -> String {
    let [r, g, b] = color.to_array().map(|channel| to_byte(to_srgb(channel)));
    format!("#{r:02x}{g:02x}{b:02x}")
}

fn describe_joint(scene: &Scene, joint: &RobotJoint) -> String {
    let limits = [joint.limits.start(), joint.limits.end()];
    let detail = match joint.mimic {
        Some(mimic) => format!(", follows {}", scene.joints[mimic.leader].name),
        None if limits[0].is_finite() => {
            format!(", {}", limits.map(|&limit| figure(limit.into())).join(" to "))
        }
        None => String::new(),
    };
    format!("{} ({}{detail})", joint.name, joint_type(joint))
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
    let traits = traits
        .into_iter()
        .filter(|it| it.0)
        .fold(hex(material.color.truncate()), |text, (_, word)| text + ", " + word);
    format!("{} ({traits})", named(&material.name))
}
