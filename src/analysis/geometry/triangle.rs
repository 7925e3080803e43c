//! Questions about one or two triangles.

use glam::DVec3;

use crate::scene::Bounds;

/// Counter-clockwise from the front. It may be as flat as a segment or a point.
pub type Triangle = [DVec3; 3];

/// Points to the front, and is twice as long as the area.
#[inline]
pub fn normal([a, b, c]: Triangle) -> DVec3 {
    (b - a).cross(c - a)
}

/// Zero for a triangle that is not finite.
#[inline]
pub fn area(triangle: Triangle) -> f64 {
    let area = normal(triangle).length() / 2.0;
    if area.is_finite() { area } else { 0.0 }
}

#[inline]
pub fn centroid([a, b, c]: Triangle) -> DVec3 {
    (a + b + c) / 3.0
}

#[inline]
pub fn bounds([a, b, c]: Triangle) -> Bounds {
    Bounds { min: a.min(b).min(c).as_vec3(), max: a.max(b).max(c).as_vec3() }
}

/// From each corner to the next.
#[inline]
pub fn sides<T: Copy>([a, b, c]: [T; 3]) -> [[T; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// The nearest point: in the plane if `point` lies over the triangle, and otherwise on an edge.
#[inline]
pub fn closest_point(point: DVec3, [a, b, c]: Triangle) -> DVec3 {
    let [a, b, c] = [a - point, b - point, c - point];
    let normal = (b - a).cross(c - a);
    if (a.cross(b).dot(normal) > 0.0) & (b.cross(c).dot(normal) > 0.0) & (c.cross(a).dot(normal) > 0.0) {
        return point + normal * (a.dot(normal) / normal.length_squared());
    }
    let nearer = |p: DVec3, q: DVec3| if q.length_squared() < p.length_squared() { q } else { p };
    point + nearer(nearer(closest_to_zero(a, b), closest_to_zero(b, c)), closest_to_zero(c, a))
}

#[inline(always)]
fn closest_to_zero(from: DVec3, to: DVec3) -> DVec3 {
    let edge = to - from;
    let along = -from.dot(edge) / (edge.length_squared() + f64::MIN_POSITIVE);
    from + edge * along.clamp(0.0, 1.0)
}

/// Where a line passes through a triangle.
#[derive(Clone, Copy)]
pub struct RayHit {
    /// The point is `start + distance * direction`.
    pub distance: f64,
    /// The direction, dotted with the [`normal`]: negative if the line comes from the front.
    pub facing: f64,
}

/// Neighbours compute the same number for their common edge, so no line slips between them.
#[inline]
pub fn intersect_ray(start: DVec3, direction: DVec3, [a, b, c]: Triangle) -> Option<RayHit> {
    let [a, b, c] = [a - start, b - start, c - start];
    let [u, v, w] = [b.cross(c).dot(direction), c.cross(a).dot(direction), a.cross(b).dot(direction)];
    let facing = u + v + w;
    let is_inside = (u >= 0.0 && v >= 0.0 && w >= 0.0) || (u <= 0.0 && v <= 0.0 && w <= 0.0);
    (is_inside && facing != 0.0).then(|| {
        let distance = (a * u + b * v + c * w).dot(direction) / (facing * direction.length_squared());
        RayHit { distance, facing }
    })
}

/// How two triangles lie to each other.
#[derive(Clone, Copy)]
pub enum Contact {
    Apart,
    /// They may touch, but neither passes through the other by more than the tolerance.
    Close,
    /// They pass through each other along a segment. It runs along the first's normal crossed with
    /// the second's.
    Crossing([DVec3; 2]),
}

/// Each triangle meets the other's plane in a segment, and the two segments lie on one line (Möller,
/// "A Fast Triangle-Triangle Intersection Test", 1997). Up to a tenth of `tolerance` is no gap.
#[inline]
pub fn contact(first: Triangle, second: Triangle, tolerance: f64) -> Contact {
    let mut is_deep = true;
    let mut heights_over = |plane: Triangle, corners: Triangle| {
        let normal = normal(plane);
        let heights = DVec3::from_array(corners.map(|corner| (corner - plane[0]).dot(normal)));
        let depth = heights.max_element().min(-heights.min_element());
        let least = tolerance * normal.length();
        is_deep &= depth > least;
        (depth >= -0.1 * least).then_some(heights)
    };
    let Some(first_heights) = heights_over(second, first) else { return Contact::Apart };
    let Some(second_heights) = heights_over(first, second) else { return Contact::Apart };
    if !is_deep {
        return Contact::Close;
    }

    let direction = normal(first).cross(normal(second)).normalize_or_zero();
    let chord = |corners: Triangle, heights: DVec3| {
        let is_alone =
            |&i: &usize| [1, 2].iter().all(|step| (heights[i] > 0.0) != (heights[(i + step) % 3] > 0.0));
        let lone = (0..3).find(is_alone).unwrap_or(0);
        let [p, q] = [(lone + 1) % 3, (lone + 2) % 3].map(|other| {
            corners[lone].lerp(corners[other], heights[lone] / (heights[lone] - heights[other]))
        });
        if (q - p).dot(direction) < 0.0 { [q, p] } else { [p, q] }
    };
    let ([a, b], [c, d]) = (chord(first, first_heights), chord(second, second_heights));
    let from = if (c - a).dot(direction) > 0.0 { c } else { a };
    let to = if (d - b).dot(direction) < 0.0 { d } else { b };
    match (to - from).dot(direction) {
        length if length > tolerance => Contact::Crossing([from, to]),
        length if length >= -0.1 * tolerance => Contact::Close,
        _ => Contact::Apart,
    }
}
