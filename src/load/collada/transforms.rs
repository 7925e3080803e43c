//! The steps that make up a COLLADA node's transform.

use glam::{Mat4, Vec3};

use super::controllers::matrix;
use super::document::{ElementRef, floats_at};

#[derive(Clone)]
pub(super) struct TransformStep<'a> {
    pub kind: &'a str,
    /// The name by which animations know it.
    pub sid: &'a str,
    pub numbers: [f32; 16],
}

pub(super) fn steps(node: ElementRef<'_>) -> Vec<TransformStep<'_>> {
    let is_step =
        |child: &ElementRef| matches!(&*child.name, "matrix" | "translate" | "rotate" | "scale" | "lookat");
    let step = |child| {
        let numbers = floats_at(child, "");
        let numbers = std::array::from_fn(|place| numbers.get(place).copied().unwrap_or(0.0));
        TransformStep { kind: &child.name, sid: child.attribute("sid").unwrap_or_default(), numbers }
    };
    node.children.iter().filter(is_step).map(step).collect()
}

pub(super) fn product(steps: &[TransformStep]) -> Mat4 {
    let single = |step: &TransformStep| {
        let [first, second, third] = [0, 3, 6].map(|place| Vec3::from_slice(&step.numbers[place..]));
        match step.kind {
            "translate" => Mat4::from_translation(first),
            "scale" => Mat4::from_scale(first),
            "rotate" => first
                .try_normalize()
                .map_or(Mat4::IDENTITY, |axis| Mat4::from_axis_angle(axis, second.x.to_radians())),
            "lookat" => {
                let back = (first - second).normalize_or(Vec3::Z);
                let right = third.cross(back).normalize_or(Vec3::X);
                Mat4::from_cols(
                    right.extend(0.0),
                    back.cross(right).extend(0.0),
                    back.extend(0.0),
                    first.extend(1.0),
                )
            }
            _ => matrix(&step.numbers),
        }
    };
    steps.iter().map(single).product()
}
