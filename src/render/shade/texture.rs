//! Reads textures: picks the mip level whose texels are as large as a sample, and blends four.

use glam::Affine2;

use super::fragment::{Fragment, Pairs};
use super::surface::{Surface, unit_range};
use crate::render::prepare::mipmap::{Content, MAX_LEVELS, Mipmap, maps_of};
use crate::render::wide::*;
use crate::scene::{Texture, Wrap};

/// Reads the maps of one batch. Maps that are laid out alike share the work of addressing.
pub struct Sampler<'a> {
    surface: &'a Surface<'a>,
    enabled: bool,
    uv_set: Option<usize>,
    addressed: Option<(Texture, usize, usize)>,
}

impl<'a> Sampler<'a> {
    pub fn new(surface: &'a Surface<'a>, enabled: bool) -> Self {
        Self { surface, enabled: enabled && surface.has_uvs(), uv_set: None, addressed: None }
    }

    /// Whether any map may be read.
    pub fn has_work(&self) -> bool {
        self.enabled && maps_of(self.surface.material).iter().any(|(map, _)| map.is_some())
    }

    /// Sets each fragment's `texel`, and returns false if there is no such map to read.
    #[inline(always)]
    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        fragments: &mut [Fragment<S>],
        map: &Option<Texture>,
        content: Content,
    ) -> bool {
        let Some(texture) = map.as_ref().filter(|_| self.enabled) else { return false };
        let model = self.surface.model;
        let Some(mipmap) = model.mipmaps().get(texture, content, model.seconds()) else { return false };
        if self.uv_set.replace(texture.uv_set) != Some(texture.uv_set) {
            self.surface.interpolate_uvs(simd, fragments, texture.uv_set);
        }
        let layout = Some((Texture { image: 0, ..*texture }, mipmap.width, mipmap.height));
        if std::mem::replace(&mut self.addressed, layout) != layout {
            address(simd, fragments, texture, mipmap);
        }
        blend(simd, fragments, mipmap, content);
        true
    }
}

impl Surface<'_> {
    pub fn has_uvs(&self) -> bool {
        self.posed.mesh.uvs.iter().any(|set| !set.is_empty())
    }

    /// Only for a mesh that [has some](Self::has_uvs). A missing set falls back to the other.
    #[simd]
    pub fn interpolate_uvs<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], set: usize) {
        let sets = &self.posed.mesh.uvs;
        let uvs = &sets[if sets[set % 2].is_empty() { 1 - set % 2 } else { set % 2 }];
        for fragment in fragments {
            let mut corners = [fragment.uv; 3];
            for (corner, uv) in corners.iter_mut().enumerate() {
                *uv = match fragment.of_both(uvs, corner) {
                    Some([a, b]) => [fragment.either(a.x, b.x), fragment.either(a.y, b.y)],
                    None => gather_vec2(simd, uvs, fragment.vertices[corner].as_array()).into(),
                };
            }
            let [a, b, c] = corners;
            for axis in 0..2 {
                let (ab, ac) = (b[axis] - a[axis], c[axis] - a[axis]);
                fragment.uv[axis] = fragment.interpolate(a[axis], b[axis], c[axis]);
                (fragment.uv_edges[0][axis], fragment.uv_edges[1][axis]) = (ab, ac);
                for step in 0..2 {
                    let [of_b, of_c] = fragment.weight_steps[step];
                    fragment.uv_steps[step][axis] = ab.mul_add(of_b, ac * of_c);
                }
            }
        }
    }
}

#[inline(always)]
fn transform_vector<S: Simd>(transform: &Affine2, [u, v]: Pairs<S>) -> Pairs<S> {
    let (of_u, of_v) = (transform.x_axis, transform.y_axis);
    [u.mul_add(of_u.x, v * of_v.x), u.mul_add(of_u.y, v * of_v.y)]
}

#[inline(always)]
fn wrap<S: Simd>(coordinate: Floats<S>, mode: Wrap) -> Floats<S> {
    unit_range(match mode {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Mirror => (coordinate - (coordinate * 0.5).round_ties_even() * 2.0).abs(),
        Wrap::Clamp => coordinate,
    })
}

