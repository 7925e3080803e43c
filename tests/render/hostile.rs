//! Any geometry, camera, size and settings give a frame.

use glam::{Vec2, Vec3};
use proptest::prelude::*;
use proptest::sample::select;
use rastty::Framebuffer;
use rastty::scene::{Alpha, Lighting, Material, Mesh, Scene, Texture};
use rastty::{Camera, Cull, Mark, Model, Renderer, Section, Settings, Shading, Survey, View};

use crate::shapes::*;
use crate::studio::*;

fn number() -> impl Strategy<Value = f32> + Clone {
    let extremes =
        vec![f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e19, -1e9, 1e-20, 1e-44, 0.0];
    prop_oneof![12 => -2.0..2.0f32, 1 => select(extremes)]
}

fn vector() -> impl Strategy<Value = Vec3> + Clone {
    prop::array::uniform3(number()).prop_map(Vec3::from)
}

prop_compose! {
    fn part()(
        corners in prop::collection::vec(prop::array::uniform3(vector()), 0..30),
        alpha in select(vec![Alpha::Opaque, Alpha::Cutout(0.5), Alpha::Blend]),
        lighting in select(vec![Lighting::BlinnPhong, Lighting::MetallicRoughness, Lighting::Unlit]),
        [has_maps, has_strokes, has_normals] in any::<[bool; 3]>(),
        factor in number(),
    ) -> (Mesh, Material) {
        let mut mesh = soup(&corners);
        mesh.uvs[0] = mesh.positions.iter().map(|position| Vec2::new(position.z, position.x)).collect();
        if has_normals {
            mesh.normals = mesh.positions.iter().rev().copied().collect();
        }
        if has_strokes {
            (mesh.lines, mesh.points) = mesh.triangles.iter().map(|&[a, b, c]| ([a, b], c)).unzip();
        }
        let map = has_maps.then(|| Texture::new(0));
        let numbers = Material { shininess: factor, roughness: factor, normal_scale: factor, ..matte() };
        (mesh, Material { alpha, lighting, color_map: map, normal_map: map, ..numbers })
    }
}

prop_compose! {
    fn settings()(
        view in select(vec![
            View::Shaded, View::Shaded, View::Shaded, View::Wireframe, View::Depth, View::Normals, View::Overdraw,
            View::Uv, View::Objects, View::Defects, View::Overhang,
        ]),
        shading in select(vec![Shading::Auto, Shading::Flat, Shading::Smooth, Shading::Toon, Shading::Unlit]),
        cull in select(vec![Cull::Auto, Cull::On, Cull::Off]),
        [painter, wire_overlay, normal_lines, shadows, occlusion, ground, multisample, on_top] in any::<[bool; 8]>(),
        aa in 0..10usize,
        section in prop::option::weighted(0.3, (0..4usize, number(), any::<bool>())),
        (ends, width, light_yaw) in (prop::array::uniform2(vector()), number(), number()),
    ) -> Settings {
        let section = section.map(|(axis, fraction, flipped)| Section { axis, fraction, flipped });
        let marks = vec![Mark { ends, color: RED, width, on_top }];
        Settings {
            view, shading, cull, painter, wire_overlay, normal_lines, shadows, occlusion, ground, aa, section, marks,
            multisample, light_yaw, ..Settings::default()
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_pixel_is_written_without_a_panic(
        parts in prop::collection::vec(part(), 0..3),
        (eye, target, fov, orthographic) in (vector(), vector(), number(), any::<bool>()),
        settings in settings(),
        (width, height, pixel_aspect) in (0..50usize, 0..30usize, number()),
        [is_framed, is_optimized] in any::<[bool; 2]>(),
    ) {
        let scene = Scene { images: vec![image(5, 3, |x, y| [90, 160, 220, (x * y * 30) as u8]).into()], ..scene(parts) };
        let model = Model::new(Scene { frame: scene.frame.filter(|_| is_framed), ..scene });
        if is_optimized {
            model.simplify();
        }
        let (mut renderer, mut picture) = (Renderer::new(), Framebuffer::new(width, height));
        picture.pixel_aspect = pixel_aspect.abs();
        let camera = Camera { eye, target, fov_degrees: fov * 90.0, orthographic };
        renderer.render(&model, &camera, &settings, &mut picture);
        if width == 1 {
 Survey::new(&model, &camera, &settings, pixel_aspect).pick(target.truncate());
}
        prop_assert!(picture.pixels().iter().all(|pixel| pixel[3] == 255));
    }
}

#[test]
fn multisampling_reaches_the_last_row_of_an_odd_height() {
    let wall = scene([(cuboid(Vec3::ZERO, Vec3::new(9.0, 9.0, 0.1)), unlit(RED))]);
    let settings = Settings { aa: 1, multisample: true, ..plain() };
    assert_eq!(covered(&draw(wall, &Camera::default(), &settings, 7)).len(), 49);
}

#[test]
fn a_broken_triangle_does_not_spoil_its_neighbours() {
    let clean = torus(12);
    let mut spoiled = Mesh { normals: Vec::new(), uvs: Default::default(), ..clean.clone() };
    for bad in [f32::NAN, f32::INFINITY] {
        spoiled.triangles.insert(5, [0, 40, spoiled.positions.len() as u32]);
        spoiled.positions.push(Vec3::new(bad, 0.0, 0.0));
    }
    let settings = Settings { shading: Shading::Flat, ..plain() };
    let [clean, spoiled] =
        [clean, spoiled].map(|mesh| draw(scene([(mesh, matte())]), &Camera::default(), &settings, 64));
    assert_eq!(differing(&clean, &spoiled, 0), 0);
}

#[test]
fn a_model_looks_the_same_in_any_unit() {
    let [metres, tiny, huge] = [1.0, 1e-9, 1e9].map(|unit| {
        let mut mesh = torus(12);
        mesh.positions.iter_mut().for_each(|position| *position *= unit);
        let settings = Settings { shadows: true, occlusion: true, ..plain() };
        draw(Scene { frame: None, ..scene([(mesh, matte())]) }, &Camera::default(), &settings, 64)
    });
    assert_eq!([differing(&metres, &tiny, 2), differing(&metres, &huge, 2)], [0, 0]);
}
