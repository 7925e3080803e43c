//! Edges as chains of points, which the faces on both sides share.

use glam::DVec3;

use super::division::{CurveSample, MeshTolerance, divide};
use crate::load::step::brep::BrepEdge;
use crate::load::step::exchange::Fault;
use crate::load::step::geometry::curve::{SpaceCurve, UsedCurve};
use crate::load::step::units::Units;

/// The stretch of a curve between an edge's vertices.
pub struct EdgeArc {
    curve: SpaceCurve,
    /// The parameters at the edge's start and end.
    span: [f64; 2],
}

impl EdgeArc {
    /// `None` if the edge is straight.
    pub fn of(edge: &BrepEdge, vertices: &[DVec3], units: Units) -> Result<Option<Self>, Fault> {
        let Some(entity) = edge.curve.filter(|curve| curve.kind() != "LINE") else { return Ok(None) };
        let UsedCurve { curve, forward, .. } = UsedCurve::read(entity, units, 0)?;
        let forward = forward == edge.same_sense;
        let ends = edge.ends.map(|vertex| vertices[vertex as usize]);
        let span = match curve {
            SpaceCurve::Line { .. } => return Ok(None),
            SpaceCurve::Spline { ref spline, is_closed } => {
                entity.all().spend(spline.knots.count() * 100 * spline.knots.degree.pow(2))?;
                // Most edges take their whole spline, which may also come back near its own start.
                let [low, high] = curve.range();
                let whole = if forward { [low, high] } else { [high, low] };
                let near = 1e-4 * curve.at(low.midpoint(high))[0].distance(ends[0]);
                let is_at_end = |end: usize| curve.at(whole[end])[0].distance(ends[end]) <= near;
                let found =
                    [0, 1].map(|end| if is_at_end(end) { whole[end] } else { curve.parameter_of(ends[end]) });
                match found {
                    _ if found == whole => whole,
                    // It is closed more loosely than a curve is taken to be.
                    [from, _]
                        if !is_closed
                            && edge.ends[0] == edge.ends[1]
                            && (from - low).min(high - from) < 0.01 * (high - low) =>
                    {
                        whole
                    }
                    _ => curve.span(found, forward),
                }
            }
            _ => curve.span(ends.map(|end| curve.parameter_of(end)), forward),
        };
        match span.iter().all(|end| end.is_finite()) {
            true => Ok(Some(Self { curve, span })),
            false => Err(format!("{entity} has no size")),
        }
    }

    /// A few points, to tell its size by.
    pub fn sketch(&self) -> [DVec3; 3] {
        [0.25, 0.5, 0.75].map(|share| self.curve.at(self.span[0] + (self.span[1] - self.span[0]) * share)[0])
    }

    /// The points between its ends, in order.
    pub fn inner_points(&self, tolerance: MeshTolerance) -> Vec<DVec3> {
        let (curve, [from, to]) = (&self.curve, self.span);
        let range @ [low, high] = [from.min(to), from.max(to)];
        let nudge = 1e-9 * (high - low);
        let is_corner = |&t: &f64| {
            t == low
                || t == high
                || curve.at(t - nudge)[1].angle_between(curve.at(t + nudge)[1]) > tolerance.angle
        };
        let corners: Vec<_> = curve.joints(range).into_iter().filter(is_corner).collect();
        let probes = curve.probes(range);
        let smooth_part = |ends: &[f64]| {
            let (start, end) = (ends[0], ends[1]);
            let between = &probes[probes.partition_point(|&t| t <= start)..];
            let between = &between[..between.partition_point(|&t| t < end)];
            let sample = |t: f64| {
                let [point, tangent] = curve.at(t.max(start + nudge).min(end - nudge));
                [CurveSample { point, tangent, normal: DVec3::ZERO }]
            };
            divide(&[&[start], between, &[end]].concat(), tolerance, sample).into_iter().skip(1)
        };
        let mut points: Vec<_> = corners.windows(2).flat_map(smooth_part).map(|t| curve.at(t)[0]).collect();
        points.pop();
        if from > to {
            points.reverse();
        }
        points
    }
}
