//! Meshes whose measures are known.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use rastty::scene::{Bounds, Material, Mesh, Scene};

pub fn scene_of(meshes: impl IntoIterator<Item = Mesh>) -> Scene {
    let mut scene = Scene::default();
    for mesh in meshes {
        scene.add("", mesh, Material::default());
    }
    scene
}

/// The two triangles of each side stand together, in the order -X, +X, -Y, +Y, -Z, +Z.
pub fn cube(min: impl Into<Vec3>, side: f32) -> Mesh {
    let min = min.into();
    let quads = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    Mesh {
        positions: Bounds { min, max: min + side }.corners().into(),
        triangles: quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
        ..Mesh::default()
    }
}

pub fn moved(mut mesh: Mesh, by: impl Fn(Vec3) -> Vec3) -> Mesh {
    mesh.positions.iter_mut().for_each(|position| *position = by(*position));
    mesh
}

pub fn inside_out(mut mesh: Mesh) -> Mesh {
    mesh.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    mesh
}

/// Turns a rising profile of (radius, height) about Y. Each ring is turned on by `twist` steps.
pub fn lathe(profile: &[(f32, f32)], steps: u32, twist: f32) -> Mesh {
    let mut mesh = Mesh::default();
    for (ring, &(radius, height)) in (0..).zip(profile) {
        for step in 0..steps {
            let (sin, cos) = ((step as f32 + twist * ring as f32) / steps as f32 * TAU).sin_cos();
            mesh.positions.push(Vec3::new(radius * sin, height, radius * cos));
            if ring > 0 {
                let [a, b] = [step, (step + 1) % steps].map(|step| (ring - 1) * steps + step);
                mesh.triangles.extend((profile[ring as usize - 1].0 > 0.0).then_some([a, b, a + steps]));
                mesh.triangles.extend((radius > 0.0).then_some([b, b + steps, a + steps]));
            }
        }
    }
    mesh
}

/// No two of its triangles lie in one plane.
pub fn sphere(radius: f32, rings: u32, steps: u32) -> Mesh {
    let ring = |ring: u32| {
        let (sin, cos) = (ring as f32 / rings as f32 * PI).sin_cos();
        (if ring.is_multiple_of(rings) { 0.0 } else { radius * sin }, -radius * cos)
    };
    lathe(&(0..=rings).map(ring).collect::<Vec<_>>(), steps, 0.5)
}
