//! Points spread evenly over a surface, the same in every run.

use glam::DVec3;

use super::triangle::Triangle;

/// A direction that no edge or face of a designed part is likely to follow.
pub const ASKEW: DVec3 = DVec3::new(0.702_483_116_7, 0.559_170_833_1, 0.440_278_931_9);

/// Items with weights, such as triangles with their areas, laid end to end from 0 to 1.
pub struct Distribution {
    ends: Vec<f64>,
}

impl Distribution {
    pub fn new(weights: impl IntoIterator<Item = f64>) -> Self {
        let add = |sum: &mut f64, weight| {
            *sum += weight;
            Some(*sum)
        };
        Self { ends: weights.into_iter().scan(0.0, add).collect() }
    }

    pub fn total(&self) -> f64 {
        self.ends.last().copied().unwrap_or(0.0)
    }

    /// The item at `share` of the way, and how far into it that is. There must be items.
    pub fn pick(&self, share: f64) -> (usize, f64) {
        let place = share * self.total();
        let item = self.ends.partition_point(|&end| end <= place).min(self.ends.len() - 1);
        let start = item.checked_sub(1).map_or(0.0, |before| self.ends[before]);
        (item, ((place - start) / (self.ends[item] - start + f64::MIN_POSITIVE)).min(1.0))
    }
}

/// One of `count` points that fill the unit square evenly: a Fibonacci lattice, jittered so that
/// it falls in step with no regular mesh.
pub fn stratified(number: usize, count: usize) -> [f64; 2] {
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    let place = number as f64 + 0.5;
    [
        (number as f64 + (place * std::f64::consts::SQRT_2).fract()) / count as f64,
        (place * GOLDEN_RATIO).fract(),
    ]
}

/// Maps the unit square onto a triangle, equal areas to equal areas.
pub fn point_in([a, b, c]: Triangle, [outward, across]: [f64; 2]) -> DVec3 {
    a.lerp(b.lerp(c, across), outward.sqrt())
}
