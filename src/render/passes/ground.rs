//! An endless floor under the model.

use glam::{Vec3, Vec4};

use crate::render::geometry::draws::GROUND;
use crate::render::geometry::transform::ViewProjection;
use crate::render::model::Model;
use crate::render::raster::depth::DepthWrite;
use crate::render::raster::visibility::Band;
use crate::render::simd::*;

pub fn plane_in_view(model: &Model, view: &ViewProjection) -> Vec4 {
    // Just below the model, so that a flat base wins the depth test.
    view.world_to_view.inverse().transpose() * Vec3::Y.extend(model.half_size().y + 0.002)
}

/// `plane` is its depth over the screen.
#[inline(never)]
#[simd]
pub fn draw<S: Simd>(simd: S, plane: Vec3, band: &mut Band) {
    let tile = band.tile;
    for (block, x, y) in tile.blocks() {
        let depth = ramp(simd, x as f32) * plane.x + (plane.y * y as f32 + plane.z);
        DepthWrite::<true>::to(band).put_each(block, depth.simd_gt(0.0), depth, u32x8::splat(simd, GROUND));
    }
}
