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
    for x in (left & !(LANES as i32 - 1)..right).step_by(LANES) {
        let columns = ramp(simd, x as f32);
        let limit =
            only(columns.simd_ge(left as f32) & columns.simd_lt(right as f32), splat(simd, cluster.closest));
        let mut block = window.block(x, rows.start);
        for _ in rows.clone() {
            if closeness[block].load(simd).simd_lt(limit).any_true() {
                return false;
            }
            block += window.stride;
        }
    }
    true
}
