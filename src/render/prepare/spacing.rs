//! How large the points of a cloud have to be to read as a surface.

use glam::Vec3A;

use super::primitive::Geometry;
use crate::scene::Bounds;

const SAMPLE: u32 = 8192;
const PROBES: usize = 64;
const NEIGHBOURS: usize = 6;

/// Estimates the typical distance between points from a sample, so any cloud takes a millisecond.
pub fn point_radius(cloud: &Geometry) -> f32 {
    // Scanners write rows, which a fixed stride would alias with; a hash of the step does not.
    let (count, sampled) = (u64::from(cloud.len()), u64::from(cloud.len().min(SAMPLE)));
    let scatter = |step: u64| (step.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 29).wrapping_mul(step | 1) >> 7;
    let pick = |step: u64| step * count / sampled + scatter(step) % (count / sampled);
    let sample: Vec<Vec3A> = (0..sampled).map(|step| cloud.corners(pick(step) as u32)[0].into()).collect();

    let neighbours = NEIGHBOURS.min(sample.len() - 1);
    let mut distances = Vec::new();
    let mut reaches: Vec<f32> = (sample.iter().step_by(sample.len().div_ceil(PROBES)))
        .map(|probe| {
            distances.clear();
            distances.extend(sample.iter().map(|point| point.distance_squared(*probe).to_bits()));
            f32::from_bits(*distances.select_nth_unstable(neighbours).1)
        })
        .collect();
    reaches.sort_unstable_by(f32::total_cmp);

    // On a surface, a disc of that reach holds `neighbours` points of the sample.
    let area_a_sampled_point = std::f32::consts::PI * reaches[reaches.len() / 2] / neighbours.max(1) as f32;
    let spacing = (area_a_sampled_point * sampled as f32 / count as f32).sqrt();
    // A few lone points are no surface, and stay dots.
    let size = Bounds::around(sample.iter().map(|&point| point.into())).size().max_element();
    (1.1 * spacing).min(size / 50.0)
}
