use glam::{DVec3, Mat3, Vec3};
use rastty::analysis::{self, Diff, DiffOptions, distance_color};
use rastty::scene::{Mesh, Up};

use crate::samples::stl_of;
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
    let Diff { old, new, greatest_distance, .. } = diff(cube([-1.0; 3], 2.0), cube([-2.0; 3], 4.0));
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

/// A square of `cells` by `cells` unit cells, each cut along one or the other diagonal.
fn terrain(cells: u32, other_diagonal: bool, height: impl Fn(u32, u32) -> f32) -> Mesh {
    let row = cells + 1;
    let positions =
        (0..row * row).map(|it| Vec3::new((it % row) as f32, (it / row) as f32, height(it % row, it / row)));
    let cut = |cell: u32| {
        let [a, b, c, d] = [0, 1, row + 1, row].map(|step| cell / cells * row + cell % cells + step);
        if other_diagonal { [[a, b, d], [b, c, d]] } else { [[a, b, c], [a, c, d]] }
    };
    Mesh {
        positions: positions.collect(),
        triangles: (0..cells * cells).flat_map(cut).collect(),
        ..Mesh::default()
    }
}

#[test]
fn meshes_with_the_same_vertices_differ_inside_their_small_triangles() {
    // One vertex is raised by 1. A diagonal from it runs through (t, t, 1 - t), which is 1 - t from the
    // other version's floor and t / √3 from its slope.
    let height = |x, y| f32::from((x, y) == (71, 40));
    let diff = diff(terrain(120, false, height), terrain(120, true, height));
    assert_close(diff.greatest_distance, 1.0 / (1.0 + 3_f64.sqrt()));
    assert!(diff.old.furthest_point.unwrap().distance(DVec3::new(71.0, 40.0, 0.366)) < 1.0);
}

#[test]
fn flat_faces_that_are_cut_differently_are_the_same() {
    let turned = |mesh, scale: f32| {
        moved(mesh, |it| Mat3::from_rotation_x(0.7) * Mat3::from_rotation_z(0.3) * it * scale)
    };
    let diff = diff(
        turned(terrain(21, false, |_, _| 0.0), 1.0 / 21.0),
        turned(terrain(13, true, |_, _| 0.0), 1.0 / 13.0),
    );
    assert_eq!([diff.greatest_distance, diff.old.distance_bound, diff.new.distance_bound], [0.0; 3]);
}

#[test]
fn lines_are_measured_along_their_length() {
    let positions = [0.0, 1.0, 9.0, 10.0].map(|x| Vec3::X * x).to_vec();
    let lines =
        |lines: &[[u32; 2]]| Mesh { positions: positions.clone(), lines: lines.to_vec(), ..Mesh::default() };
    let Diff { old, new, .. } = diff(lines(&[[0, 3]]), lines(&[[0, 1], [2, 3]]));
    assert_eq!(
        (old.greatest_distance, old.furthest_point, new.greatest_distance),
        (4.0, Some(DVec3::X * 5.0), 0.0)
    );
    // Over 8 of its 10 units the distance rises evenly to 4 and falls again.
    assert_close(old.mean_distance, 0.8 * 2.0);
    assert_close(old.rms_distance, (0.8 * 16.0 / 3.0_f64).sqrt());
    assert_close(old.p95_distance, 3.75);
    assert!(old.scene.meshes[0].colors.iter().any(|color| color[..3] == distance_color(1.0)));
}

#[test]
fn the_greatest_distance_is_never_less_than_that_of_any_point() {
    for seed in 0..6 {
        let bumps = |phase: f32| move |x: u32, y: u32| ((x * 7 + y * 13 + seed) as f32 * phase).sin() * 0.6;
        let (old, new) =
            (terrain(5, false, bumps(1.3)), moved(terrain(7, true, bumps(2.1)), |it| it * 5.0 / 7.0));
        let weights = (0..=20).flat_map(|u| {
            (0..=20 - u).map(move |v| Vec3::new(u as f32, v as f32, (20 - u - v) as f32) / 20.0)
        });
        let spread = |&it: &[u32; 3]| {
            weights
                .clone()
                .map(|weights| Mat3::from_cols_array_2d(&old.corners(it).map(Into::into)) * weights)
                .collect::<Vec<_>>()
        };
        let positions: Vec<_> = old.triangles.iter().flat_map(spread).collect();
        let cloud = Mesh { points: (0..positions.len() as u32).collect(), positions, ..Mesh::default() };
        let sampled = diff(cloud, new.clone()).old.greatest_distance;
        let found = diff(old, new).old;
        assert!(found.greatest_distance * 1.001 >= sampled && found.greatest_distance < sampled + 0.05);
        assert!(found.distance_bound <= found.greatest_distance * 1.001);
    }
}

