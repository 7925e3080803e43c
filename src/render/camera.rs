//! From the world to the screen.

use glam::{Mat4, Vec2, Vec3, Vec4};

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

    /// The unit vectors right, up and back.
    pub fn axes(&self) -> [Vec3; 3] {
        let back = (self.eye - self.target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        [right, back.cross(right), back]
    }

    /// Half the height of the view at the target.
    pub fn half_height(&self) -> f32 {
        self.eye.distance(self.target) * (self.fov_degrees.to_radians() / 2.0).tan()
    }

    /// Where a point lands on a screen that runs from 0 to 1, or `None` behind the camera.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let clip = self.to_screen(Vec2::ONE, aspect) * point.extend(1.0);
        (clip.w >= Self::NEAR).then(|| Vec2::new(clip.x, clip.y) / clip.w)
    }

    /// The one matrix of a frame. After the division by w, x and y count samples from the top
    /// left, and z is the *closeness* that the depth buffer keeps.
    ///
    /// Closeness has to be linear across the screen, positive, and larger when nearer. In
    /// perspective that is 1/w. In parallel projection w is 1, and plain height over a far plane
    /// serves.
    pub(super) fn to_screen(self, samples: Vec2, aspect: f32) -> Mat4 {
        let [right, up, back] = self.axes();
        let from_eye = |axis: Vec3| axis.extend(-axis.dot(self.eye));
        let (z, w, half_height) = if self.orthographic {
            (back.extend(Self::ORTHOGRAPHIC_REACH), Vec4::W, self.half_height())
        } else {
            (Vec4::W, from_eye(-back), (self.fov_degrees.to_radians() / 2.0).tan())
        };
        let x = (w + from_eye(right) / (half_height * aspect)) * samples.x / 2.0;
        let y = (w - from_eye(up) / half_height) * samples.y / 2.0;
        Mat4::from_cols(x, y, z, w).transpose()
    }

    /// How far behind the origin a parallel projection sees.
    const ORTHOGRAPHIC_REACH: f32 = 8.0;
}
