//! What the text and the JSON both state.

use std::collections::HashMap;

use rastty::color::{to_byte, to_srgb};
use rastty::scene::{JointKind, Light, LightKind, RobotJoint, Scene};

pub fn joint_type(joint: &RobotJoint) -> &'static str {
    match joint.kind {
        JointKind::Prismatic => "prismatic",
        JointKind::Revolute if joint.limits.start().is_finite() => "revolute",
        JointKind::Revolute => "continuous",
    }
}

pub fn light_type(light: &Light) -> &'static str {
    match light.kind {
        LightKind::Directional => "directional",
        LightKind::Spot { .. } => "spot",
        _ => "point",
    }
}

pub fn light_color(light: &Light) -> String {
    hex(light.color / light.color.max_element())
}

/// The least and the greatest value under each name, in all meshes.
pub fn field_ranges(scene: &Scene) -> Vec<(&str, [f64; 2])> {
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
pub fn shortest(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}

pub fn short(vector: glam::Vec3) -> glam::DVec3 {
    vector.to_array().map(shortest).into()
}

pub fn hex(color: glam::Vec3) -> String {
    let [r, g, b] = color.to_array().map(|channel| to_byte(to_srgb(channel)));
    format!("#{r:02x}{g:02x}{b:02x}")
}
