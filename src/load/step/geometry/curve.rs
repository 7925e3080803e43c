//! Curves in space.

use std::f64::consts::TAU;

use glam::{DAffine3, DVec3};

use super::placement::{placement, point, vector};
use super::spline::SplineCurve;
use crate::load::step::exchange::{AttributeValue, Entity, Fault};
use crate::load::step::units::Units;

/// The most curves or surfaces that are defined by one another in a row.
pub const MOST_NESTED: usize = 8;

pub enum SpaceCurve {
    Line {
        origin: DVec3,
        along: DVec3,
    },
    /// Its axes are as long as its radii.
    Ellipse {
        center: DVec3,
        x: DVec3,
        y: DVec3,
    },
    Hyperbola {
        center: DVec3,
        x: DVec3,
        y: DVec3,
    },
    Parabola {
        apex: DVec3,
        x: DVec3,
        y: DVec3,
    },
    Spline {
        spline: SplineCurve,
        is_closed: bool,
    },
}

/// A curve as an entity uses it.
pub struct UsedCurve {
    pub curve: SpaceCurve,
    /// It runs the way that its parameter rises.
    pub forward: bool,
    /// The parameters at its start and its end, if it is trimmed.
    pub trim: Option<[f64; 2]>,
}

impl UsedCurve {
    /// `depth` counts the curves and surfaces that are defined by this one.
    pub fn read(entity: Entity, units: Units, depth: usize) -> Result<Self, Fault> {
        let basis = |reference: AttributeValue| match depth < MOST_NESTED {
            true => Self::read(reference.entity()?, units, depth + 1),
            false => entity.unsupported(),
        };
        let conic = |radii: [usize; 2]| -> Result<_, Fault> {
            let frame: DAffine3 = placement(entity.attributes::<2>()?[1])?;
            let [a, b] = radii.map(|place| {
                entity.all().items().nth(place).map(AttributeValue::number).ok_or("a radius is missing")
            });
            Ok((frame.translation, frame.matrix3.x_axis * a??, frame.matrix3.y_axis * b??))
        };
        let curve = match entity.kind() {
            "LINE" => {
                let [_, origin, along] = entity.attributes()?;
                SpaceCurve::Line { origin: point(origin)?, along: vector(along)? }
            }
            "CIRCLE" => conic([2, 2]).map(|(center, x, y)| SpaceCurve::Ellipse { center, x, y })?,
            "ELLIPSE" => conic([2, 3]).map(|(center, x, y)| SpaceCurve::Ellipse { center, x, y })?,
            "HYPERBOLA" => conic([2, 3]).map(|(center, x, y)| SpaceCurve::Hyperbola { center, x, y })?,
            "PARABOLA" => conic([2, 2]).map(|(apex, x, y)| SpaceCurve::Parabola { apex, x, y: 2.0 * y })?,
            "POLYLINE" => {
                let points: Result<Vec<_>, _> = entity.attributes::<2>()?[1].items().map(point).collect();
                SpaceCurve::of_spline(SplineCurve::polyline(&points?)?)
            }
            "SURFACE_CURVE" | "SEAM_CURVE" | "INTERSECTION_CURVE" | "BOUNDED_SURFACE_CURVE" => {
                return basis(entity.attributes::<2>()?[1]);
            }
            "TRIMMED_CURVE" => {
                let [_, whole, start, end, sense] = entity.attributes()?;
                let Self { curve, forward, .. } = basis(whole)?;
                let forward = forward == sense.is_true();
                let trim = curve.trim_at(start, units).zip(curve.trim_at(end, units));
                return Ok(Self { trim: trim.map(|ends| curve.span(ends.into(), forward)), curve, forward });
            }
            "COMPOSITE_CURVE" => {
                let mut points = Vec::new();
                for segment in entity.attributes::<2>()?[1].items() {
                    let [_, sense, parent] = segment.entity()?.attributes()?;
                    let outline = basis(parent)?.outline(sense.is_true());
                    segment.spend(1000 * outline.len())?;
                    points.extend(&outline[points.len().min(1)..]);
                }
                SpaceCurve::of_spline(SplineCurve::polyline(&points)?)
            }
            kind if kind.is_empty()
                || kind.contains("SPLINE")
                || kind.contains("UNIFORM")
                || kind == "BEZIER_CURVE" =>
            {
                if let Some(on_surface) = entity.part("SURFACE_CURVE") {
                    return basis(on_surface.first::<1>()?[0]);
                }
                SpaceCurve::of_spline(SplineCurve::read(entity)?)
            }
            _ => return entity.unsupported(),
        };
        Ok(Self { curve, forward: true, trim: None })
    }

