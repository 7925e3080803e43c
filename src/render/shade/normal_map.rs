//! Tilts normals by a texture (Blinn, "Simulation of Wrinkled Surfaces", 1978).

use super::values::{Normals, Rgba};
use crate::render::simd::*;

/// Moves each normal along its tangent and its bitangent, by the map's red and green.
#[simd]
pub fn tilt<S: Simd>(
    simd: S,
    (normals, tangents): (&[Normals], &[Rgba]),
    (texels, scale): (&[Rgba], f32),
    out: &mut [Normals],
) {
    for (((normal, tangent), texel), out) in normals.iter().zip(tangents).zip(texels).zip(out) {
        let (normal, right) = (normal.load(simd), tangent.rgb.load(simd));
        let right = right.add_scaled(normal, -right.dot(normal)).normalize();
        let up = normal.cross(right) * sign(tangent.alpha.load(simd));
        let map = texel.rgb.load(simd);
        let lifted = normal * map.z.mul_add(2.0, -1.0).max(0.01);
        let tilted = lifted
            .add_scaled(right, map.x.mul_add(2.0 * scale, -scale))
            .add_scaled(up, map.y.mul_add(2.0 * scale, -scale));
        out.store(tilted.normalize());
    }
}
