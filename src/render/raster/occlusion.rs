//! Occlusion culling: skips clusters that lie behind what is already drawn. The picture stays the same.

use super::tile::Tile;
use crate::render::geometry::cull::VisibleCluster;
use crate::render::simd::*;

/// Whether every sample of `tile` that the cluster could cover already holds something nearer.
#[inline(always)]
pub fn is_hidden<S: Simd>(simd: S, cluster: &VisibleCluster, tile: &Tile, depth: &[Block]) -> bool {
    let [left, right] = [cluster.left, cluster.right].map(i32::from);
    let rows = tile.rect.min.y.max(cluster.top.into())..tile.rect.max.y.min(cluster.bottom.into());
    let (first, last) = (left & !(LANES as i32 - 1), (right - 1) & !(LANES as i32 - 1));
    let closest = f32x8::splat(simd, cluster.closest);
    // The blocks at either end of a row reach outside the cluster.
    let mut limits = [closest; 2];
    for (limit, x) in limits.iter_mut().zip([first, last]) {
        let columns = ramp(simd, x as f32);
        *limit = only(columns.simd_ge(left as f32) & columns.simd_lt(right as f32), closest);
    }
    for y in rows {
        let row = &depth[tile.block(first, y)..=tile.block(last, y)];
        let mut shows =
            row[0].load(simd).simd_lt(limits[0]) | row[row.len() - 1].load(simd).simd_lt(limits[1]);
        for block in &row[1..(row.len() - 1).max(1)] {
            shows |= block.load(simd).simd_lt(closest);
        }
        if shows.any_true() {
            return false;
        }
    }
    true
}
