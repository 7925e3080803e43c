//! Eight values at a time, which is how the rasterizer works.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, mask32x8, u32x8};

use super::vectors::Vec3x8;

pub const LANES: usize = 8;

/// Eight floats in memory, aligned so that they never straddle a cache line.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Block(pub [f32; LANES]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: f32x8<S>) {
        values.store_array(&mut self.0);
    }
}

/// The same for whole numbers.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct WordBlock(pub [u32; LANES]);

impl WordBlock {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> u32x8<S> {
        u32x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, values: u32x8<S>) {
        values.store_array(&mut self.0);
    }
}

/// `first`, `first + 1`, and so on.
#[inline(always)]
pub fn ramp<S: Simd>(simd: S, first: f32) -> f32x8<S> {
    f32x8::from_fn(simd, |lane| lane as f32) + first
}

/// The numbers of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize % 64);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Zero outside `mask`. Merging by this avoids masked stores, which some processors do very slowly.
#[inline(always)]
pub fn only<S: Simd>(mask: mask32x8<S>, values: f32x8<S>) -> f32x8<S> {
    mask.select(values, f32x8::splat(values.simd, 0.0))
}

#[inline(always)]
pub fn saturate<S: Simd, F: SimdFloat<S, Element = f32>>(x: F) -> F {
    x.max(0.0).min(1.0)
}

impl<S: Simd> Vec3x8<S> {
    #[inline(always)]
    pub fn from_blocks(simd: S, [x, y, z]: &[Block; 3]) -> Self {
        Self::new(x.load(simd), y.load(simd), z.load(simd))
    }
}

/// Reads the four floats from each of `starts`, and returns them as four columns, or `None` if any
/// would run past the end.
///
/// Eight wide loads and a transpose are much cheaper than a load for each float.
#[inline(always)]
pub fn gather_fours<S: Simd>(simd: S, floats: &[f32], starts: [usize; LANES]) -> Option<[f32x8<S>; 4]> {
    // These two orders are single instructions, which work on each half of a vector.
    #[inline(always)]
    fn evens_odds<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
        let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
        let (low, high) = (a_low.deinterleave(b_low), a_high.deinterleave(b_high));
        (low.0.combine(high.0), low.1.combine(high.1))
    }
    let last_start = floats.len().checked_sub(4)?;
    let four = |lane: usize| {
        let start = starts[lane];
        if start <= last_start { floats[start..].first_chunk() } else { None }
    };
    let mut rows = [f32x8::splat(simd, 0.0); 4];
    for (lane, row) in rows.iter_mut().enumerate() {
        *row = f32x4::load_array_ref(simd, four(lane)?).combine(f32x4::load_array_ref(simd, four(lane + 4)?));
    }
    let ((xz01, yw01), (xz23, yw23)) = (evens_odds(rows[0], rows[1]), evens_odds(rows[2], rows[3]));
    let ((x, z), (y, w)) = (evens_odds(xz01, xz23), evens_odds(yw01, yw23));
    Some([x, y, z, w])
}

/// Where items of `size` floats begin.
#[inline(always)]
pub fn scaled(indices: &[u32; LANES], size: usize) -> [usize; LANES] {
    let mut starts = [0; LANES];
    for (start, &index) in starts.iter_mut().zip(indices) {
        *start = index as usize * size;
    }
    starts
}

/// `items[index]` for each lane, where an item is three 32-bit values.
#[inline(always)]
pub fn gather_threes<S: Simd, T: Pod>(simd: S, items: &[T], indices: &[u32; LANES]) -> Vec3x8<S> {
    #[cold]
    fn one_by_one(items: &[[f32; 3]], indices: &[u32; LANES]) -> [Block; 3] {
        [0, 1, 2].map(|axis| Block(indices.map(|index| items[index as usize][axis])))
    }
    match gather_fours(simd, bytemuck::cast_slice(items), scaled(indices, 3)) {
        Some([x, y, z, _]) => Vec3x8::new(x, y, z),
        // A wide load of the last item would run past the end.
        None => Vec3x8::from_blocks(simd, &one_by_one(bytemuck::cast_slice(items), indices)),
    }
}
