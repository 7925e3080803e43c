//! The tree of nodes, and the meshes and skins that hang on it.

use std::ops::Range;

use glam::{DMat4, DQuat, DVec3, DVec4, Mat4, Quat, Vec3};

use super::buffers::Buffers;
use super::schema::{self, GltfAttributes, GltfDocument, item};
use super::{cameras_and_lights, primitives};
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::loaded::Counts;
use crate::load::{geometry, limits};
use crate::parallel;
use crate::scene::{Instance, Joint, NamedNode, Node, Scene, Skin, Variant};

impl schema::GltfNode {
    pub fn scale_rotation_translation(&self) -> (DVec3, DQuat, DVec3) {
        let rotation = self.rotation.map_or(DVec4::W, DVec4::from).normalize_or(DVec4::W);
        match &self.matrix {
            Some(matrix) => DMat4::from_cols_array(matrix).to_scale_rotation_translation(),
            None => (
                self.scale.map_or(DVec3::ONE, DVec3::from),
                DQuat::from_vec4(rotation),
                self.translation.into(),
            ),
        }
    }

    fn transform(&self) -> DMat4 {
        self.matrix.as_deref().map(DMat4::from_cols_array).unwrap_or_else(|| {
            let (scale, rotation, translation) = self.scale_rotation_translation();
            DMat4::from_scale_rotation_translation(scale, rotation, translation)
        })
    }
}

/// A document's nodes, known to form trees.
pub(super) struct NodeTree<'a> {
    document: &'a GltfDocument,
    parents: Vec<Option<usize>>,
    /// Parents come before their children.
    order: Vec<usize>,
    /// Whether each node is in the scene that is shown.
    shown: Vec<bool>,
}

/// A mesh of the document at a node of the scene.
struct MeshPlacement<'a> {
    mesh: usize,
    node: usize,
    source: Option<&'a schema::GltfNode>,
}

impl<'a> NodeTree<'a> {
    /// Shows the `chosen` scene, or all.
    pub fn new(document: &'a GltfDocument, chosen: Option<usize>) -> Result<Self, Cause> {
        let nodes = &document.nodes;
        limits::INSTANCES.check(nodes.len())?;
        let mut parents = vec![None; nodes.len()];
        for (parent, node) in nodes.iter().enumerate() {
            for &child in &node.children {
                item(nodes, child, "node")?;
                if parents[child].replace(parent).is_some() {
                    return Err(Cause::Malformed(format!(
                        "node {child} has two parents, or is part of a cycle"
                    )));
                }
            }
        }

        let roots = chosen.and_then(|index| document.scenes.get(index)).map_or(&[][..], |scene| &scene.nodes);
        let mut shown = vec![roots.is_empty(); nodes.len()];
        for &root in roots {
            item(nodes, root, "node")?;
            shown[root] = true;
        }
        let mut order = Vec::with_capacity(nodes.len());
        let mut stack: Vec<_> =
            (0..nodes.len()).rev().filter(|&node| parents[node].is_none()).map(|root| (root, 1)).collect();
        while let Some((node, depth)) = stack.pop() {
            limits::DEPTH.check(depth)?;
            shown[node] |= parents[node].is_some_and(|parent| shown[parent]);
            order.push(node);
            stack.extend(nodes[node].children.iter().rev().map(|&child| (child, depth + 1)));
        }
        let mut hidden = vec![false; nodes.len()];
        for &node in &order {
            let is_inside_hidden = parents[node].is_some_and(|parent| hidden[parent]);
            hidden[node] = is_inside_hidden || nodes[node].extensions.visibility.visible == Some(false);
            shown[node] &= !hidden[node];
        }
        if order.len() < nodes.len() {
            return Err(Cause::malformed("its nodes form a cycle"));
        }
        Ok(Self { document, parents, order, shown })
    }