    /// Points from one end to the other, close enough together to stand for it.
    fn outline(&self, same_sense: bool) -> Vec<DVec3> {
        let [from, to] = self.trim.unwrap_or(self.curve.range());
        let probes = self.curve.probes([from.min(to), from.max(to)]);
        let steps = if matches!(self.curve, SpaceCurve::Line { .. }) || probes.len() > 200 { 1 } else { 4 };
        let within = |ends: &[f64]| {
            (0..steps)
                .map(|step| ends[0] + (ends[1] - ends[0]) * f64::from(step) / f64::from(steps))
                .collect::<Vec<_>>()
        };
        let mut points: Vec<_> =
            probes.windows(2).flat_map(within).chain([from.max(to)]).map(|it| self.curve.at(it)[0]).collect();
        if (from < to) != same_sense {
            points.reverse();
        }
        points
    }
}

impl SpaceCurve {
    fn of_spline(spline: SplineCurve) -> Self {
        let [low, high] = spline.knots.range();
        let [start, third, middle, end] =
            [0.0, 0.3, 0.5, 1.0].map(|share| spline.at(low + (high - low) * share)[0]);
        let is_closed = start.distance(end) < 1e-4 * start.distance(middle).max(start.distance(third));
        Self::Spline { spline, is_closed }
    }

    /// The point and its derivative.
    pub fn at(&self, t: f64) -> [DVec3; 2] {
        match *self {
            Self::Line { origin, along } => [origin + along * t, along],
            Self::Ellipse { center, x, y } => {
                let (sin, cos) = t.sin_cos();
                [center + x * cos + y * sin, y * cos - x * sin]
            }
            Self::Hyperbola { center, x, y } => {
                [center + x * t.cosh() + y * t.sinh(), x * t.sinh() + y * t.cosh()]
            }
            Self::Parabola { apex, x, y } => [apex + x * t * t + y * t, 2.0 * x * t + y],
            Self::Spline { ref spline, is_closed } => {
                spline.at(if is_closed { wrap(t, self.range()) } else { t })
            }
        }
    }

    /// The parameters that it has; for a closed curve, one turn.
    pub fn range(&self) -> [f64; 2] {
        match self {
            Self::Line { .. } | Self::Hyperbola { .. } | Self::Parabola { .. } => {
                [f64::NEG_INFINITY, f64::INFINITY]
            }
            Self::Ellipse { .. } => [0.0, TAU],
            Self::Spline { spline, .. } => spline.knots.range(),
        }
    }

    pub fn is_closed(&self) -> bool {
        matches!(self, Self::Ellipse { .. } | Self::Spline { is_closed: true, .. })
    }

    /// Rising parameters from one end of a range to the other, between which the curve is simple.
    pub fn probes(&self, range: [f64; 2]) -> Vec<f64> {
        match self {
            Self::Line { .. } => range.into(),
            Self::Spline { spline, is_closed } => probes_within(&spline.knots.probes(), *is_closed, range),
            _ => even_probes(range),
        }
    }

    /// The parameters within a range at which it may have a corner.
    pub fn joints(&self, range: [f64; 2]) -> Vec<f64> {
        let Self::Spline { spline, is_closed } = self else { return range.into() };
        let [low, high] = spline.knots.range();
        let sharp = spline
            .knots
            .distinct()
            .filter(|&(knot, repeats)| repeats >= spline.knots.degree || knot == low || knot == high);
        probes_within(&sharp.map(|knot| knot.0).collect::<Vec<_>>(), *is_closed, range)
    }

    /// The parameter of the point that is nearest to one on the curve, or close to it.
    pub fn parameter_of(&self, point: DVec3) -> f64 {
        let along = |origin: DVec3, axis: DVec3| (point - origin).dot(axis) / axis.length_squared();
        match *self {
            Self::Line { origin, along: axis } => along(origin, axis),
            Self::Ellipse { center, x, y } => along(center, y).atan2(along(center, x)),
            Self::Hyperbola { center, y, .. } => along(center, y).asinh(),
            Self::Parabola { apex, y, .. } => along(apex, y),
            Self::Spline { .. } => self.nearest(|on_curve| on_curve - point, |slope| slope),
        }
    }

