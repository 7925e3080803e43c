//! What happens to covered samples. The rasterizer is the same for all of these.

use crate::render::simd::*;

/// Which primitive covers a sample, and with which side.
#[derive(Clone, Copy)]
pub struct Tag {
    pub id: u32,
    pub front: bool,
}

pub trait Sink {
    /// Takes the lanes `inside` of a block of the tile.
    fn put<S: Simd>(&mut self, block: usize, inside: mask32x8<S>, depth: f32x8<S>, tag: Tag);
}

/// Adds a number to each sample for every face over it, whatever its depth: a stencil buffer.
pub struct Tally<'a> {
    pub counts: &'a mut [WordBlock],
    /// What a front face adds, and what a back face does. Sums wrap around.
    pub weights: [u32; 2],
}

impl Sink for Tally<'_> {
    #[inline(always)]
    fn put<S: Simd>(&mut self, block: usize, inside: mask32x8<S>, depth: f32x8<S>, tag: Tag) {
        let weight = inside.to_vector().bitcast::<u32x8<S>>() & self.weights[usize::from(!tag.front)];
        let count = &mut self.counts[block];
        count.store(count.load(depth.simd) + weight);
    }
}
