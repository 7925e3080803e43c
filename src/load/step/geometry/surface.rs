//! Surfaces, each made for one face.

use std::cell::{Cell, OnceCell};
use std::f64::consts::TAU;

use glam::{DAffine3, DMat2, DVec2, DVec3};

use super::curve::{MOST_NESTED, SpaceCurve, UsedCurve, even_probes, probes_within, wrap};
use super::placement::{frame, placement, vector};
use super::revolution::Revolution;
use super::spline::SplineSurface;
use crate::load::step::exchange::{AttributeValue, Entity, Fault};
use crate::load::step::units::Units;

pub struct FaceSurface {
    shape: SurfaceKind,
    /// How far it is moved along its normal.
    offset: f64,
    /// Its normal is against the cross product of its derivatives.
    pub is_reversed: bool,
    /// Of u and of v.
    pub parameters: [Parameter; 2],
    /// Points closer than this are one.
    pub tolerance: f64,
    /// Points all over a spline, to start a search from.
    seeds: OnceCell<Vec<(DVec2, DVec3)>>,
    /// The steps of work that have not been accounted for.
    steps: Cell<usize>,
}

enum SurfaceKind {
    Plane(DAffine3),
    Revolution(Revolution),
    Extrusion { profile: SpaceCurve, along: DVec3 },
    Spline(SplineSurface),
}

#[derive(Clone, Copy)]
pub struct Parameter {
    /// It may be endless.
    pub range: [f64; 2],
    /// The two ends of the range are one line of the surface.
    pub is_periodic: bool,
    /// For each end, the point that the surface shrinks to there, if it does.
    pub poles: [Option<DVec3>; 2],
}

impl Parameter {
    fn new(range: [f64; 2], is_periodic: bool) -> Self {
        Self { range, is_periodic, poles: [None; 2] }
    }

    /// The surface has no rim at either end.
    pub fn is_closed(&self) -> bool {
        self.is_periodic || self.poles.iter().all(Option::is_some)
    }
}

impl FaceSurface {
    /// `boundary` has points on the face's edges.
    pub fn read(mut entity: Entity, units: Units, boundary: &[DVec3], tolerance: f64) -> Result<Self, Fault> {
        let (mut offset, mut is_reversed) = (0.0, false);
        for _ in 0..MOST_NESTED {
            match entity.kind() {
                "OFFSET_SURFACE" => offset += entity.attributes::<3>()?[2].number()?,
                "RECTANGULAR_TRIMMED_SURFACE" => {
                    let [.., u_sense, v_sense] = entity.attributes::<8>()?;
                    if u_sense.is_true() != v_sense.is_true() {
                        (offset, is_reversed) = (-offset, !is_reversed);
                    }
                }
                "CURVE_BOUNDED_SURFACE" => {}
                _ => break,
            }
            entity = entity.attributes::<2>()?[1].entity()?;
        }
        let (shape, is_turned_over) = read_shape(entity, units, boundary)?;
        let offset = if is_turned_over { -offset } else { offset };
        Ok(Self { offset, is_reversed: is_reversed != is_turned_over, ..Self::of(shape, tolerance) })
    }

    /// The plane of a polygon, with the normal that sees it anticlockwise.
    pub fn through(polygon: &[DVec3], tolerance: f64) -> Self {
        let origin = polygon.first().copied().unwrap_or_default();
        let normal: DVec3 = polygon.windows(2).map(|ends| (ends[0] - origin).cross(ends[1] - origin)).sum();
        Self::of(SurfaceKind::Plane(frame(origin, normal.normalize_or(DVec3::Z), None)), tolerance)
    }

