//! A file's description for people.

use rastty::analysis;
use rastty::load::{Format, Loaded, printable};
use rastty::scene::{Alpha, Lighting, Material, RobotJoint, Scene};

use super::values::{field_ranges, hex, joint_type, light_color, light_type, short};
use crate::options::choices::Choice;
use crate::ui::numbers::{coordinate, figure, unit_suffix};

/// The most entries of one list that are printed for people.
const LISTED: usize = 16;

pub fn describe(name: &str, loaded: &Loaded) -> String {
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
