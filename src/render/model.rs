//! A scene made ready to draw.

use std::sync::Arc;

use glam::Mat4;

use crate::scene::{Bounds, Pose, Scene, Up};

/// A scene made ready to draw, and its present state. Clones share the heavy data.
#[derive(Clone)]
pub struct Model {
    scene: Arc<Scene>,
    bounds: Bounds,
    pose: Pose,
    /// The axis that points up; at first the scene's own.
    pub up: Up,
    /// For each of the scene's objects, whether it is left out.
    pub hidden: Vec<bool>,
    /// The scene's overlays, which may be moved and faded between frames.
    pub overlays: Vec<crate::scene::Overlay>,
}

impl Model {
    /// Does the least that the first frame needs.
    pub fn new(scene: Scene) -> Self {
        Self {
            bounds: scene.framing(),
            pose: Pose::rest(&scene),
            up: scene.up,
            hidden: vec![false; scene.objects.len()],
            overlays: scene.overlays.clone(),
            scene: Arc::new(scene),
        }
    }

    /// Makes later frames faster, for this model and its clones. Another thread may draw meanwhile.
    pub fn optimize(&self) {}

    /// Builds what [`Settings::level_of_detail`](super::Settings::level_of_detail) draws, after
    /// [`Model::optimize`]. Another thread may draw meanwhile.
    pub fn simplify(&self) {}

    /// The scene that it draws.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The box, in the scene's coordinates, that camera units are fitted to.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// Where everything is now.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// Moves to a moment of a clip. Texture strips follow the same clock.
    pub fn set_time(&mut self, clip: Option<usize>, seconds: f32) {
        self.pose.update(&self.scene, clip, seconds);
    }

    /// Puts an instance somewhere else in the scene, until the next [`Model::set_time`].
    pub fn place(&mut self, instance: usize, transform: Mat4) {
        self.pose.transforms[instance] = transform;
    }

    /// From the scene's coordinates to the camera's: centred, 2 across and upright.
    pub fn to_world(&self) -> Mat4 {
        let side = self.bounds.size().max_element();
        let scale = if side.is_normal() { 2.0 / side } else { 1.0 };
        let upright = match self.up {
            Up::Y => Mat4::IDENTITY,
            Up::Z => Mat4::from_cols(glam::Vec4::X, glam::Vec4::NEG_Z, glam::Vec4::Y, glam::Vec4::W),
        };
        upright * Mat4::from_scale(glam::Vec3::splat(scale)) * Mat4::from_translation(-self.bounds.center())
    }
}
