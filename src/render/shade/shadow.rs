//! Looks samples up in a depth buffer that a light has drawn (Williams, "Casting Curved Shadows on
//! Curved Surfaces", 1978), with percentage-closer filtering (Reeves, Salesin and Cook, 1987).

use glam::{Mat4, Vec4};

use super::values::{Exposure, Fragments, Normals};
use crate::render::geometry::transform::ViewProjection;
use crate::render::raster::visibility::VisibilityBuffer;
use crate::render::simd::*;

/// The depth of the nearest surface to a light, in parallel projection.
#[derive(Clone, Copy)]
pub struct ShadowMap<'a> {
    depth: &'a [f32],
    side: usize,
    /// The rows of the matrix from the camera's view space to the map.
    rows: [Vec4; 3],
    texel_width: f32,
}

impl<'a> ShadowMap<'a> {
    /// `samples` covers the whole of the square `light`.
    pub fn new(samples: &'a VisibilityBuffer, light: &ViewProjection, camera: &ViewProjection) -> Self {
        let to_map: Mat4 = light.world_to_screen * camera.world_to_view.inverse();
        Self {
            depth: samples.flat_depth(),
            side: light.size.x as usize,
            rows: [0, 1, 2].map(|row| to_map.row(row)),
            texel_width: light.step.x,
        }
    }

    /// Dims the key light where something stands between it and the sample.
    #[simd]
    pub fn darken<S: Simd>(
        &self,
        simd: S,
        fragments: &[Fragments],
        normals: &[Normals],
        view: &ViewProjection,
        out: &mut [Exposure],
    ) {
        // Stepping off the surface by the filter's radius keeps it from shadowing itself.
        let offset = f32x16::splat(simd, 1.8 * self.texel_width);
        for ((fragment, normals), out) in fragments.iter().zip(normals).zip(out) {
            let position = fragment.position(simd, view).add_scaled(normals.load(simd), offset);
            out.key.store(out.key.load(simd) * (1.0 - self.blocked(position, -0.5, self.texel_width)));
        }
    }

    /// The smoothly weighted mean over 4x4 texels of a ramp, which is `at_zero` for a surface that
    /// is level with `position` and gains 1 for each `rise` that it is closer to the light.
    #[inline(always)]
    pub fn blocked<S: Simd>(&self, position: Vec3x16<S>, at_zero: f32, rise: f32) -> f32x16<S> {
        let simd = position.x.simd;
        let (x, y) = (position.apply(self.rows[0]) - 1.0, position.apply(self.rows[1]) - 1.0);
        let last = (self.side - 4) as f32;
        let inside = x.simd_ge(0.0) & y.simd_ge(0.0) & x.simd_lt(last) & y.simd_lt(last);
        if inside.all_false() {
            return f32x16::splat(simd, 0.0);
        }
        let (left, top) = (x.floor(), y.floor());
        let first = inside
            .select(top.mul_add(self.side as f32, left), f32x16::splat(simd, 0.0))
            .to_int::<i32x16<S>>()
            .bitcast::<u32x16<S>>();
        let offset = position.apply(self.rows[2]).mul_add(-rise.recip(), at_zero);

        let (across, down) = (weights(x - left), weights(y - top));
        let mut sum = f32x16::splat(simd, 0.0);
        for (row, row_weight) in down.into_iter().enumerate() {
            let Some(fours) = gather_fours_wide(self.depth, first + (row * self.side) as u32) else {
                continue;
            };
            let mut row_sum = f32x16::splat(simd, 0.0);
            for (texel, weight) in fours.into_iter().zip(across) {
                row_sum = saturate(texel.mul_add(rise.recip(), offset)).mul_add(weight, row_sum);
            }
            sum = row_sum.mul_add(row_weight, sum);
        }
        inside.select(sum, f32x16::splat(simd, 0.0))
    }
}

/// A box three texels wide, read with linear filtering, and its middle doubled.
#[inline(always)]
fn weights<S: Simd>(share: f32x16<S>) -> [f32x16<S>; 4] {
    let quarter = share * 0.25;
    [0.25 - quarter, 0.5 - quarter, 0.25 + quarter, quarter]
}
