use std::f32::consts::TAU;
use std::f64::consts::PI;

use glam::{DVec3, Mat3, Vec3};
use rastty::analysis::{self, Circle, Part, Workpiece, thickness_color};
use rastty::scene::{Mesh, Up};

use crate::shapes::*;
use crate::support::*;

/// Each mesh is a part.
fn parts(meshes: impl IntoIterator<Item = Mesh>) -> Workpiece {
    let scene = scene_of(meshes);
    let part = |it: usize| Part { name: it.to_string(), objects: it..it + 1, materials: it..it + 1 };
    Workpiece::new(&scene, &(0..scene.objects.len()).map(part).collect::<Vec<_>>()).unwrap()
}

fn whole(meshes: impl IntoIterator<Item = Mesh>) -> Workpiece {
    Workpiece::new(&scene_of(meshes), &[]).unwrap()
}

fn block(min: [f32; 3], size: [f32; 3]) -> Mesh {
    moved(cube(Vec3::ZERO, 1.0), |it| Vec3::from(min) + it * Vec3::from(size))
}

fn askew(mesh: Mesh) -> Mesh {
    moved(mesh, |it| Mat3::from_rotation_x(0.4) * Mat3::from_rotation_z(1.1) * it)
}

#[test]
fn boxes_share_the_volume_that_geometry_says() {
    let cases =
        [([5.0, 5.0, 5.0], 125.0), ([8.0, 0.0, 0.0], 200.0), ([0.0; 3], 1000.0), ([9.9, 9.9, 9.9], 0.001)];
    for (corner, volume) in cases {
        let pair = [cube(Vec3::ZERO, 10.0), cube(corner, 10.0)];
        for fit in [parts(pair.clone()).fit(), parts(pair.map(askew)).fit()] {
            assert_close(fit.overlap_volume().unwrap(), volume);
            assert_eq!((fit.collisions.len(), fit.clearance()), (1, Some(0.0)));
        }
    }
    let buried = parts([cube(Vec3::ZERO, 10.0), cube([2.0; 3], 1.0)]).fit();
    assert_close(buried.collisions[0].volume.unwrap(), 1.0);
    assert_eq!((buried.collisions[0].depth, buried.collisions[0].at), (3.0, DVec3::splat(3.0)));
}

#[test]
fn balls_share_a_lens() {
    let fit = parts([sphere(1.0, 150, 150), moved(sphere(1.0, 150, 150), |it| it + Vec3::X)]).fit();
    assert_close(fit.overlap_volume().unwrap(), 5.0 / 12.0 * PI);
}

#[test]
fn parts_that_touch_do_not_collide() {
    for corner in [[10.0, 0.0, 0.0], [10.0, 3.0, 4.0], [10.0, 10.0, 0.0]] {
        let pair = [cube(Vec3::ZERO, 10.0), cube(corner, 10.0)];
        for fit in [parts(pair.clone()).fit(), parts(pair.map(askew)).fit()] {
            assert_eq!((fit.overlap_volume(), fit.clearance()), (Some(0.0), Some(0.0)), "{corner:?}");
        }
    }
}

#[test]
fn the_least_gap_may_lie_between_two_edges() {
    let rod = |size, axis| {
        moved(block([-0.5; 3], [1.0; 3]), |it| {
            Mat3::from_axis_angle(axis, TAU / 8.0) * (it * Vec3::from(size))
        })
    };
    let upper = moved(rod([1.0, 9.0, 1.0], Vec3::Y), |it| it + Vec3::Z * 2.0);
    let gap = parts([rod([9.0, 1.0, 1.0], Vec3::X), upper, cube([20.0; 3], 1.0)]).fit().gap.unwrap();
    assert_close(gap.distance, 2.0 - 2_f64.sqrt());
    assert!(gap.parts == [0, 1] && gap.ends[0].truncate().length() < 1e-5);
}

#[test]
fn the_bodies_of_one_file_are_its_parts_and_a_cavity_is_none() {
    let fit =
        whole([cube([0.0; 3], 10.0), inside_out(cube([1.0; 3], 8.0)), cube([1.3, 2.0, 2.0], 3.0)]).fit();
    assert_eq!((fit.names.len(), fit.collisions.len()), (2, 0));
    assert_close(fit.clearance().unwrap(), 0.3);
    assert_eq!(whole([cube([0.0; 3], 1.0)]).fit().clearance(), None);
}

#[test]
fn the_thinnest_wall_is_found_with_its_place() {
    let hollow = [cube([0.0; 3], 20.0), inside_out(block([2.0; 3], [16.0, 17.4, 16.0]))];
    assert_close(whole(hollow.clone().map(askew)).thinnest_wall().unwrap().thickness, 0.6);
    let view = whole(hollow).thickness_view();
    assert!(view.thinnest.unwrap().ends.iter().all(|end| end.y > 19.39));
    let mesh = &view.scene.meshes[0];
    let red = mesh.positions.iter().zip(&mesh.colors).filter(|it| it.1[..3] == thickness_color(0.0));
    assert!(red.clone().count() > 0 && red.clone().all(|(position, _)| position.y > 19.39));
}

