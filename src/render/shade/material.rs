//! Works out a material's properties at each sample, from its factors, vertex colours and maps.

use super::fragment::{Fragment, fill};
use super::surface::Surface;
use super::texture::Sampler;
use crate::render::prepare::mipmap::Content;
use crate::render::wide::*;
use crate::scene::{Alpha, Lighting};

impl Surface<'_> {
    /// Whether alpha can differ from one sample to the next.
    pub fn has_varying_alpha(&self) -> bool {
        self.material.color_map.is_some() || !self.posed.mesh.colors.is_empty()
    }

    /// Sets `color` and the material's own, straight `alpha`.
    #[simd]
    pub fn base_color<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], sampler: &mut Sampler) {
        let material = self.material;
        let is_opaque = material.alpha == Alpha::Opaque;
        fill(simd, fragments, if is_opaque { material.color.with_w(1.0) } else { material.color });
        if !self.posed.mesh.colors.is_empty() {
            self.tint_by_vertices(simd, fragments, is_opaque);
        }
        if sampler.read(simd, fragments, &material.color_map, Content::of_base_color(material.alpha)) {
            for fragment in fragments {
                let (color, alpha) = fragment.texel;
                fragment.color = fragment.color * color;
                if !is_opaque {
                    fragment.color = fragment.color * alpha.max(1e-6).recip();
                    fragment.alpha *= alpha;
                }
            }
        }
    }

    #[inline(always)]
    fn tint_by_vertices<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], is_opaque: bool) {
        let colors = &self.posed.mesh.colors[..];
        for fragment in fragments {
            let mut corners = [[fragment.alpha; 4]; 3];
            for (corner, channels) in corners.iter_mut().enumerate() {
                let packed = match fragment.of_both(colors, corner) {
                    Some([a, b]) => fragment.either(f32::from_le_bytes(a), f32::from_le_bytes(b)).bitcast(),
                    None => Ints::from_fn(simd, |lane| {
                        i32::from_le_bytes(colors[fragment.vertices[corner][lane] as usize])
                    }),
                };
                for (number, value) in channels.iter_mut().enumerate() {
                    let stored = channel(packed, number as u32) * (1.0 / 255.0);
                    *value = if number < 3 { decode_srgb(stored) } else { stored };
                }
            }
            let [a, b, c] = corners;
            let red = fragment.interpolate(a[0], b[0], c[0]);
            let (green, blue) =
                (fragment.interpolate(a[1], b[1], c[1]), fragment.interpolate(a[2], b[2], c[2]));
            fragment.color = fragment.color * Vectors::new(red, green, blue);
            if !is_opaque {
                fragment.alpha *= fragment.interpolate(a[3], b[3], c[3]);
            }
        }
    }

    /// Sets what `lighting` reads beside the colour.
    #[simd]
    pub fn finish<S: Simd>(
        &self,
        simd: S,
        fragments: &mut [Fragment<S>],
        sampler: &mut Sampler,
        lighting: Lighting,
    ) {
        let material = self.material;
        if lighting == Lighting::MetallicRoughness {
            let is_mapped = sampler.read(simd, fragments, &material.metallic_roughness_map, Content::Data);
            for fragment in &mut *fragments {
                let map = if is_mapped { fragment.texel.0 } else { Vectors::grey(splat(simd, 1.0)) };
                (fragment.roughness, fragment.metallic) =
                    (map.y * material.roughness, map.z * material.metallic);
            }
        } else {
            let is_mapped = sampler.read(simd, fragments, &material.specular_map, Content::Color);
            for fragment in &mut *fragments {
                let factor = Vectors::splat(simd, material.specular);
                fragment.specular = if is_mapped { factor * fragment.texel.0 } else { factor };
            }
        }
        if sampler.read(simd, fragments, &material.occlusion_map, Content::Data) {
            for fragment in fragments {
                fragment.sky *= (fragment.texel.0.x - 1.0).mul_add(material.occlusion_strength, 1.0);
            }
        }
    }

    /// Tilts the normals by the normal map. The tangents follow from the triangle and its UVs.
    #[simd]
    pub fn bump<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], sampler: &mut Sampler) {
        if !sampler.read(simd, fragments, &self.material.normal_map, Content::Data) {
            return;
        }
        let to_view = &self.draw.to_view.matrix3;
        for fragment in fragments {
            let ([ab, ac], [[ab_u, ab_v], [ac_u, ac_v]]) = (fragment.edges, fragment.uv_edges);
            // Solving ab = right·ab_u + down·ab_v, and the same for ac. Only directions matter.
            let sign = splat(simd, 1.0).copysign(ab_u * ac_v - ac_u * ab_v) * fragment.side;
            let right = (ab * ac_v - ac * ab_v).transform(to_view) * sign;
            let down = (ac * ab_u - ab * ac_u).transform(to_view) * sign;

            let normal = fragment.normal;
            let right = right.plus(normal, -right.dot(normal)).normalize();
            let up = normal.cross(right);
            let (map, scale) = (fragment.texel.0, self.material.normal_scale);
            let tilt_right = map.x.mul_add(2.0 * scale, -scale);
            let tilt_up = map.y.mul_add(2.0 * scale, -scale) * splat(simd, 1.0).copysign(-up.dot(down));
            let lift = map.z.mul_add(2.0, -1.0).max(0.01);
            fragment.normal = (normal * lift).plus(right, tilt_right).plus(up, tilt_up).normalize();
        }
    }

    /// Adds the light that the surface gives off.
    #[simd]
    pub fn emit<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], sampler: &mut Sampler) {
        let material = self.material;
        let is_mapped = sampler.read(simd, fragments, &material.emissive_map, Content::Color);
        // With its map switched off, the factor alone would make the whole surface glow.
        if is_mapped || material.emissive_map.is_none() {
            for fragment in fragments {
                let factor = Vectors::splat(simd, material.emissive);
                fragment.color = fragment.color + if is_mapped { factor * fragment.texel.0 } else { factor };
            }
        }
    }
}
