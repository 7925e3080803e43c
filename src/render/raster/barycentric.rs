//! Where in its triangle a sample lies, and what the corners' values come to there.

use std::ops::{Add, Mul, Sub};

/// The weights of the second and the third corner; the first has what is left of 1.
///
/// A point cuts a triangle into three. The piece opposite a corner is the whole when the point is at
/// that corner, and nothing when it is on the far edge, so its share of the area is the corner's
/// weight. Twice that piece is the far edge's [`edge_function`](super::edge::edge_function).
#[inline(always)]
pub fn barycentrics<T: Copy + Mul<Output = T>>([opposite_b, opposite_c]: [T; 2], per_area: T) -> [T; 2] {
    [opposite_b * per_area, opposite_c * per_area]
}

/// Blends the values at three corners by [`barycentrics`].
#[inline(always)]
pub fn interpolate<T, W>([a, b, c]: [T; 3], [of_b, of_c]: [W; 2]) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<W, Output = T>,
{
    a + (b - a) * of_b + (c - a) * of_c
}

/// Turns weights on the screen into weights on the surface.
///
/// Far parts of a triangle are squeezed on the screen, so equal steps there are not equal steps on
/// it. What does change evenly on the screen is any value over w, and so 1/w too (Heckbert and
/// Moreton, "Interpolation for Polygon Texture Mapping and Shading", 1991). So each weight is taken
/// over its corner's w, and then multiplied by the sample's own `w`, which is 1 over the sum of all
/// three. A factor common to the three cancels.
#[inline(always)]
pub fn perspective_correct<T: Copy + Mul<Output = T>>([b_over_w, c_over_w]: [T; 2], w: T) -> [T; 2] {
    [b_over_w * w, c_over_w * w]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edge_values_of_three_and_four_in_twelve_are_a_quarter_and_a_third() {
        let weights = barycentrics([3.0, 4.0], 1.0 / 12.0);
        assert_eq!(weights, [0.25, 1.0 / 3.0]);
        assert_eq!(interpolate([10.0, 50.0, 40.0], weights), 30.0);
    }

    #[test]
    fn halfway_on_the_screen_is_a_quarter_of_the_way_to_a_corner_three_times_as_far() {
        // Halfway between A at w = 1 and B at w = 3.
        let [a, b, c] = [0.5 / 1.0, 0.5 / 3.0, 0.0];
        assert_eq!(perspective_correct([b, c], 1.0 / (a + b + c)), [0.25, 0.0]);
    }
}
