//! A file's description for programs.

use rastty::analysis;
use rastty::load::Loaded;
use rastty::scene::{Material, Pose, Projection, RobotJoint, Scene, SceneCamera};
use serde_json::{Value, json};

use super::values::{field_ranges, hex, joint_type, light_color, light_type, short, shortest};
use crate::options::choices::Choice;

pub fn facts(name: &str, loaded: &Loaded) -> Value {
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
