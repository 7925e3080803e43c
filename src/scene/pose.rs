//! Where everything is at one moment.

use glam::{Mat4, Vec3};

use super::Scene;

/// A scene at one moment. Its buffers are reused from one moment to the next.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// For each instance, from its vertices to the scene's space.
    pub transforms: Vec<Mat4>,
    /// For each instance, its vertices if a skin or a morph has moved them.
    pub deformed: Vec<Option<Deformed>>,
    /// For each node, from its space to the scene's.
    nodes: Vec<Mat4>,
}

/// Stands in for a mesh's own positions and normals.
#[derive(Clone, Debug, Default)]
pub struct Deformed {
    /// As many as the mesh has.
    pub positions: Vec<Vec3>,
    /// As many as the mesh has.
    pub normals: Vec<Vec3>,
}

impl Pose {
    /// The scene with no clip playing.
    pub fn rest(scene: &Scene) -> Self {
        let mut pose = Self::default();
        pose.update(scene, None, 0.0);
        pose
    }

    /// Moves to `seconds` into a clip.
    pub fn update(&mut self, scene: &Scene, _clip: Option<usize>, _seconds: f32) {
        self.nodes.clear();
        for node in &scene.nodes {
            let parent = node.parent.map_or(Mat4::IDENTITY, |parent| self.nodes[parent]);
            self.nodes.push(parent * node.transform);
        }
        self.transforms.clear();
        self.transforms.extend(scene.instances.iter().map(|instance| self.nodes[instance.node]));
        self.deformed.resize(scene.instances.len(), None);
    }
}
