//! Orders clusters roughly from near to far, so that more of them are found to be hidden.

use super::cull::VisibleCluster;

/// A rough order is enough, and keeps runs of clusters that are neighbours in memory.
const LAYERS: usize = 4;

/// Puts clusters that face the eye before the others, and near ones first, with a counting sort.
pub fn sort_near_to_far(clusters: &mut Vec<VisibleCluster>, spare: &mut Vec<VisibleCluster>) {
    // The bits of a positive float are roughly its logarithm.
    let depth = |cluster: &VisibleCluster| !cluster.closest.to_bits();
    let (least, most) = clusters
        .iter()
        .map(depth)
        .fold((u32::MAX, 0), |(least, most), depth| (least.min(depth), most.max(depth)));
    let scale = ((LAYERS as u64) << 32) / (u64::from(most.saturating_sub(least)) + 1);
    let layer = |cluster: &VisibleCluster| {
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