    fn of(shape: SurfaceKind, tolerance: f64) -> Self {
        let endless = Parameter::new([f64::NEG_INFINITY, f64::INFINITY], false);
        let parameters = match &shape {
            SurfaceKind::Plane(_) => [endless; 2],
            SurfaceKind::Revolution(it) => {
                let is_whole = it.profile.is_closed() && it.range == it.profile.range();
                [Parameter::new([0.0, TAU], true), Parameter::new(it.range, is_whole)]
            }
            SurfaceKind::Extrusion { profile, .. } => {
                [Parameter::new(profile.range(), profile.is_closed()), endless]
            }
            SurfaceKind::Spline(spline) => {
                spline.knots.each_ref().map(|knots| Parameter::new(knots.range(), false))
            }
        };
        let (seeds, steps) = Default::default();
        let mut surface =
            Self { shape, offset: 0.0, is_reversed: false, parameters, tolerance, seeds, steps };
        surface.parameters = [0, 1].map(|axis| surface.examined(axis));
        surface
    }

    /// Finds from the geometry whether a parameter wraps round or ends in poles. What files say of
    /// that cannot be trusted.
    fn examined(&self, axis: usize) -> Parameter {
        let (mut parameter, [from, to]) = (self.parameters[axis], self.parameters[1 - axis].range);
        if parameter.is_periodic || !(to - from).is_finite() {
            return parameter;
        }
        let line = |value: f64| {
            [0.0, 0.23, 0.5, 0.71, 1.0]
                .map(|share| self.derivatives(with(axis, value, from + (to - from) * share))[0])
        };
        let apart = |a: [DVec3; 5], b: [DVec3; 5]| (0..5).map(|it| a[it].distance(b[it])).fold(0.0, f64::max);
        let [low, high] = parameter.range;
        let middle = (high - low).is_finite().then(|| line(low.midpoint(high)));
        // A surface that is small all over is not closed for that.
        let is_slight = |gap: f64, usual: Option<f64>| {
            gap < self.tolerance && usual.is_none_or(|usual| gap < 0.01 * usual)
        };
        parameter.poles = parameter.range.map(|end| {
            let end = end.is_finite().then(|| line(end))?;
            is_slight(apart(end, [end[0]; 5]), middle.map(|it| apart(it, [it[0]; 5]))).then_some(end[0])
        });
        if let (Some(middle), SurfaceKind::Spline(_), [None, None]) = (middle, &self.shape, parameter.poles) {
            parameter.is_periodic = is_slight(apart(line(low), line(high)), Some(apart(line(low), middle)));
        }
        parameter
    }

    pub fn is_plane(&self) -> bool {
        matches!(self.shape, SurfaceKind::Plane(_))
    }

    /// The work done since the last call.
    pub fn take_steps(&self) -> usize {
        self.steps.take()
    }

    /// The point before any offset, and its derivatives by u and v.
    fn derivatives(&self, uv: DVec2) -> [DVec3; 3] {
        let (result, steps) = match &self.shape {
            SurfaceKind::Plane(frame) => {
                ([frame.transform_point3(uv.extend(0.0)), frame.matrix3.x_axis, frame.matrix3.y_axis], 10)
            }
            SurfaceKind::Revolution(revolution) => (revolution.at(uv.into()), 100),
            SurfaceKind::Extrusion { profile, along } => {
                let [point, slope] = profile.at(uv.x);
                ([point + *along * uv.y, slope, *along], 100)
            }
            SurfaceKind::Spline(spline) => {
                let [u, v] = [0, 1].map(|axis| match self.parameters[axis] {
                    Parameter { is_periodic: true, range, .. } => wrap(uv[axis], range),
                    _ => uv[axis],
                });
                (spline.at(u, v), 100 + 5 * (spline.knots[0].degree + spline.knots[1].degree).pow(2))
            }
        };
        self.steps.set(self.steps.get() + steps);
        result
    }

