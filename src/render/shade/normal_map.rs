//! Tilts normals by a texture (Blinn, "Simulation of Wrinkled Surfaces", 1978).

use super::values::{Derivatives, Normals, Rgba, Uvs, load_pair};
use crate::render::geometry::draws::Draw;
use crate::render::simd::*;

/// Tangents for a mesh that brings none, from each triangle and its texture coordinates. As in
/// [`Mesh::tangents`](crate::scene::Mesh::tangents), but in the mesh's space for either side.
#[simd]
pub fn derive_tangents<S: Simd>(
    simd: S,
    (derivatives, uvs): (&[Derivatives], &[Uvs]),
    normals: &[Normals],
    draw: &Draw,
    out: &mut [Rgba],
) {
    let handedness = draw.to_view.matrix3.determinant().signum();
    for (((derivatives, uvs), normals), out) in derivatives.iter().zip(uvs).zip(normals).zip(out) {
        let (ab, ac) = (derivatives.edges[0].load(simd), derivatives.edges[1].load(simd));
        let ([ab_u, ab_v], [ac_u, ac_v]) = (load_pair(simd, &uvs.edges[0]), load_pair(simd, &uvs.edges[1]));
        // Solving ab = right·ab_u + down·ab_v, and the same for ac. Only directions matter.
        let orientation = sign(ab_u * ac_v - ac_u * ab_v);
        let (right, down) = ((ab * ac_v - ac * ab_v) * orientation, (ac * ab_u - ab * ac_u) * orientation);
        let to_view = &draw.to_view.matrix3;
        let own_normal = normals.normal.load(simd) * normals.side.load(simd);
        let up = own_normal.cross(right.transform(to_view));
        out.rgb.store(right);
        out.alpha.store(sign(-up.dot(down.transform(to_view))) * handedness);
    }
}

/// Moves each normal along its tangent and its bitangent, by the map's red and green.
#[simd]
pub fn tilt<S: Simd>(
    simd: S,
    (normals, tangents): (&[Normals], &[Rgba]),
    (texels, scale): (&[Rgba], f32),
    draw: &Draw,
    out: &mut [Normals],
) {
    let to_view = &draw.to_view.matrix3;
    let handedness = to_view.determinant().signum();
    for (((normals, tangent), texel), out) in normals.iter().zip(tangents).zip(texels).zip(out) {
        let (normal, side) = (normals.normal.load(simd), normals.side.load(simd));
        // From behind, all three axes turn over.
        let right = tangent.rgb.load(simd).transform(to_view) * side;
        let right = right.add_scaled(normal, -right.dot(normal)).normalize();
        let up = normal.cross(right) * (sign(tangent.alpha.load(simd)) * side * handedness);
        let map = texel.rgb.load(simd);
        let lifted = normal * map.z.mul_add(2.0, -1.0).max(0.01);
        let tilted = lifted
            .add_scaled(right, map.x.mul_add(2.0 * scale, -scale))
            .add_scaled(up, map.y.mul_add(2.0 * scale, -scale));
        out.normal.store(tilted.normalize());
        out.side = normals.side;
    }
}
