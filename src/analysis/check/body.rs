//! A scene as bodies, each of which is analysed once however often it is placed.
//!
//! A body is the meshes of one object at one node. Objects that are open by themselves but meet at
//! their rims, such as the groups of an OBJ file, are one body together.

use std::sync::OnceLock;

use glam::{DAffine3, DVec3};
use hashbrown::HashMap;

use super::contacts::Contacts;
use super::topology::Topology;
use crate::analysis::geometry::bvh::Bvh;
use crate::analysis::geometry::sets::DisjointSets;
use crate::analysis::geometry::surface::{WeldedMesh, transform_of, weld_nearly};
use crate::parallel;
use crate::scene::{Pose, Scene};

/// Joining open objects copies them. It may copy this many triangles more than the file stores.
const MOST_COPIED: usize = 8_000_000;

/// A surface in its own coordinates, and what is known of it.
pub struct Body {
    pub surface: WeldedMesh,
    pub topology: Topology,
    tree: OnceLock<Bvh>,
}

impl Body {
    pub fn new(surface: WeldedMesh) -> Self {
        Self { topology: Topology::of(&surface), surface, tree: OnceLock::new() }
    }

    /// The same, with the tree built at the same time.
    pub fn with_tree(surface: WeldedMesh) -> Self {
        let (topology, tree) = rayon::join(|| Topology::of(&surface), || surface.tree());
        Self { surface, topology, tree: tree.into() }
    }

    /// Every shell has an inside.
    pub fn has_volume(&self) -> bool {
        self.topology.is_closed() && self.topology.twisted.is_empty()
    }

    /// Two threads may both build it. To wait instead could block the pool that the builder needs.
    pub fn tree(&self) -> &Bvh {
        self.tree.get().unwrap_or_else(|| {
            let tree = self.surface.tree();
            self.tree.get_or_init(|| tree)
        })
    }

    pub fn into_parts(self) -> (WeldedMesh, Topology, Bvh) {
        let tree = self.tree.into_inner().unwrap_or_else(|| self.surface.tree());
        (self.surface, self.topology, tree)
    }

    pub fn contacts(&self) -> Contacts {
        Contacts::within(&self.surface, &self.topology, self.tree())
    }
}

/// A body at one place in the scene.
#[derive(Clone)]
pub struct Placement {
    pub body: usize,
    /// It can be inverted.
    pub to_scene: DAffine3,
    /// The scene's instances that it stands for.
    pub instances: Vec<usize>,
}

/// Leaves out what has no triangles, or is scaled to nothing. `make` is one of [`Body`]'s constructors.
pub fn bodies_of(scene: &Scene, pose: &Pose, make: fn(WeldedMesh) -> Body) -> (Vec<Body>, Vec<Placement>) {
    let mut order: Vec<_> = (0..scene.instances.len())
        .filter(|&it| triangles_of(scene, it) > 0 && transform_of(pose, it).inverse().is_finite())
        .collect();
    let place = |instance: usize| (scene.instances[instance].object, scene.instances[instance].node);
    order.sort_by_key(|&instance| place(instance));

    // For each body, the instances of its first placement.
    let mut models: Vec<&[usize]> = Vec::new();
    let mut known = HashMap::new();
    let mut placements = Vec::new();
    for instances in order.chunk_by(|&a, &b| place(a) == place(b) && pose.transforms[a] == pose.transforms[b])
    {
        let shape = |&it: &usize| (scene.instances[it].mesh, pose.deformed[it].is_some().then_some(it));
        let body = *known.entry(instances.iter().map(shape).collect::<Vec<_>>()).or_insert_with(|| {
            models.push(instances);
            models.len() - 1
        });
        placements.push(Placement {
            body,
            to_scene: transform_of(pose, instances[0]),
            instances: instances.to_vec(),
        });
    }
    let analyse = |instances: &&[usize]| {
        let unmoved: Vec<_> = instances.iter().map(|&instance| (instance, DAffine3::IDENTITY)).collect();
        make(WeldedMesh::of(scene, pose, &unmoved))
    };
    let mut bodies: Vec<_> = parallel::map(&models, analyse);
    join_open(scene, pose, make, &mut bodies, &mut placements);
    (bodies, placements)
}

