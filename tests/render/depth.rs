//! Which surface is in front, also where the camera cuts through it.

use glam::{DVec2, Vec2, Vec3};
use proptest::prelude::*;
use rastty::Framebuffer;
use rastty::{Camera, Model, Section, Settings, Survey};

use crate::rays::{self, Ray};
use crate::shapes::*;
use crate::studio::*;

/// The pixels that show another triangle than the ray caster finds.
fn wrong_pixels(triangles: &[[Vec3; 3]], camera: &Camera, settings: &Settings) -> usize {
    let color = |number: usize| [10 * number as u8, 200, 0];
    let parts = triangles.iter().enumerate().map(|(number, &each)| (soup(&[each]), unlit(color(number))));
    let (picture, _) = shoot(&Model::new(scene(parts)), camera, settings, [61, 43]);
    let is_wrong = |&(x, y): &(usize, usize)| match rays::nearest(triangles, camera, &picture, (x, y)) {
        Some(Some(number)) => picture.pixel(x, y) != opaque(color(number)),
        Some(None) => picture.pixel(x, y)[3] != 0,
        None => false,
    };
    places(&picture).filter(is_wrong).count()
}

proptest! {
    #![proptest_config(seeded(96))]

    /// The eye is among the triangles, so many of them cross the camera's plane.
    #[test]
    fn every_pixel_shows_what_a_ray_meets_first(
        triangles in prop::collection::vec(prop::array::uniform3(point(1.5)), 1..12),
        eye in point(1.5),
        target in point(1.0),
        orthographic in prop::bool::weighted(0.2),
    ) {
        prop_assert_eq!(wrong_pixels(&triangles, &Camera { orthographic, ..looking(eye, target) }, &plain()), 0);
    }
}

#[test]
fn a_floor_that_runs_far_behind_the_camera_reaches_the_horizon() {
    let floor =
        [Vec3::new(-900.0, -0.01, 500.0), Vec3::new(900.0, -0.01, 500.0), Vec3::new(0.0, -0.01, -900.0)];
    assert_eq!(wrong_pixels(&[floor], &looking(Vec3::ZERO, Vec3::new(0.1, -0.2, -1.0)), &plain()), 0);
}

#[test]
fn the_z_buffer_resolves_intersecting_boxes_and_the_painter_does_not() {
    let boxes =
        [cuboid(Vec3::ZERO, Vec3::new(1.0, 0.3, 0.3)), cuboid(Vec3::X * 0.2, Vec3::new(0.4, 0.8, 0.2))];
    let triangles: Vec<_> =
        boxes.iter().flat_map(|mesh| mesh.triangles.iter().map(|&each| mesh.corners(each))).collect();
    let (camera, painter) = (Camera::orbit(35.0, 25.0, 3.5), Settings { painter: true, ..plain() });
    assert_eq!(wrong_pixels(&triangles, &camera, &plain()), 0);
    assert!(wrong_pixels(&triangles, &camera, &painter) > 20);

    let layers = [0.5, -0.5, 0.0].map(|z| [Vec3::X, Vec3::Y, -Vec3::X].map(|corner| corner.with_z(z)));
    assert_eq!(wrong_pixels(&layers, &camera, &painter), 0);
}

#[test]
fn picking_finds_the_point_that_a_ray_meets_and_the_vertex_near_it() {
    let corners = [Vec3::new(-1.0, -1.0, 0.5), Vec3::new(1.0, -1.0, -0.5), Vec3::Y];
    let (model, camera) = (Model::new(scene([(soup(&[corners]), matte())])), Camera::orbit(10.0, 5.0, 4.0));
    let survey = Survey::new(&model, &camera, &plain(), 1.0);
    let hit = survey.pick(Vec2::new(128.5, 80.5) / 256.0).unwrap();
    let ray = Ray::new(&camera, &Framebuffer::new(256, 256), (128, 80), DVec2::ZERO);
    assert!(hit.position.distance(ray.at(ray.meet(corners).unwrap())) < 1e-3);
    assert_eq!(hit.vertex, Vec3::Y);
    assert_eq!(survey.pick(Vec2::new(0.02, 0.02)), None);
}

#[test]
fn a_section_caps_the_wall_of_a_solid_and_leaves_its_cavity_and_open_surfaces() {
    let mut shell = sphere(0.9, 32);
    let (cavity, first) = (sphere(0.5, 32), shell.positions.len() as u32);
    shell.triangles.extend(cavity.triangles.iter().map(|&[a, b, c]| [c, b, a].map(|vertex| first + vertex)));
    shell.positions.extend(cavity.positions);
    (shell.normals, shell.uvs) = Default::default();
    let mut bowl = sphere(0.9, 32);
    bowl.triangles.truncate(bowl.triangles.len() * 3 / 4);

    let settings = Settings { section: Some(Section { axis: 2, fraction: 0.5, flipped: false }), ..plain() };
    let capped_area = |mesh| {
        let picture = draw(scene([(mesh, unlit(GREEN))]), &front(), &settings, 200);
        picture.pixels().iter().filter(|pixel| pixel[0] > pixel[1]).count() as f32 / (100.0 * 100.0)
    };
    let ring = std::f32::consts::PI * (0.9 * 0.9 - 0.5 * 0.5);
    assert!((capped_area(shell) / ring - 1.0).abs() < 0.01);
    assert_eq!(capped_area(bowl), 0.0);
}

#[test]
fn a_hidden_object_shows_what_is_behind_it() {
    let mut model = Model::new(scene([(wall(0.5), unlit(RED)), (wall(0.0), unlit(BLUE))]));
    model.hidden[0] = true;
    let (picture, stats) = shoot(&model, &front(), &plain(), [4, 4]);
    assert_eq!((picture.pixel(1, 2), stats.triangles), (opaque(BLUE), 2));
}
