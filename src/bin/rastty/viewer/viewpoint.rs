//! Where the camera starts, and how it follows keys, the mouse and the window.

use glam::{FloatExt, Vec2, Vec3};

use super::keys::CameraAction;
use rastty::Camera;
use rastty::{Hold, Orbit, Outline};

/// Divides 45, so that keys reach the diagonals.
const TURN_STEP: f32 = 7.5;
/// In picture heights.
const PAN_STEP: f32 = 0.05;
pub const ZOOM_STEP: f32 = 1.12;
/// The degrees of turn over which the camera backs off from a close fit.
const BACK_OFF: f32 = 45.0;

/// The parts of the opening view that the user has fixed. The rest is fitted to the model.
#[derive(Clone, Copy, Debug, Default)]
pub struct Home {
    pub yaw: Option<f32>,
    pub pitch: Option<f32>,
    pub distance: Option<f32>,
    pub eye: Option<Vec3>,
    pub target: Option<Vec3>,
    pub fov: Option<f32>,
    pub orthographic: bool,
}

/// An orbit that keeps the model fitted to the window until the user zooms or pans.
///
/// A still model is fitted closely. Turned away from that view, it gets the room for a whole turn.
#[derive(Clone, Debug)]
pub struct Viewpoint {
    home: Home,
    outline: Outline,
    orbit: Orbit,
    /// The yaw and the pitch that the fit is made for.
    fitted: Option<(f32, f32)>,
    /// What the fit holds at that yaw and pitch.
    hold: Hold,
    aspect: f32,
}

impl Viewpoint {
    pub fn new(home: Home, outline: Outline) -> Self {
        let mut viewpoint =
            Self { home, outline, orbit: Orbit::default(), fitted: None, hold: Hold::Still, aspect: 1.0 };
        viewpoint.reset();
        viewpoint
    }

    pub fn camera(&self) -> Camera {
        self.orbit.camera()
    }

    /// How far the model reaches from the middle of the view, `across` it or else along its height.
    pub fn radius(&self, across: bool) -> f32 {
        let direction = self.camera().axes()[usize::from(!across)];
        self.outline.reach(direction, Hold::Still).midpoint(self.outline.reach(-direction, Hold::Still))
    }

    /// Takes a camera that something else steers.
    pub fn place(&mut self, camera: Camera) {
        (self.orbit, self.fitted) = (camera.into(), None);
    }

    /// Follows the picture's width over its height.
    pub fn set_aspect(&mut self, aspect: f32) {
        if std::mem::replace(&mut self.aspect, aspect) != aspect {
            self.refit();
        }
    }

    /// Follows a model that has changed shape.
    pub fn set_outline(&mut self, outline: Outline) {
        self.outline = outline;
        self.refit();
    }

    pub fn apply(&mut self, action: CameraAction) {
        let steps = |right: i8, up: i8| Vec2::new(right.into(), up.into());
        match action {
            CameraAction::Turn(right, up) => self.turn(steps(right, up) * TURN_STEP),
            CameraAction::Pan(right, up) => self.pan(steps(right, up) * PAN_STEP),
            CameraAction::Zoom(by) => self.zoom(ZOOM_STEP.powi(by.into())),
            CameraAction::Face(yaw, pitch) => {
                (self.orbit.yaw, self.orbit.pitch) = (yaw, pitch);
                (self.fitted, self.hold) = (self.fitted.and(Some((yaw, pitch))), Hold::Still);
                self.refit();
            }
            CameraAction::Projection => {
                self.orbit.orthographic ^= true;
                self.refit();
            }
            CameraAction::Reset => self.reset(),
        }
    }

    /// Turns the model's near side right and up, in degrees.
    pub fn turn(&mut self, by: Vec2) {
        self.orbit.turn(-by.x, -by.y);
        if self.hold == Hold::Still {
            self.refit();
        }
    }

    /// Goes on with a spin, by degrees. Once it has backed off, the camera stays there.
    pub fn spin(&mut self, degrees: f32) {
        self.turn(Vec2::NEG_X * degrees);
        if self.hold == Hold::Still && self.backed_off() == 1.0 {
            self.hold = Hold::Turn;
        }
    }

    /// Backs off at once.
    pub fn make_room_to_spin(&mut self) {
        self.hold = Hold::Turn;
        self.refit();
    }

    /// Slides the model right and up, in picture heights.
    pub fn pan(&mut self, by: Vec2) {
        self.fitted = None;
        self.orbit.pan(by);
    }

    pub fn zoom(&mut self, factor: f32) {
        self.fitted = None;
        self.orbit.zoom(factor);
    }

    /// Orbits around a point from now on, at the scale that it is seen at now.
    pub fn center_on(&mut self, point: Vec3) {
        let camera = self.camera();
        self.fitted = None;
        self.orbit.target = point;
        if !camera.orthographic {
            self.orbit.distance = (camera.eye - point).dot(camera.axes()[2]).max(4.0 * Camera::NEAR);
        }
    }

    fn reset(&mut self) {
        let home = self.home;
        let (yaw, pitch) = self.outline.opening_view();
        let target = home.target.unwrap_or_default();
        let mut orbit = match home.eye {
            Some(eye) => Orbit::from(Camera { eye, target, ..Camera::default() }),
            None => {
                Orbit { yaw: home.yaw.unwrap_or(yaw), pitch: home.pitch.unwrap_or(pitch), ..Orbit::default() }
            }
        };
        orbit.target = target;
        orbit.distance = home.distance.unwrap_or(orbit.distance);
        orbit.fov = home.fov.unwrap_or(Orbit::default().fov);
        orbit.orthographic = home.orthographic;
        self.orbit = orbit;
        self.fitted = (home.eye.is_none() && home.distance.is_none()).then_some((orbit.yaw, orbit.pitch));
        // Stills at chosen yaws share one scale, which is also that of a loop.
        self.hold = if home.yaw.is_some() { Hold::Turn } else { Hold::Still };
        self.refit();
    }

    /// From 0 at a close fit to 1 where there is room for a whole turn.
    fn backed_off(&self) -> f32 {
        let Some((yaw, pitch)) = self.fitted.filter(|_| self.hold == Hold::Still) else { return 1.0 };
        let sideways = (self.orbit.yaw - yaw + 180.0).rem_euclid(360.0) - 180.0;
        let away = (sideways.hypot(self.orbit.pitch - pitch) / BACK_OFF).min(1.0);
        away * (2.0 - away)
    }

    fn refit(&mut self) {
        let Some((yaw, pitch)) = self.fitted else { return };
        let [close, wide] = [Hold::Still, Hold::Turn].map(|hold| {
            let mut orbit = Orbit { yaw, pitch, ..self.orbit };
            orbit.fit(&self.outline, self.aspect, hold);
            orbit
        });
        let near = 1.0 - self.backed_off();
        self.orbit.target = self.home.target.unwrap_or(wide.target.lerp(close.target, near));
        self.orbit.distance = wide.distance.lerp(close.distance, near);
        if near > 0.0 && self.home.target.is_none() {
            // A long model swings out faster than that.
            let needed = Orbit { pitch, ..self.orbit }.nearest(&self.outline, self.aspect, Hold::Still);
            self.orbit.distance = self.orbit.distance.max(needed);
        }
    }
}
