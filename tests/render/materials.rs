//! A file's own lights, panoramas, material extensions, variants and tints.

use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4};
use rastty::color::{to_byte, to_linear, to_srgb};
use rastty::scene::{
    Alpha, Environment, Light, LightKind, Lighting, Material, Mesh, Mount, Node, Panorama, Rig, Scene,
    Texture, Variant,
};
use rastty::{Channel, Model, Section, Settings, Tint, View};

use crate::shapes::*;
use crate::studio::*;

fn linear(pixel: [u8; 4]) -> f32 {
    to_linear(f32::from(pixel[1]) / 255.0)
}

/// A white wall under one light, 0.5 in front of its middle.
fn lit_by(kind: LightKind) -> rastty::Framebuffer {
    let mut scene = scene([(wall(0.0), Material { color: Vec4::ONE, ..matte() })]);
    scene.nodes.push(Node { transform: Mat4::from_translation(Vec3::Z * 0.5), ..Node::default() });
    let light = Light { mount: Mount::Node(1), kind, color: Vec3::splat(0.2), ..Light::default() };
    scene.rig = Rig { lights: vec![light], environment: Environment::Studio(0.0) };
    draw(scene, &front(), &plain(), 41)
}

#[test]
fn a_point_light_follows_the_inverse_square_and_the_cosine() {
    let picture = lit_by(LightKind::Point);
    for column in [20, 28, 38] {
        let distance = 0.5f32.hypot((column as f32 - 20.0) * 2.0 / 41.0);
        let expected = 0.2 / (distance * distance) * (0.5 / distance);
        assert_near(picture.pixel(column, 20), opaque([to_byte(to_srgb(expected)); 3]), 1);
    }
}

#[test]
fn a_spot_light_ends_at_its_cone() {
    let (spot, point) =
        (lit_by(LightKind::Spot { inner: 0.5, outer: 45f32.to_radians() }), lit_by(LightKind::Point));
    // The cone meets the wall 0.5 from the middle, a little over 10 pixels.
    assert_eq!([spot.pixel(24, 20), spot.pixel(31, 20)], [point.pixel(24, 20), opaque(BLACK)]);
    assert!(linear(spot.pixel(29, 20)) > 0.0);
}

#[test]
fn a_panorama_lights_the_side_that_faces_it_and_shows_in_a_mirror_and_behind() {
    // Red around +X, which is three quarters of the way across, and blue around -X.
    let texels = (0..64 * 32).map(|at| if at % 64 >= 32 { Vec3::X } else { Vec3::Z }).collect();
    let environment = Environment::Panorama(Arc::new(Panorama { width: 64, height: 32, texels }));
    let mirror = Material {
        lighting: Lighting::MetallicRoughness,
        metallic: 1.0,
        roughness: 0.0,
        ..Material::white()
    };
    for material in [matte(), mirror] {
        let rig = Rig { lights: Vec::new(), environment: environment.clone() };
        let settings = Settings { backdrop: true, ..plain() };
        let picture = draw(Scene { rig, ..scene([(sphere(0.8, 32), material)]) }, &front(), &settings, 40);
        for (left, right) in [(6, 33), (0, 39)] {
            let (left, right) = (picture.pixel(left, 20), picture.pixel(right, 20));
            assert!(left[2] / 2 > left[0] && right[0] / 2 > right[2] && left[3] == 255, "{left:?} {right:?}");
        }
    }
}

#[test]
fn glass_tints_what_is_behind_it() {
    let through = |color: Vec3| {
        let glass = Material {
            color: color.extend(1.0),
            transmission: 1.0,
            roughness: 0.0,
            lighting: Lighting::MetallicRoughness,
            ..matte()
        };
        draw(scene([(wall(0.5), glass), (wall(0.0), unlit(GREEN))]), &front(), &plain(), 4).pixel(2, 2)
    };
    assert!(linear(through(Vec3::ONE)) > 0.9);
    assert!((linear(through(Vec3::new(1.0, 0.5, 1.0))) - 0.5).abs() < 0.05);
    assert!(linear(through(Vec3::X)) < 0.05);
}

