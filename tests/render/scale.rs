//! Simplified levels of detail.

use glam::Vec3;
use rastty::Framebuffer;
use rastty::scene::Mesh;
use rastty::{Camera, Model, Settings, View};

use crate::shapes::*;
use crate::studio::*;

const SAMPLES: usize = 2;

/// Exact and simplified normals, with a pixel for each sample of a frame `side` pixels across.
fn both(model: &Model, camera: &Camera, side: usize) -> [(Framebuffer, rastty::Stats); 2] {
    [false, true].map(|level_of_detail| {
        shoot(model, camera, &Settings { level_of_detail, aa: SAMPLES, ..viewing(View::Normals) }, [side; 2])
    })
}

#[test]
fn a_simplified_sphere_is_within_half_a_pixel_of_the_true_one_and_has_no_cracks() {
    let model = Model::new(scene([(sphere(1.0, 400), matte())]));
    model.simplify();
    for (distance, side) in [(4.0, 24), (4.0, 50), (1.6, 16), (9.0, 80)] {
        let camera = looking(Camera::orbit(20.0, 30.0, distance).eye, Vec3::ZERO);
        let [_, (picture, stats)] = both(&model, &camera, side);
        assert!(stats.simplified, "from {distance} at {side}");
        let radius = distance.recip().asin().tan() / 30f32.to_radians().tan() * side as f32 / 2.0;
        // A pixel's samples lie this far from its centre.
        let margin = 0.5 + 0.25 * 2f32.sqrt();
        for (x, y) in places(&picture) {
            let from_middle = (glam::Vec2::new(x as f32, y as f32) + 0.5 - side as f32 / 2.0).length();
            match picture.pixel(x, y)[3] {
                255 => assert!(from_middle < radius + margin),
                0 => assert!(from_middle > radius - margin),
                _ => assert!((from_middle - radius).abs() < margin),
            }
        }
    }
}

#[test]
fn no_crack_opens_where_levels_meet_on_a_floor_that_runs_into_the_distance() {
    let floor =
        sheet([500; 2], |uv| Vec3::new(2.0 * uv.x - 1.0, (uv.x * 40.0).sin() * 0.005, 2.0 * uv.y - 1.0));
    let model = Model::new(scene([(floor, matte())]));
    model.simplify();
    let [(exact, _), (simplified, stats)] =
        both(&model, &looking(Vec3::new(0.0, 0.15, 0.9), Vec3::Z * 0.5), 30);
    assert!(stats.simplified);
    let is_inside = |&(x, y): &(usize, usize)| y > 0 && exact.pixel(x, y - 1)[3] == 255;
    assert!(places(&exact).filter(is_inside).all(|(x, y)| simplified.pixel(x, y)[3] == 255));
}

#[test]
fn a_thinned_cloud_still_reads_as_a_surface() {
    let ball = sphere(1.0, 400);
    let cloud = Mesh { points: (0..ball.positions.len() as u32).collect(), triangles: Vec::new(), ..ball };
    let model = Model::new(scene([(cloud, matte())]));
    model.simplify();
    let [(exact, _), (thinned, stats)] = both(&model, &Camera::default(), 32);
    assert!(stats.simplified);
    for (x, y) in places(&exact).filter(|&(x, y)| x.abs_diff(16).pow(2) + y.abs_diff(16).pow(2) < 7 * 7) {
        assert_near(thinned.pixel(x, y), exact.pixel(x, y), 16);
    }
}
