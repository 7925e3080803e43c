//! Alpha, overlays, billboards and fog.

use glam::{Mat4, Vec2, Vec3};
use rastty::color::{linear_rgb, to_byte, to_srgb};
use rastty::scene::{Alpha, Facing, Fog, Material, Overlay, Scene, Texture};
use rastty::{Background, Camera, Settings};

use crate::shapes::*;
use crate::studio::*;

fn glass(color: [u8; 3], alpha: f32) -> Material {
    Material { color: linear_rgb(color).extend(alpha), alpha: Alpha::Blend, ..unlit(color) }
}

/// Source-over, in linear light, from the bottom layer up.
fn composite(bottom: [u8; 3], layers: &[([u8; 3], f32)]) -> [u8; 4] {
    let over =
        |below: Vec3, &(color, alpha): &([u8; 3], f32)| linear_rgb(color) * alpha + below * (1.0 - alpha);
    opaque(layers.iter().fold(linear_rgb(bottom), over).to_array().map(|value| to_byte(to_srgb(value))))
}

#[test]
fn translucent_surfaces_that_cross_blend_in_the_right_order_on_each_side() {
    let slanted = |slope: f32| quad(Vec3::ZERO, Vec3::new(1.0, 0.0, slope), Vec3::Y);
    let parts =
        [(slanted(0.5), glass(RED, 0.6)), (slanted(-0.5), glass(GREEN, 0.3)), (wall(-0.9), unlit(BLUE))];
    let picture = draw(scene(parts), &front(), &plain(), 16);
    for (x, y) in places(&picture) {
        let far_to_near = if x < 8 { [(RED, 0.6), (GREEN, 0.3)] } else { [(GREEN, 0.3), (RED, 0.6)] };
        assert_near(picture.pixel(x, y), composite(BLUE, &far_to_near), 1);
    }
}

#[test]
fn glass_keeps_its_alpha_over_nothing_and_is_hidden_behind_a_wall() {
    let half = quad(Vec3::new(0.5, 0.0, 0.5), Vec3::X * 0.5, Vec3::Y);
    let picture = draw(scene([(wall(0.0), glass(RED, 0.4)), (half, unlit(BLUE))]), &front(), &plain(), 8);
    assert_eq!([picture.pixel(1, 1), picture.pixel(6, 1)], [[255, 0, 0, 102], opaque(BLUE)]);
}

#[test]
fn many_layers_of_glass_still_add_up() {
    let panes = (0..60).map(|pane| (wall((pane * 7 % 60) as f32 / 100.0), glass(RED, 0.02)));
    let picture =
        draw(scene(panes), &front(), &Settings { background: Background::Solid(BLUE), ..plain() }, 8);
    assert_near(picture.pixel(2, 5), composite(BLUE, &[(RED, 0.02); 60]), 1);
}

#[test]
fn a_cutout_is_solid_or_absent_and_clear_texels_do_not_bleed() {
    let leaf = Material { color_map: Some(Texture::new(0)), alpha: Alpha::Cutout(0.5), ..unlit(WHITE) };
    let images = vec![image(4, 1, |x, _| if x < 2 { opaque(RED) } else { [0, 255, 0, 0] }).into()];
    let picture = draw(
        Scene { images, ..scene([(wall(0.5), leaf), (wall(0.0), unlit(BLUE))]) },
        &front(),
        &plain(),
        32,
    );
    for (x, y) in places(&picture) {
        assert_near(picture.pixel(x, y), opaque(if x < 16 { RED } else { BLUE }), 1);
    }
}

#[test]
fn an_overlay_is_laid_source_over_on_its_rectangle() {
    let overlay = Overlay {
        texture: Texture::new(0),
        min: Vec2::new(0.25, 0.5),
        max: Vec2::ONE,
        keep_aspect: false,
        opacity: 0.5,
    };
    let images = vec![image(1, 1, |_, _| [200, 120, 40, 204]).into()];
    let scene = Scene { images, overlays: vec![overlay], ..scene([(wall(0.0), unlit(BLUE))]) };
    let picture = draw(scene, &front(), &Settings { aa: 2, ..plain() }, 20);
    for (x, y) in places(&picture) {
        let alpha = if x >= 5 && y >= 10 { 0.8 * 0.5 } else { 0.0 };
        assert_near(picture.pixel(x, y), composite(BLUE, &[([200, 120, 40], alpha)]), 1);
    }
}

#[test]
fn a_billboard_away_from_the_origin_faces_the_camera_from_every_side() {
    let center = Vec3::new(0.6, 0.1, -0.4);
    let extent_from = |facing, yaw, pitch| {
        let mut scene = scene([(quad(Vec3::ZERO, Vec3::X * 0.25, Vec3::Y * 0.5), unlit(RED))]);
        (scene.instances[0].facing, scene.nodes[0].transform) = (facing, Mat4::from_translation(center));
        let camera = Camera { eye: center + Camera::orbit(yaw, pitch, 4.0).eye, target: center, ..front() };
        extent(&draw(scene, &camera, &Settings { cull: rastty::Cull::On, ..plain() }, 80))
    };
    for yaw in [0.0, 70.0, 160.0, 180.0, 290.0] {
        assert_eq!(extent_from(Facing::Upright, yaw, 0.0), [20, 40]);
        // It stays upright, so from 60 degrees above it is half as tall.
        assert_eq!(extent_from(Facing::Upright, yaw, 60.0), [20, 20]);
        assert_eq!(extent_from(Facing::Camera, yaw, 60.0), [20, 40]);
    }
}

#[test]
fn fog_thickens_evenly_with_distance() {
    let fog = Some(Fog { color: linear_rgb(BLUE), end: 4.0 });
    for (distance, share) in [(1.0, 0.25), (3.0, 0.75), (5.0, 1.0)] {
        let scene = Scene { fog, ..scene([(wall(0.0), unlit(RED))]) };
        let picture = draw(scene, &looking(Vec3::Z * distance, Vec3::ZERO), &plain(), 9);
        assert_near(picture.pixel(4, 4), composite(RED, &[(BLUE, share)]), 1);
    }
}
