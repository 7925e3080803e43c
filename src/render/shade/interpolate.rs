//! Finds where in its primitive each sample lies, and blends the vertices' attributes there.
//!
//! The barycentrics come from meeting the sample's ray with the triangle in the mesh's own space, so
//! clipping has no attributes to carry along.

use glam::{Mat3, Mat3A, Vec2, Vec3, Vec4};

use super::values::{
    Barycentrics, Corners, Derivatives, Fragments, Normals, Rgba, Uvs, load_pair, store_pair,
};
use crate::render::geometry::draws::Draw;
use crate::render::geometry::transform::ViewProjection;
use crate::render::prepare::primitive::{Geometry, Primitive};
use crate::render::raster::barycentric::{interpolate, perspective_correct};
use crate::render::simd::*;

/// Looks up the vertex numbers of each sample's primitive.
#[simd]
pub fn corners<S: Simd>(simd: S, fragments: &[Fragments], geometry: &Geometry, out: &mut [Corners]) {
    for (fragment, corners) in fragments.iter().zip(out) {
        corners.seconds = fragment.seconds;
        corners.of_two =
            fragment.only_two.map(|[one, other]| [geometry.vertices(one), geometry.vertices(other)]);
        if corners.of_two.is_some() {
            continue;
        }
        let [a, b, c] = &mut corners.of_each;
        if let Some(triangles) = geometry.triangles() {
            let numbers = gather_threes_wide(triangles, fragment.primitives.load(simd));
            a.store::<S>(numbers.x.bitcast());
            b.store::<S>(numbers.y.bitcast());
            c.store::<S>(numbers.z.bitcast());
        } else {
            for (lane, &primitive) in fragment.primitives.0.iter().enumerate() {
                [a.0[lane], b.0[lane], c.0[lane]] = geometry.vertices(primitive);
            }
        }
    }
}

impl Corners {
    /// Gives each lane the value of its primitive, where there are only two.
    #[inline(always)]
    fn either<S: Simd>(&self, simd: S, one: f32, other: f32) -> f32x16<S> {
        mask32x16::from_bitmask(simd, self.seconds)
            .select(f32x16::splat(simd, other), f32x16::splat(simd, one))
    }

    /// A vertex attribute at the three corners.
    #[inline(always)]
    fn vectors<S: Simd>(&self, simd: S, attribute: &[Vec3]) -> [Vec3x16<S>; 3] {
        let mut corners = [Vec3x16::splat(simd, Vec3::ZERO); 3];
        if let Some([one, other]) = self.of_two {
            for (corner, values) in corners.iter_mut().enumerate() {
                let (a, b) = (attribute[one[corner] as usize], attribute[other[corner] as usize]);
                *values = Vec3x16::new(
                    self.either(simd, a.x, b.x),
                    self.either(simd, a.y, b.y),
                    self.either(simd, a.z, b.z),
                );
            }
        } else {
            let [a, b, c] = &self.of_each;
            corners = [
                gather_threes_wide(attribute, a.load(simd)),
                gather_threes_wide(attribute, b.load(simd)),
                gather_threes_wide(attribute, c.load(simd)),
            ];
        }
        corners
    }

    /// The vertex number at one corner of a lane's primitive.
    #[inline(always)]
    pub fn vertex(&self, corner: usize, lane: usize) -> usize {
        match self.of_two {
            Some(two) => two[(self.seconds >> lane & 1) as usize][corner] as usize,
            None => self.of_each[corner].0[lane] as usize,
        }
    }
}

/// One draw's primitives, and the camera that sees them.
#[derive(Clone, Copy)]
pub struct PlacedGeometry<'a> {
    pub geometry: Geometry<'a>,
    pub draw: &'a Draw,
    pub view: &'a ViewProjection,
}

impl PlacedGeometry<'_> {
    /// Sets the barycentrics, and with little more work their derivatives.
    #[simd]
    pub fn barycentrics<S: Simd>(
        &self,
        simd: S,
        fragments: &[Fragments],
        corners: &[Corners],
        out: &mut [Barycentrics],
        derivatives: Option<&mut [Derivatives]>,
    ) {
        match self.geometry.primitive {
            Primitive::Triangle => return self.in_triangles(simd, fragments, corners, out, derivatives),
            Primitive::Line => self.along_lines(simd, fragments, corners, out),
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
        fragments: &[Fragments],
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

        for (number, ((fragment, corners), out)) in fragments.iter().zip(corners).zip(out).enumerate() {
            let [a, b, c] = corners.vectors(simd, geometry.positions);
            let [x, y] = fragment.ray(simd);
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
                let out = &mut derivatives[number];
                out.edges[0].store(ab);
                out.edges[1].store(ac);
                let (u_gradient, v_gradient) = (ray.cross(ac), ab.cross(ray));
                let scale = per_sum * fragment.w(simd, view);
                for (out, step) in out.weights.iter_mut().zip([right * view.step.x, up * view.step.y]) {
                    store_pair(out, [u_gradient.dot(step) * scale, v_gradient.dot(step) * scale]);
                }
            }
        }
    }

    /// The nearest place on each line.
    #[inline(always)]
    fn along_lines<S: Simd>(
        &self,
        simd: S,
        fragments: &[Fragments],
        corners: &[Corners],
        out: &mut [Barycentrics],
    ) {
        let from_view = &self.draw.from_view;
        let origin = Vec3x16::splat(simd, from_view.translation.into());
        for ((fragment, corners), out) in fragments.iter().zip(corners).zip(out) {
            let [a, b, _] = corners.vectors(simd, self.geometry.positions);
            let offset = fragment.position(simd, self.view).transform(&from_view.matrix3) + origin - a;
            let share = unit_range(offset.dot(b - a) / (b - a).dot(b - a));
            store_pair(&mut out.weights, [share, f32x16::splat(simd, 0.0)]);
        }
    }
}

