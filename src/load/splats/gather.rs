//! From the splats of any format to a scene.

use std::ops::Range;

use glam::{Vec3, Vec4};

use crate::load::context::Context;
use crate::load::error::Cause;
use crate::load::geometry::Positions;
use crate::load::limits;
use crate::load::loaded::Counts;
use crate::parallel;
use crate::scene::{Gaussian, Lighting, Material, Mesh, Scene, Splats};

/// The constant spherical harmonic, 1 / (2 √π).
const HARMONIC_0: f32 = 0.282_094_8;
/// Splats in one job.
const BATCH: usize = 1 << 12;

/// One splat, as a file has it.
#[derive(Default)]
pub(in crate::load) struct Splat {
    pub position: Vec3,
    pub scale: Vec3,
    /// A quaternion of any length, with w last.
    pub rotation: Vec4,
    /// In display values; see [`display_color`].
    pub color: Vec3,
    pub opacity: f32,
    /// Red, green and blue of each harmonic beyond the constant one.
    pub harmonics: [[f32; 3]; 15],
}

/// The colour that a trainer's `f_dc` stands for.
pub(in crate::load) fn display_color(constant_term: Vec3) -> Vec3 {
    0.5 + HARMONIC_0 * constant_term
}

/// The opacity that a trainer's logit stands for.
pub(in crate::load) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// A unit quaternion from its three smallest parts and the place of the largest, which is positive.
pub(in crate::load) fn from_smallest_three(smallest: [f32; 3], largest: usize) -> [f32; 4] {
    let rest = (1.0 - Vec3::from(smallest).length_squared()).max(0.0).sqrt();
    std::array::from_fn(|place| {
        if place == largest { rest } else { smallest[(place - usize::from(place > largest)).min(2)] }
    })
}

/// Makes a scene of `count` splats that have `coefficients` harmonics each beyond the constant one.
/// `decode` hands over those of a range in turn, on any thread.
pub(in crate::load) fn gather(
    count: usize,
    coefficients: usize,
    context: &mut Context,
    decode: impl Fn(Range<usize>, &mut dyn FnMut(&Splat)) -> Result<(), Cause> + Sync,
) -> Result<Scene, Cause> {
    limits::SPLATS.check(count)?;
    context.count(Counts { points: count as u64, vertices: count as u64, ..Counts::default() })?;
    if coefficients > 15 {
        context.warn("its harmonics beyond degree 3 are left out");
    }
    let mut splats = Splats { degree: ((coefficients + 1).isqrt() - 1).min(3), ..Splats::default() };
    let kept = splats.coefficients();

    // A harmonic is kept in a byte, over the range that a sample shows.
    let mut largest = 0.25_f32;
    for start in (0..count).step_by(count / 64 + 64).filter(|_| kept > 0) {
        decode(start..count.min(start + 64), &mut |splat| {
            largest =
                splat.harmonics[..kept].as_flattened().iter().fold(largest, |most, it| most.max(it.abs()));
        })?;
    }
    splats.harmonic_step = (1.25 * largest).min(4.0) / 127.0;
    let steps_in_one = splats.harmonic_step.recip();

    let mut positions: Vec<Vec3> = bytemuck::zeroed_vec(count);
    splats.gaussians = vec![Gaussian::default(); count];
    splats.harmonics = bytemuck::zeroed_vec(count * kept);
    let mut harmonics = splats.harmonics.chunks_mut(BATCH * kept.max(1));
    let batches = positions.chunks_mut(BATCH).zip(splats.gaussians.chunks_mut(BATCH));
    let batches: Vec<_> = batches
        .map(|(positions, gaussians)| (positions, gaussians, harmonics.next().unwrap_or_default()))
        .collect();
    let step = context.progress.steps(batches.len());
    parallel::try_collect(batches.into_iter().enumerate(), |(number, (positions, gaussians, harmonics))| {
        step()?;
        let mut place = 0;
        decode(number * BATCH..number * BATCH + positions.len(), &mut |splat| {
            let is_finite =
                (splat.scale + splat.color + splat.opacity).is_finite() && splat.rotation.is_finite();
            positions[place] = if is_finite { splat.position } else { Vec3::NAN };
            gaussians[place] = Gaussian {
                scale: splat.scale.abs().into(),
                rotation: (splat.rotation.normalize_or(Vec4::W) * 32767.0).to_array().map(|part| part as i16),
                color: splat.color.into(),
                opacity: splat.opacity.clamp(0.0, 1.0),
            };
            let bytes = harmonics[place * kept..][..kept].as_flattened_mut();
            for (byte, value) in bytes.iter_mut().zip(splat.harmonics.as_flattened()) {
                *byte = (value * steps_in_one + 0.5_f32.copysign(*value)) as i8;
            }
            place += 1;
        })
    })?;
    drop_not_finite(&mut positions, &mut splats);

    let (origin, positions) = Positions::exact(positions).finish();
    let mut scene = Scene { origin, ..Scene::default() };
    let mesh = Mesh { positions, splats, ..Mesh::default() };
    scene.add(&context.stem(), mesh, Material { lighting: Lighting::Unlit, ..Material::white() });
    Ok(scene)
}

/// Training that diverges leaves NaN behind.
fn drop_not_finite(positions: &mut Vec<Vec3>, splats: &mut Splats) {
    fn keep<T>(list: &mut Vec<T>, each: usize, positions: &[Vec3]) {
        let mut places = 0..;
        list.retain(|_| places.next().is_some_and(|place| positions[place / each].is_finite()));
    }
    if !positions.iter().all(|position| position.is_finite()) {
        let each = splats.coefficients();
        keep(&mut splats.gaussians, 1, positions);
        keep(&mut splats.harmonics, each, positions);
        positions.retain(|position| position.is_finite());
    }
}
