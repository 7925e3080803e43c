//! Dividing a curve, or one direction of a surface, into steps that are short enough.

use std::f64::consts::PI;

use glam::DVec3;

/// The most steps along one curve or direction.
const MOST_STEPS: usize = 20_000;

/// How closely triangles follow the true shape.
#[derive(Clone, Copy)]
pub struct MeshTolerance {
    /// How far a chord may lie from its arc.
    pub deflection: f64,
    /// How far the direction may turn in one step, in radians.
    pub angle: f64,
}

impl MeshTolerance {
    /// For a body with this diagonal.
    pub fn for_size(diagonal: f64) -> Self {
        Self { deflection: diagonal / 3000.0, angle: PI / 18.0 }
    }

    /// Twice as many steps, so many times over.
    pub fn doubled(self, times: u8) -> Self {
        let factor = f64::from(1_u32 << times);
        Self { deflection: self.deflection / factor / factor, angle: self.angle / factor }
    }

    /// Points closer than this are one.
    pub fn merge_distance(self) -> f64 {
        self.deflection / 16.0
    }

    /// The steps that an arc needs. One that turns by t over a length l bulges by l t / 8.
    fn steps(self, from: &CurveSample, to: &CurveSample) -> f64 {
        let angle = |a: DVec3, b: DVec3| a.cross(b).length().atan2(a.dot(b) + 0.0);
        let turn = angle(from.tangent, to.tangent).max(angle(from.normal, to.normal));
        let length = from.point.distance(to.point);
        let for_deflection = (length * turn / (8.0 * self.deflection)).sqrt().min(4.0 * turn / self.angle);
        // What is hardly larger than the deflection need not be smooth.
        let for_angle = (turn / self.angle).min((length / self.deflection).max(turn / (4.5 * self.angle)));
        for_deflection.max(for_angle).max(0.0)
    }
}

/// A point along a curve, which may lie on a surface.
#[derive(Clone, Copy)]
pub struct CurveSample {
    pub point: DVec3,
    pub tangent: DVec3,
    /// The surface's, or zero.
    pub normal: DVec3,
}

/// Rising parameters from the first of `probes` to the last, so that each step bends about equally.
/// `samples` gives the place at a parameter on each of `N` curves, and all must be served.
pub fn divide<const N: usize>(
    probes: &[f64],
    tolerance: MeshTolerance,
    samples: impl Fn(f64) -> [CurveSample; N],
) -> Vec<f64> {
    // Each parameter with the steps that are needed up to it.
    let mut totals = vec![(probes[0], 0.0)];
    let mut from = samples(probes[0]);
    let mut ahead = Vec::new();
    for &probe in &probes[1..] {
        ahead.push((probe, samples(probe), 0));
        while let Some((end, to, halvings)) = ahead.pop() {
            let (start, total) = totals[totals.len() - 1];
            let steps = from.iter().zip(&to).map(|(from, to)| tolerance.steps(from, to)).fold(0.0, f64::max);
            // The bend may all be in one half.
            if steps > 2.5 && halvings < 5 && totals.len() < MOST_STEPS {
                let middle = start.midpoint(end);
                ahead.extend([(end, to, halvings + 1), (middle, samples(middle), halvings + 1)]);
            } else {
                totals.push((end, total + steps));
                from = to;
            }
        }
    }

    let (end, total) = totals[totals.len() - 1];
    let count = ((total - 0.05).ceil() as usize).clamp(1, MOST_STEPS);
    let parameter = |step: usize| {
        let wanted = total * step as f64 / count as f64;
        let next = totals.partition_point(|it| it.1 < wanted).clamp(1, totals.len() - 1);
        let [(low, before), (high, after)] = [totals[next - 1], totals[next]];
        low + (high - low) * (wanted - before) / (after - before)
    };
    [probes[0]].into_iter().chain((1..count).map(parameter)).chain([end]).collect()
}
