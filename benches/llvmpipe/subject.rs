//! One bare, smooth mesh in camera units, which both renderers can draw.

use std::collections::HashMap;

use anyhow::Result;
use glam::Vec3;
use rastty::Model;
use rastty::scene::{Material, Mesh, Scene};

pub fn open(name: &str, splits: u32) -> Result<Model> {
    let loaded = rastty::builtin(name).map_or_else(|| rastty::load::open(name, &Default::default()), Ok)?;
    let model = Model::new(loaded.scene);
    let mut mesh = Mesh::default();
    for (instance, transform) in model.scene().instances.iter().zip(&model.pose().transforms) {
        let (part, first) = (&model.scene().meshes[instance.mesh], mesh.positions.len() as u32);
        let to_world = model.to_world() * *transform;
        mesh.positions.extend(part.positions.iter().map(|&position| to_world.transform_point3(position)));
        mesh.triangles.extend(part.triangles.iter().map(|corners| corners.map(|vertex| first + vertex)));
    }
    anyhow::ensure!(!mesh.triangles.is_empty(), "{name} has no triangles");
    (0..splits).for_each(|_| split(&mut mesh));

    mesh.normals = vec![Vec3::ZERO; mesh.positions.len()];
    for &triangle in &mesh.triangles {
        let [a, b, c] = mesh.corners(triangle);
        triangle.iter().for_each(|&vertex| mesh.normals[vertex as usize] += (b - a).cross(c - a));
    }
    mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
    let mut scene = Scene::default();
    scene.add(name, mesh, Material::default());
    Ok(Model::new(scene))
}

/// Splits every triangle in four, at the middles of its edges.
fn split(Mesh { positions, triangles, .. }: &mut Mesh) {
    let mut middles = HashMap::new();
    let mut middle = |from: u32, to: u32| {
        *middles.entry((from.min(to), from.max(to))).or_insert_with(|| {
            positions.push(positions[from as usize].midpoint(positions[to as usize]));
            positions.len() as u32 - 1
        })
    };
    let quarters = |&[a, b, c]: &[u32; 3]| {
        let [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    };
    *triangles = triangles.iter().flat_map(quarters).collect();
}
