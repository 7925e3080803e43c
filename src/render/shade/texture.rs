//! Reads textures: picks the mip level whose texels are as large as a sample, and blends four.
//!
//! Seen at a slant, a sample covers a long, thin piece of the texture. A level as coarse as its
//! length would blur it, so several probes of a finer level are taken along it: anisotropic filtering
//! (McCormack et al., "Feline: Fast Elliptical Lines for Anisotropic Texture Mapping", 1999).

use glam::Affine2;

use super::values::{Rgba, Uvs, load_pair, store_pair};
use crate::render::prepare::mipmap::{Content, MAX_LEVELS, Mipmap};
use crate::render::simd::*;
use crate::scene::{Texture, Wrap};

const MOST_PROBES: f32 = 8.0;

/// The piece of a mipmap that each of sixteen samples covers. Maps that are laid out alike share it.
#[derive(Clone, Copy, Default)]
pub struct Footprint {
    /// The first probe.
    uv: [Wide; 2],
    /// From one probe to the next.
    step: [Wide; 2],
    /// The width and height of the level.
    sides: [Wide; 2],
    /// Where the level begins.
    starts: WideWords,
    /// How many texels a sample spans along each axis. Only crisp textures have it.
    spans: [Wide; 2],
    probes: u32,
}

#[inline(always)]
fn transform_vector<S: Simd>(transform: &Affine2, [u, v]: [f32x16<S>; 2]) -> [f32x16<S>; 2] {
    let (of_u, of_v) = (transform.x_axis, transform.y_axis);
    [u.mul_add(of_u.x, v * of_v.x), u.mul_add(of_u.y, v * of_v.y)]
}

#[inline(always)]
fn wrap<S: Simd>(coordinate: f32x16<S>, mode: Wrap) -> f32x16<S> {
    unit_range(match mode {
        Wrap::Repeat => coordinate - coordinate.floor(),
        Wrap::Mirror => (coordinate - (coordinate * 0.5).round_ties_even() * 2.0).abs(),
        Wrap::Clamp => coordinate,
    })
}

/// Chooses each sample's level and probes. Returns the finest level that was wanted, which the mipmap
/// may lack. `rate` is the width in samples of what a lane stands for.
#[simd]
pub fn footprints<S: Simd>(
    simd: S,
    uvs: &[Uvs],
    rate: f32,
    (texture, mipmap): (&Texture, &Mipmap),
    out: &mut [Footprint],
) -> u8 {
    let size = mipmap.size.map(|side| side as f32);
    let is_moved = texture.transform != Affine2::IDENTITY;
    let mut finest = i32x16::splat(simd, mipmap.last_level as i32);
    for (uvs, out) in uvs.iter().zip(out) {
        let mut uv = load_pair(simd, &uvs.uv);
        let (mut across, mut down) =
            (load_pair(simd, &uvs.derivatives[0]), load_pair(simd, &uvs.derivatives[1]));
        if is_moved {
            let ([u, v], offset) = (transform_vector(&texture.transform, uv), texture.transform.translation);
            uv = [u + offset.x, v + offset.y];
            (across, down) =
                (transform_vector(&texture.transform, across), transform_vector(&texture.transform, down));
        }
        // How many texels a step to the right, and a step down, pass.
        let in_texels = [
            across[0].abs() * size[0],
            across[1].abs() * size[1],
            down[0].abs() * size[0],
            down[1].abs() * size[1],
        ];
        let (across_length, down_length) = (in_texels[0].max(in_texels[1]), in_texels[2].max(in_texels[3]));
        let length = across_length.max(down_length) * rate;
        // The parallelogram's area over its length.
        let area = across[0].mul_sub(down[1], across[1] * down[0]).abs() * (size[0] * size[1] * rate * rate);
        let slant = (length * length / area.max(length)).max_precise(1.0);
        let probes = (slant.reduce_sum() * (0.75 / WIDE as f32)).clamp(1.0, MOST_PROBES) as u32;
        let width = length / slant.min(probes as f32);

        // The exponent of a float is its logarithm; the factor rounds that to the nearest.
        let exponent = ((width * std::f32::consts::SQRT_2).bitcast::<i32x16<S>>() >> 23) & 255;
        let wanted = (exponent - 127).max(0).min(mipmap.last_level as i32);
        finest = finest.min(wanted);
        let level = wanted.max(mipmap.first_level as i32);

        out.probes = probes;
        let is_across = across_length.simd_gt(down_length);
        for axis in 0..2 {
            if probes > 1 {
                let step = is_across.select(across[axis], down[axis]) * (rate / probes as f32);
                uv[axis] = step.mul_add((1.0 - probes as f32) / 2.0, uv[axis]);
                out.step[axis].store(step);
            }
            out.sides[axis]
                .store((i32x16::splat(simd, size[axis] as i32) >> level).max(1).to_float::<f32x16<S>>());
            if texture.crisp {
                out.spans[axis].store(in_texels[axis].max(in_texels[axis + 2]) * rate);
            }
        }
        store_pair(&mut out.uv, uv);
        out.starts.store(u32x16::from_fn(simd, |lane| mipmap.starts[level[lane] as usize % MAX_LEVELS]));
    }
    finest.reduce_min() as u8
}

