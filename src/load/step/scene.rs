//! Patches as meshes, and the assembly as instances of them.

use std::ops::Range;

use glam::{DAffine3, DMat4};
use hashbrown::HashMap;

use super::assembly::{ProductTree, is_sheet};
use super::patch::FacePatch;
use super::styles::StyleColor;
use super::units::Units;
use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::geometry::{colored_material, drop_degenerate};
use crate::load::limits;
use crate::scene::normals::compute_normals;
use crate::scene::{Alpha, Instance, Material, Mesh, NamedNode, Node, Scene};

/// A body's meshes, one for each colour, in millimetres.
pub type BodyMeshes = Vec<(Option<StyleColor>, Mesh)>;

pub fn meshes(mut patches: Vec<FacePatch>, units: Units) -> BodyMeshes {
    patches.retain(|patch| !patch.triangles.is_empty());
    let kind = |patch: &FacePatch| (patch.color, patch.normals.is_empty());
    patches.sort_by_key(kind);
    let merged = |patches: &[FacePatch]| {
        let mut mesh = Mesh::default();
        for patch in patches {
            let first = mesh.positions.len() as u32;
            mesh.positions
                .extend(patch.positions.iter().map(|position| (position * units.millimeters).as_vec3()));
            mesh.normals.extend(&patch.normals);
            mesh.triangles.extend(patch.triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
            mesh.feature_edges.extend(patch.edges.iter().map(|ends| ends.map(|vertex| first + vertex)));
        }
        drop_degenerate(&mut mesh, false);
        if mesh.normals.is_empty() {
            compute_normals(&mut mesh);
        }
        (patches[0].color, mesh)
    };
    patches.chunk_by(|a, b| kind(a) == kind(b)).map(merged).collect()
}

fn material(color: Option<StyleColor>) -> Material {
    let Some([red, green, blue, opacity]) = color else { return Material::default() };
    let mut material =
        Material { name: format!("#{red:02x}{green:02x}{blue:02x}"), ..colored_material([red, green, blue]) };
    if opacity < 255 {
        // A part that is quite clear would be lost.
        (material.color.w, material.alpha) = ((f32::from(opacity) / 255.0).max(0.15), Alpha::Blend);
    }
    material
}

/// `bodies` has the meshes of each body with its entity's number.
pub fn build(
    assembly: &ProductTree,
    bodies: Vec<(u64, BodyMeshes)>,
    context: &mut Context,
) -> Result<Scene, Cause> {
    let mut scene = Scene::default();
    let (mut materials, mut meshes_of) = (HashMap::new(), HashMap::<u64, Range<usize>>::new());
    for (body, meshes) in bodies {
        meshes_of.insert(body, scene.meshes.len()..scene.meshes.len() + meshes.len());
        for (color, mesh) in meshes {
            let material = *materials.entry(color).or_insert_with(|| {
                scene.materials.push(material(color));
                scene.materials.len() - 1
            });
            scene.meshes.push(Mesh { material, ..mesh });
        }
    }

    // Depth first, as the hierarchy is listed. Nodes and its entries have the same numbers.
    let mut stack: Vec<_> =
        assembly.roots.iter().rev().map(|&root| (root, DAffine3::IDENTITY, None::<usize>, 1)).collect();
    while let Some((number, transform, parent, depth)) = stack.pop() {
        let (component, node) = (&assembly.components[number], scene.nodes.len());
        limits::DEPTH.check(depth)?;
        limits::INSTANCES.check((node + stack.len()).max(scene.objects.len()))?;
        let name = match (component.name.as_str(), parent) {
            ("", Some(parent)) => scene.hierarchy[parent].name.clone(),
            ("", None) => context.stem(),
            (name, _) => name.to_owned(),
        };
        scene.nodes.push(Node { parent, transform: DMat4::from(transform).as_mat4() });
        for (place, (body, _)) in component.bodies.iter().enumerate() {
            for mesh in meshes_of[&body.number].clone() {
                let instance = Instance { mesh, node, object: scene.objects.len(), ..Instance::default() };
                context.add_instance(&mut scene, instance)?;
            }
            context.loaded.sheets.extend(is_sheet(*body).then_some(scene.objects.len()));
            let own = body.all().items().next().map(|name| name.string()).unwrap_or_default();
            scene.objects.push(match own.trim() {
                _ if component.bodies.len() == 1 => name.clone(),
                "" | "NONE" => format!("{name} {}", place + 1),
                own => format!("{name}: {own}"),
            });
        }
        scene.hierarchy.push(NamedNode { name, node, parent });
        stack.extend(
            component
                .children
                .iter()
                .rev()
                .map(|&(child, transform)| (child, transform, Some(node), depth + 1)),
        );
    }
    Ok(scene)
}
