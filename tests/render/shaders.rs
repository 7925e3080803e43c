//! The public seams: shaders, reading back, and scenes built in code.

use std::sync::{Arc, Mutex};

use glam::{DVec2, Vec3, Vec4};
use rastty::scene::Scene;
use rastty::{
    Camera, Colors, Framebuffer, Model, Renderer, Settings, Shader, Shading, Surface, Surfaces, shaders,
};

use crate::rays::Ray;
use crate::shapes::*;
use crate::studio::*;

#[derive(Default)]
struct Recorder(Mutex<Vec<Surface>>);

impl Shader for Recorder {
    fn shade(&self, surfaces: &Surfaces, colors: &mut Colors) {
        colors.paint(surfaces, |surface| {
            self.0.lock().unwrap().push(*surface);
            Vec4::new(0.0, 1.0, 0.0, 1.0)
        });
    }
}

#[test]
fn a_shader_is_given_each_visible_sample_once_as_a_ray_finds_it() {
    let corners = [Vec3::new(-1.0, -1.0, 0.9), Vec3::new(1.0, -1.0, -0.9), Vec3::Y];
    let (recorder, camera) = (Arc::new(Recorder::default()), looking(Vec3::new(0.3, 0.2, 2.0), Vec3::ZERO));
    let settings = Settings { shader: Some(recorder.clone()), ..plain() };
    let picture = draw(scene([(soup(&[corners]), matte())]), &camera, &settings, 40);
    let seen = recorder.0.lock().unwrap();
    assert!(seen.len() > 200 && seen.len() == covered(&picture).len());
    for surface in seen.iter() {
        let pixel = (surface.pixel.x as usize, surface.pixel.y as usize);
        assert_eq!(picture.pixel(pixel.0, pixel.1), opaque(GREEN));
        let ray = Ray::new(&camera, &picture, pixel, DVec2::ZERO);
        let Some(distance) = ray.meet(corners) else { continue };
        let blended: Vec3 = (0..3).map(|corner| corners[corner] * surface.barycentrics[corner]).sum();
        assert!(
            surface.position.distance(ray.at(distance)) < 2e-3 && blended.distance(ray.at(distance)) < 2e-3
        );
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
        assert!(surface.is_front && surface.normal.distance(normal) < 1e-4);
    }
}

#[test]
fn a_built_in_shader_gives_the_picture_of_its_shading() {
    let with = |settings| draw(scene([(torus(20), matte())]), &Camera::default(), &settings, 48);
    let by_shader = with(Settings { shader: Some(Arc::new(shaders::Toon)), ..plain() });
    assert_eq!(by_shader, with(Settings { shading: Shading::Toon, ..plain() }));
    assert_ne!(by_shader, with(plain()));
}

#[test]
fn depth_and_objects_can_be_read_back() {
    let model = Model::new(scene([
        (wall(-0.5), matte()),
        (quad(Vec3::new(0.5, 0.0, 0.25), Vec3::X * 0.5, Vec3::Y), matte()),
    ]));
    let mut picture = Framebuffer::new(32, 16);
    picture.keep_surfaces(true);
    Renderer::new().render(&model, &front(), &Settings::default(), &mut picture);
    let read = |x| picture.surface(x, 8).map(|surface| (surface.object, surface.distance));
    assert_eq!([2, 10, 20].map(read), [None, Some((0, 4.5)), Some((1, 3.75))]);
}

#[test]
fn a_scene_with_an_index_out_of_range_is_drawn_as_empty_and_says_why() {
    let breakages: [fn(&mut Scene); 5] = [
        |scene| scene.meshes[0].triangles[0][1] = 99,
        |scene| scene.meshes[0].normals = vec![Vec3::Y],
        |scene| scene.meshes[0].material = 7,
        |scene| scene.instances[0].node = 7,
        |scene| scene.materials[0].color_map = Some(rastty::scene::Texture::new(3)),
    ];
    for breakage in breakages {
        let mut broken = scene([(wall(0.0), matte())]);
        breakage(&mut broken);
        let model = Model::new(broken);
        assert!(covered(&shoot(&model, &front(), &plain(), [8, 8]).0).is_empty());
        assert!(model.warnings()[0].starts_with("nothing is drawn"));
    }
}

#[test]
fn a_centimetre_fills_the_screen_on_a_site_of_a_kilometre() {
    // The site is 2 across, so this square's side is a centimetre.
    let (middle, half) = (Vec3::new(0.3, 0.1, 0.2), 1e-5);
    let site =
        scene([(quad(middle, Vec3::X * half, Vec3::Y * half), unlit(RED)), (wall(0.1999), unlit(BLUE))]);
    let camera = looking(middle + Vec3::Z * half * 2.0 * 3f32.sqrt(), middle);
    let red =
        draw(site, &camera, &plain(), 40).pixels().iter().filter(|&&pixel| pixel == opaque(RED)).count();
    assert!(red.abs_diff(20 * 20) <= 41, "{red}");
}
