//! The debug views and marks.

use glam::{Quat, Vec3};
use rastty::color::to_byte;
use rastty::{Camera, Mark, Settings, View};

use crate::shapes::*;
use crate::studio::*;

#[test]
fn the_normals_view_stores_the_world_normal_without_gamma() {
    let camera = Camera::orbit(60.0, 25.0, 4.0);
    let picture = draw(scene([(sphere(1.0, 64), matte())]), &camera, &viewing(View::Normals), 400);
    for normal in [Vec3::new(0.8, 0.6, 0.0), Vec3::new(0.6, 0.0, 0.8), Vec3::new(0.48, 0.6, 0.64)] {
        assert_near(
            pixel_at(&picture, &camera, normal),
            opaque((normal / 2.0 + 0.5).to_array().map(to_byte)),
            1,
        );
    }
}

#[test]
fn depth_is_stretched_evenly_over_whatever_range_shows() {
    for slope in [0.01, 0.9] {
        let ramp = quad(Vec3::ZERO, Vec3::new(1.0, 0.0, slope), Vec3::Y);
        let picture = draw(scene([(ramp, matte())]), &front(), &viewing(View::Depth), 9);
        for (x, grey) in [(0, 51), (4, 153), (8, 255)] {
            assert_near(picture.pixel(x, 4), opaque([grey; 3]), 1);
        }
    }
}

#[test]
fn wires_are_as_wide_far_away_as_near_and_hidden_ones_are_removed() {
    let floor = || sheet([2, 1], |uv| Vec3::new(4.0 * uv.x - 2.0, -0.4, 3.0 * uv.y - 2.0));
    let (camera, settings) =
        (looking(Vec3::Z * 1.5, Vec3::ZERO), Settings { aa: 4, ..viewing(View::Wireframe) });
    let picture = draw(scene([(floor(), matte())]), &camera, &settings, 200);
    let width_in = |row| (96..104).map(|x| f32::from(picture.pixel(x, row)[3]) / 255.0).sum::<f32>();
    let [far, middle, near] = [135, 160, 185].map(width_in);
    assert!((1.0..=1.5).contains(&middle), "{middle}");
    assert!((far - middle).abs() < 0.1 && (near - middle).abs() < 0.1, "{far}, {middle}, {near}");
    let screen = quad(Vec3::new(0.5, 0.0, 1.2), Vec3::X, Vec3::Y);
    let hidden = draw(scene([(floor(), matte()), (screen, matte())]), &camera, &settings, 200);
    assert_eq!(hidden.pixel(100, 160)[3], 0);
}

#[test]
fn overhangs_past_the_limit_are_marked_but_not_on_the_bed() {
    let is_marked = |center: Vec3, degrees_from_vertical: f32| {
        let up = Quat::from_rotation_x(degrees_from_vertical.to_radians()) * Vec3::Y * 0.3;
        let camera = looking(center + Vec3::new(0.0, -1.0, 1.0), center);
        let scene = scene([(quad(center, Vec3::X * 0.3, up), matte())]);
        let [red, green, ..] = draw(scene, &camera, &viewing(View::Overhang), 9).pixel(4, 4);
        red / 2 > green
    };
    assert_eq!([0.0, 44.0, 47.0, 90.0].map(|angle| is_marked(Vec3::ZERO, angle)), [false, false, true, true]);
    assert!(!is_marked(Vec3::NEG_Y, 90.0));
}

#[test]
fn each_object_has_its_own_colour() {
    let tiles =
        (0..6).map(|tile| (quad(Vec3::X * (tile as f32 - 2.5) / 3.0, Vec3::X / 6.0, Vec3::Y), matte()));
    let picture = draw(scene(tiles), &front(), &viewing(View::Objects), 6);
    for (one, other) in (0..6).flat_map(|one| (0..one).map(move |other| (one, other))) {
        assert!(difference(picture.pixel(one, 3), picture.pixel(other, 3)) > 20);
    }
}

#[test]
fn the_uv_checker_alternates_eight_times_a_side() {
    let picture = draw(scene([(wall(0.0), matte())]), &front(), &viewing(View::Uv), 64);
    let light = |square: usize| picture.pixel(8 * square + 4, 36)[1];
    assert!((1..7).all(|square| (light(square) > light(square - 1)) == (light(square) > light(square + 1))));
    assert!((1..8).all(|square| light(square).abs_diff(light(square - 1)) > 50));
}

#[test]
fn a_mark_behind_the_model_shows_only_if_it_is_on_top() {
    for (on_top, expected) in [(false, BLUE), (true, GREEN)] {
        let marks = vec![Mark { ends: [Vec3::NEG_Z * 0.9; 2], color: GREEN, width: 3.0, on_top }];
        let picture = draw(scene([(wall(0.5), unlit(BLUE))]), &front(), &Settings { marks, ..plain() }, 33);
        assert_eq!(picture.pixel(16, 16), opaque(expected));
    }
}

#[test]
fn a_machined_part_shows_a_shallow_step_head_on_and_a_smooth_shape_gets_no_lines() {
    let plate = || {
        [cuboid(Vec3::ZERO, Vec3::new(1.0, 1.0, 0.2)), cuboid(Vec3::Z * 0.2, Vec3::new(0.49, 0.49, 0.002))]
            .map(|mesh| (mesh, matte()))
    };
    let automatic = Settings { edges: None, ..plain() };
    let (lined, bare) =
        (draw(scene(plate()), &front(), &automatic, 100), draw(scene(plate()), &front(), &plain(), 100));
    let darkened = |x: usize| lined.pixel(x, 50)[1] + 30 < bare.pixel(x, 50)[1];
    assert_eq!((2..98).filter(|&x| darkened(x)).collect::<Vec<_>>(), [25, 74]);

    let ring = |settings: &Settings| draw(scene([(torus(20), matte())]), &Camera::default(), settings, 64);
    assert_eq!(ring(&automatic), ring(&plain()));
    assert_ne!(ring(&Settings { edges: Some(true), ..plain() }), ring(&plain()));
}

#[test]
fn multisampling_keeps_every_edge_and_nearly_every_colour() {
    let parts = || scene([(torus(30), matte()), (cuboid(Vec3::ZERO, Vec3::new(0.9, 0.5, 0.1)), unlit(RED))]);
    for (aa, side) in [(1, 301), (2, 151), (4, 75)] {
        let [each, once] = [false, true].map(|multisample| {
            draw(parts(), &Camera::default(), &Settings { aa, multisample, ..plain() }, side)
        });
        assert!(places(&each).all(|(x, y)| each.pixel(x, y)[3] == once.pixel(x, y)[3]));
        assert!(differing(&each, &once, 0) > 0 && differing(&each, &once, 12) < side * side / 500, "{aa}");
    }
}