    /// Fills in the scene's nodes, meshes, skins and instances. Gives each node's new number.
    pub fn place(
        &self,
        data: &Buffers,
        scene: &mut Scene,
        context: &mut Context,
    ) -> Result<Vec<usize>, Cause> {
        let numbers = self.add_nodes(scene);
        self.describe_nodes(&numbers, scene);
        let placements = self.placements(data, &numbers, scene)?;
        let (ranges, counts) = read_meshes(data, &placements, scene, context)?;
        limits::INSTANCES
            .check(placements.iter().map(|placement| ranges[placement.mesh].len()).sum::<usize>())?;
        scene.skins = self
            .document
            .skins
            .iter()
            .map(|skin| read_skin(data, skin, &numbers))
            .collect::<Result<_, _>>()?;

        for MeshPlacement { mesh, node, source } in placements {
            let described = &self.document.meshes[mesh];
            let names = [source.and_then(|node| node.name.as_ref()), described.name.as_ref()];
            let name = names.into_iter().flatten().find(|name| !name.is_empty());
            data.spend(name.map_or(0, String::len), 1)?;
            let object = scene.objects.len();
            scene.objects.push(name.cloned().unwrap_or_else(|| format!("mesh {mesh}")));
            let weights =
                source.map(|node| &node.weights).filter(|own| !own.is_empty()).unwrap_or(&described.weights);
            let skin = source.and_then(|node| node.skin);
            for mesh in ranges[mesh].clone() {
                context.count(counts[mesh])?;
                context.count_moving(&scene.meshes[mesh], skin.is_some())?;
                data.spend(weights.len(), size_of::<f32>())?;
                scene.instances.push(Instance {
                    mesh,
                    node,
                    object,
                    skin,
                    weights: weights.clone(),
                    ..Instance::default()
                });
            }
        }
        Ok(numbers)
    }

    /// Nodes that never move are placed in `f64` here, so that a model on the globe keeps its shape.
    fn add_nodes(&self, scene: &mut Scene) -> Vec<usize> {
        let nodes = &self.document.nodes;
        let mut moves = vec![false; nodes.len()];
        for channel in self.document.animations.iter().flat_map(|animation| &animation.channels) {
            if let Some(moves) = channel.target.node.and_then(|node| moves.get_mut(node)) {
                *moves = true;
            }
        }
        // VRM 0 faces -Z, where all other glTF faces +Z.
        let turn = DMat4::from_scale(if self.document.extensions.vrm_0.is_some() {
            DVec3::new(-1.0, 1.0, -1.0)
        } else {
            DVec3::ONE
        });
        let mut world = vec![DMat4::IDENTITY; nodes.len()];
        for &node in &self.order {
            let parent = self.parents[node];
            world[node] = parent.map_or(turn, |parent| world[parent]) * nodes[node].transform();
            moves[node] |= parent.is_some_and(|parent| moves[parent]);
        }
        let drawn: Vec<_> =
            (0..nodes.len()).filter(|&node| self.shown[node] && nodes[node].mesh.is_some()).collect();
        let origin = geometry::origin_of(drawn.len(), |i| world[drawn[i]].w_axis.truncate());
        // Nodes tell nothing of the size of their meshes, so only the truly distant are moved.
        scene.origin = if origin.length() > 1e4 { origin } else { DVec3::ZERO };

        let shift = DMat4::from_translation(-scene.origin);
        scene.nodes.push(Node { parent: None, transform: (shift * turn).as_mat4() });
        let mut numbers = vec![0; nodes.len()];
        for &node in &self.order {
            numbers[node] = scene.nodes.len();
            scene.nodes.push(if moves[node] {
                let parent = self.parents[node].map_or(0, |parent| numbers[parent]);
                Node { parent: Some(parent), transform: nodes[node].transform().as_mat4() }
            } else {
                Node { parent: None, transform: (shift * world[node]).as_mat4() }
            });
        }
        numbers
    }

    /// Adds the names, the cameras and the lights.
    fn describe_nodes(&self, numbers: &[usize], scene: &mut Scene) {
        let mut entries = vec![None; numbers.len()];
        for &index in self.order.iter().filter(|&&node| self.shown[node]) {
            let (source, node) = (&self.document.nodes[index], numbers[index]);
            entries[index] = Some(scene.hierarchy.len());
            let parent = self.parents[index].and_then(|parent| entries[parent]);
            scene.hierarchy.push(NamedNode { name: source.name.clone().unwrap_or_default(), node, parent });
            cameras_and_lights::add(self.document, source, node, scene);
        }
    }