    /// The parameter at which `offset`, a function of the point, is shortest. `flatten` does to a
    /// derivative what `offset` does to a point. The curve must be bounded.
    pub fn nearest(&self, offset: impl Fn(DVec3) -> DVec3, flatten: impl Fn(DVec3) -> DVec3) -> f64 {
        let miss = |t: f64| offset(self.at(t)[0]).length_squared();
        let probes = self.probes(self.range());
        let offsets: Vec<_> = probes.iter().map(|&t| offset(self.at(t)[0])).collect();
        let chord_miss = |span: usize| {
            let (from, chord) = (offsets[span], offsets[span + 1] - offsets[span]);
            (from + chord * (-from.dot(chord) / (chord.length_squared() + f64::MIN_POSITIVE)).clamp(0.0, 1.0))
                .length_squared()
        };
        let mut spans: Vec<_> = (0..probes.len() - 1).map(|span| (chord_miss(span), span)).collect();
        spans.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        // Newton's method, kept within a span by bisection.
        let within = |&(_, span): &(f64, usize)| {
            let (mut low, mut high) = (probes[span], probes[span + 1]);
            let mut t = low.midpoint(high);
            for _ in 0..24 {
                let [point, slope] = self.at(t);
                let step = offset(point).dot(flatten(slope)) / flatten(slope).length_squared();
                if step.abs() < 1e-10 * (probes[span + 1] - probes[span]) {
                    break;
                }
                *if step > 0.0 { &mut high } else { &mut low } = t;
                t = if t - step > low && t - step < high { t - step } else { low.midpoint(high) };
            }
            [probes[span], probes[span + 1], t].map(|t| (miss(t), t))
        };
        spans.iter().take(3).flat_map(within).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |best| best.1)
    }

    /// From one parameter to another in the given direction. On a closed curve that is at most one
    /// turn, and a whole one if they are the same.
    pub fn span(&self, [from, to]: [f64; 2], forward: bool) -> [f64; 2] {
        if !self.is_closed() {
            return [from, to];
        }
        let (period, sign) = (self.range()[1] - self.range()[0], if forward { 1.0 } else { -1.0 });
        let length = ((to - from) * sign).rem_euclid(period);
        [from, from + sign * if length < 1e-9 * period { period } else { length }]
    }

    /// An end of a trimmed curve, which is given as a point or a parameter or both.
    fn trim_at(&self, ways: AttributeValue, units: Units) -> Option<f64> {
        let scale = if matches!(self, Self::Ellipse { .. }) { units.radians } else { 1.0 };
        let by_point = ways.items().find_map(|way| point(way).ok()).map(|point| self.parameter_of(point));
        by_point.or_else(|| Some(ways.items().find_map(|way| way.number().ok())? * scale))
    }
}

/// A parameter of something closed, brought into its range.
pub fn wrap(t: f64, [low, high]: [f64; 2]) -> f64 {
    if (low..=high).contains(&t) { t } else { low + (t - low).rem_euclid(high - low) }
}

/// Sixteen to a turn, if the parameter is an angle.
pub fn even_probes([low, high]: [f64; 2]) -> Vec<f64> {
    let steps = (((high - low) / TAU * 16.0).ceil() as usize).clamp(2, 64);
    (0..=steps).map(|step| low + (high - low) * step as f64 / steps as f64).collect()
}

/// The ends of a range and those of `all` that lie between. `all` spans one turn if it `repeats`.
pub fn probes_within(all: &[f64], repeats: bool, [low, high]: [f64; 2]) -> Vec<f64> {
    let period = if repeats { all[all.len() - 1] - all[0] } else { 0.0 };
    let first = if repeats { low - wrap(low, [all[0], all[0] + period]) } else { 0.0 };
    let turns = (0..if repeats { 2 } else { 1 }).map(|turn| first + f64::from(turn) * period);
    let margin = 1e-9 * (high - low);
    let between = turns
        .flat_map(|shift| all[1..].iter().map(move |t| t + shift))
        .filter(|&t| t > low + margin && t < high - margin);
    [low].into_iter().chain(between).chain([high]).collect()
}
