//! Keeping the precision of survey coordinates.

use glam::{DVec3, Vec3};

/// Positions on their way to `f32`, with what the rounding would lose.
#[derive(Default)]
pub(in crate::load) struct Positions {
    rounded: Vec<Vec3>,
    /// Ends at the last position that lost anything, so a file of `f32` costs nothing here.
    lost: Vec<Vec3>,
}

impl Positions {
    pub fn exact(rounded: Vec<Vec3>) -> Self {
        Self { rounded, lost: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.rounded.len()
    }

    /// Makes room for `more`, as growing step by step would copy them many times.
    pub fn reserve(&mut self, more: usize) {
        self.rounded.reserve(more);
    }

    #[inline]
    pub fn push(&mut self, position: DVec3) {
        let rounded = position.as_vec3();
        if rounded.as_dvec3() != position && rounded.is_finite() {
            self.lost.resize(self.rounded.len(), Vec3::ZERO);
            self.lost.push((position - rounded.as_dvec3()).as_vec3());
        }
        self.rounded.push(rounded);
    }

    pub fn append(&mut self, more: Self) {
        if !more.lost.is_empty() {
            self.lost.reserve(self.rounded.capacity() - self.lost.len());
            self.lost.resize(self.rounded.len(), Vec3::ZERO);
            self.lost.extend(more.lost);
        }
        self.rounded.extend(more.rounded);
    }

    /// An origin, and the positions as seen from it.
    pub fn finish(self) -> (DVec3, Vec<Vec3>) {
        let Self { mut rounded, lost } = self;
        let lost = |index: usize| lost.get(index).copied().unwrap_or_default();
        let origin = origin_of(rounded.len(), |index| rounded[index].as_dvec3() + lost(index).as_dvec3());
        if origin != DVec3::ZERO {
            for (index, position) in rounded.iter_mut().enumerate() {
                *position = (*position - origin.as_vec3()) + lost(index);
            }
        }
        (origin, rounded)
    }
}

/// The point to measure `count` positions from so that `f32` holds them: zero, unless they lie
/// far from it for their spread. Medians of a sample keep stray points from having a say.
pub(in crate::load) fn origin_of(count: usize, position: impl Fn(usize) -> DVec3) -> DVec3 {
    let mut sample: Vec<_> = (0..count).step_by(count / 256 + 1).map(position).collect();
    sample.retain(|point| point.as_vec3().is_finite());
    let quantile = |share: f64, value: &dyn Fn(DVec3) -> f64| {
        let mut values: Vec<_> = sample.iter().map(|&point| value(point)).collect();
        values.sort_by(f64::total_cmp);
        values.get((values.len() as f64 * share) as usize).copied().unwrap_or(0.0)
    };
    let middle = DVec3::from_array([0, 1, 2].map(|axis| quantile(0.5, &|point| point[axis])));
    let spread = quantile(0.75, &|point| (point - middle).abs().max_element());
    // Rounded to `f32`, so that positions that were `f32` in the file stay exact.
    let origin = middle.as_vec3().as_dvec3();
    DVec3::select(origin.abs().cmpgt(DVec3::splat(100.0 * spread)), origin, DVec3::ZERO)
}
