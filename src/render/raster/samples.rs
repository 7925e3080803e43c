//! The visibility buffer: for each sample, how close the nearest surface is and which one it is.

use std::ops::Range;

use glam::{IVec2, UVec2};

use crate::render::lanes::{Block, LANES};

/// A rectangle of samples. `max` is the first column and row past it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: IVec2,
    pub max: IVec2,
}

impl Rect {
    pub const EMPTY: Self = Self { min: IVec2::MAX, max: IVec2::MIN };

    pub fn of_size(size: UVec2) -> Self {
        Self { min: IVec2::ZERO, max: size.as_ivec2() }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn area(&self) -> usize {
        let size = self.max.saturating_sub(self.min).max(IVec2::ZERO);
        size.x as usize * size.y as usize
    }

    /// Cut to the screen, then grown to multiples of `unit`.
    pub fn aligned(self, screen: UVec2, unit: IVec2) -> Self {
        let cut = Self { min: self.min.max(IVec2::ZERO), max: self.max.min(screen.as_ivec2()) };
        if cut.area() == 0 {
            return Self::default();
        }
        Self { min: cut.min / unit * unit, max: (cut.max + unit - 1) / unit * unit }
    }
}

/// A rectangle that is stored as rows of blocks of eight samples.
#[derive(Clone, Copy, Default)]
pub struct Window {
    /// Its sides lie on multiples of eight.
    pub rect: Rect,
    /// Blocks from one row to the next.
    pub stride: usize,
    /// Whether it holds the top row of everything drawn.
    pub is_first: bool,
}

impl Window {
    /// The block that holds a sample of the rectangle.
    #[inline(always)]
    pub fn block(&self, x: i32, y: i32) -> usize {
        (y - self.rect.min.y) as usize * self.stride + (x - self.rect.min.x) as usize / LANES
    }

    /// The sample in a block's first lane.
    pub fn first_sample(&self, block: usize) -> IVec2 {
        self.rect.min + IVec2::new((block % self.stride * LANES) as i32, (block / self.stride) as i32)
    }

    /// Its number if there were no gap between the rows.
    pub fn dense_block(&self, sample: IVec2) -> usize {
        Self { stride: self.blocks_in_row(), ..*self }.block(sample.x, sample.y)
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

/// Whole numbers for a block of samples.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct WordBlock(pub [u32; LANES]);

/// Covers only the window that the model can touch, so the rest of the screen costs nothing.
#[derive(Default)]
pub struct Samples {
    pub window: Window,
    /// Zero where nothing is.
    pub closeness: Vec<Block>,
    /// The number of the primitive.
    pub ids: Vec<WordBlock>,
}

impl Samples {
    /// Forgets all that it holds.
    pub fn clear(&mut self) {
        self.window = Window::default();
    }

    /// Moves down to `window`, keeps the rows that it shares with the last, and returns the rest.
    /// Reserving for the most that it may grow to costs only address space.
    pub fn slide(&mut self, window: Window, most_blocks: usize) -> Window {
        fn keep<T: Copy + Default>(buffer: &mut Vec<T>, shared: Range<usize>, len: usize, most: usize) {
            buffer.reserve(most.saturating_sub(buffer.len()));
            buffer.resize(len.max(buffer.len()), T::default());
            buffer.copy_within(shared, 0);
        }
        let last = std::mem::replace(&mut self.window, window);
        let shared = last.blocks_of(&last.band(window.rows()));
        keep(&mut self.closeness, shared.clone(), window.len(), most_blocks);
        keep(&mut self.ids, shared, window.len(), most_blocks);
        window.band(last.rect.max.y..window.rect.max.y)
    }

    /// Closeness as plain rows of `window.stride * LANES` samples.
    pub fn flat_closeness(&self) -> &[f32] {
        bytemuck::cast_slice(&self.closeness[..self.window.len()])
    }

    /// The closeness and the number of the surface at a sample, if there is one.
    pub fn at(&self, sample: IVec2) -> Option<(f32, u32)> {
        let Rect { min, max } = self.window.rect;
        let inside = sample.cmpge(min).all() && sample.cmplt(max).all();
        let (block, lane) =
            (inside.then(|| self.window.block(sample.x, sample.y))?, sample.x as usize % LANES);
        Some((self.closeness[block].0[lane], self.ids[block].0[lane]))
            .filter(|(closeness, _)| *closeness > 0.0)
    }
}
