//! Which samples a primitive covers.

use glam::{Vec2, Vec3};
use proptest::prelude::*;
use rastty::Framebuffer;
use rastty::scene::{Material, Mesh, Scene, Texture};
use rastty::{Camera, Cull, Model, Renderer, Settings, View};

use crate::shapes::*;
use crate::studio::*;

/// The point that [`front`] shows at a pixel's centre.
fn at_pixel(side: usize, x: f32, y: f32) -> Vec3 {
    Vec3::new((x + 0.5) * 2.0 / side as f32 - 1.0, 1.0 - (y + 0.5) * 2.0 / side as f32, 0.0)
}

fn sketch(picture: &Framebuffer) -> Vec<String> {
    let row = |row: &[[u8; 4]]| row.iter().map(|pixel| if pixel[3] > 0 { '#' } else { '.' }).collect();
    picture.pixels().chunks(picture.width()).map(row).collect()
}

#[test]
fn samples_on_top_and_left_edges_are_inside_for_either_winding() {
    let [a, b, c, d] = [(1.0, 1.0), (5.0, 1.0), (5.0, 5.0), (1.0, 5.0)].map(|(x, y)| at_pixel(6, x, y));
    let upper = ["......", ".####.", "..###.", "...##.", "....#.", "......"];
    let lower = ["......", "......", ".#....", ".##...", ".###..", "......"];
    for (corners, expected) in
        [([a, b, c], upper), ([c, b, a], upper), ([a, c, d], lower), ([d, c, a], lower)]
    {
        let picture = draw(scene([(soup(&[corners]), unlit(RED))]), &front(), &plain(), 6);
        assert_eq!(sketch(&picture), expected);
    }
}

fn one_layer() -> [u8; 4] {
    draw(scene([(wall(0.0), matte())]), &front(), &viewing(View::Overdraw), 8).pixel(1, 5)
}

proptest! {
    #![proptest_config(seeded(48))]

    /// Vertices lie on whole and half pixels, so that many edges run exactly through samples.
    #[test]
    fn a_tiling_covers_every_sample_exactly_once(
        steps in prop::sample::select(vec![1u32, 2, 4, 16, 32]),
        nudges in prop::collection::vec((-1..=1, -1..=1, any::<bool>()), 97),
    ) {
        let mut mesh = sheet([steps; 2], |uv| at_pixel(96, uv.x * 128.0 - 16.0, uv.y * 128.0 - 16.0));
        for (position, &(x, y, _)) in mesh.positions.iter_mut().zip(nudges.iter().cycle()) {
            *position += Vec3::new(x as f32, y as f32, 0.0) / 96.0;
        }
        for (triangle, _) in mesh.triangles.iter_mut().zip(nudges.iter().cycle()).filter(|(_, nudge)| nudge.2) {
            triangle.reverse();
        }
        let (picture, once) = (draw(scene([(mesh, matte())]), &front(), &viewing(View::Overdraw), 96), one_layer());
        prop_assert!(picture.pixels().iter().all(|&pixel| pixel == once));
    }

    #[test]
    fn from_inside_a_closed_mesh_no_crack_shows(eye in point(0.5), target in point(1.0), steps in 4..40u32) {
        let scene = scene([(sphere(1.2, steps), matte())]);
        let picture = draw(scene, &looking(eye, target), &viewing(View::Overdraw), 64);
        let once = one_layer();
        prop_assert!(picture.pixels().iter().all(|&pixel| pixel == once));
    }
}

#[test]
fn triangles_far_smaller_than_a_sample_still_make_a_surface() {
    let dense = sheet([300; 2], |uv| (uv - 0.5).extend(0.0));
    assert_eq!(covered(&draw(scene([(dense, matte())]), &front(), &plain(), 16)).len(), 8 * 8);
}

#[test]
fn a_sphere_is_round_on_pixels_of_any_shape() {
    let model = Model::new(scene([(sphere(0.5, 32), matte())]));
    for (pixel_aspect, expected) in [(1.0, [40, 40]), (0.5, [80, 40]), (1.25, [32, 40])] {
        let mut picture = Framebuffer::new(160, 80);
        picture.pixel_aspect = pixel_aspect;
        Renderer::new().render(&model, &front(), &plain(), &mut picture);
        assert_eq!(extent(&picture), expected);
    }
}