    /// The point, its derivatives by u and v, and their cross product with length 1.
    pub fn at(&self, uv: DVec2) -> [DVec3; 4] {
        let [point, by_u, by_v] = self.derivatives(uv);
        let mut normal = by_u.cross(by_v);
        // At a pole, or where control points repeat, the normal is that of a point close by.
        let is_at_pole = |axis: usize| {
            (0..2).any(|end| {
                self.parameters[axis].poles[end].is_some() && uv[axis] == self.parameters[axis].range[end]
            })
        };
        if is_at_pole(0)
            || is_at_pole(1)
            || normal.length() <= 1e-9 * by_u.length_squared().max(by_v.length_squared())
        {
            let inward = |axis: usize| match self.parameters[axis].range {
                [low, high] if (high - low).is_finite() => uv[axis] + 1e-3 * (low.midpoint(high) - uv[axis]),
                [low, _] => uv[axis] + if low.is_finite() { self.tolerance } else { -self.tolerance },
            };
            let [_, by_u, by_v] = self.derivatives(DVec2::new(inward(0), inward(1)));
            normal = by_u.cross(by_v);
        }
        let normal = normal.normalize_or_zero();
        [point + normal * self.offset, by_u, by_v, normal]
    }

    /// Rising values of one parameter across a range, between which the surface is simple.
    pub fn probes(&self, axis: usize, range: [f64; 2]) -> Vec<f64> {
        match (&self.shape, axis) {
            (SurfaceKind::Revolution(_), 0) => even_probes(range),
            (SurfaceKind::Revolution(Revolution { profile, .. }), _)
            | (SurfaceKind::Extrusion { profile, .. }, 0) => profile.probes(range),
            (SurfaceKind::Spline(spline), _) => {
                probes_within(&spline.knots[axis].probes(), self.parameters[axis].is_periodic, range)
            }
            _ => range.into(),
        }
    }

    /// The parameters of a point that lies on the surface or close to it, and how far off it is.
    /// `near` are those of a neighbour.
    pub fn parameters_of(&self, point: DVec3, near: Option<DVec2>) -> (DVec2, f64) {
        let is_exact = |found: &(DVec2, f64)| found.1 < self.tolerance;
        let has_formula = match &self.shape {
            SurfaceKind::Revolution(Revolution { profile, .. }) => {
                !matches!(profile, SpaceCurve::Spline { .. })
            }
            shape => matches!(shape, SurfaceKind::Plane(_)),
        };
        let from_near = near.filter(|_| !has_formula).map(|near| self.descend(point, near));
        if let Some(found) = from_near.filter(is_exact) {
            return found;
        }
        let starts = match &self.shape {
            SurfaceKind::Plane(frame) => {
                let local = frame.matrix3.transpose() * (point - frame.translation);
                return (local.truncate(), (local.z - self.offset).abs());
            }
            SurfaceKind::Revolution(revolution) => {
                let uv = revolution.parameters_of(point).into();
                let found = (uv, (self.derivatives(uv)[0].distance(point) - self.offset.abs()).abs());
                if is_exact(&found) {
                    return found;
                }
                vec![uv]
            }
            SurfaceKind::Extrusion { profile, along } if profile.range()[0].is_finite() => {
                vec![DVec2::new(
                    profile.nearest(|it| (it - point).reject_from(*along), |it| it.reject_from(*along)),
                    0.0,
                )]
            }
            SurfaceKind::Extrusion { profile, .. } => vec![DVec2::new(profile.parameter_of(point), 0.0)],
            SurfaceKind::Spline(_) => self.nearest_seeds(point),
        };
        if let SurfaceKind::Revolution(Revolution { profile: SpaceCurve::Spline { spline, .. }, .. })
        | SurfaceKind::Extrusion { profile: SpaceCurve::Spline { spline, .. }, .. } = &self.shape
        {
            self.steps.set(self.steps.get() + 400 * spline.knots.count());
        }
        // The neighbour's side wins unless another is clearly nearer, as a surface may pass by itself.
        let mut best = from_near;
        for start in starts {
            let found = self.descend(point, start);
            best = best.filter(|best| best.1 < 1.5 * found.1).or(Some(found));
            if best.as_ref().is_some_and(is_exact) {
                break;
            }
        }
        best.unwrap_or((DVec2::ZERO, f64::INFINITY))
    }

