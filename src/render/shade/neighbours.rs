//! Reads the finished depth buffer around samples. A block's lanes all look at the same offset, so a
//! neighbour costs one load.

use glam::IVec2;

use super::values::Fragments;
use crate::render::geometry::transform::ViewProjection;
use crate::render::raster::visibility::VisibilityBuffer;
use crate::render::simd::*;

/// How many samples away outlines and the lighting of point clouds look, at most.
pub const NEAR_REACH: i32 = LANES as i32;

#[derive(Clone, Copy)]
pub struct Neighbours<'a> {
    depth: &'a [f32],
    origin: IVec2,
    stride: isize,
    pub view: &'a ViewProjection,
    /// The side of the square of samples that a lane stands for: 1 or 2.
    pub rate: i32,
}

impl<'a> Neighbours<'a> {
    pub fn new(buffer: &'a VisibilityBuffer, view: &'a ViewProjection, rate: i32) -> Self {
        let stride = (buffer.tile.stride * LANES) as isize;
        Self { depth: buffer.flat_depth(), origin: buffer.tile.rect.min, stride, view, rate }
    }

    /// Where each of a fragment's blocks begins in the buffer.
    #[inline(always)]
    pub fn starts(&self, fragment: &Fragments) -> [isize; 2] {
        let [low, high] = &fragment.places;
        [self.distance(low.first_sample - self.origin), self.distance(high.first_sample - self.origin)]
    }

    /// How far along the buffer an offset leads.
    #[inline(always)]
    pub fn distance(&self, offset: IVec2) -> isize {
        offset.y as isize * self.stride + offset.x as isize
    }

    /// The depths of the blocks that begin at two places. Zero where nothing is.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, [low, high]: [isize; 2]) -> f32x16<S> {
        if self.rate == 1 {
            f32x8::load_array_ref(simd, self.run(low)).combine(f32x8::load_array_ref(simd, self.run(high)))
        } else {
            f32x16::load_array_ref(simd, self.run(low))
                .unzip_low(f32x16::load_array_ref(simd, self.run(high)))
        }
    }

    #[inline(always)]
    fn run<const N: usize>(&self, start: isize) -> &[f32; N] {
        self.depth.get(start as usize..).and_then(<[f32]>::first_chunk).unwrap_or(&[0.0; N])
    }

    /// The tangents of the surface's slope towards both neighbours, each block's `reach` times
    /// `direction` away.
    #[inline(always)]
    pub fn slopes<S: Simd>(
        &self,
        simd: S,
        fragment: &Fragments,
        direction: IVec2,
        reach: [i32; 2],
    ) -> (f32x16<S>, f32x16<S>) {
        let steps: f32x16<S> = splat_each(simd, reach[0] as f32, reach[1] as f32);
        let scale = fragment.w(simd, self.view) / (steps * (direction.as_vec2() * self.view.step).length());
        let [low, high] = self.starts(fragment);
        let [to_low, to_high] = [self.distance(direction * reach[0]), self.distance(direction * reach[1])];
        let here = self.at(simd, [low, high]);
        let (one, other) =
            (self.at(simd, [low + to_low, high + to_high]), self.at(simd, [low - to_low, high - to_high]));
        ((one - here) * scale, (other - here) * scale)
    }
}
