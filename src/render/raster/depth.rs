//! The z-buffer, which keeps the nearest surface at each sample (Catmull, 1974).

use super::sink::{Sink, Tag};
use super::visibility::Band;
use crate::render::simd::*;

/// Whether a new surface replaces the one that a sample holds.
///
/// Depth is 1/w, so nearer is greater, and an empty sample holds 0 and loses to anything. Each
/// sample decides for itself, so triangles may come in any order and may pass through each other.
#[inline(always)]
pub fn depth_test<T: Number>(new: T, held: T) -> T::Bool {
    new.exceeds(held)
}

/// Writes depths and ids. Without `TEST` the last surface wins, as in the painter's algorithm.
pub struct DepthWrite<'a, const TEST: bool> {
    depth: &'a mut [Block],
    ids: &'a mut [WordBlock],
}

impl<'a, const TEST: bool> DepthWrite<'a, TEST> {
    #[inline(always)]
    pub fn to(band: &'a mut Band) -> Self {
        Self { depth: band.depth, ids: band.ids }
    }

    #[inline(always)]
    pub fn put_each<S: Simd>(&mut self, block: usize, inside: mask32x8<S>, depth: f32x8<S>, ids: u32x8<S>) {
        let simd = depth.simd;
        let (held, held_ids) = (&mut self.depth[block], &mut self.ids[block]);
        let wins = if TEST { inside & depth_test(depth, held.load(simd)) } else { inside };
        let kept = if TEST { held.load(simd) } else { only(!inside, held.load(simd)) };
        held.store(only(wins, depth).max(kept));
        held_ids.store(wins.select(ids, held_ids.load(simd)));
    }
}

impl<const TEST: bool> Sink for DepthWrite<'_, TEST> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, block: usize, inside: mask32x8<S>, depth: f32x8<S>, tag: Tag) {
        self.put_each(block, inside, depth, u32x8::splat(depth.simd, tag.id));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_surface_two_away_beats_one_four_away_and_an_empty_sample_but_not_its_equal() {
        assert_eq!(
            [1.0 / 4.0, 0.0, 1.0 / 2.0, 1.0].map(|held| depth_test(0.5f32, held)),
            [true, true, false, false]
        );
    }
}
