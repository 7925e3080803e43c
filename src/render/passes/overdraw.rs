//! Shows how many triangles cover each sample.

use super::scratch::Scratch;
use super::strip::Strip;
use crate::render::geometry::draw_list::DrawList;
use crate::render::model::Model;
use crate::render::raster::sink::Tally;
use crate::render::simd::*;

/// The sRGB colours of [`View::Overdraw`](crate::View::Overdraw), for one layer up to eight or more.
#[rustfmt::skip]
pub const OVERDRAW_COLORS: [[u8; 3]; 8] = [
    [40, 70, 190], [30, 160, 190], [60, 190, 80], [230, 220, 50],
    [245, 150, 30], [225, 45, 35], [230, 90, 200], [255, 255, 255],
];

#[inline(never)]
#[simd]
pub fn paint<S: Simd>(simd: S, model: &Model, list: &DrawList, scratch: &mut Scratch, strip: &mut Strip) {
    let (Scratch { rasterizer, counts, .. }, tile) = (scratch, strip.dense_tile());
    counts.clear();
    counts.resize(tile.len(), WordBlock::default());
    for (draw, cluster) in list.clusters_in(tile.rect).filter(|(draw, _)| draw.primitive.is_surface()) {
        rasterizer.draw_cluster(simd, model, draw, cluster, &tile, &mut Tally { counts, weights: [1; 2] });
    }
    let heat = |count: u32| match (count as usize).min(OVERDRAW_COLORS.len()).checked_sub(1) {
        Some(layers) => glam::Vec3::from(OVERDRAW_COLORS[layers].map(f32::from)).extend(255.0) / 255.0,
        None => glam::Vec4::ZERO,
    };
    for (colors, counts) in strip.colors.iter_mut().zip(counts) {
        let heat = counts.0.map(heat);
        *colors = [0, 1, 2, 3].map(|channel| Block(heat.map(|color| color[channel])));
    }
}
