//! Small pictures that every SIMD level must draw. `UPDATE_REFERENCES=1 cargo test` writes them anew;
//! look at them before you commit.

use glam::{Vec3, Vec4};
use rastty::scene::{Alpha, Lighting, Material, Mesh, Scene, Texture};
use rastty::{Camera, Framebuffer, Model, Renderer, Section, Settings, Shading};

use crate::shapes::*;
use crate::studio::*;

#[track_caller]
fn assert_reference(name: &str, scene: Scene, settings: &Settings) {
    let path = format!("{}/tests/render/references/{name}.png", env!("CARGO_MANIFEST_DIR"));
    let model = Model::new(scene);
    for level in simd_levels() {
        let mut picture = Framebuffer::new(96, 64);
        Renderer::with_simd_level(level).render(
            &model,
            &Camera::orbit(30.0, 28.0, 3.6),
            settings,
            &mut picture,
        );
        if std::env::var_os("UPDATE_REFERENCES").is_some() {
            return image::save_buffer(
                &path,
                picture.pixels().as_flattened(),
                96,
                64,
                image::ColorType::Rgba8,
            )
            .unwrap();
        }
        let mut reference = picture.clone();
        reference.pixels_mut().as_flattened_mut().copy_from_slice(&image::open(&path).unwrap().into_rgba8());
        // Fused multiply-adds round differently, which may also tip a sample into another mip level.
        assert!(
            differing(&picture, &reference, 2) <= 6 && differing(&picture, &reference, 24) == 0,
            "{name}, {level:?}"
        );
    }
}

fn moved(mut mesh: Mesh, by: Vec3) -> Mesh {
    mesh.positions.iter_mut().for_each(|position| *position += by);
    mesh
}

fn floor() -> Mesh {
    quad(Vec3::Y * -0.4, Vec3::X, Vec3::NEG_Z)
}

fn with_maps(scene: Scene) -> Scene {
    let checks =
        image(64, 64, |x, y| if (x / 8 + y / 8) % 2 == 0 { [230, 90, 40, 255] } else { [40, 120, 230, 0] });
    let ripples = image(64, 64, |x, _| [(128.0 + 70.0 * (x as f32 * 0.785).sin()) as u8, 128, 235, 255]);
    Scene { images: vec![checks.into(), ripples.into()], ..scene }
}

#[test]
fn textures() {
    let checked = Material { color_map: Some(Texture::new(0)), ..Material::white() };
    let rippled = Material { normal_map: Some(Texture::new(1)), ..Material::default() };
    assert_reference(
        "textures",
        with_maps(scene([(floor(), checked), (sphere(0.45, 16), rippled)])),
        &Settings::default(),
    );
}

#[test]
fn physically_based_materials() {
    let base = Material {
        lighting: Lighting::MetallicRoughness,
        color: Vec4::new(0.7, 0.1, 0.1, 1.0),
        ..Material::white()
    };
    let looks = [
        Material { color: Vec4::new(1.0, 0.77, 0.34, 1.0), metallic: 1.0, roughness: 0.3, ..base.clone() },
        Material { roughness: 0.9, clearcoat: 1.0, ..base.clone() },
        Material { roughness: 1.0, sheen: Vec3::new(0.3, 0.6, 1.0), sheen_roughness: 0.5, ..base },
    ];
    let balls =
        looks.into_iter().zip([-1.0, 0.0, 1.0]).map(|(look, x)| (moved(sphere(0.48, 16), Vec3::X * x), look));
    assert_reference("pbr", scene(balls), &Settings::default());
}

#[test]
fn shadows_on_the_ground() {
    let settings = Settings { shadows: true, ground: true, occlusion: false, ..Settings::default() };
    let scene = Scene {
        frame: None,
        ..scene([(torus(16), Material::default()), (moved(sphere(0.3, 12), Vec3::Y * 0.5), matte())])
    };
    assert_reference("shadows", scene, &settings);
}

#[test]
fn ambient_occlusion() {
    let parts = [
        floor(),
        cuboid(Vec3::new(-0.4, -0.1, 0.0), Vec3::splat(0.3)),
        moved(sphere(0.3, 12), Vec3::new(0.3, -0.1, 0.0)),
    ];
    assert_reference("occlusion", scene(parts.map(|mesh| (mesh, matte()))), &Settings::default());
}

#[test]
fn blending_and_cutouts() {
    let veil = Material { color: Vec4::new(0.1, 0.9, 0.3, 0.45), alpha: Alpha::Blend, ..matte() };
    let holed = Material { color_map: Some(Texture::new(0)), alpha: Alpha::Cutout(0.5), ..Material::white() };
    assert_reference(
        "blending",
        with_maps(scene([(torus(16), veil), (sphere(0.6, 16), holed)])),
        &Settings::default(),
    );
}

#[test]
fn a_section_in_toon_shading() {
    let section = Some(Section { axis: 2, fraction: 0.5, flipped: false });
    assert_reference(
        "section",
        scene([(torus(16), Material::default())]),
        &Settings { section, shading: Shading::Toon, ..Settings::default() },
    );
}
