//! Takes pictures and reads them.

use fearless_simd::Level;
use glam::{Vec2, Vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rastty::Framebuffer;
use rastty::scene::Scene;
use rastty::{Background, Camera, Model, Renderer, Settings, Stats, View};

/// One sample a pixel, over nothing.
pub fn plain() -> Settings {
    Settings {
        aa: 1,
        background: Background::None,
        occlusion: false,
        edges: Some(false),
        ..Settings::default()
    }
}

pub fn viewing(view: View) -> Settings {
    Settings { view, ..plain() }
}

/// A parallel projection along -z, in which y runs from -1 to 1.
pub fn front() -> Camera {
    let fov_degrees = 2.0 * 0.25f32.atan().to_degrees();
    Camera { eye: Vec3::Z * 4.0, target: Vec3::ZERO, fov_degrees, orthographic: true }
}

pub fn looking(eye: Vec3, target: Vec3) -> Camera {
    Camera { eye, target, fov_degrees: 60.0, orthographic: false }
}

pub fn shoot(model: &Model, camera: &Camera, settings: &Settings, size: [usize; 2]) -> (Framebuffer, Stats) {
    let mut picture = Framebuffer::new(size[0], size[1]);
    let stats = Renderer::new().render(model, camera, settings, &mut picture);
    (picture, stats)
}

/// A square picture.
pub fn draw(scene: Scene, camera: &Camera, settings: &Settings, side: usize) -> Framebuffer {
    shoot(&Model::new(scene), camera, settings, [side; 2]).0
}

pub fn places(picture: &Framebuffer) -> impl Iterator<Item = (usize, usize)> + use<> {
    let width = picture.width();
    (0..picture.pixels().len()).map(move |at| (at % width, at / width))
}

pub fn covered(picture: &Framebuffer) -> Vec<(usize, usize)> {
    places(picture).filter(|&(x, y)| picture.pixel(x, y)[3] > 0).collect()
}

/// The columns and the rows that hold anything.
pub fn extent(picture: &Framebuffer) -> [usize; 2] {
    let (columns, rows): (Vec<_>, Vec<_>) = covered(picture).into_iter().unzip();
    [columns, rows].map(|all| all.iter().max().unwrap() - all.iter().min().unwrap() + 1)
}

/// The pixel that shows a point.
pub fn pixel_at(picture: &Framebuffer, camera: &Camera, point: Vec3) -> [u8; 4] {
    let size = Vec2::new(picture.width() as f32, picture.height() as f32);
    let place = camera.project(point, picture.aspect()).unwrap() * size;
    picture.pixel(place.x as usize, place.y as usize)
}

pub fn opaque([red, green, blue]: [u8; 3]) -> [u8; 4] {
    [red, green, blue, 255]
}

pub fn difference(one: [u8; 4], other: [u8; 4]) -> u8 {
    one.iter().zip(other).map(|(one, other)| one.abs_diff(other)).max().unwrap()
}

#[track_caller]
pub fn assert_near(found: [u8; 4], expected: [u8; 4], tolerance: u8) {
    assert!(difference(found, expected) <= tolerance, "{found:?} is not {expected:?}");
}

/// The number of pixels that differ by more than `tolerance`.
pub fn differing(one: &Framebuffer, other: &Framebuffer, tolerance: u8) -> usize {
    one.pixels()
        .iter()
        .zip(other.pixels())
        .filter(|&(&one, &other)| difference(one, other) > tolerance)
        .count()
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

pub fn point(reach: f32) -> impl Strategy<Value = Vec3> + Clone {
    prop::array::uniform3(-reach..reach).prop_map(Vec3::from)
}

/// Each level that has kernels of its own and that this machine can run.
pub fn simd_levels() -> Vec<Level> {
    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Level::Avx2));
    // A build for AVX2 processors has nothing below that.
    levels.drain(..usize::from(cfg!(target_feature = "avx2")));
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}