fn triangles_of(scene: &Scene, instance: usize) -> usize {
    let mesh = &scene.meshes[scene.instances[instance].mesh];
    mesh.triangles.len() + mesh.degenerate.len()
}

/// Makes one body of each group of placements whose open edges meet.
fn join_open(
    scene: &Scene,
    pose: &Pose,
    make: fn(WeldedMesh) -> Body,
    bodies: &mut Vec<Body>,
    placements: &mut Vec<Placement>,
) {
    let mut allowance = MOST_COPIED + bodies.iter().map(|body| body.surface.triangles.len()).sum::<usize>();
    let mut groups = groups_by_rim(bodies, placements, allowance);
    let instances_of = |group: &[usize]| -> Vec<_> {
        group.iter().flat_map(|&placement| placements[placement].instances.iter().copied()).collect()
    };
    groups.retain(|group| {
        let triangles = instances_of(group).iter().map(|&instance| triangles_of(scene, instance)).sum();
        allowance.checked_sub(triangles).inspect(|&left| allowance = left).is_some()
    });

    let join = |group: &Vec<usize>| {
        let instances = instances_of(group);
        let placed: Vec<_> =
            instances.iter().map(|&instance| (instance, transform_of(pose, instance))).collect();
        (make(WeldedMesh::of(scene, pose, &placed)), instances)
    };
    let joined: Vec<_> = parallel::map(&groups, join);
    groups.iter().flatten().for_each(|&placement| placements[placement].instances.clear());
    placements.retain(|placement| !placement.instances.is_empty());
    for (body, instances) in joined {
        placements.push(Placement { body: bodies.len(), to_scene: DAffine3::IDENTITY, instances });
        bodies.push(body);
    }

    let mut is_used = vec![false; bodies.len()];
    placements.iter().for_each(|placement| is_used[placement.body] = true);
    for (body, _) in bodies.iter_mut().zip(is_used).filter(|(_, is_used)| !is_used) {
        *body = Body::new(WeldedMesh::default());
    }
}

/// Groups of two or more placements with open edges that end at one position. There are none if
/// that takes comparing more than `most` edges.
fn groups_by_rim(bodies: &[Body], placements: &[Placement], most: usize) -> Vec<Vec<usize>> {
    let rim = |placement: &Placement| {
        let Topology { boundary_edges, unbalanced_edges, .. } = &bodies[placement.body].topology;
        boundary_edges.iter().chain(unbalanced_edges)
    };
    let lengths = placements.iter().map(|placement| rim(placement).size_hint().0).filter(|&edges| edges > 0);
    if lengths.clone().count() < 2 || lengths.sum::<usize>() > 3 * most {
        return Vec::new();
    }
    let ends: Vec<(u32, u32)> = (0..)
        .zip(placements)
        .flat_map(|(number, placement)| rim(placement).flatten().map(move |&vertex| (number, vertex)))
        .collect();
    let position = |end: usize| -> DVec3 {
        let placement = &placements[ends[end].0 as usize];
        placement.to_scene.transform_point3(bodies[placement.body].surface.positions[ends[end].1 as usize])
    };
    let (distinct, numbers) = weld_nearly(ends.len(), position);

    let mut owners = vec![None; distinct.len()];
    let mut sets = DisjointSets::new(placements.len());
    for (&(placement, _), number) in ends.iter().zip(numbers) {
        sets.join(*owners[number as usize].get_or_insert(placement), placement, false);
    }
    let mut members: Vec<_> =
        (0..placements.len()).map(|member| (sets.find(member as u32).0, member)).collect();
    members.sort_unstable();
    let groups = members.chunk_by(|a, b| a.0 == b.0).filter(|group| group.len() > 1);
    groups.map(|group| group.iter().map(|member| member.1).collect()).collect()
}