    fn nearest_seeds(&self, point: DVec3) -> Vec<DVec2> {
        const TRIED: usize = 8;
        let seeds = self.seeds.get_or_init(|| {
            // Between the probes, since on a rim the derivatives may vanish.
            let [us, vs] = [0, 1].map(|axis| {
                let probes = self.probes(axis, self.parameters[axis].range);
                let shares: &[f64] = if probes.len() < 5 { &[0.1, 0.5, 0.9] } else { &[0.5] };
                let between = |ends: &[f64]| {
                    shares.iter().map(|share| ends[0] + (ends[1] - ends[0]) * share).collect::<Vec<_>>()
                };
                probes.windows(2).flat_map(between).collect::<Vec<_>>()
            });
            let step = |own: &Vec<f64>, other: &Vec<f64>| own.len() / (4096 / other.len().min(64)) + 1;
            let all = us
                .iter()
                .step_by(step(&us, &vs))
                .flat_map(|&u| vs.iter().step_by(step(&vs, &us)).map(move |&v| DVec2::new(u, v)));
            all.map(|uv| (uv, self.derivatives(uv)[0])).collect()
        });
        self.steps.set(self.steps.get() + 10 * seeds.len());
        let mut by_distance: Vec<_> =
            seeds.iter().map(|&(uv, seed)| (seed.distance_squared(point), uv)).collect();
        if by_distance.len() > TRIED {
            by_distance.select_nth_unstable_by(TRIED, |a, b| a.0.total_cmp(&b.0));
            by_distance.truncate(TRIED);
        }
        by_distance.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        by_distance.into_iter().map(|seed| seed.1).collect()
    }

    /// The Gauss-Newton method, which halves any step that leads further away.
    fn descend(&self, point: DVec3, mut uv: DVec2) -> (DVec2, f64) {
        let limited = |uv: DVec2| {
            DVec2::from_array([0, 1].map(|axis| match self.parameters[axis] {
                Parameter { is_periodic: true, range, .. } => wrap(uv[axis], range),
                Parameter { range: [low, high], .. } => uv[axis].max(low).min(high),
            }))
        };
        let mut here = self.derivatives(uv);
        for _ in 0..30 {
            let [at, by_u, by_v] = here;
            let pull = DVec2::new(by_u.dot(point - at), by_v.dot(point - at));
            let squares = DVec2::new(by_u.length_squared(), by_v.length_squared()) * (1.0 + 1e-9) + 1e-40;
            let mut step = DMat2::from_cols_array(&[squares.x, by_u.dot(by_v), by_u.dot(by_v), squares.y])
                .inverse()
                * pull;
            // Held at a rim, it slides along that.
            let is_held = |axis: usize| step[axis] != 0.0 && limited(uv + step)[axis] == uv[axis];
            if let Some(held) = (0..2).find(|&axis| is_held(axis)) {
                step = with(held, 0.0, pull[1 - held] / squares[1 - held]);
            }
            if (by_u * step.x + by_v * step.y).length() < 1e-4 * self.tolerance {
                break;
            }
            let tries = (0..8).map(|halvings| limited(uv + step / f64::from(1 << halvings)));
            let is_nearer = |(_, there): &(DVec2, [DVec3; 3])| {
                there[0].distance_squared(point) < at.distance_squared(point)
            };
            let Some(next) = tries.map(|uv| (uv, self.derivatives(uv))).find(is_nearer) else { break };
            (uv, here) = next;
        }
        (uv, (here[0].distance(point) - self.offset.abs()).abs())
    }
}

/// Parameters with `value` for one axis and `other` for the other.
pub fn with(axis: usize, value: f64, other: f64) -> DVec2 {
    if axis == 0 { DVec2::new(value, other) } else { DVec2::new(other, value) }
}

