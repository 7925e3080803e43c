//! The torus, from its formula.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec4};

use crate::color::to_byte;
use crate::scene::{Material, Mesh, Scene};

/// Steps around the ring, and around the tube: few enough for its wireframe to read at 80x24.
const STEPS: [u32; 2] = [32, 14];
const RING_RADIUS: f32 = 1.0;
const TUBE_RADIUS: f32 = 0.38;
/// A level torus would look the same all through a spin. Leaning back, it is opened from above,
/// where its hole shows all the way round.
const TILT_DEGREES: f32 = -22.0;
/// In sRGB, evenly spaced around the ring.
const COLORS: [Vec3; 4] = [
    Vec3::new(1.0, 0.66, 0.22),
    Vec3::new(1.0, 0.36, 0.42),
    Vec3::new(0.66, 0.42, 1.0),
    Vec3::new(1.0, 0.36, 0.42),
];

pub fn scene() -> Scene {
    let [around, across] = STEPS;
    let tilt = Quat::from_rotation_x(TILT_DEGREES.to_radians());
    let mut mesh = Mesh::default();
    // The last row and column repeat the first, as their texture coordinates differ.
    for (i, j) in (0..=around).flat_map(|i| (0..=across).map(move |j| (i, j))) {
        let turn = (i % around) as f32 / around as f32;
        let spoke = Quat::from_rotation_y(turn * TAU) * Vec3::Z;
        let (sin, cos) = ((j % across) as f32 / across as f32 * TAU).sin_cos();
        let normal = spoke * cos + Vec3::Y * sin;
        mesh.positions.push(tilt * (spoke * RING_RADIUS + normal * TUBE_RADIUS));
        mesh.normals.push(tilt * normal);
        mesh.uvs[0].push(Vec2::new(2.0 * i as f32 / around as f32, 1.0 - j as f32 / across as f32));
        mesh.colors.push(color(turn).extend(1.0).to_array().map(to_byte));
        if i > 0 && j > 0 {
            let here = i * (across + 1) + j;
            let before = here - (across + 1);
            mesh.triangles.extend([[before - 1, here - 1, here], [before - 1, here, before]]);
            mesh.diagonals.extend([0b100, 0b001]);
        }
    }
    let material =
        Material { color: Vec4::ONE, specular: Vec3::splat(0.6), shininess: 60.0, ..Material::default() };
    let mut scene = Scene::default();
    scene.add("torus", mesh, material);
    scene
}

fn color(turn: f32) -> Vec3 {
    let place = turn * COLORS.len() as f32;
    COLORS[place as usize].lerp(COLORS[(place as usize + 1) % COLORS.len()], place.fract())
}
