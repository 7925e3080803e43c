//! Composites a scene's overlays over the pixels.

use glam::Vec2;

use super::strip::{ColorBlock, load_blocks, store_blocks};
use crate::render::prepare::mipmap::Content;
use crate::render::shade::context::ShadingContext;
use crate::render::shade::texture::{self, Footprint};
use crate::render::shade::values::{Rgba, Uvs, store_pair};
use crate::render::simd::*;

/// Groups of sixteen pixels that are read together.
const RUN: usize = 4;

/// Lays every overlay, source-over, on row `y` of premultiplied pixels.
#[inline(never)]
#[simd]
pub fn lay_over<S: Simd>(simd: S, context: &ShadingContext, row: &mut [ColorBlock], y: usize) {
    let (mut uvs, mut footprints, mut texels) =
        ([Uvs::default(); RUN], [Footprint::default(); RUN], [Rgba::default(); RUN]);
    let pixels = context.view.size.as_vec2() / context.aa as f32;
    let zero = f32x16::splat(simd, 0.0);
    for overlay in context.model.overlays.iter().filter(|overlay| overlay.opacity > 0.0) {
        let Some(bound) = context.textures.bind(&overlay.texture, Some(Content::ColorAndAlpha)) else {
            continue;
        };
        let source = (&overlay.texture, bound.mipmap);
        let mut size = (overlay.max - overlay.min) * pixels;
        if overlay.keep_aspect {
            let [width, height] = bound.mipmap.size.map(|side| side as f32);
            let natural = Vec2::new(width / context.view.sample_aspect(), height);
            size = natural * (size / natural).min_element();
        }
        let step = size.recip();
        let corner = ((overlay.min + overlay.max) * pixels - size) / 2.0;
        let v = (y as f32 + 0.5 - corner.y) * step.y;
        if !(0.0..1.0).contains(&v) {
            continue;
        }
        let end = ((corner.x + size.x) as usize / LANES + 1).min(row.len());
        let mut x = (corner.x as usize / LANES).min(end) * LANES;
        for run in row[x / LANES..end].chunks_mut(2 * RUN) {
            let groups = run.len().div_ceil(2);
            for uvs in &mut uvs[..groups] {
                let columns = f32x16::from_fn(simd, |lane| lane as f32) + (x as f32 + 0.5 - corner.x);
                store_pair(&mut uvs.uv, [columns * step.x, zero + v]);
                store_pair(&mut uvs.derivatives[0], [zero + step.x, zero]);
                store_pair(&mut uvs.derivatives[1], [zero, zero + step.y]);
                x += WIDE;
            }
            bound.request(texture::footprints(simd, &uvs[..groups], 1.0, source, &mut footprints));
            texture::filter(simd, &footprints[..groups], source, &mut texels);
            for ((pair, uvs), texel) in run.chunks_mut(2).zip(&uvs).zip(&texels) {
                let u = uvs.uv[0].load(simd);
                let opacity = (u.simd_ge(0.0) & u.simd_lt(1.0)).select(zero + overlay.opacity.min(1.0), zero);
                let (color, alpha) = (texel.rgb.load(simd), texel.alpha.load(simd));
                let mut channels = load_blocks(simd, pair);
                for (below, source) in channels.iter_mut().zip([color.x, color.y, color.z, alpha]) {
                    *below = source.mul_add(opacity, *below * (1.0 - alpha * opacity));
                }
                store_blocks(pair, channels);
            }
        }
    }
}
