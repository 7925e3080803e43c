//! A camera that circles a model, and the view that it opens with.

use glam::{Mat3, Mat4, Vec2, Vec3};

use crate::render::{Camera, Model};

/// The share of the window that a fitted model may reach.
const FILL: f32 = 0.96;
/// Three-quarter views as (yaw, pitch), each with a weight for how pleasing it is. The later ones
/// are for long and for flat models.
const OPENING_VIEWS: [((f32, f32), f32); 6] = [
    ((35.0, 24.0), 1.0),
    ((55.0, 24.0), 0.86),
    ((35.0, 38.0), 0.76),
    ((35.0, 52.0), 0.62),
    ((-35.0, 24.0), 0.62),
    ((-55.0, 24.0), 0.6),
];
/// A long lens keeps near parts from crowding out the rest.
const FOV: f32 = 30.0;

/// A camera on a sphere around a target, in units where the model's largest side is 2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// Degrees about the vertical: 0 looks from +Z and 90 from +X.
    pub yaw: f32,
    /// Degrees above the horizon.
    pub pitch: f32,
    /// From the eye to the target.
    pub distance: f32,
    /// What it circles.
    pub target: Vec3,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Parallel projection.
    pub orthographic: bool,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { fov: FOV, ..Self::from(Camera::default()) }
    }
}

impl From<Camera> for Orbit {
    fn from(camera: Camera) -> Self {
        let back = camera.eye - camera.target;
        Self {
            yaw: back.x.atan2(back.z).to_degrees(),
            pitch: back.y.atan2(back.x.hypot(back.z)).to_degrees(),
            distance: back.length().max(Self::NEAREST),
            target: camera.target,
            fov: camera.fov_degrees,
            orthographic: camera.orthographic,
        }
    }
}

impl Orbit {
    /// The least distance: a centimetre fills the picture on a site of a kilometre.
    pub const NEAREST: f32 = 2e-5;

    /// A three-quarter view that fills a picture of this width over height, and holds the whole
    /// model at every yaw.
    pub fn framing(model: &Model, aspect: f32) -> Self {
        let outline = Outline::of(model);
        let (yaw, pitch) = outline.opening_view();
        let mut orbit = Self { yaw, pitch, ..Self::default() };
        orbit.fit(&outline, aspect, Hold::Turn);
        orbit
    }

    /// The camera at this place on the orbit.
    pub fn camera(&self) -> Camera {
        Camera {
            eye: self.target + Camera::orbit(self.yaw, self.pitch, self.distance).eye,
            target: self.target,
            fov_degrees: self.fov,
            orthographic: self.orthographic,
        }
    }

    /// Moves around the target by degrees, and stops at the poles.
    pub fn turn(&mut self, yaw: f32, pitch: f32) {
        self.yaw = (self.yaw + yaw).rem_euclid(360.0);
        self.pitch = (self.pitch + pitch).clamp(-90.0, 90.0);
    }

    /// Makes the model look `factor` times as large.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(Self::NEAREST, 1000.0);
    }

    /// Slides the model right and up the screen, in picture heights.
    pub fn pan(&mut self, by: Vec2) {
        let camera = self.camera();
        let [right, up, _] = camera.axes();
        let target = self.target - (right * by.x + up * by.y) * 2.0 * camera.half_height();
        self.target = target.clamp_length_max(1000.0);
    }

    /// Sets the distance and the target's height so that the outline fills the picture.
    pub fn fit(&mut self, outline: &Outline, aspect: f32, hold: Hold) {
        // Raising the target evens out the gaps above and below, unless the view is from overhead.
        let [top, bottom, ..] = self.sides(aspect);
        let height = (outline.reach(top, hold) - outline.reach(bottom, hold)) / (top.y - bottom.y);
        self.target = Vec3::Y * if self.pitch.abs() < 70.0 { height.clamp(-0.5, 0.5) } else { 0.0 };
        self.distance = self.nearest(outline, aspect, hold);
    }

    /// The least distance from which the outline is all in the picture.
    pub fn nearest(&self, outline: &Outline, aspect: f32, hold: Hold) -> f32 {
        let needed = |side: Vec3| outline.reach(side, hold) - side.dot(self.target);
        self.sides(aspect).map(needed).into_iter().fold(0.1, f32::max)
    }

    /// The view's top, bottom, right and left. A point is inside one while
    /// distance >= (point - target) · side.
    fn sides(&self, aspect: f32) -> [Vec3; 4] {
        let [right, up, back] = Camera::orbit(self.yaw, self.pitch, 1.0).axes();
        let slope = (self.fov.to_radians() / 2.0).tan() * FILL;
        let depth = if self.orthographic { Vec3::ZERO } else { back };
        [up, -up, right / aspect, -right / aspect].map(|out| depth + out / slope)
    }
}

/// What a fitted view has to hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hold {
    /// The model as it stands.
    Still,
    /// All that it sweeps as it spins.
    Turn,
}

/// Where a model's vertices reach, and how they spread.
#[derive(Clone, Debug)]
pub struct Outline {
    /// In camera units.
    points: Vec<Vec3>,
    /// The circles that they move on in a spin, as (radius, height).
    rings: Vec<Vec2>,
    /// The covariance of the vertices.
    spread: Mat3,
}

impl Outline {
    /// Measures a model, over all of its clips.
    pub fn of(model: &Model) -> Self {
        Self::around(&model.scene().outline(), model.to_world())
    }

    /// The outline of points in the scene's coordinates.
    pub fn around(points: &[Vec3], to_world: Mat4) -> Self {
        let square = |v: Vec3| Mat3::from_cols(v * v.x, v * v.y, v * v.z);
        let count = points.len().max(1) as f32;
        let points = points.iter().map(|&point| to_world.transform_point3(point));
        let mean = points.clone().sum::<Vec3>() / count;
        Self {
            spread: points.clone().map(|point| square(point - mean)).sum::<Mat3>() / count,
            rings: points.clone().map(ring).collect(),
            points: points.collect(),
        }
    }

    /// The greatest `point · direction`.
    pub fn reach(&self, direction: Vec3, hold: Hold) -> f32 {
        let flat = ring(direction);
        let greatest = match hold {
            Hold::Still => self.points.iter().map(|point| point.dot(direction)).reduce(f32::max),
            Hold::Turn => self.rings.iter().map(|ring| ring.dot(flat)).reduce(f32::max),
        };
        greatest.unwrap_or(direction.length())
    }

    /// The three-quarter view, as (yaw, pitch), that shows the model best.
    pub fn opening_view(&self) -> (f32, f32) {
        // The determinant of the spread across the screen is the square of an ellipse's area.
        let area = |(yaw, pitch)| {
            let [right, up, _] = Camera::orbit(yaw, pitch, 1.0).axes();
            let spread = |a: Vec3, b: Vec3| a.dot(self.spread * b);
            (spread(right, right) * spread(up, up) - spread(right, up).powi(2) + 1e-7).sqrt()
        };
        let scored = OPENING_VIEWS.into_iter().map(|(view, weight)| (view, weight * area(view)));
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(OPENING_VIEWS[0]).0
    }
}

fn ring(point: Vec3) -> Vec2 {
    Vec2::new(point.x.hypot(point.z), point.y)
}
