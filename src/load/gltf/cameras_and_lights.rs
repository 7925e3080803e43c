//! The cameras and the lights that hang on a document's nodes.

use glam::Vec3;

use super::schema::{self, GltfDocument};
use crate::scene::{Light, LightKind, Mount, Projection, Scene, SceneCamera};

/// Adds what `source`, which is the scene's `node`, carries.
pub(super) fn add(document: &GltfDocument, source: &schema::GltfNode, node: usize, scene: &mut Scene) {
    let named = |own: &Option<String>| {
        own.as_ref().or(source.name.as_ref()).map_or_else(String::new, |it| it.chars().take(256).collect())
    };
    if let Some(camera) = source.camera.and_then(|index| document.cameras.get(index)) {
        let projection = match &camera.orthographic {
            Some(parallel) => Projection::Orthographic { half_height: parallel.ymag.abs() },
            None => Projection::Perspective { fov_degrees: camera.perspective.yfov.to_degrees() },
        };
        scene.cameras.push(SceneCamera { name: named(&camera.name), node, projection });
    }
    if let Some(light) =
        source.extensions.light.light.and_then(|index| document.extensions.lights.lights.get(index))
    {
        scene.lights.push(Light {
            name: named(&light.name),
            mount: Mount::Node(node),
            kind: match light.kind.as_str() {
                "directional" => LightKind::Directional,
                "spot" => LightKind::Spot {
                    inner: light.spot.inner_cone_angle,
                    outer: light.spot.outer_cone_angle.unwrap_or(std::f32::consts::FRAC_PI_4),
                },
                _ => LightKind::Point,
            },
            color: light.color.map_or(Vec3::ONE, Vec3::from) * light.intensity.unwrap_or(1.0),
            range: light.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY),
        });
    }
}
