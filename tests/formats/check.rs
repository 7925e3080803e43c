use std::f64::consts::{PI, TAU};

use glam::{Mat4, Vec3};
use rastty::analysis::{self, Finding, Report};
use rastty::scene::{Instance, Mesh, Node};

use crate::samples::stl_of;
use crate::shapes::*;
use crate::support::*;

fn check(meshes: impl IntoIterator<Item = Mesh>) -> Report {
    analysis::check(&scene_of(meshes))
}

/// Boundary edges, holes, non-manifold edges, flipped faces and degenerate faces.
fn defects(report: &Report) -> [usize; 5] {
    let Report { boundary_edges, holes, non_manifold_edges, flipped_faces, degenerate_faces, .. } = report;
    [boundary_edges.count, *holes, non_manifold_edges.count, flipped_faces.count, degenerate_faces.count]
}

/// As one STL file, where all share their vertices, and as an object each.
fn check_both_ways(meshes: &[Mesh]) -> [Report; 2] {
    let mut whole = Mesh::default();
    for mesh in meshes {
        let first = whole.positions.len() as u32;
        whole.triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(|vertex| first + vertex)));
        whole.positions.extend(&mesh.positions);
    }
    [check([whole]), check(meshes.to_vec())]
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
    assert!(
        report.boundary_edges.places.iter().all(|[from, to]| from.z == to.z && from.distance(*to) == 1.0)
    );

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
        assert_eq!((report.flipped_faces.places, report.volume), (flipped, Some(1.0)));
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
fn bodies_that_touch_are_sound_and_count_apart() {
    let touches = [
        ([1.0, 0.0, 0.0], Some(Finding::NonManifoldEdges(5))),
        ([1.0, 1.0, 0.0], Some(Finding::NonManifoldEdges(1))),
        ([1.0, 1.0, 1.0], Some(Finding::NonManifoldVertices(1))),
        ([1.0, 0.25, 0.5], None),
    ];
    for (corner, note) in touches {
        let [welded, apart] = check_both_ways(&[unit_cube(), cube(corner, 1.0)]);
        assert_eq!((welded.findings(), apart.findings()), (Vec::from_iter(note), Vec::new()), "{corner:?}");
        for report in [welded, apart] {
            assert_eq!((report.closed, report.components, report.volume), (true, 2, Some(2.0)));
        }
    }
}

#[test]
fn a_wall_between_two_rooms_leaves_its_edges_unbalanced() {
    let mut second = cube(Vec3::X, 1.0);
    second.triangles.drain(..2);
    let [report, _] = check_both_ways(&[unit_cube(), second]);
    assert_eq!((report.findings(), report.volume), (vec![Finding::UnbalancedEdges(4)], None));
}

#[test]
fn a_fault_elsewhere_does_not_flip_a_cavity() {
    let (shell, cavity) = (cube([-2.0; 3], 5.0), inside_out(unit_cube()));
    for report in check_both_ways(&[shell.clone(), cavity.clone(), cube([3.0, 3.0, -2.0], 5.0)]) {
        assert_eq!((report.is_sound(), report.volume), (true, Some(249.0)));
    }
    for side in 0..6 {
        let mut holed = shell.clone();
        holed.triangles.drain(2 * side..2 * side + 2);
        for report in check_both_ways(&[holed, cavity.clone()]) {
            assert_eq!(report.findings(), [Finding::Holes(1)]);
        }
    }
}

#[test]
fn the_volume_is_that_of_the_union() {
    let overlaps =
        [([0.5; 3], 2.0 - 0.125), ([0.25, 0.0, 0.0], 1.25), ([0.0; 3], 1.0), ([0.99, 0.9, 0.9], 1.9999)];
    for (corner, volume) in overlaps {
        for report in check_both_ways(&[unit_cube(), cube(corner, 1.0)]) {
            assert!(
                report.is_sound() && report.findings().contains(&Finding::OverlappingSolids(2)),
                "{corner:?}"
            );
            assert_close(report.volume.unwrap(), volume);
        }
    }
    for report in check_both_ways(&[cube([-1.0; 3], 3.0), unit_cube()]) {
        assert_eq!((report.findings(), report.volume), (vec![Finding::NestedSolids(1)], Some(27.0)));
    }
}

#[test]
fn random_boxes_have_the_volume_of_the_cells_that_they_fill() {
    let mut seed = 7_u32;
    let mut random = |below: u32| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 16) % below
    };
    for _ in 0..4 {
        let boxes: Vec<_> = (0..9).map(|_| ([random(6), random(6), random(6)], 1 + random(4))).collect();
        let is_filled = |cell: [u32; 3]| {
            boxes
                .iter()
                .any(|&(min, side)| (0..3).all(|axis| (min[axis]..min[axis] + side).contains(&cell[axis])))
        };
        let cells = (0..1000).filter(|cell| is_filled([cell % 10, cell / 10 % 10, cell / 100])).count();
        let meshes: Vec<_> =
            boxes.iter().map(|&(min, side)| cube(min.map(|it| it as f32), side as f32)).collect();
        for report in check_both_ways(&meshes) {
            assert!(report.is_sound(), "{boxes:?}: {:?}", report.findings());
            assert_close(report.volume.unwrap(), cells as f64);
        }
    }
}

