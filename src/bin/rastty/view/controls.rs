//! Where the camera starts, and how it follows keys, the mouse and the window.

use glam::{FloatExt, Vec2, Vec3};
use rastty::{Camera, Hold, Orbit, Outline};

use crate::options::camera::CameraOptions;

/// Divides 45, so that keys reach the diagonals.
const TURN_STEP: f32 = 7.5;
/// In picture heights.
const PAN_STEP: f32 = 0.05;
pub const ZOOM_STEP: f32 = 1.12;
/// The degrees of turn over which the camera backs off from a close fit.
const BACK_OFF: f32 = 45.0;

/// The pitch from which overhangs can be seen.
pub const FROM_BELOW: f32 = -30.0;

/// What a key asks of the camera. Pairs of steps count right and up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CameraAction {
    Turn(i8, i8),
    Pan(i8, i8),
    Zoom(i8),
    /// Looks from this yaw and pitch.
    Face(f32, f32),
    Projection,
    Reset,
}

/// An orbit that keeps the model fitted to the window until the user zooms or pans.
///
/// A still model is fitted closely. Turned away from that view, it gets the room for a whole turn.
#[derive(Clone, Debug)]
pub struct OrbitControls {
    opening: CameraOptions,
    outline: Outline,
    orbit: Orbit,
    /// The yaw and the pitch that the fit is made for.
    fitted: Option<(f32, f32)>,
    /// What the fit holds at that yaw and pitch.
    hold: Hold,
    aspect: f32,
    /// The pitch to go back to, while the camera is below the model for its overhangs.
    pitch_above: Option<f32>,
}

impl OrbitControls {
    pub fn new(opening: CameraOptions, outline: Outline) -> Self {
        let mut controls = Self {
            opening,
            outline,
            orbit: Orbit::default(),
            fitted: None,
            hold: Hold::Still,
            aspect: 1.0,
            pitch_above: None,
        };
        controls.reset();
        controls
    }

    pub fn camera(&self) -> Camera {
        self.orbit.camera()
    }

    pub fn orbit(&self) -> Orbit {
        self.orbit
    }

    /// Whether both the distance and the target are still left to the fit.
    pub fn is_free(&self) -> bool {
        self.fitted.is_some() && self.opening.target.is_none()
    }

    /// Stays at this orbit until it is reset, whatever the model and the window do.
    pub fn hold_at(&mut self, orbit: Orbit) {
        self.orbit = orbit;
        self.fitted = None;
    }

    /// Goes on from the controls of a model with the same box.
    pub fn resume(&mut self, earlier: &Self) {
        *self = Self { opening: self.opening, ..earlier.clone() };
    }

    /// How far the model reaches from the middle of the view, `across` it or else along its height.
    pub fn radius(&self, across: bool) -> f32 {
        let direction = self.camera().axes()[usize::from(!across)];
        self.outline.reach(direction, Hold::Still).midpoint(self.outline.reach(-direction, Hold::Still))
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
                self.fitted = self.fitted.and(Some((yaw, pitch)));
                self.hold = Hold::Still;
                self.refit();
            }
            CameraAction::Projection => {
                self.orbit.orthographic ^= true;
                self.refit();
            }
            CameraAction::Reset => self.reset(),
        }
    }

    /// What an action has just done, unless that is plain to see.
    pub fn caption(&self, action: CameraAction) -> Option<&'static str> {
        Some(match action {
            CameraAction::Face(_, 90.0) => "from the top",
            CameraAction::Face(_, -90.0) => "from the bottom",
            CameraAction::Face(yaw, _) => {
                ["from the front", "from the right", "from the back", "from the left"]
                    [(yaw / 90.0) as usize % 4]
            }
            CameraAction::Projection if self.orbit.orthographic => {
                "parallel projection: equal lengths look equal"
            }
            CameraAction::Projection => "perspective",
            CameraAction::Reset => "camera reset",
            _ => return None,
        })
    }

    /// Goes under the model, or back to where it was unless the user has turned it since.
    pub fn look_from_below(&mut self, below: bool) {
        let pitch = match self.pitch_above.take() {
            _ if below && self.orbit.pitch >= 0.0 => {
                self.pitch_above = Some(self.orbit.pitch);
                FROM_BELOW
            }
            Some(pitch) if self.orbit.pitch == FROM_BELOW => pitch,
            _ => return,
        };
        self.orbit.pitch = pitch;
        self.fitted = self.fitted.map(|(yaw, _)| (yaw, pitch));
        self.refit();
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
            self.orbit.distance = (camera.eye - point).dot(camera.axes()[2]).max(Orbit::NEAREST);
        }
    }

    fn reset(&mut self) {
        let opening = self.opening;
        let (yaw, pitch) = self.outline.opening_view();
        let target = opening.target.unwrap_or_default();
        let mut orbit = match opening.eye {
            Some(eye) => Orbit::from(Camera { eye, target, ..Camera::default() }),
            None => Orbit {
                yaw: opening.yaw.unwrap_or(yaw),
                pitch: opening.pitch.unwrap_or(pitch),
                ..Orbit::default()
            },
        };
        orbit.target = target;
        orbit.distance = opening.distance.unwrap_or(orbit.distance);
        orbit.fov = opening.fov.unwrap_or(Orbit::default().fov);
        orbit.orthographic = opening.ortho;
        self.orbit = orbit;
        self.fitted =
            (opening.eye.is_none() && opening.distance.is_none()).then_some((orbit.yaw, orbit.pitch));
        // Stills at chosen yaws share one scale, which is also that of a loop.
        self.hold = if opening.yaw.is_some() { Hold::Turn } else { Hold::Still };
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
        self.orbit.target = self.opening.target.unwrap_or(wide.target.lerp(close.target, near));
        self.orbit.distance = wide.distance.lerp(close.distance, near);
        if near > 0.0 && self.opening.target.is_none() {
            // A long model swings out faster than that.
            let needed = Orbit { pitch, ..self.orbit }.nearest(&self.outline, self.aspect, Hold::Still);
            self.orbit.distance = self.orbit.distance.max(needed);
        }
    }
}
