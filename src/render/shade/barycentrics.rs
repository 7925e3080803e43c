//! Finds where in its primitive each end of a span lies.
//!
//! The barycentrics come from meeting the sample's ray with the triangle in the mesh's own space, so
//! clipping has no attributes to carry along.

use glam::{Mat3, Vec3};

use super::spans::at_both_ends;
use super::values::{Barycentrics, Corners, Derivatives, Fragments, store_pair};
use crate::render::geometry::draws::Draw;
use crate::render::geometry::transform::ViewProjection;
use crate::render::prepare::primitive::{Geometry, Primitive};
use crate::render::raster::barycentric::perspective_correct;
use crate::render::simd::*;

/// A vertex attribute at the three corners.
#[inline(always)]
pub fn at_corners<S: Simd>(simd: S, [a, b, c]: &Corners, attribute: &[Vec3]) -> [Vec3x16<S>; 3] {
    [
        at_both_ends(gather_threes(simd, attribute, &a.0)),
        at_both_ends(gather_threes(simd, attribute, &b.0)),
        at_both_ends(gather_threes(simd, attribute, &c.0)),
    ]
}

/// One draw's primitives, and the camera that sees them.
#[derive(Clone, Copy)]
pub struct PlacedGeometry<'a> {
    pub geometry: Geometry<'a>,
    pub draw: &'a Draw,
    pub view: &'a ViewProjection,
}

impl PlacedGeometry<'_> {
    /// Looks up the vertex numbers of each span's primitive.
    #[simd]
    pub fn corners<S: Simd>(&self, simd: S, ends: &[Fragments], out: &mut [Corners]) {
        for (ends, [a, b, c]) in ends.iter().zip(out) {
            if let Some(triangles) = self.geometry.triangles() {
                let numbers = gather_threes(simd, triangles, &ends.primitives.0.as_chunks().0[0]);
                a.store::<S>(numbers.x.bitcast());
                b.store::<S>(numbers.y.bitcast());
                c.store::<S>(numbers.z.bitcast());
            } else {
                for (lane, &primitive) in ends.primitives.0[..LANES].iter().enumerate() {
                    [a.0[lane], b.0[lane], c.0[lane]] = self.geometry.vertices(primitive);
                }
            }
        }
    }

    /// Sets the barycentrics, and with little more work their derivatives.
    #[simd]
    pub fn barycentrics<S: Simd>(
        &self,
        simd: S,
        ends: &[Fragments],
        corners: &[Corners],
        out: &mut [Barycentrics],
        derivatives: Option<&mut [Derivatives]>,
    ) {
        match self.geometry.primitive {
            Primitive::Triangle => return self.in_triangles(simd, ends, corners, out, derivatives),
            Primitive::Line => self.along_lines(simd, ends, corners, out),
            Primitive::Point | Primitive::Splat => {
                out.iter_mut().for_each(|out| out.weights = Default::default())
            }
        }
        let toward_eye = Vec3x16::splat(simd, (self.draw.from_view.matrix3.z_axis * self.draw.scale).into());
        for out in out {
            out.face.store(toward_eye);
            out.side = Wide([1.0; WIDE]);
        }
        derivatives.unwrap_or_default().fill(Derivatives::default());
    }

    /// The volume that the ray spans with an edge, as seen from the eye, is that edge's edge function
    /// over the w of the opposite corner, but for a factor common to all three (Olano and Greer,
    /// "Triangle Scan Conversion using 2D Homogeneous Coordinates", 1997). The volumes are taken as
    /// in Möller and Trumbore, "Fast, Minimum Storage Ray-Triangle Intersection" (1997).
    #[inline(always)]
    fn in_triangles<S: Simd>(
        &self,
        simd: S,
        ends: &[Fragments],
        corners: &[Corners],
        out: &mut [Barycentrics],
        mut derivatives: Option<&mut [Derivatives]>,
    ) {
        let Self { geometry, draw, view } = *self;
        let Mat3 { x_axis: right, y_axis: up, z_axis: back } = draw.from_view.matrix3.into();
        // Rays of about unit length keep the products in range whatever the mesh's units.
        let ray_scale = if view.orthographic { 1.0 } else { draw.scale };
        let eye = Vec3x16::splat(simd, draw.from_view.translation.into());
        let forward = Vec3x16::splat(simd, back * -draw.scale);
        let middle = if view.orthographic { eye } else { forward };

        for (number, ((ends, corners), out)) in ends.iter().zip(corners).zip(out).enumerate() {
            let [a, b, c] = at_corners(simd, corners, geometry.positions);
            let [x, y] = ends.ray(simd);
            let moved = middle.add_scaled(right * ray_scale, x).add_scaled(up * ray_scale, y);
            let (origin, ray) = if view.orthographic { (moved, forward) } else { (eye, moved) };

            let (ab, ac) = (b - a, c - a);
            let face = ac.cross(ab);
            let moment = (origin - a).cross(ray);
            let sum = ray.dot(face);
            let per_sum = sum.recip();
            let [u, v] = perspective_correct([ac.dot(moment), -ab.dot(moment)], per_sum);
            // Snapping can put a sample just outside the true triangle, or far outside a sliver.
            let u = unit_range(u);
            store_pair(&mut out.weights, [u, unit_range(v).min(1.0 - u)]);
            out.side.store(sign(sum));
            out.face.store(face * -sign(sum));

            if let Some(derivatives) = &mut derivatives {
                let (u_gradient, v_gradient) = (ray.cross(ac), ab.cross(ray));
                for (out, step) in derivatives[number].iter_mut().zip([right * view.step.x, up * view.step.y])
                {
                    store_pair(out, [u_gradient.dot(step) * per_sum, v_gradient.dot(step) * per_sum]);
                }
            }
        }
    }

    /// The nearest place on each line.
    #[inline(always)]
    fn along_lines<S: Simd>(
        &self,
        simd: S,
        ends: &[Fragments],
        corners: &[Corners],
        out: &mut [Barycentrics],
    ) {
        let from_view = &self.draw.from_view;
        let origin = Vec3x16::splat(simd, from_view.translation.into());
        for ((ends, corners), out) in ends.iter().zip(corners).zip(out) {
            let [a, b, _] = at_corners(simd, corners, self.geometry.positions);
            let offset = ends.position(simd, self.view).transform(&from_view.matrix3) + origin - a;
            let share = unit_range(offset.dot(b - a) / (b - a).dot(b - a));
            store_pair(&mut out.weights, [share, f32x16::splat(simd, 0.0)]);
        }
    }
}
