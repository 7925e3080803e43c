//! Attributes across a triangle, and the pictures that they address.

use glam::{Affine2, DVec2, Vec2, Vec3};
use rastty::Camera;
use rastty::color::{to_byte, to_srgb};
use rastty::scene::{Image, Material, Mesh, Scene, Texture, Wrap};
use rastty::{Model, Settings};

use crate::rays::Ray;
use crate::shapes::*;
use crate::studio::*;

fn textured(mesh: Mesh, image: Image, texture: Texture) -> Scene {
    Scene {
        images: vec![image.into()],
        ..scene([(mesh, Material { color_map: Some(texture), ..unlit(WHITE) })])
    }
}

fn quarters() -> Image {
    image(2, 2, |x, y| opaque([[RED, GREEN], [BLUE, WHITE]][y][x]))
}

fn crisp() -> Texture {
    Texture { crisp: true, ..Texture::new(0) }
}

#[test]
fn attributes_are_perspective_correct_also_on_a_clipped_triangle() {
    let mut floor = quad(Vec3::NEG_Y * 0.3, Vec3::X * 2.0, Vec3::NEG_Z * 2.0);
    floor.colors =
        floor.uvs[0].iter().map(|uv| [(uv.x * 255.0) as u8, (uv.y * 255.0) as u8, 0, 255]).collect();
    let camera = looking(Vec3::new(0.2, 0.0, 0.5), Vec3::new(0.0, -0.3, -0.5));
    let picture = draw(scene([(floor.clone(), unlit(WHITE))]), &camera, &plain(), 64);

    let mut checked = 0;
    for (x, y) in covered(&picture) {
        let ray = Ray::new(&camera, &picture, (x, y), DVec2::ZERO);
        let Some(distance) = floor.triangles.iter().find_map(|&each| ray.meet(floor.corners(each))) else {
            continue;
        };
        let [u, _, v] = (ray.at(distance) / 4.0 + 0.5).to_array().map(|share| to_byte(to_srgb(share)));
        assert_near(picture.pixel(x, y), [u, v, 0, 255], 1);
        checked += 1;
    }
    assert!(checked > 2000);
}

#[test]
fn a_texture_stands_upright_and_pixel_art_keeps_its_edges() {
    let picture = draw(textured(wall(0.0), quarters(), crisp()), &front(), &plain(), 16);
    for (x, y) in places(&picture) {
        assert_near(picture.pixel(x, y), quarters().texels[y / 8 * 2 + x / 8], 1);
    }
}

#[test]
fn magnified_texels_blend_in_linear_light() {
    let ramp = image(2, 1, |x, _| opaque([BLACK, WHITE][x]));
    let texture = Texture { wrap: [Wrap::Clamp; 2], ..Texture::new(0) };
    let picture = draw(textured(wall(0.0), ramp, texture), &front(), &plain(), 32);
    for x in 0..32 {
        let share = ((x as f32 + 0.5) / 16.0 - 0.5).clamp(0.0, 1.0);
        assert_near(picture.pixel(x, 9), opaque([to_byte(to_srgb(share)); 3]), 1);
    }
}

#[test]
fn a_fine_checker_turns_an_even_grey_and_does_not_sparkle() {
    let checker = image(1024, 1024, |x, y| opaque([BLACK, WHITE][(x + y) % 2]));
    let camera = looking(Vec3::new(1.0, 0.7, 2.0), Vec3::ZERO);
    let picture = draw(textured(wall(0.0), checker, Texture::new(0)), &camera, &plain(), 80);
    assert!(covered(&picture).len() > 2000);
    for (x, y) in covered(&picture) {
        assert_near(picture.pixel(x, y), opaque([to_byte(to_srgb(0.5)); 3]), 1);
    }
}

#[test]
fn coordinates_past_the_edge_repeat_mirror_or_clamp() {
    let twice = Affine2::from_scale(Vec2::new(2.0, 1.0));
    for (wrap, expected) in [
        (Wrap::Repeat, [RED, GREEN, RED, GREEN]),
        (Wrap::Mirror, [RED, GREEN, GREEN, RED]),
        (Wrap::Clamp, [RED, GREEN, GREEN, GREEN]),
    ] {
        let texture = Texture { wrap: [wrap; 2], transform: twice, ..crisp() };
        let picture = draw(textured(wall(0.0), quarters(), texture), &front(), &plain(), 16);
        assert_eq!([2, 6, 10, 14].map(|x| picture.pixel(x, 3)), expected.map(opaque), "{wrap:?}");
    }
}

#[test]
fn a_strip_plays_by_the_clock_and_textures_can_be_turned_off() {
    let strip = Texture { frames: 2, frames_per_second: 4.0, ..crisp() };
    let mut model = Model::new(textured(wall(0.0), quarters(), strip));
    for (seconds, expected) in [(0.1, RED), (0.3, GREEN), (0.6, RED)] {
        model.set_time(None, seconds);
        assert_eq!(shoot(&model, &front(), &plain(), [8, 8]).0.pixel(4, 1), opaque(expected));
    }
    let bare = Settings { textures: false, ..plain() };
    assert_eq!(shoot(&model, &front(), &bare, [8, 8]).0.pixel(4, 1), opaque(WHITE));
}

#[test]
fn a_normal_map_lights_a_surface_as_the_normal_that_it_stores() {
    let normal = Vec3::new(-0.48, 0.6, 0.64);
    let stored = opaque((normal * 0.5 + 0.5).to_array().map(to_byte));
    let bumpy = Material { normal_map: Some(Texture::new(0)), ..matte() };
    let mapped = Scene { images: vec![image(1, 1, |_, _| stored).into()], ..scene([(wall(0.0), bumpy)]) };
    let tilted = scene([(Mesh { normals: vec![normal; 4], ..wall(0.0) }, matte())]);
    let [mapped, tilted, flat] =
        [mapped, tilted, scene([(wall(0.0), matte())])].map(|scene| draw(scene, &front(), &plain(), 8));
    assert_eq!(differing(&mapped, &tilted, 1), 0);
    assert_eq!(differing(&mapped, &flat, 10), 64);
}

#[test]
fn stripes_that_run_into_the_distance_stay_sharp_at_a_grazing_angle() {
    // Each is 3 pixels wide, while a pixel is over 5 times as long on the floor as it is wide.
    let stripes = image(256, 256, |x, _| opaque(if x / 8 % 2 == 0 { WHITE } else { BLACK }));
    let floor = textured(quad(Vec3::ZERO, Vec3::X, Vec3::NEG_Z), stripes, Texture::new(0));
    let camera = Camera { eye: Camera::orbit(0.0, 10.0, 4.0).eye, ..front() };
    let picture = draw(floor, &camera, &plain(), 96);
    let row: Vec<_> = (42..54).map(|x| picture.pixel(x, 48)[0]).collect();
    assert!(row.iter().max() > Some(&245) && row.iter().min() < Some(&60), "{row:?}");
}