/// Normals go by the inverse transpose; the scale keeps their length in range.
fn normal_matrix(draw: &Draw) -> Mat3A {
    draw.from_view.matrix3.transpose() * draw.scale
}

/// The normals of the triangles themselves.
#[simd]
pub fn face_normals<S: Simd>(simd: S, barycentrics: &[Barycentrics], draw: &Draw, out: &mut [Normals]) {
    // An area is in squared units.
    let matrix = normal_matrix(draw) * (draw.scale * draw.scale);
    for (barycentrics, out) in barycentrics.iter().zip(out) {
        out.normal.store(barycentrics.face.load(simd).transform(&matrix).normalize());
        out.side = barycentrics.side;
    }
}

/// Blends the vertices' normals, and turns them to the side that is seen, so that wrong winding still
/// lights well.
#[simd]
pub fn normals<S: Simd>(
    simd: S,
    corners: &[Corners],
    barycentrics: &[Barycentrics],
    (draw, attribute): (&Draw, &[Vec3]),
    out: &mut [Normals],
) {
    for ((corners, barycentrics), out) in corners.iter().zip(barycentrics).zip(&mut *out) {
        let normal = interpolate(corners.vectors(simd, attribute), load_pair(simd, &barycentrics.weights));
        out.side.store(sign(normal.dot(barycentrics.face.load(simd))));
        out.normal.store(normal);
    }
    // A loop of its own lets the processor overlap the slow roots.
    let matrix = normal_matrix(draw);
    for out in out {
        let normal = out.normal.load(simd).transform(&matrix);
        out.normal.store(normal * (out.side.load(simd) / (normal.dot(normal) + f32::MIN_POSITIVE).sqrt()));
    }
}

#[simd]
pub fn uvs<S: Simd>(
    simd: S,
    corners: &[Corners],
    (barycentrics, derivatives): (&[Barycentrics], &[Derivatives]),
    attribute: &[Vec2],
    out: &mut [Uvs],
) {
    for (((corners, barycentrics), derivatives), out) in
        corners.iter().zip(barycentrics).zip(derivatives).zip(out)
    {
        let mut at_corners = [[f32x16::splat(simd, 0.0); 2]; 3];
        for (corner, uv) in at_corners.iter_mut().enumerate() {
            *uv = match corners.of_two {
                Some([one, other]) => {
                    let (a, b) = (attribute[one[corner] as usize], attribute[other[corner] as usize]);
                    [corners.either(simd, a.x, b.x), corners.either(simd, a.y, b.y)]
                }
                None => gather_vec2(simd, attribute, &corners.of_each[corner].0).into(),
            };
        }
        let [a, b, c] = at_corners;
        for axis in 0..2 {
            let (ab, ac) = (b[axis] - a[axis], c[axis] - a[axis]);
            out.uv[axis]
                .store(interpolate([a[axis], b[axis], c[axis]], load_pair(simd, &barycentrics.weights)));
            out.edges[0][axis].store(ab);
            out.edges[1][axis].store(ac);
            for step in 0..2 {
                let [of_b, of_c] = load_pair(simd, &derivatives.weights[step]);
                out.derivatives[step][axis].store(ab.mul_add(of_b, ac * of_c));
            }
        }
    }
}

/// Blends sRGB vertex colours in linear light.
#[simd]
pub fn colors<S: Simd>(
    simd: S,
    corners: &[Corners],
    barycentrics: &[Barycentrics],
    attribute: &[[u8; 4]],
    out: &mut [Rgba],
) {
    for ((corners, barycentrics), out) in corners.iter().zip(barycentrics).zip(out) {
        let mut packed = [i32x16::splat(simd, 0); 3];
        for (corner, packed) in packed.iter_mut().enumerate() {
            *packed = match corners.of_two {
                Some(two) => {
                    let [a, b] = two.map(|vertices| f32::from_le_bytes(attribute[vertices[corner] as usize]));
                    corners.either(simd, a, b).bitcast()
                }
                None => i32x16::from_fn(simd, |lane| {
                    i32::from_le_bytes(attribute[corners.of_each[corner].0[lane] as usize])
                }),
            };
        }
        let Rgba { rgb: Vec3Lanes { x, y, z }, alpha } = out;
        for (channel, out) in [x, y, z, alpha].into_iter().enumerate() {
            let mut values = [f32x16::splat(simd, 0.0); 3];
            for (value, packed) in values.iter_mut().zip(packed) {
                let stored = unpack_channel(packed, channel as u32) * (1.0 / 255.0);
                *value = if channel < 3 { decode_srgb(stored) } else { stored };
            }
            out.store(interpolate(values, load_pair(simd, &barycentrics.weights)));
        }
    }
}

/// Blends a file's tangents, with their signs in alpha.
pub fn tangents(corners: &[Corners], barycentrics: &[Barycentrics], attribute: &[Vec4], out: &mut [Rgba]) {
    for ((corners, Barycentrics { weights: [u, v], .. }), out) in corners.iter().zip(barycentrics).zip(out) {
        for lane in 0..WIDE {
            let at_corners = [0, 1, 2].map(|corner| attribute[corners.vertex(corner, lane)]);
            let tangent = interpolate(at_corners, [u.0[lane], v.0[lane]]);
            out.rgb.set_lane(lane, tangent.truncate());
            out.alpha.0[lane] = tangent.w;
        }
    }
}
