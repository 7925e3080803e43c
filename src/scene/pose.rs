//! Where everything is at one moment.

use glam::{Mat4, Vec3, Vec3A};

use super::animation::{Influence, Morph};
use super::graph::Scene;

/// A scene at one moment. Its buffers are reused from one moment to the next.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// For each instance, from its vertices to the scene's space.
    pub transforms: Vec<Mat4>,
    /// For each instance, its vertices if a skin or a morph has moved them.
    pub deformed: Vec<Option<Deformed>>,
    /// For each node, from its space to the scene's.
    pub nodes: Vec<Mat4>,
    /// Values for a robot's first joints, which replace their own from the next [`Pose::update`] on.
    pub joint_values: Vec<f32>,
    /// For each joint of each skin, from the mesh's space to the scene's.
    joints: Vec<Vec<Mat4>>,
}

/// Stands in for a mesh's own positions and normals.
#[derive(Clone, Debug, Default)]
pub struct Deformed {
    /// As many as the mesh has.
    pub positions: Vec<Vec3>,
    /// As many as the mesh has.
    pub normals: Vec<Vec3>,
    /// Whether the joints mirror the mesh, which turns its winding over.
    pub mirrored: bool,
}

impl Pose {
    /// The scene with no clip playing.
    pub fn rest(scene: &Scene) -> Self {
        let mut pose = Self::default();
        pose.update(scene, None, 0.0);
        pose
    }

    /// Moves to `seconds` into a clip, which starts again after its end.
    pub fn update(&mut self, scene: &Scene, clip: Option<usize>, seconds: f32) {
        let clip = clip.and_then(|clip| scene.clips.get(clip));
        let seconds = clip.map_or(0.0, |clip| clip.wrap(seconds));
        let track_of = |node: usize| clip.and_then(|clip| clip.track(node));

        self.nodes.clear();
        let mut robot_joints = scene.joints.iter().enumerate().peekable();
        for (number, node) in scene.nodes.iter().enumerate() {
            let mut local =
                track_of(number).and_then(|track| track.transform(seconds)).unwrap_or(node.transform);
            if let Some((index, joint)) = robot_joints.next_if(|(_, joint)| joint.node == number) {
                local *= joint.motion(self.joint_value(scene, index));
            }
            self.nodes.push(node.parent.map_or(local, |parent| self.nodes[parent] * local));
        }

        self.joints.resize(scene.skins.len(), Vec::new());
        for (matrices, skin) in self.joints.iter_mut().zip(&scene.skins) {
            matrices.clear();
            matrices.extend(skin.joints.iter().map(|joint| self.nodes[joint.node] * joint.inverse_bind));
        }

        self.transforms.clear();
        self.deformed.resize(scene.instances.len(), None);
        for (instance, deformed) in scene.instances.iter().zip(&mut self.deformed) {
            let mesh = &scene.meshes[instance.mesh];
            let skin = instance.skin.filter(|_| !mesh.influences.is_empty());
            self.transforms.push(if skin.is_some() { Mat4::IDENTITY } else { self.nodes[instance.node] });
            if skin.is_none() && mesh.morphs.is_empty() {
                *deformed = None;
                continue;
            }

            let deformed = deformed.get_or_insert_default();
            deformed.positions.clone_from(&mesh.positions);
            deformed.normals.clone_from(&mesh.normals);
            let curves = track_of(instance.node).map_or(&[][..], |track| &track.weights);
            for (number, morph) in mesh.morphs.iter().enumerate() {
                let weight = curves.get(number).map(|curve| curve.sample(seconds));
                deformed.morph(morph, weight.or(instance.weights.get(number).copied()).unwrap_or(0.0));
            }
            if let Some(skin) = skin {
                deformed.skin(&mesh.influences, &self.joints[skin]);
            }
            for normal in &mut deformed.normals {
                *normal = normal.normalize_or(Vec3::Y);
            }
        }
    }

    /// Where one of a robot's joints stands: within its limits, or where its leader takes it.
    pub fn joint_value(&self, scene: &Scene, joint: usize) -> f32 {
        let own = |index: usize| {
            let joint = &scene.joints[index];
            joint.clamp(self.joint_values.get(index).copied().unwrap_or(joint.value))
        };
        scene.joints[joint].mimic.map_or_else(|| own(joint), |it| own(it.leader) * it.multiplier + it.offset)
    }

    /// An instance's vertices before its transform: the deformed ones if there are any.
    pub fn positions<'a>(&'a self, scene: &'a Scene, instance: usize) -> &'a [Vec3] {
        match &self.deformed[instance] {
            Some(deformed) => &deformed.positions,
            None => &scene.meshes[scene.instances[instance].mesh].positions,
        }
    }
}

impl Deformed {
    fn morph(&mut self, morph: &Morph, weight: f32) {
        if weight == 0.0 {
            return;
        }
        for (values, offsets) in
            [(&mut self.positions, &morph.positions), (&mut self.normals, &morph.normals)]
        {
            for (value, offset) in values.iter_mut().zip(offsets) {
                *value += offset * weight;
            }
        }
    }

    /// Linear blend skinning: each vertex moves by the weighted sum of its joints' matrices.
    fn skin(&mut self, influences: &[Vec<Influence>], joints: &[Mat4]) {
        let mut mirrored_vertices = 0;
        for (vertex, position) in self.positions.iter_mut().enumerate() {
            let mut blend = Mat4::ZERO;
            for Influence { joints: numbers, weights } in influences.iter().map(|set| &set[vertex]) {
                for (&joint, &weight) in numbers.iter().zip(weights) {
                    blend += joints[usize::from(joint)] * weight;
                }
            }
            let [x, y, z, w] = [blend.x_axis, blend.y_axis, blend.z_axis, blend.w_axis].map(Vec3A::from_vec4);
            *position = (x * position.x + y * position.y + z * position.z + w).into();
            let determinant = x.cross(y).dot(z);
            mirrored_vertices += usize::from(determinant < 0.0);
            if let Some(normal) = self.normals.get_mut(vertex) {
                // The cofactors are the inverse transpose times the determinant.
                let scaled = y.cross(z) * normal.x + z.cross(x) * normal.y + x.cross(y) * normal.z;
                *normal = (scaled * determinant.signum()).into();
            }
        }
        self.mirrored = 2 * mirrored_vertices > self.positions.len();
    }
}
