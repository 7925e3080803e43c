//! Meshes and materials to draw.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};
use rastty::color::linear_rgb;
use rastty::scene::{Bounds, Image, Lighting, Material, Mesh, Scene};

pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];
pub const WHITE: [u8; 3] = [255; 3];
pub const BLACK: [u8; 3] = [0; 3];

/// A scene whose coordinates are the camera's.
pub fn scene(parts: impl IntoIterator<Item = (Mesh, Material)>) -> Scene {
    let mut scene = Scene { frame: Some(Bounds { min: -Vec3::ONE, max: Vec3::ONE }), ..Scene::default() };
    for (mesh, material) in parts {
        scene.add("part", mesh, material);
    }
    scene
}

pub fn unlit(color: [u8; 3]) -> Material {
    Material { color: linear_rgb(color).extend(1.0), lighting: Lighting::Unlit, ..Material::default() }
}

pub fn matte() -> Material {
    Material { color: Vec3::splat(0.6).extend(1.0), specular: Vec3::ZERO, ..Material::default() }
}

pub fn image(width: usize, height: usize, texel: impl Fn(usize, usize) -> [u8; 4]) -> Image {
    let texels = (0..width * height).map(|at| texel(at % width, at / width)).collect();
    Image { name: String::new(), width, height, texels }
}

pub fn soup(triangles: &[[Vec3; 3]]) -> Mesh {
    Mesh {
        positions: triangles.as_flattened().to_vec(),
        triangles: (0..triangles.len() as u32).map(|number| [0, 1, 2].map(|at| 3 * number + at)).collect(),
        ..Mesh::default()
    }
}

/// A surface over `steps` squares of texture space, whose front has u to the right and v downwards.
pub fn sheet(steps: [u32; 2], place: impl Fn(Vec2) -> Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for (row, column) in (0..=steps[1]).flat_map(|row| (0..=steps[0]).map(move |column| (row, column))) {
        let uv = Vec2::new(column as f32 / steps[0] as f32, row as f32 / steps[1] as f32);
        mesh.positions.push(place(uv));
        mesh.uvs[0].push(uv);
        if row > 0 && column > 0 {
            let here = row * (steps[0] + 1) + column;
            let above = here - steps[0] - 1;
            mesh.triangles.extend([[above - 1, here - 1, here], [above - 1, here, above]]);
        }
    }
    mesh
}

/// Reaches `right` and `up` from its centre.
pub fn quad(center: Vec3, right: Vec3, up: Vec3) -> Mesh {
    sheet([1, 1], |uv| center + right * (2.0 * uv.x - 1.0) + up * (1.0 - 2.0 * uv.y))
}

/// Fills the view of [`front`](crate::studio::front).
pub fn wall(z: f32) -> Mesh {
    quad(Vec3::Z * z, Vec3::X, Vec3::Y)
}

pub fn cuboid(center: Vec3, half_size: Vec3) -> Mesh {
    let face = |(axis, sign): (usize, f32)| {
        let [out, right, up] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3] * half_size);
        let face = quad(center + out * sign, right * sign, up);
        [0, 1].map(|triangle| face.corners(face.triangles[triangle]))
    };
    soup(&(0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).flat_map(face).collect::<Vec<_>>())
}

pub fn sphere(radius: f32, steps: u32) -> Mesh {
    let turn = |uv: Vec2| Quat::from_rotation_y(uv.x.fract() * TAU) * Quat::from_rotation_x(uv.y * PI);
    let mesh = sheet([2 * steps, steps], |uv| turn(uv) * Vec3::Y * radius);
    Mesh { normals: mesh.positions.iter().map(|position| position / radius).collect(), ..mesh }
}

pub fn torus(steps: u32) -> Mesh {
    let ring = |uv: Vec2| Quat::from_rotation_y(uv.x.fract() * TAU);
    let normal = |uv: Vec2| ring(uv) * Quat::from_rotation_x(uv.y.fract() * TAU) * Vec3::Y;
    let mesh = sheet([2 * steps, steps], |uv| ring(uv) * Vec3::Z * 0.7 + normal(uv) * 0.3);
    Mesh { normals: mesh.uvs[0].iter().map(|&uv| normal(uv)).collect(), ..mesh }
}
