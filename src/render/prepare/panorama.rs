//! A panorama blurred for each roughness, so that lighting by it is one look-up (Karis, "Real
//! Shading in Unreal Engine 4", 2013).

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3A, Vec3Swizzles};

use crate::parallel;
use crate::scene::Panorama;

/// The side of each map, and the power of the cosine that it is blurred by. They stand for
/// roughness 0, 1/4, 1/2, 3/4 and 1; the last is the diffuse light too.
const LEVELS: [(usize, i32); 5] = [(256, 0), (48, 128), (24, 12), (16, 3), (16, 1)];

/// The mean radiance that a panorama is exposed for, whatever its own units.
const EXPOSURE: f32 = 0.6;

pub struct Prefiltered {
    pub source: Arc<Panorama>,
    exposure: f32,
    levels: Vec<OctahedralMap>,
}

impl Prefiltered {
    pub fn new(source: &Arc<Panorama>) -> Self {
        let coarse = patches(source, 96, 48);
        let mean = coarse.iter().map(|patch| patch.light.element_sum() / 3.0).sum::<f32>() / (4.0 * PI);
        let exposure = if mean.is_normal() { EXPOSURE / mean } else { 1.0 };
        let blurred = |direction: Vec3, power: i32| {
            let (mut light, mut weights) = (Vec3A::ZERO, 0.0);
            for patch in &coarse {
                let cosine = patch.direction.dot(direction.into());
                // The rest would add nothing, and slowly, as subnormal numbers.
                if (1.0 - cosine) * (power as f32) < 12.0 && cosine > 0.0 {
                    let weight = cosine.powi(power);
                    light += patch.light * weight;
                    weights += patch.solid_angle * weight;
                }
            }
            light / weights
        };
        let level = |(side, power)| {
            let radiance =
                |direction| if power == 0 { look_up(source, direction) } else { blurred(direction, power) };
            OctahedralMap::new(side, |direction| radiance(direction) * exposure)
        };
        Self { source: source.clone(), exposure, levels: LEVELS.map(level).into() }
    }

    /// What a surface of this roughness mirrors from a direction of the world.
    pub fn reflected(&self, direction: Vec3, roughness: f32) -> Vec3 {
        let place = roughness * (LEVELS.len() - 1) as f32;
        let (finer, at) = ((place as usize).min(LEVELS.len() - 2), fold(direction));
        self.levels[finer].at(at).lerp(self.levels[finer + 1].at(at), place - finer as f32).into()
    }

    /// The light on a matt surface with this normal.
    pub fn diffuse(&self, normal: Vec3) -> Vec3 {
        self.levels[LEVELS.len() - 1].at(fold(normal)).into()
    }

    /// The panorama itself, in full detail.
    pub fn backdrop(&self, direction: Vec3) -> Vec3 {
        (look_up(&self.source, direction) * self.exposure).into()
    }
}

/// A texel's radiance. What is missing, negative or no number is black.
fn texel(panorama: &Panorama, x: usize, y: usize) -> Vec3A {
    let texel = y.checked_mul(panorama.width).and_then(|row| panorama.texels.get(row.checked_add(x)?));
    texel.filter(|texel| texel.is_finite()).map_or(Vec3A::ZERO, |&texel| Vec3A::from(texel).max(Vec3A::ZERO))
}

fn bilinear(place: Vec2, texel: impl Fn(usize, usize) -> Vec3A) -> Vec3A {
    let (x, y, share) = (place.x as usize, place.y as usize, place.fract());
    let row = |y| texel(x, y).lerp(texel(x.saturating_add(1), y), share.x);
    row(y).lerp(row(y.saturating_add(1)), share.y)
}

fn look_up(panorama: &Panorama, direction: Vec3) -> Vec3A {
    let (width, height) = (panorama.width.max(1), panorama.height.max(1));
    let u = direction.x.atan2(-direction.z) / TAU + 1.5;
    let v = direction.xz().length().atan2(direction.y) / PI;
    let place = Vec2::new(u * width as f32 - 0.5, (v * height as f32 - 0.5).max(0.0));
    bilinear(place, |x, y| texel(panorama, x % width, y.min(height - 1)))
}

/// A piece of the sphere, and its radiance times its solid angle.
struct SpherePatch {
    direction: Vec3A,
    light: Vec3A,
    solid_angle: f32,
}

/// Averages whole boxes of texels, so that a small sun keeps its weight.
fn patches(panorama: &Panorama, across: usize, down: usize) -> Vec<SpherePatch> {
    let is_whole = panorama.width.checked_mul(panorama.height) == Some(panorama.texels.len());
    let [width, height] = if is_whole { [panorama.width, panorama.height] } else { [0; 2] };
    let span = |at: usize, count: usize, side: usize| {
        at * side / count..((at + 1) * side / count).max(at * side / count + 1)
    };
    let patch = |number: usize| {
        let (column, row) = (number % across, number / across);
        let (columns, rows) = (span(column, across, width), span(row, down, height));
        let count = (columns.len() * rows.len()) as f32;
        let sum: Vec3A = rows.flat_map(|y| columns.clone().map(move |x| texel(panorama, x, y))).sum();
        let azimuth = ((column as f32 + 0.5) / across as f32 - 0.5) * TAU;
        let (sine, cosine) = ((row as f32 + 0.5) / down as f32 * PI).sin_cos();
        let solid_angle = sine * TAU * PI / (across * down) as f32;
        let direction = Vec3A::new(azimuth.sin() * sine, cosine, -azimuth.cos() * sine);
        SpherePatch { direction, light: sum / count * solid_angle, solid_angle }
    };
    parallel::flat_map(across * down, |number| [patch(number)])
}

/// The sphere unfolded onto a square, which takes no trigonometry to look up (Engelhardt and
/// Dachsbacher, "Octahedron Environment Maps", 2008). Its outer texels lie on the border.
struct OctahedralMap {
    side: usize,
    texels: Vec<Vec3A>,
}

impl OctahedralMap {
    fn new(side: usize, radiance: impl Fn(Vec3) -> Vec3A + Sync) -> Self {
        let place =
            |number: usize| Vec2::new((number % side) as f32, (number / side) as f32) / (side - 1) as f32;
        let texels =
            parallel::from_fn(side * side, side, |number| radiance(unfold(place(number) * 2.0 - 1.0)));
        Self { side, texels }
    }

    fn at(&self, place: Vec2) -> Vec3A {
        let last = self.side - 1;
        bilinear((place + 1.0) * 0.5 * last as f32, |x, y| self.texels[y.min(last) * self.side + x.min(last)])
    }
}

/// Mirrors the lower half of the octahedron into the square's corners, and back.
fn mirror(place: Vec2) -> Vec2 {
    (1.0 - Vec2::new(place.y, place.x).abs()).copysign(place)
}

fn fold(direction: Vec3) -> Vec2 {
    let place = direction.xz() / direction.abs().element_sum().max(1e-20);
    if direction.y < 0.0 { mirror(place) } else { place }
}

fn unfold(place: Vec2) -> Vec3 {
    let height = 1.0 - place.abs().element_sum();
    let place = if height < 0.0 { mirror(place) } else { place };
    Vec3::new(place.x, height, place.y).normalize()
}