/// From `uv` and `uv_steps` to `texel_places` and `texel_shares`.
#[simd]
pub fn address<S: Simd>(simd: S, fragments: &mut [Fragment<S>], texture: &Texture, mipmap: &Mipmap) {
    let size = [mipmap.width as f32, mipmap.height as f32];
    let is_moved = texture.transform != Affine2::IDENTITY;
    for fragment in fragments {
        let (mut uv, [mut across, mut down]) = (fragment.uv, fragment.uv_steps);
        if is_moved {
            let ([u, v], offset) = (transform_vector(&texture.transform, uv), texture.transform.translation);
            uv = [u + offset.x, v + offset.y];
            (across, down) =
                (transform_vector(&texture.transform, across), transform_vector(&texture.transform, down));
        }
        // How many texels a sample spans, along each axis of the picture.
        let spans =
            [across[0].abs().max(down[0].abs()) * size[0], across[1].abs().max(down[1].abs()) * size[1]];
        // The exponent of a float is its logarithm; the factor rounds that to the nearest.
        let exponent = ((spans[0].max(spans[1]) * std::f32::consts::SQRT_2).bitcast::<Ints<S>>() >> 23) & 255;
        let level = (exponent - 127).max(0).min(mipmap.last_level as i32);

        let (mut texel, mut sides) = ([level; 2], [level; 2]);
        for axis in 0..2 {
            sides[axis] = (Ints::splat(simd, size[axis] as i32) >> level).max(1);
            // Texel centres lie at halves, and the border adds one.
            let place = wrap(uv[axis], texture.wrap[axis]).mul_add(sides[axis].to_float::<Floats<S>>(), 0.5);
            texel[axis] = place.to_int();
            let share = place - texel[axis].to_float::<Floats<S>>();
            // A crisp texture blends only over the one sample that a texel's edge runs through.
            fragment.texel_shares[axis] =
                if texture.crisp { unit_range((share - 0.5) / spans[axis].min(1.0) + 0.5) } else { share };
        }
        let starts = Ints::from_fn(simd, |lane| mipmap.starts[level[lane] as usize % MAX_LEVELS] as i32);
        fragment.texel_places = [starts + texel[1] * (sides[0] + 2) + texel[0], sides[0] + 2];
    }
}

/// The texel at each place and the one to its right.
#[inline(always)]
fn fetch_pairs<S: Simd>(texels: &[[u8; 4]], places: Ints<S>) -> [Ints<S>; 2] {
    let mut pairs = [0u64; WIDE];
    for (pair, place) in pairs.iter_mut().zip(places.to_array()) {
        let place = place as u32 as usize;
        *pair = bytemuck::pod_read_unaligned(texels[place..place + 2].as_flattened());
    }
    let (left, right) = unzip_pairs(places.simd, pairs);
    [left.bitcast(), right.bitcast()]
}

/// Sets `texel` to the bilinear blend, in linear light. Colour comes premultiplied.
#[simd]
pub fn blend<S: Simd>(simd: S, fragments: &mut [Fragment<S>], mipmap: &Mipmap, content: Content) {
    for fragment in fragments {
        let [places, stride] = fragment.texel_places;
        let ([a, b], [c, d]) =
            (fetch_pairs(&mipmap.texels, places), fetch_pairs(&mipmap.texels, places + stride));
        let [right, below] = fragment.texel_shares;
        let both = right * below;
        let four = [(a, 1.0 - right - below + both), (b, right - both), (c, below - both), (d, both)];

        let (mut color, mut alpha) = (Vectors::grey(splat(simd, 0.0)), splat(simd, 0.0));
        for (texels, weight) in four {
            let stored = Vectors::new(channel(texels, 0), channel(texels, 1), channel(texels, 2));
            color = color.plus(if content == Content::Data { stored } else { stored * stored }, weight);
            if content == Content::ColorAndAlpha {
                alpha = channel(texels, 3).mul_add(weight, alpha);
            }
        }
        let unit = if content == Content::Data { 1.0 / 255.0 } else { 1.0 / (255.0 * 255.0) };
        fragment.texel = (color * splat(simd, unit), alpha * (1.0 / 255.0));
    }
}