#[test]
fn antialiased_coverage_adds_up_to_the_area() {
    let corners = [Vec2::new(-0.83, -0.61), Vec2::new(0.9, -0.27), Vec2::new(0.11, 0.77)];
    let area = (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]) / 2.0;
    for aa in 2..=Settings::MAX_AA {
        let scene = scene([(soup(&[corners.map(|corner| corner.extend(0.0))]), unlit(RED))]);
        let picture = draw(scene, &front(), &Settings { aa, ..plain() }, 30);
        let pixels: f32 = picture.pixels().iter().map(|pixel| f32::from(pixel[3]) / 255.0).sum();
        assert!((pixels / (15.0 * 15.0) / area - 1.0).abs() < 0.01, "{pixels} pixels at {aa}");
        assert!(picture.pixels().iter().all(|pixel| pixel[3] == 0 || pixel[..3] == RED));
    }
}

#[test]
fn culling_halves_a_torus_and_leaves_its_picture() {
    let model = Model::new(scene([(torus(16), Material::default())]));
    let shoot = |cull| shoot(&model, &Camera::default(), &Settings { cull, ..plain() }, [400, 400]);
    let ((all, both_sides), (culled, front_side)) = (shoot(Cull::Off), shoot(Cull::On));
    let share = front_side.triangles_drawn as f32 / both_sides.triangles_drawn as f32;
    assert!((0.4..0.6).contains(&share), "{share}");
    assert_eq!(differing(&all, &culled, 0), 0);
}

#[test]
fn clusters_behind_others_are_skipped_and_the_picture_stays() {
    let model = Model::new(scene([
        (sphere(0.7, 100), unlit(RED)),
        (sphere(1.0, 100), matte()),
        (torus(60), matte()),
    ]));
    model.optimize();
    for camera in [Camera::default(), front(), looking(Vec3::new(0.8, 0.3, 0.1), Vec3::ZERO)] {
        let shoot = |cull| shoot(&model, &camera, &Settings { cull, ..plain() }, [300, 200]);
        let ((all, everything), (fewer, unhidden)) = (shoot(Cull::Off), shoot(Cull::Auto));
        assert!(unhidden.triangles_drawn < everything.triangles_drawn * 2 / 3, "{unhidden:?} {everything:?}");
        assert_eq!(differing(&all, &fewer, 1), 0);
    }
}

#[test]
fn automatic_culling_shows_a_wrongly_wound_mesh_as_the_right_one() {
    let mut inside_out = torus(16);
    inside_out.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    let [right, wrong] =
        [torus(16), inside_out].map(|mesh| draw(scene([(mesh, matte())]), &Camera::default(), &plain(), 64));
    assert_eq!(differing(&right, &wrong, 1), 0);
}

#[test]
fn a_mirrored_instance_keeps_its_front_faces() {
    let mut mirrored = scene([(wall(0.0), unlit(RED))]);
    mirrored.nodes[0].transform = glam::Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    assert_eq!(covered(&draw(mirrored, &front(), &Settings { cull: Cull::On, ..plain() }, 8)).len(), 64);
}

#[test]
fn a_line_is_a_pixel_wide_and_a_lone_point_shows() {
    let positions = vec![at_pixel(6, 1.0, 1.0), at_pixel(6, 4.0, 1.0), at_pixel(6, 2.0, 4.0)];
    let mesh = Mesh { positions, lines: vec![[0, 1]], points: vec![2], ..Mesh::default() };
    let picture = draw(scene([(mesh, unlit(RED))]), &front(), &plain(), 6);
    assert_eq!(sketch(&picture), ["......", ".####.", "......", "......", "..#...", "......"]);
}

#[test]
fn the_points_of_a_scan_close_up_into_a_surface() {
    let grid = sheet([60; 2], |uv| (uv * 2.2 - 1.1).extend(0.0));
    let cloud = Mesh { points: (0..grid.positions.len() as u32).collect(), triangles: Vec::new(), ..grid };
    assert_eq!(covered(&draw(scene([(cloud, matte())]), &front(), &plain(), 200)).len(), 200 * 200);
}

