//! Between the scene's coordinates and the screen, for marks and their labels.

use glam::{Mat4, Vec2, Vec3};
use rastty::{Camera, Mark, Model};

/// One frame's view. Screen positions run from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Projector {
    pub camera: Camera,
    pub aspect: f32,
    pub to_world: Mat4,
    /// The width of a thin line, in pixels.
    pub line_width: f32,
}

impl Projector {
    pub fn new(model: &Model, camera: Camera, aspect: f32, pixel_rows: usize) -> Self {
        Self {
            camera,
            aspect,
            to_world: model.to_world(),
            line_width: (pixel_rows as f32 / 200.0).sqrt().max(1.0),
        }
    }

    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        self.camera.project(self.to_world.transform_point3(point), self.aspect)
    }

    /// The point under a screen position, as far away as the target.
    pub fn unproject(&self, at: Vec2) -> Vec3 {
        let [right, up, _] = self.camera.axes();
        let offset = (at * 2.0 - 1.0) * Vec2::new(self.aspect, -1.0) * self.camera.half_height();
        self.to_scene(self.camera.target + right * offset.x + up * offset.y - self.to_world.w_axis.truncate())
    }

    /// The line of sight through a screen position: a point on it, and its unit direction.
    pub fn ray(&self, at: Vec2) -> (Vec3, Vec3) {
        let [right, up, back] = self.camera.axes();
        let slope =
            if self.camera.orthographic { 0.0 } else { (self.camera.fov_degrees.to_radians() / 2.0).tan() };
        let offset = (at * 2.0 - 1.0) * Vec2::new(self.aspect, -1.0) * slope;
        (
            self.unproject(at),
            self.to_scene((right * offset.x + up * offset.y - back).normalize() * self.scale()),
        )
    }

    /// The height of the view at the target, in the scene's units.
    pub fn height(&self) -> f32 {
        2.0 * self.camera.half_height() / self.scale()
    }

    /// A vector in camera units, in the scene's coordinates.
    pub fn to_scene(self, vector: Vec3) -> Vec3 {
        // The matrix only turns and scales evenly, so this inverts it without cubing the scale.
        self.to_world.transpose().transform_vector3(vector / self.scale()) / self.scale()
    }

    /// Camera units in one of the file's.
    pub fn scale(&self) -> f32 {
        // The axes are only exchanged, so this is a length that cannot overflow.
        self.to_world.x_axis.abs().max_element()
    }

    /// A thin line that shows through the model.
    pub fn line(&self, ends: [Vec3; 2], color: [u8; 3]) -> Mark {
        Mark { ends, color, width: self.line_width, on_top: true }
    }
}
