//! The distance from one shape to another at points spread evenly over it.

use std::ops::Range;

use super::shape::{PrimitiveSet, Sample, Searcher};
use crate::analysis::geometry::sampling::{Distribution, point_in, stratified};
use crate::analysis::geometry::triangle;
use crate::parallel;

const MOST_SAMPLES: usize = 1 << 15;
/// A first round of this many finds what a search costs.
const FEWEST_SAMPLES: usize = 256;
/// The steps of search that all samples may take, and the more for each primitive of the two shapes.
/// Searches are slow where much of the other shape is equally far, and there the distance varies little.
const STEPS: usize = 1_000_000;
const STEPS_PER_PRIMITIVE: usize = 2;

/// By rising distance. Each stands for an equal share.
pub struct Samples(pub Vec<Sample>);

impl Samples {
    /// Distances up to `tolerance` count as 0. Where `to` is empty, all are the size of `from`.
    pub fn of(from: &PrimitiveSet, to: &PrimitiveSet, tolerance: f64) -> Self {
        // Only the primitives of the highest dimension have any weight.
        let [triangles, segments] = from.ends;
        let weights = match from.ends {
            [(1..), _] => Distribution::new((0..triangles).map(|it| triangle::area(from.corners(it)))),
            [0, (1..)] => {
                Distribution::new((0..segments).map(|it| from.corners(it)).map(|[a, b, _]| a.distance(b)))
            }
            [0, 0] => Distribution::new([]),
        };
        let point = |number: usize, count: usize| {
            let [share, across] = stratified(number, count);
            if segments == 0 {
                let primitive = (share * from.primitives.len() as f64) as usize;
                let primitive = if count == from.primitives.len() { number } else { primitive };
                return (primitive, from.corners(primitive)[0]);
            }
            let (primitive, along) = weights.pick(share);
            let corners @ [a, b, _] = from.corners(primitive);
            (primitive, if triangles > 0 { point_in(corners, [along, across]) } else { a.lerp(b, along) })
        };
        let round = |count: usize| -> (Vec<_>, usize) {
            let count = if segments == 0 { count.min(from.primitives.len()) } else { count };
            let batch = |numbers: Range<usize>| {
                let mut searcher = Searcher::new(to);
                let sample = |(primitive, point)| {
                    let distance = match to.primitives.is_empty() {
                        true => from.tree.bounds.size().max_element().into(),
                        false => searcher.nearest(point, tolerance).distance,
                    };
                    Sample { primitive, point, distance: if distance > tolerance { distance } else { 0.0 } }
                };
                let samples: Vec<_> = numbers.map(|it| point(it, count)).map(sample).collect();
                (samples, searcher.steps)
            };
            let (batches, steps): (Vec<_>, Vec<_>) = parallel::batches(count, 128, batch).into_iter().unzip();
            (batches.concat(), steps.iter().sum())
        };

        let (mut samples, steps) = round(FEWEST_SAMPLES);
        let allowed = STEPS + STEPS_PER_PRIMITIVE * (from.primitives.len() + to.primitives.len());
        let count = (allowed * FEWEST_SAMPLES / steps.max(1)).min(MOST_SAMPLES);
        if count > 2 * FEWEST_SAMPLES {
            samples = round(count).0;
        }
        samples.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Self(samples)
    }

    pub fn furthest(&self) -> Sample {
        self.0.last().copied().unwrap_or_default()
    }

    /// Those that are not at 0.
    pub fn changed(&self) -> &[Sample] {
        &self.0[self.0.partition_point(|sample| sample.distance == 0.0)..]
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().map(|sample| sample.distance).sum::<f64>() / self.0.len().max(1) as f64 + 0.0
    }

    pub fn rms(&self) -> f64 {
        (self.0.iter().map(|sample| sample.distance.powi(2)).sum::<f64>() / self.0.len().max(1) as f64 + 0.0)
            .sqrt()
    }

    pub fn percentile(&self, share: f64) -> f64 {
        let place = (share * self.0.len() as f64).ceil() as usize;
        self.0.get(place.saturating_sub(1)).map_or(0.0, |sample| sample.distance)
    }
}
