//! From the world to the screen, by three matrices: `viewport * perspective * look_at`.
//!
//! | Space | Axes |
//! |---|---|
//! | World | The model is centred and 2 across, with +Y up |
//! | View | The eye is at the origin and looks along -z |
//! | Clip | Once divided by w, x and y run from -1 to 1 across the picture |
//! | Screen | x and y count samples from the top left, whose centres are the whole numbers |
//!
//! Depth is *reversed*: larger is nearer, and 0 is nothing. In perspective it is 1/w, which is linear
//! across the screen and spends a float's precision evenly (Upchurch and Desbrun, "Tightening the
//! Precision of Perspective Rendering", 2012).

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use super::camera::Camera;

fn from_rows(x: Vec4, y: Vec4, z: Vec4, w: Vec4) -> Mat4 {
    Mat4::from_cols(x, y, z, w).transpose()
}

/// From the world to view space.
///
/// A point's coordinate along one of the camera's axes is axis · (point - eye), so each axis is a
/// row, with -axis · eye as its offset.
#[inline]
pub fn look_at(camera: &Camera) -> Mat4 {
    let [right, up, back] = camera.axes().map(|axis| axis.extend(-axis.dot(camera.eye)));
    from_rows(right, up, back, Vec4::W)
}

/// From view space to clip space, for a vertical field of view and a width over height.
///
/// At a distance w = -z, the picture reaches w·tan(fov/2) up from its middle. So y/tan(fov/2),
/// divided by w, runs from -1 to 1. The third row is the constant 1, which that division turns into
/// the depth 1/w.
#[inline]
pub fn perspective(fov_degrees: f32, aspect: f32) -> Mat4 {
    let slope = (fov_degrees.to_radians() / 2.0).tan();
    from_rows(Vec4::X / (slope * aspect), Vec4::Y / slope, Vec4::W, Vec4::NEG_Z)
}

/// The same in parallel projection. Here w is 1, and depth is the height over a far plane that
/// stands `far` in front of the eye.
#[inline]
pub fn orthographic(half_height: f32, aspect: f32, far: f32) -> Mat4 {
    from_rows(Vec4::X / (half_height * aspect), Vec4::Y / half_height, Vec4::new(0.0, 0.0, 1.0, far), Vec4::W)
}

/// From clip space to a screen of so many samples.
///
/// It stretches -1..1 to the screen's width, which runs from -1/2 to width - 1/2, and likewise the
/// height, turned over since rows run down. The offsets are multiples of w, to survive the division.
#[inline]
pub fn viewport(size: UVec2) -> Mat4 {
    let half = size.as_vec2() / 2.0;
    let middle = half - 0.5;
    from_rows(Vec4::new(half.x, 0.0, 0.0, middle.x), Vec4::new(0.0, -half.y, 0.0, middle.y), Vec4::Z, Vec4::W)
}

/// A camera over a grid of samples.
#[derive(Clone, Copy, Default)]
pub struct ViewProjection {
    pub size: UVec2,
    pub orthographic: bool,
    /// The least w that is drawn.
    pub near: f32,
    pub world_to_view: Mat4,
    pub world_to_screen: Mat4,
    /// The view-space x and y of the first sample, where w is 1.
    pub corner: Vec2,
    /// What a step of one sample adds to that.
    pub step: Vec2,
    /// In parallel projection, the depth at the eye.
    pub eye_depth: f32,
    /// The width of a sample at the camera's target, in the world's units.
    pub sample_width: f32,
}

impl ViewProjection {
    /// How far behind the origin a parallel projection sees.
    const REACH: f32 = 8.0;