#[test]
fn a_ball_in_a_unit_too_small_is_a_radius_away() {
    let diff = diff(sphere(25.4, 60, 60), sphere(1.0, 60, 60));
    [diff.greatest_distance, diff.new.mean_distance, diff.chamfer_distance / 2.0]
        .into_iter()
        .for_each(|it| assert_close(it, 24.4));
}

#[test]
fn rounding_to_six_digits_is_no_change_and_the_fifth_digit_is() {
    for radius in [0.15, 1.1, 120.0] {
        let rounded = |it: Vec3| it.map(|value| format!("{value:.5e}").parse().unwrap());
        let ball = sphere(radius, 20, 20);
        assert_eq!(diff(ball.clone(), moved(ball.clone(), rounded)).greatest_distance, 0.0);
        assert!(diff(ball.clone(), moved(ball, |it| it * 1.000_05)).greatest_distance > 0.0);
    }
}

#[test]
fn units_and_up_axes_are_converted_only_if_both_files_state_them() {
    let file = |size: Vec3, unit, up| {
        let mut loaded = load("a.stl", stl_of(&moved(cube(Vec3::splat(-0.5), 1.0), |it| it * size)));
        (loaded.unit, loaded.scene.up) = (unit, up);
        loaded
    };
    let compare = |old, new| analysis::diff_files(Some(old), Some(new), &DiffOptions::default());
    let inches = file(Vec3::new(1.0, 3.0, 2.0), Some("in"), Up::Y);
    let millimeters = file(Vec3::new(25.4, 50.8, 76.2), Some("mm"), Up::Z);
    let same = compare(&inches, &millimeters);
    assert_eq!((same.greatest_distance, same.unit), (0.0, Some("mm")));
    assert_close(same.old.volume.unwrap(), 6.0 * 25.4_f64.powi(3));
    let unstated = file(Vec3::new(1.0, 3.0, 2.0), None, Up::Z);
    let as_they_are = compare(&unstated, &inches);
    assert_eq!((as_they_are.greatest_distance, as_they_are.unit), (0.0, None));

    let files = [("a", inches), ("b", millimeters)].map(|(name, loaded)| (name.to_owned(), loaded));
    let (whole, parts) = analysis::join(files.into()).unwrap();
    assert_near(whole.scene.bounds().size(), [1.0, 3.0, 2.0]);
    assert_eq!((whole.unit, whole.counts.triangles, &parts[1].objects), (Some("in"), 24, &(1..2)));
}

#[test]
fn an_outlier_does_not_flatten_the_colors() {
    let raised = |x, y| if (x, y) == (5, 5) { 5.0 } else { 0.1 };
    let diff = diff(terrain(60, false, |_, _| 0.0), terrain(60, false, raised));
    assert_close(diff.greatest_distance, 5.0);
    assert_close(diff.color_scale, 0.1);
}

#[test]
fn the_clearest_viewpoint_faces_the_change() {
    let ball = sphere(1.0, 30, 30);
    let bumped = moved(ball.clone(), |it| if it.z < -0.9 { it * 1.05 } else { it });
    let [old, new] = [ball, bumped].map(|mesh| load("a.stl", stl_of(&mesh)));
    let options = DiffOptions { figures_only: true, viewpoints: vec![Vec3::Z, Vec3::X, Vec3::NEG_Z] };
    assert_eq!(analysis::diff_files(Some(&old), Some(&new), &options).clearest_viewpoint, 2);
}
