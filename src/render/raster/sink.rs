//! What happens to covered samples. The rasterizer is the same for all of these.

use super::samples::WordBlock;
use crate::render::lanes::*;

/// Which primitive covers a sample, and with which side.
#[derive(Clone, Copy)]
pub struct Tag {
    pub id: u32,
    pub front: bool,
}

pub trait Sink {
    /// Takes the lanes `inside` of a block of the window.
    fn put<S: Simd>(&mut self, block: usize, inside: Mask<S>, closeness: Floats<S>, tag: Tag);
}

/// The z-buffer, which keeps the nearest surface. Without `TEST` it keeps the last, as a painter does.
pub struct Store<'a, const TEST: bool> {
    pub closeness: &'a mut [Block],
    pub ids: &'a mut [WordBlock],
}

impl<const TEST: bool> Store<'_, TEST> {
    #[inline(always)]
    pub fn put_each<S: Simd>(&mut self, block: usize, inside: Mask<S>, closeness: Floats<S>, ids: Words<S>) {
        let simd = closeness.simd;
        let (held, held_ids) = (&mut self.closeness[block], &mut self.ids[block].0);
        let wins = if TEST { inside & closeness.simd_gt(held.load(simd)) } else { inside };
        let kept = if TEST { held.load(simd) } else { only(!inside, held.load(simd)) };
        held.store(only(wins, closeness).max(kept));
        wins.select(ids, Words::load_array_ref(simd, held_ids)).store_array(held_ids);
    }
}

impl<const TEST: bool> Sink for Store<'_, TEST> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, block: usize, inside: Mask<S>, closeness: Floats<S>, tag: Tag) {
        self.put_each(block, inside, closeness, Words::splat(closeness.simd, tag.id));
    }
}

/// Counts the faces over each sample, whatever their depth.
pub struct Tally<'a> {
    pub counts: &'a mut [Block],
    pub front: f32,
    pub back: f32,
}

impl Sink for Tally<'_> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, block: usize, inside: Mask<S>, closeness: Floats<S>, tag: Tag) {
        let count = self.counts[block].load(closeness.simd);
        let weight = splat(closeness.simd, if tag.front { self.front } else { self.back });
        self.counts[block].store(count + only(inside, weight));
    }
}

/// Samples of one block that lie in front of the z-buffer, and whose fate their alpha decides.
pub struct Candidate {
    pub closeness: Block,
    pub block: usize,
    pub lanes: u64,
    pub id: u32,
}

/// Lists [`Candidate`]s.
pub struct Collect<'a> {
    pub closeness: &'a [Block],
    pub found: &'a mut Vec<Candidate>,
}

impl Sink for Collect<'_> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, block: usize, inside: Mask<S>, closeness: Floats<S>, tag: Tag) {
        let lanes = (inside & closeness.simd_gt(self.closeness[block].load(closeness.simd))).to_bitmask();
        if lanes != 0 {
            self.found.push(Candidate { closeness: Block(closeness.to_array()), block, lanes, id: tag.id });
        }
    }
}