#[test]
fn an_inverted_solid_that_sticks_out_of_another_is_no_cavity() {
    for report in check_both_ways(&[cube([0.0; 3], 4.0), inside_out(cube([3.0, 1.0, 1.0], 2.0))]) {
        assert_eq!(report.flipped_faces.count, 12);
        assert_close(report.volume.unwrap(), 68.0);
    }
}

#[test]
fn shells_in_shells_alternate() {
    let shell = |step: u32| cube([step as f32; 3], (800 - 2 * step) as f32);
    let shells: Vec<_> =
        (0..300).map(|step| if step % 2 == 0 { shell(step) } else { inside_out(shell(step)) }).collect();
    let volume: f64 =
        (0..300).map(|step| f64::from(800 - 2 * step).powi(3) * f64::from(1 - step % 2 * 2)).sum();
    let [report, _] = check_both_ways(&shells);
    assert_eq!(report.findings(), []);
    assert_close(report.volume.unwrap(), volume);
}

#[test]
fn a_corner_pushed_through_the_far_side_is_a_self_intersection() {
    let mut mesh = unit_cube();
    mesh.positions[7] = Vec3::new(0.4, 0.3, -0.5);
    let report = check([mesh]);
    assert!(report.is_sound() && report.self_intersections.count > 0);
    assert!(report.self_intersections.places.iter().any(|[from, to]| from.z.abs() + to.z.abs() < 1e-6));
    assert_eq!(check([sphere(1.0, 40, 40)]).findings(), []);
}

#[test]
fn a_doubled_sheet_encloses_nothing() {
    let sheet = Mesh { triangles: vec![[0, 1, 3], [0, 3, 1]], ..unit_cube() };
    assert_eq!(check([sheet.clone()]).findings(), [Finding::FlatObjects(1)]);
    let report = check([cube([5.0; 3], 1.0), sheet]);
    assert_eq!(report.objects.iter().map(|object| object.sound).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn instances_are_counted_without_being_copied() {
    // Copied, these would be 200 million triangles.
    let mut scene = scene_of([sphere(1.0, 100, 100)]);
    let one = analysis::check(&scene).volume.unwrap();
    for step in 1..10_000 {
        let place = Vec3::new((step % 100) as f32, (step / 100) as f32, 0.0) * 5.0;
        scene.instances.push(Instance { node: step, ..Instance::default() });
        scene.nodes.push(Node {
            transform: Mat4::from_translation(place) * Mat4::from_scale(Vec3::splat(-2.0)),
            ..Node::default()
        });
    }
    let report = analysis::check(&scene);
    assert_eq!((report.findings(), report.components), (Vec::new(), 10_000));
    assert_close(report.volume.unwrap(), one * (1.0 + 9_999.0 * 8.0));
}

#[test]
fn a_file_that_was_not_read_in_full_is_never_sound() {
    let mut loaded = load("a.stl", stl_of(&unit_cube()));
    loaded.missing_textures.push("oak.png".into());
    assert!(analysis::check_file(&loaded).is_sound());
    loaded.incomplete.push("it is cut short".into());
    loaded.volume_unknown = Some("a part is subtracted".into());
    let report = analysis::check_file(&loaded);
    assert_eq!((report.is_sound(), report.findings().len(), report.volume), (false, 2, None));
}

#[test]
fn faces_without_area_are_a_note_and_open_no_hole() {
    // The edge from 0 to 4 gets a vertex on one side, and a flat triangle closes the gap.
    let mut mesh = unit_cube();
    mesh.positions.push(Vec3::Z / 2.0);
    mesh.triangles.splice(..1, [[0, 8, 6], [8, 4, 6], [0, 4, 8], [1, 1, 2]]);
    let report = analysis::check(&load("a.stl", stl_of(&mesh)).scene);
    assert_eq!((defects(&report), report.volume, report.is_sound()), ([0, 0, 0, 0, 2], Some(1.0), true));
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

#[test]
fn a_deep_heap_of_solids_has_the_volume_of_its_union() {
    let heap: Vec<_> = (0..50).map(|number| cube(Vec3::X * number as f32 / 100.0, 1.0)).collect();
    for report in check_both_ways(&heap) {
        assert!((report.volume.unwrap() / 1.49 - 1.0).abs() < 0.01, "{:?}", report.volume);
        assert_eq!(report.overlapping_solids.count, 50);
    }
    assert_eq!(check(heap.into_iter().map(inside_out)).flipped_faces.count, 50 * 12);
}
