//! Blends the vertices' attributes at the ends of each span, and from there along it.

use glam::{Mat3A, Vec2, Vec3, Vec4};

use super::barycentrics::{PlacedGeometry, at_corners};
use super::spans::{SpanTable, Spans};
use super::values::{
    Barycentrics, Corners, Derivatives, Fragments, Normals, Rgba, Uvs, load_pair, store_pair,
};
use crate::render::raster::barycentric::interpolate;
use crate::render::simd::*;

/// A batch's spans, and where their ends lie in one draw's primitives.
pub struct Interpolator<'a> {
    pub placed: &'a PlacedGeometry<'a>,
    pub spans: &'a Spans,
    pub corners: &'a [Corners],
    pub barycentrics: &'a [Barycentrics],
    pub table: &'a mut SpanTable,
}

/// Where tangents come from.
#[derive(Clone, Copy)]
pub enum Tangents<'a> {
    /// As [`Mesh::tangents`](crate::scene::Mesh::tangents).
    Stated(&'a [Vec4]),
    /// They follow these texture coordinates.
    Derived(&'a [Vec2]),
}

impl<'a> Interpolator<'a> {
    /// Each group of eight spans.
    #[inline(always)]
    fn groups(&self) -> impl Iterator<Item = (usize, (&'a Corners, &'a Barycentrics))> + use<'a> {
        self.corners.iter().zip(self.barycentrics).enumerate()
    }

    /// Normals go by the inverse transpose; the scale keeps their length in range.
    fn normal_matrix(&self) -> Mat3A {
        self.placed.draw.from_view.matrix3.transpose() * self.placed.draw.scale
    }

    /// The weights of the second and the third corner, and the side that shows.
    #[simd]
    pub fn weights<S: Simd>(&mut self, simd: S, out: &mut [Wide3]) {
        for (group, (_, Barycentrics { weights: [u, v], side, .. })) in self.groups() {
            let side = side.half(simd, 0);
            self.table.set(group, [u.load(simd), v.load(simd), side.combine(side)]);
        }
        for (group, out) in out.iter_mut().enumerate() {
            out.store(Vec3x16::from_array(self.spans.interpolate(simd, self.table, group)));
        }
    }

    /// The normals of the triangles themselves.
    #[simd]
    pub fn face_normals<S: Simd>(&mut self, simd: S, out: &mut [Normals]) {
        // An area is in squared units.
        let matrix = self.normal_matrix() * self.placed.draw.scale.powi(2);
        for (group, (_, barycentrics)) in self.groups() {
            self.table.set(group, barycentrics.face.load(simd).transform(&matrix).normalize().to_array());
        }
        for (group, out) in out.iter_mut().enumerate() {
            out.store(Vec3x16::from_array(self.spans.repeat(simd, self.table, group)));
        }
    }

    /// Blends the vertices' normals, and turns them to the side that is seen, so that wrong winding
    /// still lights well.
    #[simd]
    pub fn normals<S: Simd>(&mut self, simd: S, attribute: &[Vec3], out: &mut [Normals]) {
        let matrix = self.normal_matrix();
        for (group, (corners, barycentrics)) in self.groups() {
            let normals = at_corners(simd, corners, attribute);
            let normal = interpolate(normals, load_pair(simd, &barycentrics.weights));
            self.table.set(group, (normal.transform(&matrix) * side_of(normals, barycentrics)).to_array());
        }
        for (group, out) in out.iter_mut().enumerate() {
            out.store(Vec3x16::from_array(self.spans.interpolate(simd, self.table, group)).normalize());
        }
    }

    /// Negative where the normals were turned. `normals` is empty if they are the triangles' own.
    #[simd]
    pub fn sides<S: Simd>(&mut self, simd: S, normals: &[Vec3], out: &mut [Wide]) {
        for (group, (corners, barycentrics)) in self.groups() {
            self.table.set(group, [side(simd, corners, barycentrics, normals)]);
        }
        for (group, out) in out.iter_mut().enumerate() {
            let [side] = self.spans.repeat(simd, self.table, group);
            out.store(side);
        }
    }

    #[simd]
    pub fn uvs<S: Simd>(
        &mut self,
        simd: S,
        attribute: &[Vec2],
        (derivatives, fragments): (&[Derivatives], &[Fragments]),
        out: &mut [Uvs],
    ) {
        for ((group, (corners, barycentrics)), derivatives) in self.groups().zip(derivatives) {
            let mut values = [f32x16::splat(simd, 0.0); 6];
            for (axis, corners @ [a, b, c]) in
                uvs_at_corners(simd, corners, attribute).into_iter().enumerate()
            {
                values[axis] = interpolate(corners, load_pair(simd, &barycentrics.weights));
                for (step, derivatives) in derivatives.iter().enumerate() {
                    let [of_b, of_c] = load_pair(simd, derivatives);
                    values[2 + 2 * step + axis] = (b - a).mul_add(of_b, (c - a) * of_c);
                }
            }
            self.table.set(group, values);
        }
        for (group, (fragment, out)) in fragments.iter().zip(out).enumerate() {
            let [u, v, u_across, v_across, u_down, v_down] = self.spans.interpolate(simd, self.table, group);
            let w = fragment.w(simd, self.placed.view);
            store_pair(&mut out.uv, [u, v]);
            store_pair(&mut out.derivatives[0], [u_across * w, v_across * w]);
            store_pair(&mut out.derivatives[1], [u_down * w, v_down * w]);
        }
    }

    /// Blends sRGB vertex colours in linear light.
    #[simd]
    pub fn colors<S: Simd>(&mut self, simd: S, attribute: &[[u8; 4]], out: &mut [Rgba]) {
        for (group, (corners, barycentrics)) in self.groups() {
            let mut channels = [[f32x16::splat(simd, 0.0); 3]; 4];
            for (corner, vertices) in corners.iter().enumerate() {
                let packed =
                    i32x8::from_fn(simd, |lane| i32::from_le_bytes(attribute[vertices.0[lane] as usize]));
                for (channel, values) in channels.iter_mut().enumerate() {
                    let stored = unpack_channel(packed.combine(packed), channel as u32) * (1.0 / 255.0);
                    values[corner] = if channel < 3 { decode_srgb(stored) } else { stored };
                }
            }
            self.table.set(group, blend_each(channels, barycentrics));
        }
        self.interpolate_fours(simd, out);
    }

    /// The direction in which a normal map's red leans, in view space and on the side that is seen.
    /// Alpha is the sign of the bitangent. `normals` is as for [`Self::sides`].
    #[simd]
    pub fn tangents<S: Simd>(&mut self, simd: S, source: Tangents, normals: &[Vec3], out: &mut [Rgba]) {
        let to_view = &self.placed.draw.to_view.matrix3;
        let handedness = to_view.determinant().signum();
        for (group, (corners, barycentrics)) in self.groups() {
            let side = side(simd, corners, barycentrics, normals);
            let (right, bitangent_sign) = match source {
                Tangents::Stated(attribute) => {
                    let mut axes = [[side; 3]; 4];
                    for (corner, vertices) in corners.iter().enumerate() {
                        let stated =
                            gather_fours(simd, bytemuck::cast_slice(attribute), scaled(&vertices.0, 4));
                        for (axis, values) in axes.iter_mut().zip(stated.into_iter().flatten()) {
                            axis[corner] = values.combine(values);
                        }
                    }
                    let [x, y, z, w] = blend_each(axes, barycentrics);
                    (Vec3x16::new(x, y, z), w * side)
                }
                Tangents::Derived(attribute) => {
                    let [a, b, c] = at_corners(simd, corners, self.placed.geometry.positions);
                    let [u, v] = uvs_at_corners(simd, corners, attribute);
                    let ([ab_u, ac_u], [ab_v, ac_v]) =
                        ([u[1] - u[0], u[2] - u[0]], [v[1] - v[0], v[2] - v[0]]);
                    // Solving ab = right·ab_u + down·ab_v, and the same for ac. Only directions matter.
                    let orientation = sign(ab_u * ac_v - ac_u * ab_v);
                    (
                        ((b - a) * ac_v - (c - a) * ab_v) * orientation,
                        -orientation * barycentrics.side.load(simd),
                    )
                }
            };
            // From behind, all three axes turn over.
            let right = right.transform(to_view) * side;
            self.table.set(group, [right.x, right.y, right.z, bitangent_sign * handedness]);
        }
        self.interpolate_fours(simd, out);
    }

    #[inline(never)]
    #[simd]
    fn interpolate_fours<S: Simd>(&self, simd: S, out: &mut [Rgba]) {
        for (group, out) in out.iter_mut().enumerate() {
            let [x, y, z, alpha] = self.spans.interpolate(simd, self.table, group);
            out.rgb.store(Vec3x16::new(x, y, z));
            out.alpha.store(alpha);
        }
    }
}

