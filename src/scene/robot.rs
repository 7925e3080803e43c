//! The joints by which a robot is posed.

use std::ops::RangeInclusive;

use glam::{Mat4, Vec3};

/// A node that turns about an axis or slides along it, after its own transform.
#[derive(Clone, Debug, PartialEq)]
pub struct RobotJoint {
    /// The file's name for it.
    pub name: String,
    /// Index into [`Scene::nodes`](super::Scene::nodes).
    pub node: usize,
    /// How it moves.
    pub kind: JointKind,
    /// A unit vector in the node's space.
    pub axis: Vec3,
    /// How far it may go: in radians, or for a slide in the scene's units. They may be infinite.
    pub limits: RangeInclusive<f32>,
    /// Where it stands, unless [`Pose::joint_values`](super::Pose::joint_values) says otherwise.
    pub value: f32,
    /// The joint that it follows instead.
    pub mimic: Option<Mimic>,
}

/// How a [`RobotJoint`] moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointKind {
    /// It turns.
    Revolute,
    /// It slides.
    Prismatic,
}

/// How one joint's value follows from another's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mimic {
    /// Index into [`Scene::joints`](super::Scene::joints), of a joint that follows no other.
    pub leader: usize,
    /// Multiplies the leader's value.
    pub multiplier: f32,
    /// Is then added.
    pub offset: f32,
}

impl RobotJoint {
    /// The nearest value within the limits.
    pub fn clamp(&self, value: f32) -> f32 {
        value.max(*self.limits.start()).min(*self.limits.end())
    }

    pub(super) fn motion(&self, value: f32) -> Mat4 {
        match self.kind {
            JointKind::Revolute => Mat4::from_axis_angle(self.axis, value),
            JointKind::Prismatic => Mat4::from_translation(self.axis * value),
        }
    }
}
