//! Looking through one of a file's own cameras.

use glam::Vec3;
use rastty::scene::Projection;
use rastty::{Camera, Model, Orbit};

/// The orbit that sees what one of the scene's cameras does now, but always upright.
pub fn orbit_of_camera(model: &Model, camera: usize) -> Orbit {
    let own = &model.scene().cameras[camera];
    let to_world = model.to_world() * model.pose().nodes[own.node];
    let eye = to_world.w_axis.truncate();
    let [up, ahead] = [Vec3::Y, Vec3::NEG_Z].map(|axis| to_world.transform_vector3(axis).normalize_or(axis));
    // It circles the point of its line of sight that is nearest to the model's middle.
    let target = eye + ahead * (-eye).dot(ahead).max(0.2);
    let mut orbit = Orbit::from(Camera { eye, target, ..Camera::default() });
    if ahead.y.abs() > 0.9999 {
        // Straight down, only the top of its picture tells the yaw.
        orbit.yaw = (up.x * ahead.y).atan2(up.z * ahead.y).to_degrees();
    }
    match own.projection {
        Projection::Perspective { fov_degrees } => Orbit { fov: fov_degrees.clamp(1.0, 179.0), ..orbit },
        Projection::Orthographic { half_height } => {
            let slope = half_height * model.to_world().x_axis.length() / orbit.distance;
            Orbit { fov: (2.0 * slope.atan().to_degrees()).clamp(1.0, 179.0), orthographic: true, ..orbit }
        }
    }
}
