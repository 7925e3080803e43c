//! Which samples a triangle covers (Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988).
//!
//! Points are `[x, y]` on the screen, where y runs down. In whole numbers every test here is exact.

use crate::render::simd::Number;

/// Twice the area of a triangle, positive if its corners run clockwise on the screen.
///
/// It is the cross product of two sides: the area of the parallelogram that they span.
#[inline(always)]
pub fn signed_area<T: Number>([ax, ay]: [T; 2], [bx, by]: [T; 2], [cx, cy]: [T; 2]) -> T {
    (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
}

/// Whether a triangle of this [`signed_area`] shows its back.
///
/// A mesh lists corners counter-clockwise as seen from the front. From behind they run clockwise.
#[inline(always)]
pub fn is_back_facing<T: Number>(signed_area: T) -> T::Bool {
    signed_area.exceeds_zero()
}

/// What a step right, and a step down, add to the [`edge_function`] of an edge.
#[inline(always)]
pub fn edge_gradient<T: Number>([from_x, from_y]: [T; 2], [to_x, to_y]: [T; 2]) -> [T; 2] {
    [from_y - to_y, to_x - from_x]
}

/// On which side of an edge a point lies: positive inside a clockwise triangle, and zero on the edge.
///
/// It is `signed_area(from, to, point)`, with the terms gathered by the point's x and y. That shows
/// it to be linear, so that going from one sample to the next takes one addition.
#[inline(always)]
pub fn edge_function<T: Number>([from_x, from_y]: [T; 2], [per_x, per_y]: [T; 2], [x, y]: [T; 2]) -> T {
    per_x * (x - from_x) + per_y * (y - from_y)
}

/// The top-left rule: whether an edge with this [`edge_gradient`] owns the samples exactly on it.
///
/// The gradient points inside, so a left edge has the inside to its right, and a top edge is level
/// with the inside below. Two neighbours see their shared edge with opposite gradients, so exactly
/// one of them gets such a sample: no gap, and nothing drawn twice.
#[inline(always)]
pub fn is_top_left<T: Number>([per_x, per_y]: [T; 2]) -> T::Bool {
    per_x.exceeds_zero() | (per_x.is_zero() & per_y.exceeds_zero())
}

#[cfg(test)]
mod tests {
    use super::*;

    // A──B
    // │ ╱
    // C
    const A: [i64; 2] = [0, 0];
    const B: [i64; 2] = [4, 0];
    const C: [i64; 2] = [0, 3];

    #[test]
    fn a_right_triangle_of_four_by_three_has_twice_the_area_six() {
        assert_eq!([signed_area(A, B, C), signed_area(A, C, B)], [12, -12]);
    }

    #[test]
    fn clockwise_is_the_back() {
        assert!(is_back_facing(signed_area(A, B, C)) && !is_back_facing(signed_area(A, C, B)));
    }

    #[test]
    fn the_edge_functions_are_all_positive_inside_and_add_up_to_the_area() {
        let at = |point| {
            [(B, C), (C, A), (A, B)].map(|(from, to)| edge_function(from, edge_gradient(from, to), point))
        };
        assert_eq!(at([1, 1]), [5, 3, 4]);
        assert_eq!(at([3, 2]), [-5, 9, 8]);
    }

    #[test]
    fn of_two_neighbours_exactly_one_owns_their_edge() {
        let owns = |(from, to)| is_top_left(edge_gradient(from, to));
        assert_eq!([(A, B), (B, C), (C, A)].map(owns), [true, false, true]);
        assert_eq!([(B, A), (C, B), (A, C)].map(owns), [false, true, false]);
    }
}
