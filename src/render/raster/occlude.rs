//! Skips clusters that lie behind what is already drawn. The picture stays exactly the same.

use super::cull::Visible;
use super::samples::Window;
use crate::render::lanes::*;

/// A rough order is enough, and keeps runs of clusters that are neighbours in memory.
const LAYERS: usize = 4;

/// Puts clusters that face the eye before the others, and near ones first, with a counting sort.
pub fn sort_near_to_far(clusters: &mut Vec<Visible>, spare: &mut Vec<Visible>) {
    // The bits of a positive float are roughly its logarithm.
    let depth = |cluster: &Visible| !cluster.closest.to_bits();
    let (least, most) = clusters
        .iter()
        .map(depth)
        .fold((u32::MAX, 0), |(least, most), depth| (least.min(depth), most.max(depth)));
    let scale = ((LAYERS as u64) << 32) / (u64::from(most.saturating_sub(least)) + 1);
    let layer = |cluster: &Visible| {
        ((u64::from(depth(cluster) - least) * scale) >> 32) as usize
            + LAYERS * usize::from(cluster.turns_away)
    };

    let mut next = [0; 2 * LAYERS + 1];
    clusters.iter().for_each(|cluster| next[layer(cluster) + 1] += 1);
    (1..next.len()).for_each(|layer| next[layer] += next[layer - 1]);
    spare.clear();
    spare.reserve_exact(clusters.capacity());
    spare.extend_from_slice(clusters);
    for cluster in &*spare {
        let place = &mut next[layer(cluster)];
        clusters[*place] = *cluster;
        *place += 1;
    }
}

/// Whether every sample of `window` that the cluster could cover already holds something nearer.
#[inline(always)]
pub fn is_hidden<S: Simd>(simd: S, cluster: &Visible, window: &Window, closeness: &[Block]) -> bool {
    let [left, right] = [cluster.left, cluster.right].map(i32::from);
    let rows = window.rect.min.y.max(cluster.top.into())..window.rect.max.y.min(cluster.bottom.into());
    let (first, last) = (left & !(LANES as i32 - 1), (right - 1) & !(LANES as i32 - 1));
    let closest = splat(simd, cluster.closest);
    // The blocks at either end of a row reach outside the cluster.
    let mut limits = [closest; 2];
    for (limit, x) in limits.iter_mut().zip([first, last]) {
        let columns = ramp(simd, x as f32);
        *limit = only(columns.simd_ge(left as f32) & columns.simd_lt(right as f32), closest);
    }
    for y in rows {
        let row = &closeness[window.block(first, y)..=window.block(last, y)];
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