/// The texel at each place and the one to its right.
#[inline(always)]
fn fetch_pairs<S: Simd>(texels: &[[u8; 4]], places: i32x16<S>) -> [i32x16<S>; 2] {
    let mut pairs = [0u64; WIDE];
    for (pair, place) in pairs.iter_mut().zip(places.to_array()) {
        let place = place as u32 as usize;
        *pair = bytemuck::pod_read_unaligned(texels[place..place + 2].as_flattened());
    }
    let (left, right) = unzip_pairs(places.simd, pairs);
    [left.bitcast(), right.bitcast()]
}

/// The mean of the probes, each a bilinear blend in linear light. Colour comes premultiplied.
#[simd]
pub fn filter<S: Simd>(
    simd: S,
    footprints: &[Footprint],
    (texture, mipmap): (&Texture, &Mipmap),
    out: &mut [Rgba],
) {
    let (content, zero) = (mipmap.content, f32x16::splat(simd, 0.0));
    for (footprint, out) in footprints.iter().zip(out) {
        let (mut color, mut alpha) = (Vec3x16::grey(zero), zero);
        let (mut uv, sides) = (load_pair(simd, &footprint.uv), load_pair(simd, &footprint.sides));
        let stride = sides[0].to_int::<i32x16<S>>() + 2;
        for _ in 0..footprint.probes {
            let (mut texel, mut shares) = ([stride; 2], [zero; 2]);
            for axis in 0..2 {
                // Texel centres lie at halves, and the border adds one.
                let place = wrap(uv[axis], texture.wrap[axis]).mul_add(sides[axis], 0.5);
                texel[axis] = place.to_int();
                shares[axis] = place - texel[axis].to_float::<f32x16<S>>();
                if texture.crisp {
                    // It blends only over the one sample that a texel's edge runs through.
                    shares[axis] =
                        unit_range((shares[axis] - 0.5) / footprint.spans[axis].load(simd).min(1.0) + 0.5);
                }
                uv[axis] += footprint.step[axis].load(simd);
            }
            let places = footprint.starts.load(simd).bitcast::<i32x16<S>>() + texel[1] * stride + texel[0];
            let ([a, b], [c, d]) =
                (fetch_pairs(&mipmap.texels, places), fetch_pairs(&mipmap.texels, places + stride));
            let [right, below] = shares;
            let both = right * below;
            for (texels, weight) in
                [(a, 1.0 - right - below + both), (b, right - both), (c, below - both), (d, both)]
            {
                let stored = Vec3x16::new(
                    unpack_channel(texels, 0),
                    unpack_channel(texels, 1),
                    unpack_channel(texels, 2),
                );
                color =
                    color.add_scaled(if content == Content::Data { stored } else { stored * stored }, weight);
                if content == Content::ColorAndAlpha {
                    alpha = unpack_channel(texels, 3).mul_add(weight, alpha);
                }
            }
        }
        let unit = 1.0 / (255.0 * footprint.probes as f32);
        out.rgb.store(color * (zero + if content == Content::Data { unit } else { unit / 255.0 }));
        out.alpha.store(if content == Content::ColorAndAlpha { alpha * unit } else { zero + 1.0 });
    }
}
