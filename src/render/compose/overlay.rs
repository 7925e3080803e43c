//! Composites a scene's overlays over the pixels.

use glam::Vec2;

use super::{Colors, Composer, load_pair, store_pair};
use crate::render::prepare::mipmap::Content;
use crate::render::shade::fragment::Fragment;
use crate::render::shade::texture;
use crate::render::wide::*;

impl Composer<'_> {
    /// Lays every overlay, source-over, on row `y` of premultiplied pixels.
    #[inline(never)]
    #[simd]
    pub(super) fn lay_overlays<S: Simd>(&self, simd: S, row: &mut [Colors], y: usize) {
        let (model, lens) = (self.shader.model, self.shader.lens);
        let mut readers = [Fragment::blank(simd); 4];
        let pixels = lens.size.as_vec2() / self.shader.aa as f32;
        for overlay in model.overlays.iter().filter(|overlay| overlay.opacity > 0.0) {
            let Some(mipmap) = model.mipmaps().get(&overlay.texture, Content::ColorAndAlpha, model.seconds())
            else {
                continue;
            };
            let mut size = (overlay.max - overlay.min) * pixels;
            if overlay.keep_aspect {
                let natural = Vec2::new(mipmap.width as f32 / lens.sample_aspect(), mipmap.height as f32);
                size = natural * (size / natural).min_element();
            }
            let (step, corner) = (size.recip(), ((overlay.min + overlay.max) * pixels - size) / 2.0);
            let (v, zero) = ((y as f32 + 0.5 - corner.y) * step.y, splat(simd, 0.0));
            if !(0.0..1.0).contains(&v) {
                continue;
            }
            let end = ((corner.x + size.x) as usize / LANES + 1).min(row.len());
            let mut x = (corner.x as usize / LANES).min(end) * LANES;
            for run in row[x / LANES..end].chunks_mut(2 * readers.len()) {
                let readers = &mut readers[..run.len().div_ceil(2)];
                for reader in &mut *readers {
                    let columns = Floats::from_fn(simd, |lane| lane as f32) + (x as f32 + 0.5 - corner.x);
                    reader.uv = [columns * step.x, zero + v];
                    reader.uv_steps = [[zero + step.x, zero], [zero, zero + step.y]];
                    x += WIDE;
                }
                texture::address(simd, readers, &overlay.texture, mipmap);
                texture::blend(simd, readers, mipmap, Content::ColorAndAlpha);
                for (pair, Fragment { uv: [u, _], texel: (color, alpha), .. }) in
                    run.chunks_mut(2).zip(&*readers)
                {
                    let opacity =
                        (u.simd_ge(0.0) & u.simd_lt(1.0)).select(zero + overlay.opacity.min(1.0), zero);
                    let (kept, mut channels) = (1.0 - *alpha * opacity, load_pair(simd, pair));
                    for (below, source) in channels.iter_mut().zip([color.x, color.y, color.z, *alpha]) {
                        *below = source.mul_add(opacity, *below * kept);
                    }
                    store_pair(pair, channels);
                }
            }
        }
    }
}
