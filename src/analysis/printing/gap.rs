//! The least distance between two surfaces.

use glam::DVec3;

use super::solid::Solid;
use crate::analysis::geometry::triangle::{self, Contact, Triangle, closest_point, contact, sides};
use crate::parallel;

/// Pairs of triangles are passed over unless they could be nearer by this share. Parallel faces have
/// a great many that are equally near.
const PRECISION: f64 = 1e-4;

/// The nearest points of the two, if they are less than `limit` apart.
pub fn nearest_points(first: &Solid, second: &Solid, limit: f64) -> Option<[DVec3; 2]> {
    let length = |[from, to]: [DVec3; 2]| from.distance(to);
    let touching = first.tolerance().max(second.tolerance());
    let count = first.surface.triangles.len();
    let search = |numbers: &mut dyn Iterator<Item = usize>, mut limit: f64| {
        let mut best = None;
        for corners in numbers.map(|number| first.surface.triangle(number)) {
            let squared =
                |limit: f64| if limit > touching { (limit * (1.0 - PRECISION)).powi(2) as f32 } else { 0.0 };
            let bounds = triangle::bounds(corners);
            second.tree.search(
                squared(limit),
                |node| node.squared_gaps(bounds),
                |other| {
                    let others = second.surface.triangle(other);
                    if separation(corners, others) < limit * (1.0 - PRECISION) {
                        let pair = between(corners, others);
                        if length(pair) < limit {
                            (best, limit) = (Some(pair), length(pair));
                        }
                    }
                    squared(limit)
                },
            );
        }
        best
    };
    // A few triangles from all over give a limit that spares most of the search.
    let seed = search(&mut (0..count).step_by(count / 256 + 1), limit);
    let limit = seed.map_or(limit, length);
    let shares = parallel::batches(count, 4096, |mut share| search(&mut share, limit));
    shares.into_iter().flatten().chain(seed).min_by(|a, b| length(*a).total_cmp(&length(*b)))
}

/// A quick lower bound on the distance: the gap along either normal, or from centre to centre.
fn separation(first: Triangle, second: Triangle) -> f64 {
    let along = |axis: DVec3| {
        let [a, b] = [first, second].map(|corners| DVec3::from_array(corners.map(|corner| corner.dot(axis))));
        (a.min_element() - b.max_element()).max(b.min_element() - a.max_element()) / axis.length()
    };
    let axes = [
        triangle::normal(first),
        triangle::normal(second),
        triangle::centroid(second) - triangle::centroid(first),
    ];
    axes.map(along).into_iter().fold(0.0, f64::max)
}

/// Unless triangles cross, their nearest points include a corner, or lie on two edges.
fn between(first: Triangle, second: Triangle) -> [DVec3; 2] {
    if let Contact::Crossing([point, _]) = contact(first, second, 0.0) {
        return [point; 2];
    }
    let from_first = first.map(|corner| [corner, closest_point(corner, second)]);
    let from_second = second.map(|corner| [closest_point(corner, first), corner]);
    let of_edges =
        sides(first).into_iter().flat_map(|a| sides(second).map(|b| between_edges(a, b))).flatten();
    let by_length =
        |a: &[DVec3; 2], b: &[DVec3; 2]| a[0].distance_squared(a[1]).total_cmp(&b[0].distance_squared(b[1]));
    from_first.into_iter().chain(from_second).chain(of_edges).min_by(by_length).unwrap_or(from_first[0])
}

/// The ends of the common perpendicular, if it meets both segments.
fn between_edges([a, b]: [DVec3; 2], [c, d]: [DVec3; 2]) -> Option<[DVec3; 2]> {
    let across = (b - a).cross(d - c);
    let [s, t] = [d - c, b - a].map(|other| (c - a).cross(other).dot(across) / across.length_squared());
    ((0.0..=1.0).contains(&s) && (0.0..=1.0).contains(&t)).then(|| [a.lerp(b, s), c.lerp(d, t)])
}
