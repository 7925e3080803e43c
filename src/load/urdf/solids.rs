//! The simple solids that a robot may be made of. Each is centred, and a round one lies along Z.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use crate::load::geometry::Triangulator;
use crate::scene::Mesh;
use crate::scene::normals::compute_normals;

/// The sides of a round solid.
const SIDES: u32 = 48;

fn of_polygons(positions: Vec<Vec3>, polygons: impl Iterator<Item = Vec<u32>>) -> Mesh {
    let (mut mesh, mut triangulator) = (Mesh { positions, ..Mesh::default() }, Triangulator::default());
    polygons
        .for_each(|it| _ = triangulator.add(&it, &mesh.positions, &mut mesh.triangles, &mut mesh.diagonals));
    mesh.pad_diagonals();
    compute_normals(&mut mesh);
    mesh
}

pub(super) fn cuboid(size: Vec3) -> Mesh {
    let corners = crate::scene::Bounds { min: size / -2.0, max: size / 2.0 }.corners();
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    of_polygons(corners.into(), faces.into_iter().map(Vec::from))
}

/// Rings of these radii and heights, from the bottom, closed by a point at each of the two `ends`.
fn turned(rings: &[Vec2], ends: [f32; 2]) -> Mesh {
    let around = |ring: Vec2| {
        (0..SIDES)
            .map(move |side| (Vec2::from_angle(TAU * side as f32 / SIDES as f32) * ring.x).extend(ring.y))
    };
    let positions =
        rings.iter().copied().flat_map(around).chain(ends.map(|height| Vec3::Z * height)).collect();
    let (last, bottom) = (rings.len() as u32 - 1, rings.len() as u32 * SIDES);
    let at = |ring: u32, side: u32| ring * SIDES + side % SIDES;
    let polygons = (0..SIDES).flat_map(|side| {
        let walls = (0..last).map(move |ring| {
            vec![at(ring, side), at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side)]
        });
        walls.chain([
            vec![bottom, at(0, side + 1), at(0, side)],
            vec![bottom + 1, at(last, side), at(last, side + 1)],
        ])
    });
    of_polygons(positions, polygons)
}

pub(super) fn cylinder(radius: f32, length: f32) -> Mesh {
    let ends = [length / -2.0, length / 2.0];
    turned(&ends.map(|height| Vec2::new(radius, height)), ends)
}

/// A sphere, whose halves are `length` apart.
pub(super) fn capsule(radius: f32, length: f32) -> Mesh {
    let ring = |step: u32, shift: f32| {
        Vec2::from_angle(PI * (2.0 * step as f32 / SIDES as f32 - 0.5)) * radius + Vec2::Y * shift
    };
    let lower = (1..=SIDES / 4).map(|step| ring(step, length / -2.0));
    let upper = (SIDES / 4 + u32::from(length == 0.0)..SIDES / 2).map(|step| ring(step, length / 2.0));
    turned(&lower.chain(upper).collect::<Vec<_>>(), [-1.0, 1.0].map(|side| side * (radius + length / 2.0)))
}
