//! Keeps the numbers in docs/pipeline.md true.

use glam::{UVec2, Vec3};
use rastty::stages::*;
use rastty::{Background, Camera, Format, Framebuffer, Grid, Model, Renderer, Settings, Shading};

const LESSON: &str = include_str!("../../docs/pipeline.md");

#[track_caller]
fn assert_told(text: &str) {
    assert!(LESSON.contains(text), "docs/pipeline.md should say:\n{text}");
}

/// Such as `(0.5, -1)`.
fn tuple(values: &[f32]) -> String {
    let rounded: Vec<_> =
        values.iter().map(|value| ((value * 1e4).round() / 1e4 + 0.0).to_string()).collect();
    format!("({})", rounded.join(", "))
}

#[test]
fn the_lessons_triangle_has_the_numbers_that_it_gives() {
    let file = LESSON.split_once("```obj\n").unwrap().1.split_once("```").unwrap().0;
    let model = Model::new(
        rastty::load::from_bytes("lesson.obj", file.as_bytes(), &[], &Default::default()).unwrap().scene,
    );
    let mesh = &model.scene().meshes[0];
    let corners = mesh.corners(mesh.triangles[0]);
    let camera = Camera {
        eye: Vec3::Z * 3.0,
        target: Vec3::ZERO,
        fov_degrees: 2.0 * 0.5f32.atan().to_degrees(),
        orthographic: false,
    };

    let mut on_screen = [Vec3::ZERO; 3];
    for ((name, corner), on_screen) in ["A", "B", "C"].into_iter().zip(corners).zip(&mut on_screen) {
        let view = look_at(&camera) * model.to_world() * corner.extend(1.0);
        let clip = perspective(camera.fov_degrees, 1.0) * view;
        *on_screen = (viewport(UVec2::splat(8)) * clip).truncate() / clip.w;
        let [view, clip, screen] =
            [&view.to_array()[..3], &clip.to_array(), &on_screen.to_array()[..2]].map(tuple);
        assert_told(&format!("| {name} | {view} | {clip} | {screen} | {:.2} |", on_screen.z));
    }

    let [a, b, c] = on_screen.map(|at| [at.x, at.y]);
    assert_told(&format!("`signed_area(A, B, C)` is {:.0}", signed_area(a, b, c)));
    let edges =
        [(c, b), (a, c), (b, a)].map(|(from, to)| edge_function(from, edge_gradient(from, to), [3.0, 4.0]));
    assert_told(&format!("edge functions are {}", tuple(&edges)));
    let [of_b, of_c] = barycentrics([edges[1], edges[2]], edges.iter().sum::<f32>().recip());
    assert_told(&format!("barycentrics {}", tuple(&[1.0 - of_b - of_c, of_b, of_c])));
    let depth = interpolate(on_screen.map(|at| at.z), [of_b, of_c]);
    assert_told(&format!("= {depth:.4}, so w is {:.1}", depth.recip()));
    let [of_b, of_c] = perspective_correct([of_b * on_screen[1].z, of_c * on_screen[2].z], depth.recip());
    assert_told(&format!("true weights are {}", tuple(&[1.0 - of_b - of_c, of_b, of_c])));
    let key = Camera::orbit(Settings::default().light_yaw, Settings::default().light_pitch, 1.0).eye;
    assert_told(&format!("n·l is {:.2}", mesh.normals[0].dot(key)));

    let draw = |shading| {
        let mut picture = Framebuffer::new(8, 8);
        let settings = Settings {
            aa: 1,
            shading,
            occlusion: false,
            edges: Some(false),
            background: Background::None,
            ..Settings::default()
        };
        Renderer::new().render(&model, &camera, &settings, &mut picture);
        picture
    };
    let (unlit, lit) = (draw(Shading::Unlit), draw(Shading::Auto));
    for y in 0..8 {
        let sample = |x| {
            if (x, y) == (3, 4) {
                " P"
            } else if lit.pixel(x, y)[3] > 0 {
                " #"
            } else {
                " ·"
            }
        };
        assert_told(&format!("{y} {}", (0..8).map(sample).collect::<String>()));
    }
    let color = |picture: &Framebuffer, y| tuple(&picture.pixel(3, y).map(f32::from)[..3]);
    assert_told(&format!("would be {} on the screen", color(&unlit, 4)));
    assert_told(&format!("P ends as {}, and the pixel below it as {}", color(&lit, 4), color(&lit, 5)));

    assert_told(&Grid::of(&lit, Format::default()).to_string());
    let mut cell = Framebuffer::new(1, 2);
    cell.pixels_mut().copy_from_slice(&[lit.pixel(3, 4), lit.pixel(3, 5)]);
    let bytes = String::from_utf8(rastty::print(&cell, Format::default())).unwrap();
    assert_told(&bytes.trim_end_matches("\x1b[0m\n").replace('\x1b', "␛"));
}

#[test]
fn every_file_that_the_lesson_names_exists() {
    let names = LESSON.split('`').skip(1).step_by(2).filter(|name| name.ends_with(".rs"));
    for name in names {
        let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
        assert!(["", "src/render"].iter().any(|folder| root.join(folder).join(name).is_file()), "{name}");
    }
}
