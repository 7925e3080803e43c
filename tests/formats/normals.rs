use glam::Vec3;
use rastty::load::compute_normals;
use rastty::scene::Mesh;

use crate::shapes::*;
use crate::support::*;

/// For each corner: its position, its face's normal, and the normal that it was given.
fn corners(mut mesh: Mesh) -> Vec<[Vec3; 3]> {
    compute_normals(&mut mesh);
    let of_triangle = |&triangle: &[u32; 3]| {
        let [a, b, c] = mesh.corners(triangle);
        let face = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize().as_vec3();
        triangle.map(|vertex| [mesh.positions[vertex as usize], face, mesh.normals[vertex as usize]])
    };
    mesh.triangles.iter().flat_map(of_triangle).collect()
}

#[test]
fn a_cube_of_any_size_a_hexagonal_bar_and_a_die_stay_faceted() {
    let bar: Vec<_> = (0..20).map(|ring| (1.0, ring as f32)).collect();
    let (radius, height) = (0.8_f32.sqrt(), 0.2_f32.sqrt());
    let icosahedron = lathe(&[(0.0, -1.0), (radius, -height), (radius, height), (0.0, 1.0)], 5, 0.5);
    let cubes = [1e-15, 1.0, 1e15].map(|side| cube(Vec3::ZERO, side));
    for mesh in cubes.into_iter().chain([lathe(&bar, 6, 0.0), icosahedron]) {
        corners(mesh).into_iter().for_each(|[_, face, normal]| assert_near(normal, face));
    }
}

#[test]
fn a_chamfered_cylinder_is_round_with_sharp_rims() {
    for [position, face, normal] in
        corners(lathe(&[(0.0, 0.0), (1.0, 0.0), (1.0, 2.0), (0.8, 2.2), (0.0, 2.2)], 24, 0.0))
    {
        assert!((normal.y - face.y).abs() < 0.01, "a rim is rounded at {position}");
        // Facets would stray by 7.5 degrees.
        let sideways = normal.dot(Vec3::Y.cross(position).normalize_or_zero());
        assert!(sideways.abs() < 3_f32.to_radians(), "a facet shows at {position}");
    }
}

#[test]
fn a_coarse_organic_shape_is_smooth_also_across_its_seams() {
    let mut ear = sphere(1.0, 12, 9);
    ear.positions.iter_mut().for_each(|position| position.z *= 0.6);
    let positions = ear.triangles.iter().flat_map(|&triangle| ear.corners(triangle)).collect();
    let triangles =
        (0..ear.triangles.len() as u32).map(|number| [0, 1, 2].map(|corner| 3 * number + corner)).collect();
    let corners = corners(Mesh { positions, triangles, ..Mesh::default() });
    for [position, _, normal] in &corners {
        assert_near(*normal, corners.iter().find(|other| other[0] == *position).unwrap()[2]);
    }
}

#[test]
fn a_fine_sphere_gets_its_true_normals() {
    for [position, _, normal] in corners(sphere(1.0, 60, 60)) {
        assert!(normal.angle_between(position) < 1.5_f32.to_radians());
    }
}
