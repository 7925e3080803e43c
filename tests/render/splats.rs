//! Gaussian splats, against their formula.

use glam::{Quat, Vec3, Vec4};
use rastty::scene::{Alpha, Gaussian, Material, Mesh, Splats};
use rastty::{Background, Camera, Framebuffer, Mark, Model, Renderer, Section, Settings, Survey};

use crate::shapes::*;
use crate::studio::*;

fn ball(sigma: f32, color: Vec3, opacity: f32) -> Gaussian {
    Gaussian { scale: [sigma; 3], rotation: [0, 0, 0, 1000], color: color.into(), opacity }
}

fn cloud(splats: impl IntoIterator<Item = (Vec3, Gaussian)>) -> (Mesh, Material) {
    let (positions, gaussians) = splats.into_iter().unzip();
    (
        Mesh { positions, splats: Splats { gaussians, ..Splats::default() }, ..Mesh::default() },
        Material::default(),
    )
}

fn on_black() -> Settings {
    Settings { background: Background::Solid(BLACK), ..plain() }
}

#[test]
fn a_tilted_splat_has_the_alpha_of_its_gaussian_at_every_simd_level() {
    let turn = Quat::from_rotation_z(0.5) * Quat::from_rotation_y(1.0);
    let rotation = turn.to_array().map(|part| (part * 30_000.0) as i16);
    let model = Model::new(scene([cloud([(
        Vec3::ZERO,
        Gaussian { scale: [0.5, 0.1, 0.2], rotation, ..ball(0.0, Vec3::ONE, 0.8) },
    )])]));
    // Seen along z, the ellipsoid's x and z share the direction that is turned by 0.5.
    let long = (0.5 * 1f32.cos()).hypot(0.2 * 1f32.sin());
    for level in simd_levels() {
        let mut picture = Framebuffer::new(101, 101);
        Renderer::with_simd_level(level).render(&model, &front(), &on_black(), &mut picture);
        for (x, y) in places(&picture) {
            let at =
                glam::Vec2::from_angle(-0.5).rotate(glam::Vec2::new(x as f32 - 50.0, 50.0 - y as f32) / 50.5);
            let alpha = 0.8 * (-0.5 * ((at.x / long).powi(2) + (at.y / 0.1).powi(2))).exp();
            assert_near(picture.pixel(x, y), opaque([(alpha * 255.0).round() as u8; 3]), 2);
        }
    }
}

#[test]
fn splats_blend_by_depth_in_display_values_among_opaque_and_translucent_meshes() {
    let glass = Material { color: Vec4::new(0.0, 0.0, 0.0, 0.5), alpha: Alpha::Blend, ..unlit(BLACK) };
    let splats = [(-0.8, Vec3::ONE), (0.6, Vec3::X), (-0.2, Vec3::Y)]
        .map(|(z, color)| (Vec3::Z * z, ball(1.0, color, 0.5)));
    let middle = |parts: Vec<_>| draw(scene(parts), &front(), &on_black(), 33).pixel(16, 16);
    // The white one is behind the blue wall.
    assert_near(middle(vec![cloud(splats), (wall(-0.5), unlit(BLUE))]), [128, 64, 64, 255], 2);
    // The glass halves the light of what is behind it: 128 becomes 92, and the red splat halves that.
    assert_near(
        middle(vec![cloud(splats), (wall(-0.5), unlit(BLUE)), (wall(0.0), glass)]),
        [128, 46, 46, 255],
        2,
    );
}

#[test]
fn colour_follows_the_direction_of_sight() {
    let (mut mesh, material) = cloud([(Vec3::ZERO, ball(0.5, Vec3::splat(0.5), 0.99))]);
    // The third harmonic of degree 1 is -0.4886·x, and the last of degree 3 is -0.59·x·(x² - 3y²).
    (mesh.splats.degree, mesh.splats.harmonic_step, mesh.splats.harmonics) = (3, 0.005, vec![[0; 3]; 15]);
    (mesh.splats.harmonics[2], mesh.splats.harmonics[14]) = ([100, 0, 0], [0, -100, 0]);
    let seen = |eye| {
        draw(scene([(mesh.clone(), material.clone())]), &looking(eye, Vec3::ZERO), &on_black(), 65)
            .pixel(32, 32)
    };
    let expected = |x: f32| {
        [0.5 - 0.5 * 0.4886 * x, 0.5 + 0.5 * 0.59 * x, 0.5].map(|value| (value * 0.99 * 255.0).round() as u8)
    };
    for x in [-1.0, 1.0] {
        assert_near(seen(Vec3::X * -3.0 * x), opaque(expected(x)), 2);
    }
}

#[test]
fn a_section_cuts_splats_and_they_hide_marks_and_can_be_picked() {
    let model = Model::new(scene([cloud([
        (Vec3::Z * 0.5, ball(0.3, Vec3::X, 0.99)),
        (Vec3::Z * -0.5, ball(0.3, Vec3::Z, 0.99)),
    ])]));
    let middle = |settings| shoot(&model, &front(), &settings, [65; 2]).0.pixel(32, 32);
    let mark = |z: f32| {
        vec![Mark {
            ends: [-1.0, 1.0].map(|x| Vec3::new(x, 0.0, z)),
            color: GREEN,
            width: 1.0,
            on_top: false,
        }]
    };
    assert_near(middle(Settings { marks: mark(0.0), ..on_black() }), opaque(RED), 6);
    assert_near(middle(Settings { marks: mark(0.8), ..on_black() }), opaque(GREEN), 0);
    assert_near(
        middle(Settings { section: Some(Section { axis: 2, fraction: 0.5, flipped: false }), ..on_black() }),
        opaque(BLUE),
        6,
    );
    assert_eq!(
        Survey::new(&model, &front(), &plain(), 1.0).pick(glam::Vec2::splat(0.5)).unwrap().vertex,
        Vec3::Z * 0.5
    );
}

/// A sparse, faint sheet of very many specks.
fn specks(count: usize) -> Model {
    let mut random = fastrand::Rng::with_seed(5);
    let speck = |_| {
        let at = Vec3::new(random.f32() * 1.6 - 0.8, random.f32() * 1.6 - 0.8, 0.0);
        (at, ball(0.001, Vec3::new(1.0, f32::from(at.x > 0.0), 0.0), 0.1))
    };
    Model::new(scene([cloud((0..count).map(speck))]))
}

fn mean(picture: &Framebuffer) -> Vec3 {
    picture
        .pixels()
        .iter()
        .map(|pixel| Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()))
        .sum::<Vec3>()
        / picture.pixels().len() as f32
}

#[test]
fn small_splats_keep_their_weight_in_a_small_picture_and_in_merged_levels() {
    let model = specks(100_000);
    model.simplify();
    let large = mean(&shoot(&model, &front(), &on_black(), [480; 2]).0);
    for level_of_detail in [false, true] {
        let camera = Camera { orthographic: !level_of_detail, ..front() };
        let (small, stats) = shoot(&model, &camera, &Settings { level_of_detail, ..on_black() }, [48; 2]);
        assert_eq!(stats.simplified, level_of_detail);
        assert!(
            large.x > 20.0 && mean(&small).distance(large) < 0.1 * large.length(),
            "{} {large}",
            mean(&small)
        );
    }
}
