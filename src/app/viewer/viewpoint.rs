//! Where the camera starts, and how it follows keys, the mouse and the window.

use glam::{Vec2, Vec3};

use super::keys::CameraAction;
use crate::orbit::{Orbit, Outline};
use crate::render::Camera;

/// Divides 45, so that keys reach the diagonals.
const TURN_STEP: f32 = 7.5;
/// In picture heights.
const PAN_STEP: f32 = 0.05;
pub const ZOOM_STEP: f32 = 1.12;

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
#[derive(Clone, Debug)]
pub struct Viewpoint {
    home: Home,
    outline: Outline,
    orbit: Orbit,
    /// The pitch that the fit is made for, so that orbiting does not zoom.
    fit_pitch: Option<f32>,
    aspect: f32,
}

impl Viewpoint {
    pub fn new(home: Home, outline: Outline) -> Self {
        let mut viewpoint = Self { home, outline, orbit: Orbit::default(), fit_pitch: None, aspect: 1.0 };
        viewpoint.reset();
        viewpoint
    }

    pub fn camera(&self) -> Camera {
        self.orbit.camera()
    }

    /// How far the model reaches from the middle of the view, `across` it or else along its height.
    pub fn radius(&self, across: bool) -> f32 {
        let direction = self.camera().axes()[usize::from(!across)];
        self.outline.reach(direction).midpoint(self.outline.reach(-direction))
    }

    /// Takes a camera that something else steers.
    pub fn place(&mut self, camera: Camera) {
        (self.orbit, self.fit_pitch) = (camera.into(), None);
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
                self.fit_pitch = self.fit_pitch.and(Some(pitch));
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
    }

    /// Slides the model right and up, in picture heights.
    pub fn pan(&mut self, by: Vec2) {
        self.fit_pitch = None;
        self.orbit.pan(by);
    }

    pub fn zoom(&mut self, factor: f32) {
        self.fit_pitch = None;
        self.orbit.zoom(factor);
    }

    /// Orbits around a point from now on, at the scale that it is seen at now.
    pub fn center_on(&mut self, point: Vec3) {
        let camera = self.camera();
        self.fit_pitch = None;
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
        self.fit_pitch = (home.eye.is_none() && home.distance.is_none()).then_some(orbit.pitch);
        self.refit();
    }

    fn refit(&mut self) {
        if let Some(pitch) = self.fit_pitch {
            let mut fitted = Orbit { pitch, ..self.orbit };
            fitted.fit(&self.outline, self.aspect);
            self.orbit.distance = fitted.distance;
            self.orbit.target = self.home.target.unwrap_or(fitted.target);
        }
    }
}