#[test]
fn a_files_tangents_decide_which_way_a_normal_map_tilts() {
    let normal_with = |tangent: Option<Vec4>| {
        let mesh = Mesh { tangents: tangent.map_or(Vec::new(), |tangent| vec![tangent; 4]), ..wall(0.0) };
        let images = vec![image(1, 1, |_, _| [128, 204, 230, 255]).into()];
        let scene =
            Scene { images, ..scene([(mesh, Material { normal_map: Some(Texture::new(0)), ..matte() })]) };
        draw(scene, &front(), &viewing(View::Channel(Channel::Normal)), 4).pixel(2, 2)
    };
    assert_near(normal_with(None), [128, 204, 230, 255], 1);
    assert_near(normal_with(Some(Vec4::new(1.0, 0.0, 0.0, 1.0))), [128, 204, 230, 255], 1);
    assert_near(normal_with(Some(Vec4::new(1.0, 0.0, 0.0, -1.0))), [128, 51, 230, 255], 1);
    assert_near(normal_with(Some(Vec4::new(0.0, 1.0, 0.0, 1.0))), [51, 128, 230, 255], 1);
}

#[test]
fn each_channel_shows_its_own_number() {
    let material = Material { metallic: 0.2, roughness: 0.6, emissive: Vec3::Y, ..unlit(RED) };
    let shown = |channel| {
        draw(scene([(wall(0.0), material.clone())]), &front(), &viewing(View::Channel(channel)), 2)
            .pixel(1, 1)
    };
    let channels =
        [Channel::BaseColor, Channel::Metallic, Channel::Roughness, Channel::Emissive, Channel::Alpha];
    assert_eq!(channels.map(shown), [RED, [51; 3], [153; 3], GREEN, WHITE].map(opaque));
}

#[test]
fn a_variant_and_a_tint_change_one_objects_look() {
    let mut scene = scene([(wall(0.5), unlit(RED)), (wall(0.0), unlit(BLACK))]);
    scene.materials.push(unlit(BLUE));
    scene.variants.push(Variant { name: "blue".into(), materials: vec![(0, 2)] });
    let mut model = Model::new(scene);
    let seen = |model: &Model| shoot(model, &front(), &plain(), [2, 2]).0.pixel(1, 1);
    assert_eq!(seen(&model), opaque(RED));
    model.variant = Some(0);
    assert_eq!(seen(&model), opaque(BLUE));
    model.tints[0] = Tint { color: Some(Vec3::Y), opacity: 0.5 };
    assert_near(seen(&model), [0, 188, 0, 255], 1);
}

#[test]
fn caps_take_each_parts_colour_and_mark_where_two_overlap() {
    let boxes = [-0.3, 0.3].map(|x| (cuboid(Vec3::X * x, Vec3::splat(0.5)), matte()));
    let mut model = Model::new(scene(boxes));
    model.tints = [Vec3::Y, Vec3::Z].map(|color| Tint { color: Some(color), ..Tint::default() }).into();
    let settings = Settings { section: Some(Section { axis: 2, fraction: 0.5, flipped: false }), ..plain() };
    let (picture, _) = shoot(&model, &front(), &settings, [20, 20]);
    let strongest = |x| (0..3).max_by_key(|&channel| picture.pixel(x, 10)[channel]).unwrap();
    assert_eq!([3, 7, 8, 11, 12, 16].map(strongest), [1, 1, 0, 0, 2, 2]);
}

#[test]
fn any_number_of_layers_blend_in_order() {
    // Thin veils in a shuffled order, whose colours tell their places.
    let color = |place: usize| Vec3::new(place as f32 / 150.0, (place % 2) as f32, 0.5);
    let veil = |place| Material { color: color(place).extend(0.02), alpha: Alpha::Blend, ..unlit(WHITE) };
    let veils =
        (0..150).map(|number| number * 67 % 150).map(|place| (wall(place as f32 / 200.0), veil(place)));
    let picture = draw(scene(veils.chain([(wall(-0.5), unlit(BLACK))])), &front(), &plain(), 8);
    let expected = (0..150).fold(Vec3::ZERO, |below, place| below.lerp(color(place), 0.02));
    assert_near(picture.pixel(3, 4), opaque(expected.map(to_srgb).to_array().map(to_byte)), 1);
}
