//! Fitting a circle to the rim of a hole.

use std::collections::VecDeque;

use glam::{DMat2, DVec2, DVec3};
use hashbrown::{HashMap, HashSet};

use super::solid::Solid;
use crate::analysis::geometry::triangle::closest_point;

/// Faces that meet at more than this make a sharp edge.
const SHARP_DEGREES: f64 = 20.0;
/// A rim that turns by more than this at a vertex has a corner there. An octagon still passes.
const CORNER_DEGREES: f64 = 50.0;
/// How far the points of a whole rim may lie from its circle, as a share of the radius.
const ROUGHNESS: f64 = 0.03;
/// The same for an arc, which has to be told from the curves that continue it.
const ARC_ROUGHNESS: f64 = 0.002;
/// The most vertices that are followed each way.
const MOST_VERTICES: usize = 4000;

/// A circle in space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Circle {
    /// The middle.
    pub center: DVec3,
    /// Of length 1, and square to its plane.
    pub axis: DVec3,
    /// Half the diameter.
    pub radius: f64,
    /// The furthest that one of the fitted points lies from it.
    pub deviation: f64,
}

impl Circle {
    /// The best fit to points in their order along a circle or an arc, by Kåsa's method (1976).
    /// `None` if they lie in a line.
    pub fn through(points: &[DVec3]) -> Option<Self> {
        let mean = points.iter().sum::<DVec3>() / points.len() as f64;
        let sides = points.iter().zip(points.iter().cycle().skip(1));
        let axis = sides.map(|(a, b)| (a - mean).cross(b - mean)).sum::<DVec3>().try_normalize()?;
        let (x, y) = axis.any_orthonormal_pair();
        // About their mean, points on a circle with centre c have 2 p·c = |p|² - a constant.
        let (mut moments, mut target) = (DMat2::ZERO, DVec2::ZERO);
        for point in points.iter().map(|point| DVec2::new((point - mean).dot(x), (point - mean).dot(y))) {
            moments += DMat2::from_cols(point * point.x, point * point.y);
            target += point * point.length_squared() / 2.0;
        }
        let offset = moments.inverse() * target;
        let center = mean + x * offset.x + y * offset.y;
        let radius = points.iter().map(|point| point.distance(center)).sum::<f64>() / points.len() as f64;
        let circle = Self { center, axis, radius, deviation: 0.0 };
        let deviation = points.iter().map(|&point| circle.distance(point)).fold(0.0, f64::max);
        radius.is_finite().then_some(Self { deviation, ..circle })
    }

    fn distance(&self, point: DVec3) -> f64 {
        let offset = point - self.center;
        offset.dot(self.axis).hypot(offset.reject_from_normalized(self.axis).length() - self.radius)
    }
}

pub(super) fn of_rim(solids: &[Solid], point: DVec3, reach: f64) -> Option<Circle> {
    let nearest_edge = |solid| {
        let edges = sharp_edges(solid);
        let distance = |&[a, b]: &[u32; 2]| closest_point(point, solid.surface.at([a, b, b])).distance(point);
        let nearest = edges.iter().map(|edge| (distance(edge), *edge)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((nearest, solid, edges))
    };
    let near =
        solids.iter().filter(|solid| solid.nearest(point).distance(point) <= reach).filter_map(nearest_edge);
    let ((_, edge), solid, edges) =
        near.min_by(|a, b| a.0.0.total_cmp(&b.0.0)).filter(|it| it.0.0 <= reach)?;

    let mut neighbours: HashMap<u32, Vec<u32>> = HashMap::new();
    for [from, to] in edges.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]) {
        neighbours.entry(from).or_default().push(to);
    }
    let (ahead, is_closed) = follow(solid, &neighbours, edge);
    let whole = Circle::through(&ahead).filter(|it| is_closed && it.deviation <= ROUGHNESS * it.radius);
    whole.or_else(|| arc(follow(solid, &neighbours, [edge[1], edge[0]]).0, ahead))
}

fn sharp_edges(solid: &Solid) -> Vec<[u32; 2]> {
    let (mut edges, least) = (Vec::new(), SHARP_DEGREES.to_radians().cos());
    solid.surface.adjacency().for_each(|edge, sides| {
        let normal = |side: usize| solid.normal(sides[side].triangle() as usize);
        if sides.len() != 2 || normal(0).dot(normal(1)) < least {
            edges.push(edge);
        }
    });
    edges
}

/// The vertices at which a rim bends, from an edge's end onwards, and whether it comes back round.
fn follow(
    solid: &Solid,
    neighbours: &HashMap<u32, Vec<u32>>,
    [mut from, mut to]: [u32; 2],
) -> (Vec<DVec3>, bool) {
    let (start, mut points, mut seen) = (to, Vec::new(), HashSet::new());
    while seen.insert(to) && seen.len() < MOST_VERTICES {
        let turn = |&next: &u32| {
            let [a, b, c] = solid.surface.at([from, to, next]);
            ((b - a).angle_between(c - b).to_degrees(), next)
        };
        let straightest = neighbours[&to].iter().map(turn).min_by(|a, b| a.0.total_cmp(&b.0));
        // A vertex in the middle of a straight side lies inside the circle.
        points.extend(straightest.is_none_or(|it| it.0 > 0.05).then(|| solid.surface.positions[to as usize]));
        let Some((_, next)) = straightest.filter(|it| it.0 < CORNER_DEGREES) else { return (points, false) };
        (from, to) = (to, next);
    }
    (points, to == start)
}

/// The circle of the longest arc around the picked edge. Both lists lead away from it.
fn arc(behind: Vec<DVec3>, ahead: Vec<DVec3>) -> Option<Circle> {
    let fit = |points: &mut VecDeque<DVec3>| {
        Circle::through(points.make_contiguous()).filter(|it| it.deviation <= ARC_ROUGHNESS * it.radius)
    };
    // Any three points lie on a circle, so it takes four to tell.
    let grown_from = |(taken_behind, taken_ahead): (usize, usize)| {
        let mut points: VecDeque<_> =
            behind.get(..taken_behind)?.iter().rev().chain(ahead.get(..taken_ahead)?).copied().collect();
        let mut circle = fit(&mut points)?;
        for (rest, at_front) in [(&ahead[taken_ahead..], false), (&behind[taken_behind..], true)] {
            for &point in rest {
                if circle.distance(point) > ARC_ROUGHNESS * circle.radius {
                    break;
                }
                if at_front {
                    points.push_front(point)
                } else {
                    points.push_back(point)
                }
                circle = fit(&mut points).unwrap_or(circle);
            }
        }
        // The straight side of a slot makes a trapezium with its neighbours, which also has a circle.
        let steps = points.iter().zip(points.iter().skip(1)).map(|(a, b)| a.distance(*b));
        let is_even = steps.clone().fold(0.0, f64::max) <= 0.4 * steps.sum::<f64>();
        is_even.then_some(circle)
    };
    [(2, 2), (1, 3), (3, 1)].into_iter().find_map(grown_from)
}