/// One thread takes this frame in several slabs, and many threads take it whole.
#[test]
fn no_seam_shows_between_the_slabs_of_a_large_frame() {
    let glass = Material { color: glam::Vec4::splat(0.5), alpha: rastty::scene::Alpha::Blend, ..matte() };
    let model = Model::new(scene([(torus(20), matte()), (sphere(0.45, 12), matte()), (wall(0.2), glass)]));
    let settings = Settings {
        shading: rastty::Shading::Toon,
        shadows: true,
        ground: true,
        aa: 3,
        ..Settings::default()
    };
    let [in_slabs, whole] = [1, 16].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            shoot(
                &model,
                &Camera::orbit(30.0, 30.0, 2.5),
                &Settings { cull: Cull::Off, ..settings.clone() },
                [301, 700],
            )
        })
    });
    assert_eq!((differing(&in_slabs.0, &whole.0, 0), in_slabs.1), (0, whole.1));
}

#[test]
fn every_thread_count_simd_level_and_layout_covers_the_same_samples() {
    let model =
        Model::new(scene([(torus(60), matte()), (cuboid(Vec3::ZERO, Vec3::new(0.9, 0.1, 0.2)), unlit(RED))]));
    for camera in [Camera::default(), looking(Vec3::new(0.2, 0.12, 0.3), Vec3::X)] {
        let mut first = None;
        for (threads, is_optimized) in [(1, false), (2, false), (5, false), (1, true), (3, true)] {
            let model = Model::new(model.scene().clone());
            if is_optimized {
                model.optimize();
            }
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for level in simd_levels() {
                let [layers, shaded] = [View::Overdraw, View::Shaded].map(|view| {
                    let mut picture = Framebuffer::new(301, 199);
                    pool.install(|| {
                        Renderer::with_simd_level(level).render(&model, &camera, &viewing(view), &mut picture)
                    });
                    picture
                });
                let first = first.get_or_insert((layers.clone(), shaded.clone()));
                assert_eq!(differing(&first.0, &layers, 0), 0, "{threads} threads, {level:?}");
                // Fused multiply-adds round colours differently.
                assert_eq!(differing(&first.1, &shaded, 1), 0, "{threads} threads, {level:?}");
            }
        }
    }
}

#[test]
fn occlusion_and_the_depth_cue_are_the_same_however_rows_are_shared_among_threads() {
    let positions: Vec<_> = torus(30).positions.iter().map(|at| *at + Vec3::Y * 0.5).collect();
    let points = Mesh { points: (0..positions.len() as u32).collect(), positions, ..Mesh::default() };
    let bar = cuboid(Vec3::ZERO, Vec3::new(0.9, 0.1, 0.2));
    let model = Model::new(scene([(torus(60), matte()), (bar, matte()), (points, matte())]));
    for aa in [2, 3] {
        let [alone, shared, open] = [(1, true), (5, true), (1, false)].map(|(threads, occlusion)| {
            let (settings, mut picture) =
                (Settings { aa, occlusion, ..Settings::default() }, Framebuffer::new(101, 67));
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| Renderer::new().render(&model, &Camera::default(), &settings, &mut picture));
            picture
        });
        assert_eq!(differing(&alone, &shared, 0), 0);
        assert!(differing(&alone, &open, 4) > 50);
    }
}

#[test]
fn a_slanted_texture_is_the_same_however_rows_are_shared_among_threads() {
    let noise =
        image(128, 128, |x, y| opaque([(x * x * 7 + y * 13) as u8, (x * y) as u8, (y * y * 5) as u8]));
    let material = Material { color_map: Some(Texture::new(0)), ..Material::white() };
    let model = Model::new(Scene { images: vec![noise.into()], ..scene([(sphere(1.0, 24), material)]) });
    let [alone, shared] = [1, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| shoot(&model, &Camera::default(), &plain(), [400, 200]).0)
    });
    assert_eq!(differing(&alone, &shared, 0), 0);
}