    pub fn new(camera: &Camera, size: UVec2, aspect: f32) -> Self {
        let world_to_view = look_at(camera);
        let eye_depth = Self::REACH - world_to_view.w_axis.z;
        let projection = if camera.orthographic {
            orthographic(camera.half_height(), aspect, eye_depth)
        } else {
            perspective(camera.fov_degrees, aspect)
        };
        let view_to_screen = viewport(size) * projection;
        let step = Vec2::new(view_to_screen.x_axis.x, view_to_screen.y_axis.y).recip();
        Self {
            size,
            orthographic: camera.orthographic,
            near: camera.near(),
            world_to_view,
            world_to_screen: view_to_screen * world_to_view,
            corner: -(size.as_vec2() - 1.0) / 2.0 * step,
            step,
            eye_depth,
            sample_width: 2.0 * camera.half_height() * aspect / size.x as f32,
        }
    }

    /// A sample's width over its height.
    pub fn sample_aspect(&self) -> f32 {
        -self.step.x / self.step.y
    }

    /// How far in front of the eye something of this depth lies.
    pub fn distance(&self, depth: f32) -> f32 {
        if self.orthographic { self.eye_depth - depth } else { depth.recip() }
    }

    /// From the screen back to view space.
    pub fn unproject(&self, sample: Vec2, depth: f32) -> Vec3 {
        let distance = self.distance(depth);
        let w = if self.orthographic { 1.0 } else { distance };
        ((self.corner + sample * self.step) * w).extend(-distance)
    }

    /// A plane of view space, (normal, offset), as depth = a·x + b·y + c on the screen; `None` if
    /// the eye is behind it.
    pub fn plane_depth(&self, plane: Vec4) -> Option<Vec3> {
        let normal = Vec2::new(plane.x, plane.y);
        let sideways = (normal * self.step).extend(normal.dot(self.corner));
        (plane.dot(self.eye()) > 0.0).then(|| match self.orthographic {
            true => (sideways + Vec3::Z * (plane.w - plane.z * self.eye_depth)) / -plane.z,
            false => (sideways - Vec3::Z * plane.z) / -plane.w,
        })
    }

    /// The eye in view space: a point, or in parallel projection a direction.
    pub fn eye(&self) -> Vec4 {
        if self.orthographic { Vec4::Z } else { Vec4::W }
    }
}

impl Camera {
    /// Where a point lands on a screen that runs from 0 to 1, or `None` behind the camera.
    pub fn project(&self, point: Vec3, aspect: f32) -> Option<Vec2> {
        let clip = ViewProjection::new(self, UVec2::ONE, aspect).world_to_screen * point.extend(1.0);
        (clip.w >= self.near()).then(|| Vec2::new(clip.x, clip.y) / clip.w + 0.5)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn look_at_measures_from_the_eye_along_the_cameras_axes() {
        // From +X, the world's -Z is to the right, and the origin is 4 ahead.
        let camera = Camera { eye: Vec3::X * 4.0, ..Camera::default() };
        assert_eq!(look_at(&camera).transform_point3(Vec3::new(0.0, 1.0, -2.0)), Vec3::new(2.0, 1.0, -4.0));
    }

    #[test]
    fn perspective_puts_the_corner_of_the_view_at_one_and_keeps_one_over_w() {
        // At 90 degrees and 4 away, a picture twice as wide as high reaches 8 right and 4 up.
        let corner = perspective(90.0, 2.0).project_point3(Vec3::new(8.0, 4.0, -4.0));
        assert!(corner.abs_diff_eq(Vec3::new(1.0, 1.0, 0.25), 1e-6));
    }

    #[test]
    fn orthographic_keeps_sizes_and_measures_depth_from_the_far_plane() {
        let point = orthographic(2.0, 1.0, 10.0).project_point3(Vec3::new(1.0, 2.0, -4.0));
        assert_eq!(point, Vec3::new(0.5, 1.0, 6.0));
    }

    #[test]
    fn the_viewport_puts_sample_centres_at_whole_numbers() {
        let to_screen = |x, y| viewport(UVec2::new(8, 4)).project_point3(Vec3::new(x, y, 0.0)).truncate();
        assert_eq!([to_screen(-1.0, 1.0), to_screen(1.0, -1.0)], [Vec2::splat(-0.5), Vec2::new(7.5, 3.5)]);
    }
}
