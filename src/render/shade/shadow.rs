//! Looks samples up in a depth buffer that a light has drawn.

use glam::{Mat4, Vec4};

use super::fragment::Fragment;
use crate::render::camera::Lens;
use crate::render::raster::samples::Samples;
use crate::render::wide::*;

/// The closeness of the nearest surface to a light, in parallel projection.
pub struct ShadowMap<'a> {
    closeness: &'a [f32],
    side: usize,
    /// The rows of the matrix from the camera's view space to the map.
    rows: [Vec4; 3],
    texel_width: f32,
}

impl<'a> ShadowMap<'a> {
    /// `samples` covers the whole of the square `light`.
    pub fn new(samples: &'a Samples, light: &Lens, camera: &Lens) -> Self {
        let to_map: Mat4 = light.world_to_screen * camera.world_to_view.inverse();
        Self {
            closeness: samples.flat_closeness(),
            side: light.size.x as usize,
            rows: [0, 1, 2].map(|row| to_map.row(row)),
            texel_width: light.step.x,
        }
    }

    /// Dims `sun` where something stands between the sample and the light.
    #[simd]
    pub fn shade<S: Simd>(&self, simd: S, fragments: &mut [Fragment<S>], lens: &Lens) {
        for fragment in fragments {
            // Stepping off the surface by the filter's radius keeps it from shadowing itself.
            let position = fragment.position(lens).plus(fragment.normal, splat(simd, 1.8 * self.texel_width));
            fragment.sun *= 1.0 - self.blocked(position, -0.5, self.texel_width);
        }
    }

    /// The smoothly weighted mean over 4x4 texels of a ramp, which is `at_zero` for a surface that
    /// is level with `position` and gains 1 for each `rise` that it is closer to the light.
    #[inline(always)]
    pub fn blocked<S: Simd>(&self, position: Vectors<S>, at_zero: f32, rise: f32) -> Floats<S> {
        let simd = position.x.simd;
        let (x, y) = (position.apply(self.rows[0]) - 1.0, position.apply(self.rows[1]) - 1.0);
        let last = (self.side - 4) as f32;
        let inside = x.simd_ge(0.0) & y.simd_ge(0.0) & x.simd_lt(last) & y.simd_lt(last);
        if inside.all_false() {
            return splat(simd, 0.0);
        }
        let (left, top) = (x.floor(), y.floor());
        let first = inside
            .select(top.mul_add(self.side as f32, left), splat(simd, 0.0))
            .to_int::<Ints<S>>()
            .bitcast::<Words<S>>();
        let offset = position.apply(self.rows[2]).mul_add(-rise.recip(), at_zero);

        let (across, down) = (weights(x - left), weights(y - top));
        let mut sum = splat(simd, 0.0);
        for (row, row_weight) in down.into_iter().enumerate() {
            let Some(fours) = gather_fours(self.closeness, first + (row * self.side) as u32) else {
                continue;
            };
            let mut row_sum = splat(simd, 0.0);
            for (texel, weight) in fours.into_iter().zip(across) {
                row_sum = saturate(texel.mul_add(rise.recip(), offset)).mul_add(weight, row_sum);
            }
            sum = row_sum.mul_add(row_weight, sum);
        }
        inside.select(sum, splat(simd, 0.0))
    }
}

/// A box three texels wide, read with linear filtering, and its middle doubled.
#[inline(always)]
fn weights<S: Simd>(share: Floats<S>) -> [Floats<S>; 4] {
    let quarter = share * 0.25;
    [0.25 - quarter, 0.5 - quarter, 0.25 + quarter, quarter]
}
