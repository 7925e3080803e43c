//! What lights a scene: punctual lights, and the environment around it.

use std::sync::Arc;

use glam::Vec3;

/// All the light that a scene is drawn in.
#[derive(Clone, Debug, PartialEq)]
pub struct Rig {
    /// The first that is directional casts the shadows.
    pub lights: Vec<Light>,
    /// The light from all around.
    pub environment: Environment,
}

impl Default for Rig {
    /// The studio and its key light.
    fn default() -> Self {
        Self { lights: vec![Light::default()], environment: Environment::default() }
    }
}

impl Rig {
    /// These lights in a dim studio, so that what they miss still shows its shape.
    pub fn of(lights: &[Light]) -> Self {
        Self { lights: lights.to_vec(), environment: Environment::Studio(0.12) }
    }
}

/// A light with no size, as in glTF's `KHR_lights_punctual`.
#[derive(Clone, Debug, PartialEq)]
pub struct Light {
    /// The file's name for it; may be empty.
    pub name: String,
    /// What it moves with.
    pub mount: Mount,
    /// How its light spreads.
    pub kind: LightKind,
    /// In linear light, the colour that a white matt surface takes when it faces the light; for a
    /// point or a spot, at a distance of one unit of the scene.
    pub color: Vec3,
    /// The distance in the scene's units at which a point or a spot has faded out.
    pub range: f32,
}

impl Light {
    /// The colour of the studio's key light.
    pub const KEY_COLOR: Vec3 = Vec3::new(0.98, 0.94, 0.87);
}

impl Default for Light {
    /// The studio's warm key light.
    fn default() -> Self {
        Self {
            name: String::new(),
            mount: Mount::Key,
            kind: LightKind::Directional,
            color: Self::KEY_COLOR,
            range: f32::INFINITY,
        }
    }
}

/// What a light moves with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mount {
    /// The camera, so that every side of a model is lit. The settings give its angles.
    Key,
    /// A node, whose -Z it shines along. Index into [`Scene::nodes`](super::Scene::nodes).
    Node(usize),
}

/// How a light spreads.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// Parallel rays, as from the sun.
    Directional,
    /// In all directions, fading with the square of the distance.
    Point,
    /// The same within a cone.
    Spot {
        /// The angle from the axis at which it begins to fade, in radians.
        inner: f32,
        /// The angle at which nothing is left.
        outer: f32,
    },
}

/// The light that comes from all around.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Environment {
    /// A photographer's studio that turns with the camera: a bright ceiling, a dim floor, a cool
    /// fill and a rim. The number scales all of them.
    Studio(f32),
    /// A panorama that stays with the world.
    Panorama(Arc<Panorama>),
}

impl Default for Environment {
    fn default() -> Self {
        Self::Studio(1.0)
    }
}

/// An equirectangular picture of radiance, with up in its first row and -Z in its middle column.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panorama {
    /// Texels in a row.
    pub width: usize,
    /// Number of rows.
    pub height: usize,
    /// `width` times `height` colours in linear light, with no upper bound.
    pub texels: Vec<Vec3>,
}
