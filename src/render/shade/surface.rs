//! Finds where in its primitive each sample lies, and which way the surface faces there.
//!
//! The weights come from meeting the sample's ray with the triangle in the mesh's own space, so
//! they are perspective-correct, and clipping has no attributes to carry along.

use glam::{Mat3, Mat3A, Vec3};

use super::fragment::Fragment;
use crate::render::camera::Lens;
use crate::render::model::{Model, Posed};
use crate::render::prepare::Shape;
use crate::render::raster::draws::Draw;
use crate::render::wide::*;
use crate::scene::Material;

/// The mesh that a batch shows.
pub struct Surface<'a> {
    pub model: &'a Model,
    pub lens: &'a Lens,
    pub draw: &'a Draw,
    pub posed: Posed<'a>,
    pub material: &'a Material,
}

impl<'a> Surface<'a> {
    pub fn new(model: &'a Model, lens: &'a Lens, draw: &'a Draw) -> Self {
        let posed = model.posed(draw.instance);
        Self { model, lens, draw, posed, material: &model.scene().materials[posed.mesh.material] }
    }

    /// Normals go by the inverse transpose; the scale keeps their length in range.
    fn normal_matrix(&self) -> Mat3A {
        self.draw.from_view.matrix3.transpose() * self.draw.scale
    }

    /// Sets the vertices and their weights, and with `steps` also what textures and wires need.
    #[simd]
    pub fn locate<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], steps: bool) {
        let (geometry, triangles) = (self.posed.geometry(self.draw.part), &self.posed.mesh.triangles[..]);
        for fragment in &mut *fragments {
            if let Some([one, other]) = fragment.only_two {
                fragment.two_vertices[0] = geometry.vertices(one);
                fragment.two_vertices[1] = geometry.vertices(other);
                continue;
            }
            fragment.vertices = if geometry.shape == Shape::Triangle {
                let Vectors { x, y, z } = gather_threes(triangles, fragment.primitives);
                [x.bitcast(), y.bitcast(), z.bitcast()]
            } else {
                let end = |corner: usize| {
                    Words::from_fn(simd, |lane| geometry.vertices(fragment.primitives[lane])[corner])
                };
                [end(0), end(1), end(1)]
            };
        }
        if geometry.shape == Shape::Triangle {
            self.meet_triangles(simd, fragments, steps);
        } else {
            self.meet_strokes(simd, fragments);
        }
    }

    /// Möller and Trumbore's solution of origin + t·ray = a + u·(b - a) + v·(c - a).
    #[inline(always)]
    fn meet_triangles<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], steps: bool) {
        let (lens, from_view, positions) = (self.lens, &self.draw.from_view, self.posed.positions);
        let Mat3 { x_axis: right, y_axis: up, z_axis: back } = from_view.matrix3.into();
        // Rays of about unit length keep the products in range whatever the mesh's units.
        let ray_scale = if lens.orthographic { 1.0 } else { self.draw.scale };
        let (eye, forward) = (Vec3::from(from_view.translation), back * -self.draw.scale);

        let (eye, forward) = (Vectors::splat(simd, eye), Vectors::splat(simd, forward));
        let middle = if lens.orthographic { eye } else { forward };

        for fragment in fragments {
            let ([a, b, c], [x, y]) = (fragment.at_corners(positions), fragment.sight);
            let moved = middle.plus_each(right * ray_scale, x).plus_each(up * ray_scale, y);
            let (origin, ray) = if lens.orthographic { (moved, forward) } else { (eye, moved) };

            let (ab, ac) = (b - a, c - a);
            let (face, moment) = (ac.cross(ab), (origin - a).cross(ray));
            let determinant = ray.dot(face);
            let inverse = determinant.recip();
            // Snapping can put a sample just outside the true triangle, or far outside a sliver.
            let u = unit_range(ac.dot(moment) * inverse);
            let v = unit_range(-ab.dot(moment) * inverse).min(1.0 - u);
            fragment.weights = [u, v];
            fragment.side = splat(simd, 1.0).copysign(determinant);
            fragment.face = face * -fragment.side;

            if steps {
                fragment.edges = [ab, ac];
                let (u_gradient, v_gradient) = (ray.cross(ac), ab.cross(ray));
                let scale = inverse * fragment.w(lens);
                let (column, row) = (right * lens.step.x, up * lens.step.y);
                fragment.weight_steps = [
                    [u_gradient.along(column) * scale, v_gradient.along(column) * scale],
                    [u_gradient.along(row) * scale, v_gradient.along(row) * scale],
                ];
            }
        }
    }

    /// The nearest place on each line. A point is a line whose ends are the same.
    #[inline(always)]
    fn meet_strokes<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>]) {
        let (from_view, zero) = (&self.draw.from_view, splat(simd, 0.0));
        let toward_eye = Vectors::splat(simd, (from_view.matrix3.z_axis * self.draw.scale).into());
        for fragment in fragments {
            fragment.weights = [zero; 2];
            if self.draw.shape == Shape::Line {
                let [a, b, _] = fragment.at_corners(self.posed.positions);
                let ab = b - a;
                let origin = Vectors::splat(simd, from_view.translation.into());
                let offset = fragment.position(self.lens).transform(&from_view.matrix3) + origin - a;
                fragment.weights[0] = unit_range(offset.dot(ab) / ab.dot(ab));
            }
            (fragment.side, fragment.face) = (zero + 1.0, toward_eye);
            (fragment.weight_steps, fragment.edges) = ([[zero; 2]; 2], [Vectors::grey(zero); 2]);
        }
    }

    /// The unit normal of the triangle itself, in view space and on the side of the eye.
    #[inline(always)]
    pub fn face_normal<S: Simd>(&self, fragment: &Fragment<S>) -> Vectors<S> {
        // An area is in squared units.
        fragment.face.transform(&(self.normal_matrix() * (self.draw.scale * self.draw.scale))).normalize()
    }

    /// Sets the normals, turned to the side that is seen, so that wrong winding still lights well.
    #[simd]
    pub fn orient<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], smooth: bool) {
        let (normals, matrix) = (self.posed.normals, self.normal_matrix());
        if !smooth || normals.is_empty() {
            for fragment in fragments {
                fragment.normal = self.face_normal(fragment);
            }
            return;
        }
        for fragment in &mut *fragments {
            let [a, b, c] = fragment.at_corners(normals);
            let normal = a.plus(b - a, fragment.weights[0]).plus(c - a, fragment.weights[1]);
            fragment.side = splat(simd, 1.0).copysign(normal.dot(fragment.face));
            fragment.normal = normal;
        }
        for fragment in fragments {
            let normal = fragment.normal.transform(&matrix);
            fragment.normal = normal * (fragment.side / (normal.dot(normal) + f32::MIN_POSITIVE).sqrt());
        }
    }
}

#[simd]
pub fn look_to_eye<S: Simd>(simd: S, fragments: &mut [Fragment<S>], lens: &Lens) {
    for fragment in fragments {
        fragment.to_eye = if lens.orthographic {
            Vectors::splat(simd, Vec3::Z)
        } else {
            let [x, y] = fragment.sight;
            let z = x.mul_add(x, y.mul_add(y, 1.0)).sqrt().recip();
            Vectors::new(-x * z, -y * z, z)
        };
    }
}

/// Clamps to 0..=1, and a NaN to 0.
#[inline(always)]
pub fn unit_range<S: Simd>(x: Floats<S>) -> Floats<S> {
    x.max_precise(0.0).min(1.0)
}
