//! Scaling a file's lights, whose units no two programs agree on, so that they light it well.

use glam::Vec3;

use crate::scene::{Light, LightKind, Mount, Pose, Scene};

/// What the better lit parts of a model receive from all lights, were they to face each. It is
/// more than white, as no surface does.
const EXPOSURE: f32 = 1.6;
/// The lights that are measured. Others are scaled alike.
const MOST_MEASURED: usize = 256;

pub(super) fn expose(scene: &mut Scene) {
    scene.lights.retain(|light| light.color.is_finite() && light.color.max_element() > 0.0);
    if scene.lights.is_empty() {
        return;
    }
    let pose = Pose::rest(scene);
    let received = |point: Vec3| {
        scene.lights.iter().take(MOST_MEASURED).map(|light| reaching(light, point, &pose)).sum()
    };
    let mut amounts: Vec<f32> =
        scene.outline_of(&pose).into_iter().map(received).filter(|&it: &f32| it.is_normal()).collect();
    amounts.sort_by(f32::total_cmp);
    if let Some(bright) = amounts.get(amounts.len() * 3 / 4) {
        scene.lights.iter_mut().for_each(|light| light.color *= EXPOSURE / bright);
    }
}

fn reaching(light: &Light, point: Vec3, pose: &Pose) -> f32 {
    let Mount::Node(node) = light.mount else { return 0.0 };
    let offset = point - pose.nodes[node].w_axis.truncate();
    let share = match light.kind {
        LightKind::Directional => 1.0,
        _ if offset.length() > light.range => 0.0,
        LightKind::Spot { outer, .. }
            if offset.angle_between(-pose.nodes[node].z_axis.truncate()) > outer =>
        {
            0.0
        }
        _ => offset.length_squared().recip(),
    };
    light.color.max_element() * share
}
