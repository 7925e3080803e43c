//! Rational B-splines, as in Piegl and Tiller, "The NURBS Book" (1997).

use glam::{DVec3, DVec4, Vec4Swizzles};

use super::placement::point;
use crate::load::limits;
use crate::load::step::exchange::{AttributeValue, Entity, Fault};

const MOST_ORDER: usize = limits::SPLINE_DEGREE.most as usize + 1;

/// The knots along one parameter.
pub struct Knots {
    pub degree: usize,
    values: Vec<f64>,
}

/// The basis functions that are not zero at some parameter.
struct Basis {
    /// The control point that the first belongs to.
    first: usize,
    values: [f64; MOST_ORDER],
    slopes: [f64; MOST_ORDER],
}

impl Knots {
    /// `listed` has the multiplicities and the values. Without it, the type of `spline` implies them.
    fn read(
        spline: Entity,
        degree: AttributeValue,
        count: usize,
        listed: Option<[AttributeValue; 2]>,
    ) -> Result<Self, Fault> {
        let degree = degree.number()? as usize;
        limits::SPLINE_DEGREE.check(degree).map_err(|cause| format!("{spline} is {cause}"))?;
        if degree == 0 || count <= degree {
            return Err(format!("{spline} has a degree of {degree} and {count} control points"));
        }
        let length = count + degree + 1;
        let is =
            |form: &str| ["CURVE", "SURFACE"].iter().any(|it| spline.part(&format!("{form}_{it}")).is_some());
        let values: Vec<f64> = match listed {
            Some([repeats, values]) => {
                let runs = values.numbers()?.into_iter().zip(repeats.numbers()?);
                runs.flat_map(|(value, repeats)| std::iter::repeat_n(value, repeats as usize))
                    .take(length + 1)
                    .collect()
            }
            None if is("UNIFORM") => (0..length).map(|knot| knot as f64 - degree as f64).collect(),
            None if is("BEZIER") => {
                (0..length).map(|knot| ((knot.clamp(1, count) - 1) / degree) as f64).collect()
            }
            None => (0..length).map(|knot| (knot.clamp(degree, count) - degree) as f64).collect(),
        };
        match values.len() == length && values.is_sorted() && values[degree] < values[count] {
            true => Ok(Self { degree, values }),
            false => Err(format!("the knots of {spline} do not fit its control points")),
        }
    }

    pub fn count(&self) -> usize {
        self.values.len() - self.degree - 1
    }

    pub fn range(&self) -> [f64; 2] {
        [self.values[self.degree], self.values[self.count()]]
    }

    /// The distinct knots within the range, each with its multiplicity.
    pub fn distinct(&self) -> impl Iterator<Item = (f64, usize)> {
        self.values[self.degree..=self.count()].chunk_by(f64::eq).map(|run| (run[0], run.len()))
    }

    /// Parameters so close together that the spline is simple between them.
    pub fn probes(&self) -> Vec<f64> {
        let knots: Vec<_> = self.distinct().map(|knot| knot.0).collect();
        let steps =
            if knots.len() > 100 { self.degree.min(2) } else { self.degree + usize::from(self.degree > 1) };
        let span = |ends: &[f64]| {
            let (from, to) = (ends[0], ends[1]);
            (0..steps).map(move |step| from + (to - from) * step as f64 / steps as f64)
        };
        knots.windows(2).flat_map(span).chain([self.range()[1]]).collect()
    }

    /// By the Cox-de Boor recurrence. Its last step also gives the derivatives.
    fn basis(&self, at: f64) -> Basis {
        let (Self { degree, values: knots }, [low, high]) = (self, self.range());
        let at = at.max(low).min(high);
        let span =
            degree + knots[*degree..self.count()].partition_point(|&knot| knot <= at && knot < high) - 1;
        let mut basis = Basis { first: span - degree, values: [0.0; MOST_ORDER], slopes: [0.0; MOST_ORDER] };
        basis.values[0] = 1.0;
        for level in 1..=*degree {
            let mut carried = 0.0;
            for place in 0..level {
                let (left, right) = (at - knots[span + 1 + place - level], knots[span + 1 + place] - at);
                let share = basis.values[place] / (left + right);
                (basis.values[place], carried) = (carried + right * share, left * share);
                if level == *degree {
                    basis.slopes[place] -= level as f64 * share;
                    basis.slopes[place + 1] += level as f64 * share;
                }
            }
            basis.values[level] = carried;
        }
        basis
    }
}

/// Control points are multiplied by their weights, which are in `w`.
fn weighted(points: AttributeValue, weights: Option<AttributeValue>) -> Result<Vec<DVec4>, Fault> {
    let mut weights = weights.into_iter().flat_map(AttributeValue::items);
    let control = |reference| {
        Ok(point(reference)?.extend(1.0) * weights.next().map_or(Ok(1.0), AttributeValue::number)?)
    };
    points.items().map(control).collect()
}

