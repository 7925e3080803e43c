//! What surrounds the model in a frame: the ground and the section's plane.

use glam::{Vec3, Vec3Swizzles, Vec4};

use super::Settings;
use super::camera::Lens;
use super::model::Model;
use crate::color::linear_rgb;
use crate::scene::Scene;

pub struct Stage {
    /// The world height of the model's lowest point.
    pub floor: f32,
    pub ground_radius: f32,
    /// The section's plane in view space; zero if there is none.
    pub cut: Vec4,
    pub cap_color: Vec3,
    /// Each of these planes, if the camera is on its visible side.
    pub ground: Option<Vec3>,
    pub cap: Option<Vec3>,
}

impl Stage {
    pub fn new(model: &Model, settings: &Settings, lens: &Lens) -> Self {
        let half_size = model.half_size();
        let facing = |plane: Vec4| (plane.dot(lens.eye()) > 0.0).then(|| lens.plane_closeness(plane));
        let cut = settings.section.map_or(Vec4::ZERO, |section| {
            (lens.world_to_view * model.to_world()).inverse().transpose() * section.plane(&model.bounds())
        });
        // Just below the model, so that a flat base wins the depth test.
        let ground = lens.world_to_view.inverse().transpose() * Vec3::Y.extend(half_size.y + 0.002);
        Self {
            floor: -half_size.y,
            ground_radius: half_size.xz().length() * 1.5 + half_size.y + 0.3,
            cut,
            cap_color: settings.section.map_or(Vec3::ZERO, |_| contrasting(model.scene())),
            ground: facing(ground).filter(|_| settings.ground && !settings.view.is_data()),
            cap: facing(-cut),
        }
    }
}

/// Red, unless a colour of the model is too like it.
fn contrasting(scene: &Scene) -> Vec3 {
    const CHOICES: [Vec3; 3] =
        [Vec3::new(0.95, 0.13, 0.2), Vec3::new(0.05, 0.8, 0.75), Vec3::new(0.95, 0.8, 0.05)];
    let is_unlike = |choice: &Vec3| {
        scene.meshes.iter().all(|mesh| {
            let some = mesh.colors.iter().step_by(mesh.colors.len() / 16 + 1);
            let tints = some.map(|&[red, green, blue, _]| linear_rgb([red, green, blue]));
            let base = scene.materials[mesh.material].color.truncate();
            tints.chain([Vec3::ONE]).all(|tint| (base * tint).distance(*choice) > 0.45)
        })
    };
    CHOICES.into_iter().find(is_unlike).unwrap_or(CHOICES[0])
}
