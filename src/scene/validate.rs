//! The rules that a scene must keep for the rest of the library to rely on it.

use super::animation::{Clip, Curve};
use super::graph::{Instance, Scene};
use super::light::Mount;
use super::material::Texture;
use super::mesh::Mesh;
use crate::parallel;

/// The first rule that a scene breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{item} {index} {problem}")]
pub struct Invalid {
    /// The kind of thing at fault, such as "mesh".
    pub item: &'static str,
    /// Its place in the scene's list of that kind.
    pub index: usize,
    /// What is wrong with it.
    pub problem: &'static str,
}

type RuleResult = Result<(), &'static str>;

fn require(holds: bool, problem: &'static str) -> RuleResult {
    if holds { Ok(()) } else { Err(problem) }
}

fn each<T>(item: &'static str, list: &[T], rule: impl Fn(usize, &T) -> RuleResult) -> Result<(), Invalid> {
    let judge = |(index, value)| rule(index, value).map_err(|problem| Invalid { item, index, problem });
    list.iter().enumerate().try_for_each(judge)
}

impl Scene {
    /// Checks that every index is in range and that lists which go together are equally long.
    /// Loaded scenes always pass. One that does not is drawn as empty.
    pub fn validate(&self) -> Result<(), Invalid> {
        each("mesh", &self.meshes, |_, mesh| self.check_mesh(mesh))?;
        each("material", &self.materials, |_, material| {
            material.textures().try_for_each(|texture| self.check_texture(texture))
        })?;
        each("overlay", &self.overlays, |_, overlay| self.check_texture(&overlay.texture))?;
        each("image", &self.images, |_, image| {
            require(image.is_whole(), "does not have width times height texels")
        })?;
        let has_node = |node: usize| require(node < self.nodes.len(), "refers to a missing node");
        each("joint", &self.joints, |index, joint| {
            has_node(joint.node)?;
            require(index == 0 || self.joints[index - 1].node < joint.node, "is out of order")?;
            require(joint.mimic.is_none_or(|it| it.leader < self.joints.len()), "follows a missing joint")
        })?;
        each("named node", &self.hierarchy, |index, named| {
            has_node(named.node)?;
            require(named.parent.is_none_or(|parent| parent < index), "does not come after its parent")
        })?;
        each("camera", &self.cameras, |_, camera| has_node(camera.node))?;
        for lights in [&self.lights, &self.rig.lights] {
            each("light", lights, |_, light| match light.mount {
                Mount::Node(node) => has_node(node),
                Mount::Key => Ok(()),
            })?;
        }
        each("variant", &self.variants, |_, variant| {
            let known = variant.materials.iter().all(|&(_, material)| material < self.materials.len());
            require(known, "refers to a missing material")
        })?;
        each("node", &self.nodes, |index, node| {
            require(node.parent.is_none_or(|parent| parent < index), "does not come after its parent")
        })?;
        each("skin", &self.skins, |_, skin| {
            require(skin.joints.iter().all(|joint| joint.node < self.nodes.len()), "has a missing joint")
        })?;
        let highest_joints: Vec<_> = self.meshes.iter().map(highest_joint).collect();
        each("instance", &self.instances, |_, instance| self.check_instance(instance, &highest_joints))?;
        each("clip", &self.clips, |_, clip| self.check_clip(clip))
    }

    fn check_mesh(&self, mesh: &Mesh) -> RuleResult {
        let count = mesh.positions.len();
        require(mesh.material < self.materials.len(), "refers to a missing material")?;
        let morphs = mesh.morphs.iter().flat_map(|morph| [morph.positions.len(), morph.normals.len()]);
        let optional = [
            mesh.normals.len(),
            mesh.tangents.len(),
            mesh.splats.gaussians.len(),
            mesh.uvs[0].len(),
            mesh.uvs[1].len(),
            mesh.colors.len(),
        ];
        let aligned = optional.into_iter().chain(morphs).all(|length| length == 0 || length == count)
            && mesh.fields.iter().all(|field| field.values.len() == count)
            && mesh.influences.iter().all(|set| set.len() == count);
        require(aligned, "has an attribute that is not as long as its positions")?;
        let flagged = mesh.diagonals.is_empty() || mesh.diagonals.len() == mesh.triangles.len();
        require(flagged, "has diagonals that are not as many as its triangles")?;
        let harmonics = mesh.splats.gaussians.len() * mesh.splats.coefficients();
        require(mesh.splats.harmonics.len() == harmonics, "has harmonics that do not match their degree")?;
        let undrawn = [mesh.degenerate.as_flattened(), mesh.feature_edges.as_flattened()];
        let mut lists = mesh.drawn_indices().into_iter().chain(undrawn);
        let in_range = |indices: &[u32]| (indices.iter().fold(0, |most, &i| i.max(most)) as usize) < count;
        require(
            lists.all(|list| parallel::all(list.len(), 1 << 18, |batch| in_range(&list[batch]))),
            "refers to a missing vertex",
        )
    }

    fn check_texture(&self, texture: &Texture) -> RuleResult {
        require(texture.image < self.images.len(), "refers to a missing image")?;
        require(texture.uv_set < 2, "refers to a third set of texture coordinates")?;
        require(texture.frames > 0, "has a texture of no frames")
    }

    fn check_instance(&self, instance: &Instance, highest_joints: &[Option<u16>]) -> RuleResult {
        require(instance.mesh < self.meshes.len(), "refers to a missing mesh")?;
        require(instance.node < self.nodes.len(), "refers to a missing node")?;
        require(instance.object < self.objects.len(), "refers to a missing object")?;
        let Some(skin) = instance.skin else { return Ok(()) };
        let joints = self.skins.get(skin).ok_or("refers to a missing skin")?.joints.len();
        let known = highest_joints[instance.mesh].is_none_or(|joint| usize::from(joint) < joints);
        require(known, "has a mesh that refers to a missing joint")
    }

    fn check_clip(&self, clip: &Clip) -> RuleResult {
        require(clip.duration.is_finite() && clip.duration >= 0.0, "has no proper duration")?;
        require(clip.tracks.is_sorted_by(|a, b| a.node < b.node), "has tracks out of order")?;
        clip.tracks.iter().try_for_each(|track| {
            require(track.node < self.nodes.len(), "refers to a missing node")?;
            if let Some((scale, rotation, translation)) = &track.motion {
                check_curve(scale).and(check_curve(rotation)).and(check_curve(translation))?;
            }
            track.weights.iter().try_for_each(check_curve)
        })
    }
}

fn highest_joint(mesh: &Mesh) -> Option<u16> {
    mesh.influences.iter().flatten().flat_map(|influence| influence.joints).max()
}

fn check_curve<T>(curve: &Curve<T>) -> RuleResult {
    let values = curve.times.len() * curve.interpolation.values_per_key();
    require(values > 0 && curve.values.len() == values, "has a curve whose times and values do not match")
}
