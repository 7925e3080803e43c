//! A rig's lights, as one frame's camera sees them.

use glam::{Mat3A, Vec3};

use super::values::Fragments;
use crate::render::geometry::camera::Camera;
use crate::render::geometry::transform::ViewProjection;
use crate::render::model::Model;
use crate::render::prepare::panorama::Prefiltered;
use crate::render::simd::*;
use crate::scene::{Environment, Light, LightKind, Mount};

/// Each light is another loop over every sample, so further ones are left out.
const MOST_LIGHTS: usize = 64;

/// Directions and places are in view space.
#[derive(Default)]
pub struct Lights {
    /// The one that casts shadows comes first.
    pub punctual: Vec<ViewLight>,
    /// Towards the studio's key and its fill.
    pub key: Vec3,
    pub fill: Vec3,
    /// The world's up.
    pub up: Vec3,
    /// How bright the studio is.
    pub studio: f32,
    /// In place of the studio.
    pub panorama: Option<Prefiltered>,
    pub view_to_world: Mat3A,
}

pub struct ViewLight {
    pub color: Vec3,
    /// Against its rays, or against its axis.
    direction: Vec3,
    source: Option<PointSource>,
}

struct PointSource {
    position: Vec3,
    range: f32,
    /// The scale and the offset that take the cosine from the axis to 0..1 across a spot's edge.
    cone: (f32, f32),
}

impl Lights {
    /// `key_angles` are the yaw and the pitch of the key light from the camera, in degrees.
    pub fn update(&mut self, model: &Model, view: &ViewProjection, [yaw, pitch]: [f32; 2]) {
        self.key = Camera::orbit(yaw, pitch, 1.0).eye;
        self.fill = Camera::orbit(yaw + 110.0, -5.0, 1.0).eye;
        self.up = view.world_to_view.transform_vector3(Vec3::Y);
        self.view_to_world = Mat3A::from_mat4(view.world_to_view).transpose();
        match &model.rig.environment {
            Environment::Studio(brightness) => (self.studio, self.panorama) = (*brightness, None),
            Environment::Panorama(source) => {
                let known =
                    self.panorama.take().filter(|known| std::sync::Arc::ptr_eq(&known.source, source));
                self.panorama = known.or_else(|| Some(Prefiltered::new(source)));
            }
        }
        self.punctual.clear();
        let seen = model.rig.lights.iter().filter_map(|light| ViewLight::new(light, model, view, self.key));
        self.punctual.extend(seen.take(MOST_LIGHTS));
        if let Some(caster) = self.punctual.iter().position(|light| light.source.is_none()) {
            self.punctual.swap(0, caster);
        }
    }

    /// Towards the light that casts shadows, in the world.
    pub fn shadow_direction(&self) -> Option<Vec3> {
        let caster = self.punctual.first().filter(|light| light.source.is_none())?;
        Some(self.view_to_world * caster.direction)
    }
}

impl ViewLight {
    pub const OFF: Self = Self { color: Vec3::ZERO, direction: Vec3::Z, source: None };

    fn new(light: &Light, model: &Model, view: &ViewProjection, key: Vec3) -> Option<Self> {
        let node = match light.mount {
            Mount::Key => return Some(Self { color: light.color, direction: key, source: None }),
            Mount::Node(node) => model.pose().nodes.get(node)?,
        };
        let to_view = view.world_to_view * model.to_world();
        let direction = (to_view * *node).transform_vector3(Vec3::Z).normalize_or(Vec3::Z);
        let cone = match light.kind {
            LightKind::Directional => return Some(Self { color: light.color, direction, source: None }),
            LightKind::Point => (0.0, 1.0),
            LightKind::Spot { inner, outer } => {
                let scale = (inner.cos() - outer.cos()).max(1e-3).recip();
                (scale, -outer.cos() * scale)
            }
        };
        let unit = to_view.x_axis.length();
        let position = to_view.transform_point3(node.w_axis.truncate());
        let source = Some(PointSource { position, range: light.range * unit, cone });
        Some(Self { color: light.color * unit * unit, direction, source })
    }

    /// A copy, if it has no place.
    #[inline(always)]
    pub fn if_directional(&self) -> Option<Self> {
        self.source.is_none().then_some(Self { source: None, ..*self })
    }

    /// The unit vector to the light, and the share of its colour that arrives: the inverse square of
    /// the distance, faded by range and cone as `KHR_lights_punctual` recommends.
    #[inline(always)]
    pub fn at<S: Simd>(
        &self,
        simd: S,
        fragment: &Fragments,
        view: &ViewProjection,
    ) -> (Vec3x16<S>, f32x16<S>) {
        let Some(PointSource { position, range, cone }) = self.source else {
            return (Vec3x16::splat(simd, self.direction), f32x16::splat(simd, 1.0));
        };
        let offset = Vec3x16::splat(simd, position) - fragment.position(simd, view);
        let distance2 = offset.dot(offset) + 1e-12;
        let to_light = offset * distance2.sqrt().recip();
        let reached = distance2 * range.powi(-2);
        let in_cone = saturate(to_light.dot(self.direction).mul_add(cone.0, cone.1));
        (to_light, saturate(1.0 - reached * reached) * in_cone * in_cone / distance2)
    }
}
