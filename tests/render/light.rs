//! Lighting, shadows and occlusion.

use glam::{Vec2, Vec3};
use rastty::Framebuffer;
use rastty::scene::{Lighting, Material};
use rastty::{Camera, Settings, Shading};

use crate::shapes::*;
use crate::studio::*;

/// The point of [`front`]'s plane that lies at the middle of some pixels.
fn middle(picture: &Framebuffer, pixels: &[(usize, usize)]) -> Vec2 {
    let sum: Vec2 = pixels.iter().map(|&(x, y)| Vec2::new(x as f32, y as f32) + 0.5).sum();
    (sum / pixels.len() as f32 * 2.0 / picture.height() as f32 - 1.0) * Vec2::new(1.0, -1.0)
}

#[test]
fn the_highlight_lies_halfway_between_the_light_and_the_eye() {
    let settings = Settings { light_yaw: 50.0, light_pitch: -20.0, ..plain() };
    let half = (Camera::orbit(50.0, -20.0, 1.0).eye + Vec3::Z).normalize();
    let black = Material {
        color: Vec3::ZERO.extend(1.0),
        specular: Vec3::ONE,
        shininess: 200.0,
        roughness: 0.25,
        ..matte()
    };
    for lighting in [Lighting::BlinnPhong, Lighting::MetallicRoughness] {
        let ball = scene([(sphere(1.0, 48), Material { lighting, ..black.clone() })]);
        let picture = draw(ball, &front(), &settings, 128);
        let bright: Vec<_> = places(&picture).filter(|&(x, y)| picture.pixel(x, y)[0] > 200).collect();
        assert!(middle(&picture, &bright).distance(half.truncate()) < 0.02, "{lighting:?}");
    }
}

#[test]
fn nothing_goes_fully_black_not_even_metal_or_black_paint() {
    let metal = Material { lighting: Lighting::MetallicRoughness, metallic: 1.0, roughness: 0.1, ..matte() };
    let soot = Material { color: Vec3::ZERO.extend(1.0), ..matte() };
    for (material, least) in [(matte(), 40), (metal, 40), (soot, 3)] {
        let picture = draw(scene([(sphere(0.9, 24), material)]), &front(), &plain(), 64);
        assert!(covered(&picture).iter().all(|&(x, y)| picture.pixel(x, y)[1] >= least));
    }
}

#[test]
fn flat_shading_gives_a_face_one_colour_and_smooth_shading_does_not() {
    let colors = |shading| {
        let picture =
            draw(scene([(sphere(0.9, 3), matte())]), &front(), &Settings { shading, ..plain() }, 64);
        picture.pixels().iter().collect::<std::collections::HashSet<_>>().len()
    };
    assert!(colors(Shading::Flat) <= 1 + 3 * 4 && colors(Shading::Smooth) > 100);
}

#[test]
fn a_shadow_falls_where_similar_triangles_put_it() {
    let (center, height) = (Vec2::new(-0.4, 0.3), 0.8);
    let parts =
        || [(wall(0.0), matte()), (quad(center.extend(height), Vec3::X * 0.2, Vec3::Y * 0.2), unlit(RED))];
    let lit = Settings { light_yaw: -40.0, light_pitch: 30.0, ..plain() };
    let without = draw(scene(parts()), &front(), &lit, 200);
    let with = draw(scene(parts()), &front(), &Settings { shadows: true, ..lit }, 200);

    let light = Camera::orbit(-40.0, 30.0, 1.0).eye;
    let expected = center - light.truncate() * height / light.z;
    let (sunny, umbra) = (without.pixel(190, 10)[1], pixel_at(&with, &front(), expected.extend(0.0))[1]);
    let is_dark =
        |&(x, y): &(usize, usize)| without.pixel(x, y)[1] - with.pixel(x, y)[1] > (sunny - umbra) * 2 / 5;
    let dark: Vec<_> = places(&with).filter(is_dark).collect();
    assert!(umbra < sunny - 40);
    assert!(middle(&with, &dark).distance(expected) < 0.04, "{}", middle(&with, &dark));
    assert!((dark.len() as f32 / (40.0 * 40.0) - 1.0).abs() < 0.1, "{}", dark.len());
}

#[test]
fn a_convex_solid_neither_shadows_nor_occludes_itself() {
    for mesh in [sphere(0.9, 48), cuboid(Vec3::ZERO, Vec3::splat(0.7))] {
        let [without, with] = [false, true].map(|on| {
            let settings = Settings { shadows: on, occlusion: on, ..plain() };
            draw(scene([(mesh.clone(), matte())]), &Camera::default(), &settings, 120)
        });
        assert_eq!(differing(&without, &with, 8), 0);
    }
}

#[test]
fn occlusion_darkens_an_inner_corner_and_not_the_open_wall() {
    let book = sheet([2, 1], |uv| Vec3::new(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, (2.0 * uv.x - 1.0).abs()));
    let [without, with] = [false, true].map(|occlusion| {
        draw(scene([(book.clone(), matte())]), &front(), &Settings { occlusion, ..plain() }, 100)
    });
    assert!(with.pixel(51, 50)[1] + 15 < without.pixel(51, 50)[1]);
    assert_eq!(with.pixel(80, 50), without.pixel(80, 50));
}

#[test]
fn the_ground_is_darker_beside_the_model_than_in_the_open() {
    let (camera, settings) = (Camera::orbit(0.0, 30.0, 7.0), Settings { ground: true, ..plain() });
    let picture =
        draw(scene([(cuboid(Vec3::NEG_Y * 0.7, Vec3::splat(0.3)), matte())]), &camera, &settings, 160);
    let [beside, open] = [0.35, 1.0].map(|z| pixel_at(&picture, &camera, Vec3::new(0.0, -1.0, z)));
    assert!(open[3] > 100 && beside[1] + 15 < open[1], "{beside:?} {open:?}");
}

#[test]
fn toon_inks_creases_and_silhouettes_but_not_the_diagonal_of_a_face() {
    let (camera, settings) = (Camera::default(), Settings { shading: Shading::Toon, ..plain() });
    let picture = draw(scene([(cuboid(Vec3::ZERO, Vec3::splat(0.7)), matte())]), &camera, &settings, 120);
    let is_inked = |point| pixel_at(&picture, &camera, point)[1] < 70;
    assert!(is_inked(Vec3::new(0.7, 0.0, 0.7)) && is_inked(Vec3::new(0.0, 0.7, 0.7)));
    assert!(is_inked(Vec3::new(-0.68, 0.0, 0.7)));
    assert!(!is_inked(Vec3::Z * 0.7) && !is_inked(Vec3::Y * 0.7));
}
