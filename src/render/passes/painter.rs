//! The painter's algorithm: triangles from far to near, with no depth test (Newell, Newell and
//! Sancha, 1972). It is here to show why z-buffers exist.

use glam::Vec3;

use super::scratch::Scratch;
use crate::render::geometry::draw_list::DrawList;
use crate::render::geometry::draws::Draw;
use crate::render::model::Model;
use crate::render::prepare::clusters::CLUSTER;
use crate::render::raster::depth::DepthWrite;
use crate::render::raster::visibility::Band;
use crate::render::simd::*;
use crate::scene::Alpha;

/// Whether a draw is painted, and not tested.
#[inline(always)]
pub fn paints(draw: &Draw) -> bool {
    draw.primitive.is_surface() && draw.alpha == Alpha::Opaque
}

/// Returns the triangles drawn.
#[inline(never)]
#[simd]
pub fn paint<S: Simd>(
    simd: S,
    model: &Model,
    list: &DrawList,
    scratch: &mut Scratch,
    band: &mut Band,
) -> usize {
    let (Scratch { rasterizer, paint_order, .. }, tile) = (scratch, band.tile);
    paint_order.clear();
    paint_order.reserve(list.triangles.min(1 << 16));
    for (draw, cluster) in list.clusters_in(tile.rect).filter(|(draw, _)| paints(draw)) {
        let geometry = model.posed(draw.instance).geometry(draw.part);
        // Most of a dense mesh covers no sample, and need not be sorted.
        for triangle in rasterizer.touching(simd, model, draw, cluster, &tile) {
            let middle = geometry.corners(triangle).into_iter().sum::<Vec3>() / 3.0;
            paint_order.push((draw.to_view.transform_point3(middle).z, cluster.draw, triangle));
        }
    }
    sort_far_to_near(paint_order);

    let mut drawn = 0;
    for run in paint_order.chunk_by(|a, b| a.1 == b.1).flat_map(|run| run.chunks(CLUSTER)) {
        let draw = &list.draws[run[0].1 as usize];
        let geometry = model.posed(draw.instance).geometry(draw.part);
        let (triangles, sink) = (run.iter().map(|each| each.2), &mut DepthWrite::<false>::to(band));
        drawn += rasterizer.draw_loose(simd, &geometry, draw, triangles, &tile, sink);
    }
    drawn
}

fn sort_far_to_near(order: &mut [(f32, u32, u32)]) {
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
}
