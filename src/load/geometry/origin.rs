//! Keeping the precision of survey coordinates.

use glam::DVec3;

/// The point to measure `count` positions from so that `f32` holds them: zero, unless they lie
/// far from it for their spread. Medians of a sample keep stray points from having a say.
pub(in crate::load) fn origin_of(count: usize, position: impl Fn(usize) -> DVec3) -> DVec3 {
    let sample: Vec<_> =
        (0..count).step_by(count / 256 + 1).map(position).filter(|p| p.is_finite()).collect();
    let quantile = |share: f64, value: &dyn Fn(DVec3) -> f64| {
        let mut values: Vec<_> = sample.iter().map(|&point| value(point)).collect();
        values.sort_by(f64::total_cmp);
        values.get((values.len() as f64 * share) as usize).copied().unwrap_or(0.0)
    };
    let middle = DVec3::from_array([0, 1, 2].map(|axis| quantile(0.5, &|point| point[axis])));
    let spread = quantile(0.75, &|point| (point - middle).abs().max_element());
    // Rounded to `f32`, so that positions that were `f32` in the file stay exact.
    let origin = middle.as_vec3().as_dvec3();
    DVec3::select(
        origin.abs().cmpgt(DVec3::splat(100.0 * spread)) & origin.is_finite_mask(),
        origin,
        DVec3::ZERO,
    )
}
