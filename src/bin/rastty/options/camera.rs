//! The parts of the opening view that the user has fixed. The rest is fitted to the model.

use glam::{DVec3, Vec3};
use rastty::scene::Up;
use rastty::{Model, Orbit};

use super::choices::Choice;
use super::values::{self, within};

#[derive(clap::Args, Clone, Copy, Debug, Default, PartialEq)]
#[command(next_help_heading = "Camera")]
pub struct CameraOptions {
    /// Where the camera stands, in the file's own axes and units
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::file_point)]
    #[arg(conflicts_with_all = ["yaw", "pitch", "distance", "eye"])]
    pub from: Option<DVec3>,
    /// What the camera looks at, in the file's own axes and units [default: the middle]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::file_point)]
    #[arg(conflicts_with = "target")]
    pub at: Option<DVec3>,
    /// Angle about the up axis: 0 looks from the file's +Z (-Y if Z is up), and 90 from +X
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = values::degrees)]
    pub yaw: Option<f32>,
    /// Angle above the horizon
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = within(-90.0..=90.0_f32))]
    pub pitch: Option<f32>,
    /// From the eye to the target, where the model's largest side is 2 [default: it fills the picture]
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = within(Orbit::NEAREST..=1e5_f32))]
    pub distance: Option<f32>,
    /// Where the camera stands, once the model is centred, 2 across and turned so that Y is up
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::point)]
    #[arg(conflicts_with_all = ["yaw", "pitch", "distance"])]
    pub eye: Option<Vec3>,
    /// What the camera looks at, in the axes and units of --eye
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::point)]
    pub target: Option<Vec3>,
    /// Vertical field of view
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = within(1.0..=179.0_f32))]
    pub fov: Option<f32>,
    /// Parallel projection
    #[arg(long)]
    pub ortho: bool,
    /// Which of the file's axes is up [default: as its format has it]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = Up::parser())]
    pub up: Option<Up>,
}

impl CameraOptions {
    /// The same, with `from` and `at` turned into `eye` and `target`.
    pub fn for_model(self, model: &Model) -> Self {
        let to_world =
            |point: DVec3| model.to_world().as_dmat4().transform_point3(point - model.scene().origin);
        let in_camera_units = |point: Option<DVec3>| point.map(|point| to_world(point).as_vec3());
        Self {
            eye: in_camera_units(self.from).or(self.eye),
            target: in_camera_units(self.at).or(self.target),
            ..self
        }
    }
}
