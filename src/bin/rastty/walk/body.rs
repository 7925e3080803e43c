//! Where the player is and how that changes in one step. Lengths are in camera units.

use glam::{Quat, Vec2, Vec3};
use rastty::Camera;

/// How often the world moves on, however often it is drawn.
pub const STEPS_PER_SECOND: u32 = 60;
/// Degrees a second, sideways and up.
const TURN_SPEED: Vec2 = Vec2::new(95.0, 60.0);
/// The share of a change of speed that one step makes.
const ACCELERATION: f32 = 0.2;
const STEEPEST: f32 = 85.0;

/// How hard the player pushes, each part from -1 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Push {
    /// Right, up and forward.
    pub travel: Vec3,
    /// Right and up.
    pub turn: Vec2,
}

/// A place and a direction of view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stance {
    pub eye: Vec3,
    /// Degrees right of -Z, and above the horizon.
    pub gaze: Vec2,
}

impl Stance {
    pub fn looking(eye: Vec3, target: Vec3) -> Self {
        let ahead = (target - eye).normalize_or(Vec3::NEG_Z);
        let gaze = Vec2::new(ahead.x.atan2(-ahead.z), ahead.y.asin()).map(f32::to_degrees);
        Self { eye, gaze: Vec2::ZERO }.turned(gaze)
    }

    pub fn ahead(&self) -> Vec3 {
        let (yaw, pitch) = (self.gaze.x.to_radians(), self.gaze.y.to_radians());
        Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), -yaw.cos() * pitch.cos())
    }

    pub fn camera(&self, fov_degrees: f32) -> Camera {
        Camera { eye: self.eye, target: self.eye + self.ahead(), fov_degrees, orthographic: false }
    }

    /// Carried about the vertical through the origin, to its right if it faces that.
    pub fn circled(self, degrees: f32) -> Self {
        let eye = Quat::from_rotation_y(degrees.to_radians()) * self.eye;
        Self { eye, ..self }.turned(Vec2::new(-degrees, 0.0))
    }

    fn turned(self, by: Vec2) -> Self {
        let gaze = self.gaze + by;
        Self { gaze: gaze.with_y(gaze.y.clamp(-STEEPEST, STEEPEST)), ..self }
    }
}

/// A stance with momentum.
#[derive(Clone, Copy, Debug, Default)]
pub struct Avatar {
    pub stance: Stance,
    /// A step ago.
    before: Stance,
    /// The push, smoothed.
    pace: Push,
}

impl Avatar {
    pub fn at(stance: Stance) -> Self {
        Self { stance, before: stance, pace: Push::default() }
    }

    /// One step at `speed` units a second. A body that does not fly keeps its height.
    pub fn step(&mut self, push: Push, speed: f32, flies: bool) {
        // Whole turns are dropped here, where no frame lies between the two values.
        self.stance.gaze.x %= 360.0;
        self.before = self.stance;
        let Push { travel, turn } = &mut self.pace;
        *travel = travel.lerp(push.travel.clamp_length_max(1.0), ACCELERATION);
        *turn = turn.lerp(push.turn, 1.5 * ACCELERATION);
        if push == Push::default() && travel.length().max(turn.length()) < 0.01 {
            self.pace = push;
        }
        let seconds = (STEPS_PER_SECOND as f32).recip();
        self.stance = self.stance.turned(self.pace.turn * TURN_SPEED * seconds);
        let (ahead, travel) = (self.stance.ahead(), self.pace.travel);
        let level = ahead.with_y(0.0).normalize();
        let onward = if flies { ahead * travel.z + Vec3::Y * travel.y } else { level * travel.z };
        self.stance.eye += (onward + level.cross(Vec3::Y) * travel.x) * speed * seconds;
    }

    /// Turns at once, as the mouse does.
    pub fn look(&mut self, degrees: Vec2) {
        (self.stance, self.before) = (self.stance.turned(degrees), self.before.turned(degrees));
    }

    pub fn is_moving(&self) -> bool {
        self.stance != self.before
    }

    /// The stance part of the way through the last step. Frames do not keep time with steps, and
    /// without this some would show two and some none.
    pub fn seen(&self, share: f32) -> Stance {
        let Self { before, stance, .. } = self;
        Stance { eye: before.eye.lerp(stance.eye, share), gaze: before.gaze.lerp(stance.gaze, share) }
    }
}