    fn placements(
        &self,
        data: &Buffers,
        numbers: &[usize],
        scene: &mut Scene,
    ) -> Result<Vec<MeshPlacement<'a>>, Cause> {
        let GltfDocument { nodes, meshes, .. } = self.document;
        // A library of meshes that no node uses is shown as it lies.
        if nodes.iter().all(|node| node.mesh.is_none()) {
            return Ok((0..meshes.len()).map(|mesh| MeshPlacement { mesh, node: 0, source: None }).collect());
        }
        let mut placements = Vec::new();
        for &index in self.order.iter().filter(|&&node| self.shown[node]) {
            let (source, node) = (Some(&nodes[index]), numbers[index]);
            let Some(mesh) = nodes[index].mesh else { continue };
            item(meshes, mesh, "mesh")?;
            let Some(instancing) = &nodes[index].extensions.instancing else {
                placements.push(MeshPlacement { mesh, node, source });
                continue;
            };
            for transform in copies(data, &instancing.attributes, scene.nodes.len())? {
                placements.push(MeshPlacement { mesh, node: scene.nodes.len(), source });
                scene.nodes.push(Node { parent: Some(node), transform });
            }
        }
        Ok(placements)
    }
}

/// The transforms of `EXT_mesh_gpu_instancing`.
fn copies(data: &Buffers, attributes: &GltfAttributes, nodes_so_far: usize) -> Result<Vec<Mat4>, Cause> {
    let count =
        attributes.values().try_fold(0, |most, &index| data.accessor(index).map(|it| it.count.max(most)))?;
    limits::INSTANCES.check(count.saturating_add(nodes_so_far))?;
    let read = |name| attributes.get(name).map_or(Ok(Vec::new()), |&index| data.floats::<4>(index));
    let (scales, rotations, translations) = (read("SCALE")?, read("ROTATION")?, read("TRANSLATION")?);
    let transform = |i: usize| {
        Mat4::from_scale_rotation_translation(
            scales.get(i).map_or(Vec3::ONE, |scale| Vec3::from_slice(scale)),
            rotations.get(i).map_or(Quat::IDENTITY, |&rotation| Quat::from_array(rotation)),
            translations.get(i).map_or(Vec3::ZERO, |translation| Vec3::from_slice(translation)),
        )
    };
    Ok((0..count).map(transform).collect())
}

/// Reads each mesh that is placed, once. Gives where its primitives went, and their counts.
fn read_meshes(
    data: &Buffers,
    placements: &[MeshPlacement],
    scene: &mut Scene,
    context: &Context,
) -> Result<(Vec<Range<usize>>, Vec<Counts>), Cause> {
    let meshes = &data.document.meshes;
    let (mut ranges, mut wanted) = (vec![0..0; meshes.len()], Vec::new());
    for placement in placements {
        if ranges[placement.mesh].is_empty() {
            let start = wanted.len();
            wanted.extend(&meshes[placement.mesh].primitives);
            ranges[placement.mesh] = start..wanted.len();
        }
    }
    limits::INSTANCES.check(wanted.len())?;
    let variants = data.document.extensions.variants.variants.iter();
    scene.variants = variants.map(|it| Variant { name: it.name.clone(), materials: Vec::new() }).collect();
    for (mesh, primitive) in wanted.iter().enumerate() {
        for mapping in &primitive.extensions.variants.mappings {
            for &variant in &mapping.variants {
                scene
                    .variants
                    .get_mut(variant)
                    .into_iter()
                    .for_each(|it| it.materials.push((mesh, mapping.material)));
            }
        }
    }
    let step = context.progress.steps(wanted.len());
    let read = |primitive: &&schema::GltfPrimitive| step().and_then(|()| primitives::read(data, primitive));
    let counts;
    (scene.meshes, counts) = parallel::try_collect(wanted.iter(), read)?.into_iter().unzip();
    Ok((ranges, counts))
}

fn read_skin(data: &Buffers, skin: &schema::GltfSkin, numbers: &[usize]) -> Result<Skin, Cause> {
    let matrices = skin.inverse_bind_matrices.map_or(Ok(Vec::new()), |index| data.floats::<16>(index))?;
    let joint = |(i, &node): (usize, &usize)| {
        let inverse_bind = matrices.get(i).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
        item(numbers, node, "node").map(|&node| Joint { node, inverse_bind })
    };
    Ok(Skin { joints: skin.joints.iter().enumerate().map(joint).collect::<Result<_, _>>()? })
}