/// Negative where a triangle's normals point away from the side of it that is seen.
#[inline(always)]
fn side_of<S: Simd>([a, b, c]: [Vec3x16<S>; 3], barycentrics: &Barycentrics) -> f32x16<S> {
    sign((a + b + c).dot(barycentrics.face.load(a.x.simd)))
}

/// The same by the vertices' `normals`, or by the winding if there are none.
#[inline(always)]
fn side<S: Simd>(simd: S, corners: &Corners, barycentrics: &Barycentrics, normals: &[Vec3]) -> f32x16<S> {
    if normals.is_empty() {
        barycentrics.side.load(simd)
    } else {
        side_of(at_corners(simd, corners, normals), barycentrics)
    }
}

#[inline(always)]
fn blend_each<S: Simd>(at_corners: [[f32x16<S>; 3]; 4], barycentrics: &Barycentrics) -> [f32x16<S>; 4] {
    let ([x, y, z, w], weights) = (at_corners, load_pair(at_corners[0][0].simd, &barycentrics.weights));
    [interpolate(x, weights), interpolate(y, weights), interpolate(z, weights), interpolate(w, weights)]
}

/// By axis, and then by corner.
#[inline(always)]
fn uvs_at_corners<S: Simd>(simd: S, corners: &Corners, attribute: &[Vec2]) -> [[f32x16<S>; 3]; 2] {
    let mut axes = [[f32x16::splat(simd, 0.0); 3]; 2];
    for (corner, vertices) in corners.iter().enumerate() {
        let mut pairs = [0_u64; LANES];
        for (pair, &vertex) in pairs.iter_mut().zip(&vertices.0) {
            *pair = bytemuck::cast(attribute[vertex as usize]);
        }
        let (low, high) = f32x16::load_array(simd, bytemuck::cast(pairs)).split();
        let (u, v) = low.deinterleave(high);
        (axes[0][corner], axes[1][corner]) = (u.combine(u), v.combine(v));
    }
    axes
}
