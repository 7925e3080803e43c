//! The volume that two solids share.
//!
//! The surface of what they share is the part of each that lies inside the other, and by the
//! divergence theorem that gives the volume. The area of a triangle's inner part follows from its
//! outline by the shoelace formula. Taken about one corner, the two sides at that corner add nothing,
//! which leaves the segments where other triangles cross it, and the inner share of its third side.
//! One solid is moved by a billionth, so that no face or edge lies exactly on another.

use std::ops::ControlFlow;

use glam::DVec3;

use super::solid::Solid;
use crate::analysis::geometry::bvh::grown;
use crate::analysis::geometry::sampling::ASKEW;
use crate::analysis::geometry::triangle::{self, Contact, contact};
use crate::parallel;

/// The most triangles at which the depth is measured, on each solid.
const PROBES: usize = 2000;

/// What two solids that do more than touch have in common.
pub struct Overlap {
    /// `None` unless both are closed.
    pub volume: Option<f64>,
    /// The point of either that was found furthest inside the other.
    pub deepest: DVec3,
    pub depth: f64,
    /// Where the surfaces cross.
    pub outline: Vec<[DVec3; 2]>,
}

/// The part of a triangle that lies in the other solid.
struct InnerPart {
    triangle: usize,
    area: f64,
    /// Of the cone from a common apex.
    volume: f64,
    /// A point between its crossings.
    middle: Option<DVec3>,
    /// The crossings that are more than rounding.
    outline: Vec<[DVec3; 2]>,
}

pub fn overlap(first: &Solid, second: &Solid) -> Option<Overlap> {
    let tolerance = first.tolerance().max(second.tolerance());
    let shift = ASKEW * tolerance * 1e-4;
    let apex = first.tree.bounds.center().as_dvec3();
    let sides = [(first, second, shift, apex), (second, first, -shift, apex - shift)];
    let [of_first, of_second] =
        sides.map(|(own, other, shift, apex)| inner_parts(own, other, shift, apex, tolerance));
    let outline: Vec<_> = of_first.iter().flat_map(|part| part.outline.iter().copied()).collect();
    let on_outline = outline.first().map(|ends| ends[0]);
    if !(first.closed && second.closed) {
        return Some(Overlap { volume: None, deepest: on_outline?, depth: 0.0, outline });
    }

    let volume: f64 = of_first.iter().chain(&of_second).map(|part| part.volume).sum();
    let area: f64 = of_first.iter().chain(&of_second).map(|part| part.area).sum();
    let probes = [deepest(first, second, &of_first), deepest(second, first, &of_second)];
    let (deepest, depth) = probes.into_iter().flatten().max_by(|a, b| a.1.total_cmp(&b.1))?;
    (depth > tolerance || volume > tolerance * area).then_some(Overlap {
        volume: Some(volume.max(0.0)),
        deepest,
        depth,
        outline,
    })
}

/// With `own` moved by `shift`.
fn inner_parts(own: &Solid, other: &Solid, shift: DVec3, apex: DVec3, tolerance: f64) -> Vec<InnerPart> {
    let mut near = Vec::new();
    let _ = own.tree.overlapping(grown(other.tree.bounds, tolerance as f32), &mut |number| {
        near.push(number);
        ControlFlow::Continue(())
    });
    let inner_part = |&number: &usize| {
        let corners @ [a, b, c] = own.surface.triangle(number).map(|corner| corner + shift);
        let normal = triangle::normal(corners);
        let (mut doubled, mut ends, mut outline) = (DVec3::ZERO, Vec::new(), Vec::new());
        let _ = other.tree.overlapping(
            grown(triangle::bounds(corners), 0.1 * tolerance as f32),
            &mut |crossed| {
                let others = other.surface.triangle(crossed);
                if let Contact::Crossing([from, to]) = contact(corners, others, 0.0) {
                    doubled += (from - a).cross(to - a);
                    ends.extend([from, to]);
                    outline.extend(
                        matches!(contact(corners, others, tolerance), Contact::Crossing(_))
                            .then_some([from, to]),
                    );
                }
                ControlFlow::Continue(())
            },
        );
        // Each way out of the other solid counts for all of the side before it, and each way in against.
        other.cast(b, c - b, 0.0, |_, hit| {
            doubled += normal * hit.facing.signum() * hit.distance.min(1.0);
            f64::INFINITY
        });
        let area = doubled.dot(normal.normalize_or_zero()) / 2.0;
        let middle = (!ends.is_empty()).then(|| ends.iter().sum::<DVec3>() / ends.len() as f64);
        let part =
            InnerPart { triangle: number, area, volume: (a - apex).dot(doubled) / 6.0, middle, outline };
        (middle.is_some() || area > 1e-6 * normal.length()).then_some(part)
    };
    parallel::flat_map(near.len(), |place| inner_part(&near[place]))
}

/// Of some points on the inner parts, the one that is furthest from the other's surface, and how far.
fn deepest(own: &Solid, other: &Solid, parts: &[InnerPart]) -> Option<(DVec3, f64)> {
    let depth = |point: DVec3| {
        let mut winding = 0.0;
        other.cast(point, ASKEW, 0.0, |_, hit| {
            winding += hit.facing.signum();
            f64::INFINITY
        });
        (point, if winding > 0.0 { other.nearest(point).distance(point) } else { 0.0 })
    };
    let probe = |part: &InnerPart| {
        let corners = own.surface.triangle(part.triangle);
        corners.into_iter().chain([triangle::centroid(corners)]).chain(part.middle).map(depth)
    };
    // Where faces only touch, the slight move makes many parts. Those that really cross must not be lost among them.
    let (crossed, rest): (Vec<_>, Vec<_>) = parts.iter().partition(|part| !part.outline.is_empty());
    let some: Vec<_> = [crossed, rest]
        .iter()
        .flat_map(|parts| parts.iter().copied().step_by(parts.len() / PROBES + 1))
        .collect();
    parallel::flat_map(some.len(), |part| probe(some[part])).into_iter().max_by(|a, b| a.1.total_cmp(&b.1))
}