/// The derivative of a point, from the derivative of its weighted form.
fn quotient_slope(value: DVec4, slope: DVec4) -> DVec3 {
    (slope.xyz() - value.xyz() * (slope.w / value.w)) / value.w
}

/// The attributes of a spline of either kind: those of every B-spline, those that list its knots,
/// and its weights. A simple entity has its name and then all in a row, `own` of them in the first group.
fn attributes<'a>(
    entity: Entity<'a>,
    kind: &str,
    own: usize,
) -> (Vec<AttributeValue<'a>>, Vec<AttributeValue<'a>>, Option<AttributeValue<'a>>) {
    let part =
        |name: String| entity.part(&name).into_iter().flat_map(AttributeValue::items).collect::<Vec<_>>();
    if entity.kind().is_empty() {
        let weights = part(format!("RATIONAL_{kind}")).pop();
        return (part(kind.into()), part(format!("{kind}_WITH_KNOTS")), weights);
    }
    let mut common: Vec<_> = entity.all().items().skip(1).collect();
    let mut rest = common.split_off(own.min(common.len()));
    let weights = entity.kind().starts_with("RATIONAL").then(|| rest.pop()).flatten();
    (common, rest, weights)
}

pub struct SplineCurve {
    pub knots: Knots,
    controls: Vec<DVec4>,
}

impl SplineCurve {
    pub fn read(entity: Entity) -> Result<Self, Fault> {
        let (common, knots, weights) = attributes(entity, "B_SPLINE_CURVE", 5);
        let [degree, points, ..] = common[..] else { return entity.unsupported() };
        let controls = weighted(points, weights)?;
        Ok(Self {
            knots: Knots::read(entity, degree, controls.len(), knots.first_chunk().copied())?,
            controls,
        })
    }

    pub fn polyline(points: &[DVec3]) -> Result<Self, Fault> {
        let last = points.len().checked_sub(1).filter(|&last| last > 0).ok_or("a polyline has no length")?;
        let values = [0].into_iter().chain(0..=last).chain([last]).map(|knot| knot as f64).collect();
        Ok(Self {
            knots: Knots { degree: 1, values },
            controls: points.iter().map(|it| it.extend(1.0)).collect(),
        })
    }

    /// The point and its derivative.
    pub fn at(&self, parameter: f64) -> [DVec3; 2] {
        let basis = self.knots.basis(parameter);
        let (mut value, mut slope) = (DVec4::ZERO, DVec4::ZERO);
        for (place, &control) in self.controls[basis.first..][..=self.knots.degree].iter().enumerate() {
            value += control * basis.values[place];
            slope += control * basis.slopes[place];
        }
        [value.xyz() / value.w, quotient_slope(value, slope)]
    }
}

pub struct SplineSurface {
    pub knots: [Knots; 2],
    /// In rows along v.
    controls: Vec<DVec4>,
}

impl SplineSurface {
    pub fn read(entity: Entity) -> Result<Self, Fault> {
        let (common, knots, weights) = attributes(entity, "B_SPLINE_SURFACE", 7);
        let [u_degree, v_degree, points, ..] = common[..] else { return entity.unsupported() };
        let mut weights = weights.into_iter().flat_map(AttributeValue::items);
        let rows = points.items().map(|row| weighted(row, weights.next())).collect::<Result<Vec<_>, _>>()?;
        let columns = rows.first().map_or(0, Vec::len);
        if rows.iter().any(|row| row.len() != columns) {
            return Err(format!("the rows of {entity} differ in length"));
        }
        let listed = |axis: usize| Some([*knots.get(axis)?, *knots.get(2 + axis)?]);
        let knots = [
            Knots::read(entity, u_degree, rows.len(), listed(0))?,
            Knots::read(entity, v_degree, columns, listed(1))?,
        ];
        Ok(Self { knots, controls: rows.concat() })
    }

    /// The point and its derivatives by u and v.
    pub fn at(&self, u: f64, v: f64) -> [DVec3; 3] {
        let [u_knots, v_knots] = &self.knots;
        let (along_u, along_v) = (u_knots.basis(u), v_knots.basis(v));
        let [mut value, mut by_u, mut by_v] = [DVec4::ZERO; 3];
        for row in 0..=u_knots.degree {
            let controls =
                &self.controls[(along_u.first + row) * v_knots.count() + along_v.first..][..=v_knots.degree];
            let (mut on_row, mut row_slope) = (DVec4::ZERO, DVec4::ZERO);
            for (column, &control) in controls.iter().enumerate() {
                on_row += control * along_v.values[column];
                row_slope += control * along_v.slopes[column];
            }
            value += on_row * along_u.values[row];
            by_u += on_row * along_u.slopes[row];
            by_v += row_slope * along_u.values[row];
        }
        [value.xyz() / value.w, quotient_slope(value, by_u), quotient_slope(value, by_v)]
    }
}