/// Also tells whether the entity's normal is against the shape's.
fn read_shape(entity: Entity, units: Units, boundary: &[DVec3]) -> Result<(SurfaceKind, bool), Fault> {
    let attribute = |place: usize| {
        entity.all().items().nth(place).ok_or_else(|| format!("{entity} has too few attributes"))
    };
    let number = |place: usize| attribute(place).and_then(AttributeValue::number);
    let revolved = |frame, profile| SurfaceKind::Revolution(Revolution::new(frame, profile, boundary));
    let cone = |frame: DAffine3, radius: f64, (sin, cos): (f64, f64)| {
        let along = frame.transform_vector3(DVec3::new(sin, 0.0, cos));
        revolved(frame, SpaceCurve::Line { origin: frame.transform_point3(DVec3::X * radius), along })
    };
    let torus = |frame: DAffine3, major: f64, minor: f64| {
        let (x, y) = (frame.matrix3.x_axis * minor, frame.matrix3.z_axis * minor);
        revolved(frame, SpaceCurve::Ellipse { center: frame.transform_point3(DVec3::X * major), x, y })
    };
    let shape = match entity.kind() {
        "PLANE" => SurfaceKind::Plane(placement(attribute(1)?)?),
        "CYLINDRICAL_SURFACE" => cone(placement(attribute(1)?)?, number(2)?, (0.0, 1.0)),
        "CONICAL_SURFACE" => {
            cone(placement(attribute(1)?)?, number(2)?, (number(3)? * units.radians).sin_cos())
        }
        "SPHERICAL_SURFACE" => {
            torus(poles_clear_of(boundary, placement(attribute(1)?)?), 0.0, number(2)?.abs())
        }
        "DEGENERATE_TOROIDAL_SURFACE" if !attribute(4)?.is_true() => {
            torus(placement(attribute(1)?)?, -number(2)?, number(3)?)
        }
        "TOROIDAL_SURFACE" | "DEGENERATE_TOROIDAL_SURFACE" => {
            torus(placement(attribute(1)?)?, number(2)?, number(3)?)
        }
        "SURFACE_OF_LINEAR_EXTRUSION" => {
            let UsedCurve { curve, forward, .. } = UsedCurve::read(attribute(1)?.entity()?, units, 0)?;
            return Ok((SurfaceKind::Extrusion { profile: curve, along: vector(attribute(2)?)? }, !forward));
        }
        "SURFACE_OF_REVOLUTION" => {
            let UsedCurve { curve, forward, trim } = UsedCurve::read(attribute(1)?.entity()?, units, 0)?;
            let axis = placement(attribute(2)?)?;
            let [from, to] =
                trim.unwrap_or(curve.range().map(|end| if end.is_finite() { end } else { end.signum() }));
            // Of a whole circle that crosses the axis, writers mean the part where it starts.
            let first = if curve.is_closed() && trim.is_none() { 0.01 } else { 0.5 };
            let offsets = [first, 0.25, 0.75, 0.0, 1.0]
                .map(|share| curve.at(from + (to - from) * share)[0] - axis.translation);
            let across = offsets.map(|offset| offset.reject_from_normalized(axis.matrix3.z_axis));
            let outward =
                across.into_iter().reduce(|a, b| if b.length() > 1000.0 * a.length() { b } else { a });
            return Ok((revolved(frame(axis.translation, axis.matrix3.z_axis, outward), curve), !forward));
        }
        kind if kind.is_empty()
            || kind.contains("SPLINE")
            || kind.contains("UNIFORM")
            || kind == "BEZIER_SURFACE" =>
        {
            SurfaceKind::Spline(SplineSurface::read(entity)?)
        }
        _ => return entity.unsupported(),
    };
    Ok((shape, false))
}

/// A sphere is the same about any axis, so it takes one whose poles no edge comes near.
fn poles_clear_of(boundary: &[DVec3], own: DAffine3) -> DAffine3 {
    let directions: Vec<_> =
        boundary.iter().map(|point| (point - own.translation).normalize_or_zero()).collect();
    let closeness =
        |axis: DVec3| directions.iter().map(|direction| direction.dot(axis).abs()).fold(0.0, f64::max);
    let steps =
        (14..27).map(|it| DVec3::new(f64::from(it % 3), f64::from(it / 3 % 3), f64::from(it / 9)) - 1.0);
    let axes = [DVec3::Z].into_iter().chain(steps).map(|axis| own.transform_vector3(axis).normalize());
    let best = axes.map(|axis| (closeness(axis).max(0.9), axis)).min_by(|a, b| a.0.total_cmp(&b.0));
    frame(own.translation, best.map_or(DVec3::Z, |best| best.1), Some(own.matrix3.x_axis))
}
