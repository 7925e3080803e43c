use std::f64::consts::{PI, TAU};

use glam::{Mat4, Vec3};
use rastty::analysis::{self, Report};
use rastty::scene::Mesh;

use crate::samples::stl_of;
use crate::shapes::*;
use crate::support::*;

fn check(meshes: impl IntoIterator<Item = Mesh>) -> Report {
    analysis::check(&scene_of(meshes))
}

/// Boundary edges, holes, non-manifold edges, flipped faces and degenerate faces.
fn defects(report: &Report) -> [usize; 5] {
    let Report { boundary_edges, holes, non_manifold_edges, flipped_faces, degenerate_faces, .. } = report;
    [boundary_edges.len(), *holes, non_manifold_edges.len(), flipped_faces.len(), degenerate_faces.len()]
}

fn unit_cube() -> Mesh {
    cube(Vec3::ZERO, 1.0)
}

#[test]
fn solids_have_the_measures_of_geometry() {
    let ring = |step: u32| ((step % 120) as f32 / 120.0 * TAU as f32).sin_cos();
    let torus: Vec<_> = (0..=120).map(ring).map(|(sin, cos)| (3.0 + cos, sin)).collect();
    let solids = [
        (cube([1e4, 2e4, 3e4], 2.0), 24.0, 8.0),
        (sphere(2.0, 150, 150), 16.0 * PI, 32.0 / 3.0 * PI),
        (lathe(&torus, 150, 0.0), TAU * 3.0 * TAU, TAU * 3.0 * PI),
    ];
    for (mesh, area, volume) in solids {
        // Through STL, where every triangle has corners of its own and edges split the normals.
        let report = analysis::check(&load("a.stl", stl_of(&mesh)).scene);
        assert!(report.is_sound() && report.components == 1);
        assert_close(report.area, area);
        assert_close(report.volume.unwrap(), volume);
    }
}

#[test]
fn rounding_noise_at_zero_opens_no_hole_and_a_hairline_gap_does() {
    for (gap, watertight) in [(6.1e-17, true), (1e-6, false)] {
        let mut mesh = unit_cube();
        mesh.positions.push(Vec3::X * gap);
        mesh.triangles[0][0] = 8;
        assert_eq!(check([mesh]).watertight, watertight);
    }
}

#[test]
fn a_solid_in_two_materials_or_mirrored_is_sound() {
    let mut first = unit_cube();
    let second = Mesh { triangles: first.triangles.split_off(5), ..unit_cube() };
    let mut scene = scene_of([first, second]);
    scene.nodes.iter_mut().for_each(|node| node.transform = Mat4::from_scale(Vec3::new(-2.0, 1.0, 1.0)));
    let report = analysis::check(&scene);
    assert_eq!((report.is_sound(), report.components, report.volume), (true, 1, Some(2.0)));
}

#[test]
fn holes_are_counted_and_their_rims_located() {
    let mut tube = unit_cube();
    tube.triangles.truncate(8);
    let report = check([tube]);
    assert_eq!((defects(&report), report.watertight, report.volume), ([8, 2, 0, 0, 0], false, None));
    assert!(report.boundary_edges.iter().all(|[from, to]| from.z == to.z && from.distance(*to) == 1.0));

    let mut touching = unit_cube();
    touching.triangles.retain(|triangle| ![[0, 4, 6], [0, 3, 1]].contains(triangle));
    assert_eq!(defects(&check([touching])), [6, 2, 0, 0, 0]);
}

#[test]
fn the_flipped_faces_are_those_that_face_inwards_even_if_they_are_most() {
    for count in [1, 9, 12] {
        let mut mesh = unit_cube();
        mesh.triangles[..count].iter_mut().for_each(|triangle| triangle.swap(0, 1));
        let flipped: Vec<_> =
            mesh.triangles[..count].iter().map(|&triangle| mesh.corners(triangle)).collect();
        let report = check([mesh]);
        assert!(report.watertight && !report.is_sound());
        assert_eq!((report.flipped_faces, report.volume), (flipped, Some(1.0)));
    }
}

#[test]
fn a_cavity_faces_inwards_and_a_separate_solid_may_not() {
    let (shell, cavity) = (cube([-2.0; 3], 5.0), inside_out(cube([-1.0; 3], 3.0)));
    let report = check([shell.clone(), cavity.clone(), unit_cube()]);
    assert_eq!((report.is_sound(), report.components, report.volume), (true, 3, Some(125.0 - 27.0 + 1.0)));
    assert_eq!(defects(&check([inside_out(shell.clone()), inside_out(cavity)])), [0, 0, 0, 24, 0]);
    assert_eq!(defects(&check([shell, inside_out(cube([9.0; 3], 1.0))])), [0, 0, 0, 12, 0]);
}

#[test]
fn cubes_that_share_an_edge_are_not_manifold() {
    let report = check([unit_cube(), cube([1.0, 1.0, 0.0], 1.0)]);
    assert_eq!((defects(&report), report.watertight), ([0, 0, 1, 0, 0], false));
    assert!(report.non_manifold_edges[0].iter().all(|end| end.x == 1.0 && end.y == 1.0));
}

#[test]
fn faces_without_area_are_defects_and_open_no_hole() {
    // The edge from 0 to 4 gets a vertex on one side, and a flat triangle closes the gap.
    let mut mesh = unit_cube();
    mesh.positions.push(Vec3::Z / 2.0);
    mesh.triangles.splice(..1, [[0, 8, 6], [8, 4, 6], [0, 4, 8], [1, 1, 2]]);
    let report = analysis::check(&load("a.stl", stl_of(&mesh)).scene);
    assert_eq!((defects(&report), report.volume, report.is_sound()), ([0, 0, 0, 0, 2], Some(1.0), false));
}

#[test]
fn a_mobius_strip_has_one_rim_and_cannot_be_oriented() {
    let positions = (0..5).map(|i| i as f32).map(|i| Vec3::new(i, i * i, i * i * i)).collect();
    let triangles = (0..5).map(|i| [i, (i + 1) % 5, (i + 2) % 5]).collect();
    let report = check([Mesh { positions, triangles, ..Mesh::default() }]);
    assert!(matches!(defects(&report), [5, 1, 0, 1..=3, 0]));
}

#[test]
fn points_alone_are_no_solid() {
    let report = check([Mesh { triangles: Vec::new(), points: vec![0, 1], ..unit_cube() }]);
    assert_eq!((report.is_sound(), report.components, report.volume), (false, 0, None));
}
