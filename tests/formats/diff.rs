use glam::{DVec3, Vec3};
use rastty::analysis::{self, Diff, distance_color};
use rastty::scene::Mesh;

use crate::shapes::*;
use crate::support::*;

fn diff(old: Mesh, new: Mesh) -> Diff {
    analysis::diff(&scene_of([old]), &scene_of([new]))
}

#[test]
fn another_triangulation_of_one_shape_is_no_change() {
    let pin = |profile: &[(f32, f32)]| lathe(profile, 7, 0.0);
    let diff = diff(pin(&[(1.0, 0.0), (1.0, 3.0)]), pin(&[(1.0, 0.0), (1.0, 1.1), (1.0, 3.0)]));
    assert_eq!(diff.greatest_distance, 0.0);
    assert!(diff.new.scene.meshes[0].colors.iter().all(|color| color[..3] == distance_color(0.0)));
}

#[test]
fn a_grown_cube_is_furthest_at_its_corners() {
    let Diff { old, new, greatest_distance } = diff(cube([-1.0; 3], 2.0), cube([-2.0; 3], 4.0));
    assert_close(old.greatest_distance, 1.0);
    assert_close(greatest_distance, 3_f64.sqrt());
    assert_eq!((old.size, new.size), (DVec3::splat(2.0), DVec3::splat(4.0)));
    assert_eq!((old.volume, new.volume, new.area), (Some(8.0), Some(64.0), 96.0));
    assert_eq!((old.scene.framing(), old.scene.framing().size()), (new.scene.framing(), Vec3::splat(4.0)));
}

#[test]
fn a_pocket_shows_on_the_face_that_it_was_cut_from() {
    let block = [(0.0, 0.0), (10.0, 0.0), (10.0, 8.0)];
    let square = |rest: &[(f32, f32)]| lathe(&[&block, rest].concat(), 4, 0.0);
    let mut plain = square(&[]);
    plain.triangles.extend([[8, 9, 10], [8, 10, 11]]);
    let diff = diff(plain, square(&[(2.0, 8.0), (2.0, 5.0), (0.0, 5.0)]));
    // No old vertex has moved. The middle of the old face is now half the pocket's width from a wall.
    assert_close(diff.old.greatest_distance, 2_f64.sqrt());
    assert_close(diff.new.greatest_distance, 3.0);
    let mesh = &diff.old.scene.meshes[0];
    for (position, color) in mesh.positions.iter().zip(&mesh.colors) {
        let depth = if position.y == 8.0 { 2.0 - position.x.abs() - position.z.abs() } else { 0.0 };
        let expected = distance_color(depth / 2_f32.sqrt() / 3.0);
        assert!((0..3).all(|channel| color[channel].abs_diff(expected[channel]) <= 2), "at {position}");
    }
}

#[test]
fn versions_are_compared_where_their_files_put_them() {
    let at = |x: f64| {
        let mut scene = scene_of([cube(Vec3::ZERO, 1.0)]);
        scene.origin = DVec3::new(x, 5e6, 0.0);
        scene
    };
    assert_close(analysis::diff(&at(500_000.0), &at(500_000.01)).greatest_distance, 0.01);
}

#[test]
fn a_scan_is_measured_against_a_mesh() {
    let mut scan = Mesh { triangles: Vec::new(), ..sphere(1.5, 30, 30) };
    scan.points = (0..scan.positions.len() as u32).collect();
    let diff = diff(sphere(1.0, 120, 120), scan);
    assert_close(diff.new.greatest_distance, 0.5);
    assert_eq!(diff.new.volume, None);
}
