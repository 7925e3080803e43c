//! Where a picture is taken from.

use glam::Vec3;

/// A look-at camera with +Y up, in units where the model's box is centred and 2 across.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where it stands.
    pub eye: Vec3,
    /// What it looks at.
    pub target: Vec3,
    /// The vertical field of view.
    pub fov_degrees: f32,
    /// Parallel projection, at the scale that perspective has at the target.
    pub orthographic: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self::orbit(35.0, 20.0, 5.0)
    }
}

impl Camera {
    /// The farthest that the near plane stands from the eye; see [`Camera::near`].
    pub const NEAR: f32 = 0.001;
    /// The least distance from the eye to the target that 32-bit numbers can draw.
    pub const CLOSEST: f32 = 4e-6;

    /// Looks at the origin. Yaw 0 is from +Z and yaw 90 from +X; positive pitch is from above.
    pub fn orbit(yaw_degrees: f32, pitch_degrees: f32, distance: f32) -> Self {
        // Stopping short of the poles keeps the yaw in the direction of view.
        let (yaw, pitch) = (yaw_degrees.to_radians(), pitch_degrees.clamp(-89.99, 89.99).to_radians());
        let back = Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
        Self { eye: back * distance, target: Vec3::ZERO, fov_degrees: 35.0, orthographic: false }
    }

    /// The nearest camera whose numbers the pipeline can work with.
    pub(in crate::render) fn sanitized(&self) -> Self {
        const FARTHEST: f32 = 1e6;
        let clamp = |point: Vec3| point.map(|value| within(value, -FARTHEST, FARTHEST));
        let fov_degrees = within(self.fov_degrees, 0.01, 179.0);
        Self { eye: clamp(self.eye), target: clamp(self.target), fov_degrees, ..*self }
    }

    /// Nothing nearer than this is drawn in perspective. It shrinks as the eye nears the target, so
    /// that a small part of a large scene can fill the screen.
    pub fn near(&self) -> f32 {
        within(self.eye.distance(self.target) / 32.0, Self::CLOSEST / 4.0, Self::NEAR)
    }

    /// The unit vectors right, up and back.
    pub fn axes(&self) -> [Vec3; 3] {
        let back = (self.eye - self.target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        [right, back.cross(right), back]
    }

    /// Half the height of the view at the target.
    pub fn half_height(&self) -> f32 {
        self.eye.distance(self.target).max(Self::CLOSEST) * (self.fov_degrees.to_radians() / 2.0).tan()
    }
}

/// Clamps, and turns a NaN into `low`.
pub fn within(value: f32, low: f32, high: f32) -> f32 {
    if value >= low { value.min(high) } else { low }
}
