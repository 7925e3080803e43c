//! Composites a scene's overlays over the pixels.

use glam::Vec2;

use super::Composer;
use crate::render::lanes::*;
use crate::render::prepare::mipmap::Content;
use crate::render::shade::batch::Fragment;
use crate::render::shade::texture;

impl Composer<'_> {
    /// Lays every overlay, source-over, on eight premultiplied pixels from (`x`, `y`).
    ///
    /// `reader` is only scratch space for the texture stages.
    #[inline(always)]
    pub(super) fn lay_overlays<S: Simd>(
        &self,
        reader: &mut [Fragment<S>; 1],
        (x, y): (usize, usize),
        (mut color, mut alpha): (Vectors<S>, Floats<S>),
    ) -> (Vectors<S>, Floats<S>) {
        let (simd, model, lens) = (alpha.simd, self.shader.model, self.shader.lens);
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
            let u = ramp(simd, x as f32 + 0.5 - corner.x) * step.x;
            let v = splat(simd, (y as f32 + 0.5 - corner.y) * step.y);
            let inside = u.simd_ge(0.0) & u.simd_lt(1.0) & v.simd_ge(0.0) & v.simd_lt(1.0);
            if inside.all_false() {
                continue;
            }
            let zero = splat(simd, 0.0);
            (reader[0].uv, reader[0].uv_steps) = ([u, v], [[zero + step.x, zero], [zero, zero + step.y]]);
            texture::address(simd, reader, &overlay.texture, mipmap);
            texture::blend(simd, reader, mipmap, Content::ColorAndAlpha);

            let ((source, source_alpha), opacity) =
                (reader[0].texel, inside.select(zero + overlay.opacity.min(1.0), zero));
            let kept = 1.0 - source_alpha * opacity;
            (color, alpha) =
                ((color * kept).plus(source, opacity), alpha.mul_add(kept, source_alpha * opacity));
        }
        (color, alpha)
    }
}