#[test]
fn sharp_edges_chamfers_and_inlays_are_no_thin_walls() {
    // A rod of radius 5 with a chamfer at one end and a point of 28 degrees at the other.
    let pencil = lathe(&[(0.0, 0.0), (4.5, 0.0), (5.0, 0.5), (5.0, 20.0), (0.0, 40.0)], 120, 0.0);
    assert!((9.5..=10.0).contains(&whole([pencil]).thinnest_wall().unwrap().thickness));
    let veneered = [cube([0.0; 3], 10.0), block([10.0, 0.0, 0.0], [0.1, 10.0, 10.0])];
    assert_close(whole(veneered).thinnest_wall().unwrap().thickness, 10.0);
}

#[test]
fn a_speck_is_no_wall_but_a_small_pin_is() {
    for (side, thinnest) in [(0.002, 16.0), (0.0625, 0.0625)] {
        let pinned = [cube([0.0; 3], 16.0), block([1.0, 1.0, 16.0], [side; 3])];
        assert_close(whole(pinned).thinnest_wall().unwrap().thickness, thinnest);
    }
}

#[test]
fn the_wall_under_a_drill_tip_or_a_groove_counts() {
    let drilled = lathe(&[(0.0, 0.0), (9.0, 0.0), (9.0, 8.0), (3.0, 8.0), (3.0, 2.0), (0.0, 0.3)], 48, 0.0);
    let grooved = lathe(
        &[(0.0, 0.0), (20.0, 0.0), (20.0, 3.0), (12.0, 3.0), (10.0, 0.4), (9.0, 3.0), (0.0, 3.0)],
        48,
        0.0,
    );
    assert_close(whole([drilled]).thinnest_wall().unwrap().thickness, 0.3);
    assert_close(whole([grooved]).thinnest_wall().unwrap().thickness, 0.4);
}

#[test]
fn a_long_part_fits_the_bed_turned_or_upright() {
    let rod = whole([block([0.0; 3], [250.0, 10.0, 10.0])]);
    let fit = |bed: [f64; 3]| {
        rod.bed_fit(bed.into(), Up::Z).map(|fit| (fit.up, fit.turn_degrees % 90.0, fit.turn_degrees > 0.0))
    };
    assert_eq!(fit([250.0, 20.0, 20.0]), Some((Up::Z, 0.0, false)));
    assert_eq!(fit([20.0, 250.0, 20.0]), Some((Up::Z, 0.0, true)));
    // On the diagonal it takes (250 + 10) / √2, which is 183.8.
    assert_eq!(fit([184.0, 184.0, 20.0]), Some((Up::Z, 45.0, true)));
    assert_eq!(fit([183.0, 183.0, 250.0]), Some((Up::X, 0.0, false)));
    assert_eq!(fit([183.0, 183.0, 249.0]), None);
}

#[test]
fn a_mushroom_overhangs_unless_it_stands_on_its_cap() {
    let mushroom = lathe(&[(0.0, 0.0), (1.0, 0.0), (1.0, 5.0), (4.0, 5.0), (5.0, 6.0), (0.0, 6.0)], 200, 0.0);
    let overhang = whole([mushroom]).overhang(45.0, Up::Y);
    assert_close(overhang.area, PI * 15.0);
    assert_eq!(overhang.ways_up[0], (Up::NegY, 0.0));
}

#[test]
fn mass_follows_the_unit() {
    assert_close(analysis::mass(1000.0, None, 1.24), 1.24);
    assert_close(analysis::mass(1.0, Some("in"), 1.0), 16.387);
}

#[test]
fn a_rim_has_the_circle_that_it_was_made_from() {
    let washer = lathe(&[(3.25, 0.0), (8.0, 0.0), (8.0, 2.0), (3.25, 2.0), (3.25, 0.0)], 24, 0.0);
    let workpiece = whole([washer, cube([20.0; 3], 1.0)]);
    let circle = workpiece.rim_circle(Vec3::new(3.0, 2.1, 1.5), 0.5).unwrap();
    assert!((circle.radius - 3.25).abs() < 1e-5 && circle.center.distance(DVec3::Y * 2.0) < 1e-5);
    assert_eq!(workpiece.rim_circle(Vec3::new(5.5, 2.0, 0.0), 0.5), None);
    assert_eq!(workpiece.rim_circle(Vec3::new(20.5, 20.0, 20.0), 0.5), None);

    // Pulled apart, the washer becomes a slot: its ends are round and its sides are not.
    let ring = lathe(&[(2.0, 0.0), (5.0, 0.0), (5.0, 1.0), (2.0, 1.0), (2.0, 0.0)], 24, 0.0);
    let turned = moved(ring, |it| Mat3::from_rotation_y(TAU / 48.0) * it);
    let slot = whole([moved(turned, |it| it + Vec3::X * 6.0 * it.x.signum())]);
    assert_close(slot.rim_circle(Vec3::new(8.0, 1.0, 0.0), 0.5).unwrap().radius, 2.0);
    assert_eq!(slot.rim_circle(Vec3::new(0.0, 1.0, 2.0), 0.5), None);
    assert_eq!(Circle::through(&[DVec3::ZERO, DVec3::X, DVec3::X * 2.0]), None);
}
