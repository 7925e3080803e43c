//! The part of the screen that a pass is working on.

use std::ops::Range;

use glam::IVec2;

use crate::render::geometry::rect::Rect;
use crate::render::simd::LANES;

/// A rectangle that is stored as rows of blocks of eight samples.
#[derive(Clone, Copy, Default)]
pub struct Tile {
    /// Its sides lie on multiples of eight.
    pub rect: Rect,
    /// Blocks from one row to the next.
    pub stride: usize,
    /// Whether it holds the top row of everything drawn.
    pub is_first: bool,
}

impl Tile {
    /// The block that holds a sample of the rectangle.
    #[inline(always)]
    pub fn block(&self, x: i32, y: i32) -> usize {
        (y - self.rect.min.y) as usize * self.stride + (x - self.rect.min.x) as usize / LANES
    }

    /// The sample in a block's first lane.
    pub fn first_sample(&self, block: usize) -> IVec2 {
        self.rect.min + IVec2::new((block % self.stride * LANES) as i32, (block / self.stride) as i32)
    }

    /// Each block's number, and the column and the row of its first sample.
    #[inline(always)]
    pub fn blocks(self) -> impl Iterator<Item = (usize, i32, i32)> {
        let columns = (self.rect.min.x..self.rect.max.x).step_by(LANES);
        self.rows().flat_map(move |y| columns.clone().map(move |x| (self.block(x, y), x, y)))
    }

    pub fn rows(&self) -> Range<i32> {
        self.rect.min.y..self.rect.max.y
    }

    pub fn blocks_in_row(&self) -> usize {
        (self.rect.max.x - self.rect.min.x) as usize / LANES
    }

    pub fn len(&self) -> usize {
        self.rows().len() * self.stride
    }

    /// The part of it within `rows`.
    pub fn band(&self, rows: Range<i32>) -> Self {
        let mut band = *self;
        band.rect.min.y = rows.start.clamp(self.rect.min.y, self.rect.max.y);
        band.rect.max.y = rows.end.clamp(band.rect.min.y, self.rect.max.y);
        band.is_first &= band.rect.min.y == self.rect.min.y;
        band
    }

    /// Where a band of it is stored.
    pub fn blocks_of(&self, band: &Self) -> Range<usize> {
        let first = self.block(self.rect.min.x, band.rect.min.y);
        first..first + band.len()
    }
}
