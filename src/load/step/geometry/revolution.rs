//! A curve turned about an axis. Cylinders, cones, spheres and tori are all such surfaces.
//!
//! Where the curve crosses the axis, the surface has a *pole* and goes on as another sheet, as a cone
//! does beyond its apex. A face lies on one sheet.

use std::f64::consts::TAU;

use glam::{DAffine3, DQuat, DVec3};

use super::curve::SpaceCurve;

pub struct Revolution {
    origin: DVec3,
    axis: DVec3,
    pub profile: SpaceCurve,
    /// The profile's parameters on this sheet.
    pub range: [f64; 2],
    /// From the axis to the profile, and a quarter turn on.
    outward: [DVec3; 2],
}

impl Revolution {
    /// Takes the sheet that `boundary` lies on. If that does not decide, it is the one on the side of
    /// the frame's x.
    pub fn new(frame: DAffine3, profile: SpaceCurve, boundary: &[DVec3]) -> Self {
        let (origin, axis, x) = (frame.translation, frame.matrix3.z_axis, frame.matrix3.x_axis);
        let radius = |t: f64| (profile.at(t)[0] - origin).dot(x);
        let whole @ [low, high] = profile.range();
        let crossings = axis_crossings(&profile, origin, x);
        let ends = match crossings[..] {
            [first, ..] if profile.is_closed() => [&crossings[..], &[first + high - low]].concat(),
            _ => [&[low], &crossings[..], &[high]].concat(),
        };
        let sheets = ends
            .windows(2)
            .filter(|ends| ends[1] - ends[0] > 1e-6_f64.min(1e-6 * (high - low)))
            .map(|ends| {
                let inside = [ends[0].midpoint(ends[1]), ends[0] + 1.0, ends[1] - 1.0, 0.0]
                    .into_iter()
                    .find(|t| t.is_finite());
                ([ends[0], ends[1]], radius(inside.unwrap_or(0.0)).signum())
            });
        let mut sheets: Vec<_> = sheets.take(16).collect();
        sheets.sort_by(|a, b| b.1.total_cmp(&a.1));

        let mut surface = Self { origin, axis, profile, range: whole, outward: [x, axis.cross(x)] };
        let (mut best, mut least) = ((whole, 1.0), f64::INFINITY);
        let size = boundary.iter().map(|point| point.distance(boundary[0])).fold(0.0, f64::max);
        for &sheet in &sheets {
            surface.choose(sheet, x);
            let some = boundary.iter().step_by(boundary.len() / 8 + 1).filter(|_| sheets.len() > 1);
            let miss = some
                .map(|&point| surface.at(surface.parameters_of(point))[0].distance(point))
                .fold(0.0, f64::max);
            if miss < 0.5 * least - 1e-4 * size {
                (best, least) = (sheet, miss);
            }
        }
        surface.choose(best, x);
        surface
    }

    fn choose(&mut self, (range, side): ([f64; 2], f64), x: DVec3) {
        self.range = range;
        self.outward = [x * side, self.axis.cross(x) * side];
    }

    /// The point and its derivatives by the angle and by the profile's parameter.
    pub fn at(&self, [angle, t]: [f64; 2]) -> [DVec3; 3] {
        let (turn, [point, slope]) = (DQuat::from_axis_angle(self.axis, angle), self.profile.at(t));
        let offset = turn * (point - self.origin);
        [self.origin + offset, self.axis.cross(offset), turn * slope]
    }

    /// Exact if the profile lies in a plane with the axis, and otherwise a start.
    pub fn parameters_of(&self, point: DVec3) -> [f64; 2] {
        let offset = point - self.origin;
        let [x, y] = self.outward.map(|direction| offset.dot(direction));
        let turned_back = self.origin + self.axis * offset.dot(self.axis) + self.outward[0] * x.hypot(y);
        let (mut t, [low, high], whole) =
            (self.profile.parameter_of(turned_back), self.range, self.profile.range());
        if self.profile.is_closed() {
            let period = whole[1] - whole[0];
            t -= ((t - low.midpoint(high)) / period).round() * period;
        }
        [y.atan2(x).rem_euclid(TAU), t.max(low).min(high)]
    }
}

/// The rising parameters at which a profile crosses the axis or touches it.
fn axis_crossings(profile: &SpaceCurve, origin: DVec3, outward: DVec3) -> Vec<f64> {
    let radius = |t: f64| (profile.at(t)[0] - origin).dot(outward);
    match *profile {
        SpaceCurve::Line { along, .. } if along.dot(outward).abs() < 1e-9 * along.length() => Vec::new(),
        SpaceCurve::Line { along, .. } => vec![-radius(0.0) / along.dot(outward)],
        SpaceCurve::Ellipse { center, x, y } => {
            let (widest, reach) =
                (y.dot(outward).atan2(x.dot(outward)), x.dot(outward).hypot(y.dot(outward)));
            let cosine = -(center - origin).dot(outward) / reach;
            let half = cosine.clamp(-1.0, 1.0).acos();
            if cosine.abs() < 1.0 + 1e-7 { vec![widest - half, widest + half] } else { Vec::new() }
        }
        _ => {
            let probes = profile
                .probes(profile.range().map(|end| if end.is_finite() { end } else { end.signum() * 12.0 }));
            let noise = 1e-6 * probes.iter().map(|&t| radius(t).abs()).fold(0.0, f64::max);
            let clear: Vec<_> = probes.into_iter().filter(|&t| radius(t).abs() > noise).collect();
            let crossed = clear.windows(2).filter(|ends| radius(ends[0]) * radius(ends[1]) < 0.0);
            let halve = |[low, high]: [f64; 2], _| match low.midpoint(high) {
                middle if radius(low) * radius(middle) <= 0.0 => [low, middle],
                middle => [middle, high],
            };
            crossed.take(16).map(|ends| (0..50).fold([ends[0], ends[1]], halve)[0]).collect()
        }
    }
}
