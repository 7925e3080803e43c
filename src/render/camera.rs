//! From the world to the screen.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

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
    /// Nothing nearer than this is drawn in perspective.
    pub const NEAR: f32 = 0.001;

    /// Looks at the origin. Yaw 0 is from +Z and yaw 90 from +X; positive pitch is from above.
    pub fn orbit(yaw_degrees: f32, pitch_degrees: f32, distance: f32) -> Self {
        // Stopping short of the poles keeps the yaw in the direction of view.
        let (yaw, pitch) = (yaw_degrees.to_radians(), pitch_degrees.clamp(-89.99, 89.99).to_radians());
        let back = Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), yaw.cos() * pitch.cos());
        Self { eye: back * distance, target: Vec3::ZERO, fov_degrees: 35.0, orthographic: false }
    }

    /// The nearest camera whose numbers the pipeline can work with.
    pub(super) fn tamed(&self) -> Self {
        const FARTHEST: f32 = 1e6;
        let tame = |point: Vec3| point.map(|value| within(value, -FARTHEST, FARTHEST));
        let fov_degrees = within(self.fov_degrees, 0.01, 179.0);
        Self { eye: tame(self.eye), target: tame(self.target), fov_degrees, ..*self }
    }

    /// The unit vectors right, up and back.
    pub fn axes(&self) -> [Vec3; 3] {
        let back = (self.eye - self.target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        [right, back.cross(right), back]
    }

    /// Half the height of the view at the target.
    pub fn half_height(&self) -> f32 {
        self.eye.distance(self.target).max(Self::NEAR) * (self.fov_degrees.to_radians() / 2.0).tan()
    }

    /// Where a point lands on a screen that runs from 0 to 1, or `None` behind the camera.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let lens = Lens::new(self, UVec2::ONE, aspect);
        let clip = lens.world_to_screen * point.extend(1.0);
        (clip.w >= Self::NEAR).then(|| Vec2::new(clip.x, clip.y) / clip.w + 0.5)
    }
}

/// Clamps, and turns a NaN into `low`.
pub(super) fn within(value: f32, low: f32, high: f32) -> f32 {
    if value >= low { value.min(high) } else { low }
}

/// A camera over a grid of samples.
///
/// In *view space* the eye is at the origin and looks along -z. On the *screen*, x and y count
/// samples from the top left, whose centres are the whole numbers, and z is the *closeness* that
/// the depth buffer keeps. Closeness has to be linear across the screen, positive, and larger when
/// nearer. In perspective that is 1/w. In parallel projection w is 1, and the height over a far
/// plane serves.
#[derive(Clone, Copy, Default)]
pub(super) struct Lens {
    pub size: UVec2,
    pub orthographic: bool,
    pub world_to_view: Mat4,
    /// The one combined matrix of a frame.
    pub world_to_screen: Mat4,
    /// The view-space x and y of the first sample, where w is 1.
    pub corner: Vec2,
    /// What a step of one sample adds to that.
    pub step: Vec2,
    /// In parallel projection, closeness at the eye.
    pub eye_closeness: f32,
    /// The width of a sample at the model, in camera units.
    pub sample_width: f32,
}

impl Lens {
    /// How far behind the origin a parallel projection sees.
    const REACH: f32 = 8.0;

    pub fn new(camera: &Camera, size: UVec2, aspect: f32) -> Self {
        let [right, up, back] = camera.axes();
        let from_eye = |axis: Vec3| axis.extend(-axis.dot(camera.eye));
        let world_to_view =
            Mat4::from_cols(from_eye(right), from_eye(up), from_eye(back), Vec4::W).transpose();

        let eye_closeness = back.dot(camera.eye) + Self::REACH;
        let (z, w, half_height) = if camera.orthographic {
            (Vec4::new(0.0, 0.0, 1.0, eye_closeness), Vec4::W, camera.half_height())
        } else {
            (Vec4::W, Vec4::NEG_Z, (camera.fov_degrees.to_radians() / 2.0).tan())
        };
        let step = Vec2::new(aspect, -1.0) * 2.0 * half_height / size.as_vec2();
        let middle = (size.as_vec2() - 1.0) / 2.0;
        let (x, y) = (Vec4::X / step.x + w * middle.x, Vec4::Y / step.y + w * middle.y);
        let view_to_screen = Mat4::from_cols(x, y, z, w).transpose();
        Self {
            size,
            orthographic: camera.orthographic,
            world_to_view,
            world_to_screen: view_to_screen * world_to_view,
            corner: -middle * step,
            step,
            eye_closeness,
            sample_width: 2.0 * camera.half_height() * aspect / size.x as f32,
        }
    }

    /// A sample's width over its height.
    pub fn sample_aspect(&self) -> f32 {
        -self.step.x / self.step.y
    }

    /// How far in front of the eye something of this closeness lies.
    pub fn distance(&self, closeness: f32) -> f32 {
        if self.orthographic { self.eye_closeness - closeness } else { closeness.recip() }
    }

    /// From the screen back to view space.
    pub fn unproject(&self, sample: Vec2, closeness: f32) -> Vec3 {
        let distance = self.distance(closeness);
        ((self.corner + sample * self.step) * if self.orthographic { 1.0 } else { distance })
            .extend(-distance)
    }

    /// A plane of view space, (normal, offset), as closeness = a·x + b·y + c on the screen.
    pub fn plane_closeness(&self, plane: Vec4) -> Vec3 {
        let normal = Vec2::new(plane.x, plane.y);
        let sideways = (normal * self.step).extend(normal.dot(self.corner));
        if self.orthographic {
            (sideways + Vec3::Z * (plane.w - plane.z * self.eye_closeness)) / -plane.z
        } else {
            (sideways - Vec3::Z * plane.z) / -plane.w
        }
    }

    /// The eye in view space: a point, or in parallel projection a direction.
    pub fn eye(&self) -> Vec4 {
        if self.orthographic { Vec4::Z } else { Vec4::W }
    }
}
