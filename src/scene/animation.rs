//! What moves, and how: key frames, skins and morph targets, as glTF defines them.

use std::ops::{Add, Mul};
use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};

/// One animation.
#[derive(Clone, Debug, Default)]
pub struct Clip {
    /// The file's name for it; may be empty.
    pub name: String,
    /// Seconds in one loop.
    pub duration: f32,
    /// At most one for a node, in the order of the nodes.
    pub tracks: Vec<Track>,
}

impl Clip {
    /// A moment of the first loop. The very end is kept, so that the last pose can be asked for.
    pub(super) fn wrap(&self, seconds: f32) -> f32 {
        let inside = (0.0..=self.duration).contains(&seconds);
        if inside { seconds } else { seconds.rem_euclid(self.duration).max(0.0) }
    }

    pub(super) fn track(&self, node: usize) -> Option<&Track> {
        Some(&self.tracks[self.tracks.binary_search_by_key(&node, |track| track.node).ok()?])
    }
}

/// What a clip does to one node.
#[derive(Clone, Debug, Default)]
pub struct Track {
    /// Index into [`Scene::nodes`](super::Scene::nodes).
    pub node: usize,
    /// Scale, rotation and translation, which replace the node's transform.
    pub motion: Option<(Curve<Vec3>, Curve<Quat>, Curve<Vec3>)>,
    /// The weight of each morph target of the meshes at the node.
    pub weights: Vec<Curve<f32>>,
}

impl Track {
    pub(super) fn transform(&self, seconds: f32) -> Option<Mat4> {
        let (scale, rotation, translation) = self.motion.as_ref()?;
        // Rotations take the short way round a sphere, and a spline leaves it a little.
        let rotation = rotation.blend(seconds, Quat::slerp);
        let rotation = Quat::from_vec4(glam::Vec4::from(rotation).normalize_or(glam::Vec4::W));
        Some(Mat4::from_scale_rotation_translation(
            scale.sample(seconds),
            rotation,
            translation.sample(seconds),
        ))
    }
}

/// A value that changes with time. It holds still before its first key and after its last.
#[derive(Clone, Debug)]
pub struct Curve<T> {
    /// The moments of the keys in seconds, rising. Never empty.
    pub times: Arc<[f32]>,
    /// One for each key, or for a cubic curve three: the slope in, the value and the slope out.
    pub values: Arc<[T]>,
    /// What lies between the keys.
    pub interpolation: Interpolation,
}

/// What lies between the keys of a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// The earlier key.
    Step,
    /// A straight line, or for rotations a great circle.
    Linear,
    /// A Hermite spline.
    Cubic,
}

impl Interpolation {
    pub(crate) fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

impl<T: Copy + Add<Output = T> + Mul<f32, Output = T>> Curve<T> {
    /// A curve that never changes.
    pub fn constant(value: T) -> Self {
        Self { times: [0.0].into(), values: [value].into(), interpolation: Interpolation::Step }
    }

    pub(super) fn sample(&self, seconds: f32) -> T {
        self.blend(seconds, |from, to, t| from * (1.0 - t) + to * t)
    }

    fn blend(&self, seconds: f32, linear: impl Fn(T, T, f32) -> T) -> T {
        let stride = self.interpolation.values_per_key();
        let value = |key: usize| self.values[key * stride + stride / 2];
        let next = self.times.partition_point(|&time| time <= seconds);
        if next == 0 || next == self.times.len() {
            return value(next.saturating_sub(1));
        }
        let key = next - 1;
        let span = self.times[next] - self.times[key];
        let t = (seconds - self.times[key]) / span;
        match self.interpolation {
            Interpolation::Step => value(key),
            Interpolation::Linear => linear(value(key), value(next), t),
            Interpolation::Cubic => {
                let (leaving, arriving) = (self.values[3 * key + 2], self.values[3 * next]);
                let ease = t * t * (3.0 - 2.0 * t);
                value(key) * (1.0 - ease)
                    + value(next) * ease
                    + leaving * (span * t * (1.0 - t) * (1.0 - t))
                    + arriving * (span * t * t * (t - 1.0))
            }
        }
    }
}

/// A skeleton.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// What [`Influence::joints`] refers to.
    pub joints: Vec<Joint>,
}

/// A node that moves vertices.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// Index into [`Scene::nodes`](super::Scene::nodes).
    pub node: usize,
    /// From the mesh's space to the joint's, in the pose that the mesh was modelled in.
    pub inverse_bind: Mat4,
}

/// Four of the joints that move a vertex. All of a vertex's weights add up to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Influence {
    /// Indices into [`Skin::joints`].
    pub joints: [u16; 4],
    /// The share of each.
    pub weights: [f32; 4],
}

/// Offsets to a mesh's vertices. Each list is empty or has one for every vertex.
#[derive(Clone, Debug, Default)]
pub struct Morph {
    /// Added to the positions.
    pub positions: Vec<Vec3>,
    /// Added to the normals.
    pub normals: Vec<Vec3>,
}
