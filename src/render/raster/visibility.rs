//! The visibility buffer: for each sample, the depth of the nearest surface and which one it is.
//! Shading comes later, once for each sample (Burns and Hunt, "The Visibility Buffer", 2013).

use std::ops::Range;

use glam::IVec2;

use super::tile::Tile;
use crate::render::geometry::rect::Rect;
use crate::render::simd::{Block, LANES, WordBlock};

/// Covers only the tile that the model can touch, so the rest of the screen costs nothing.
#[derive(Default)]
pub struct VisibilityBuffer {
    pub tile: Tile,
    /// Zero where nothing is.
    pub depth: Vec<Block>,
    /// The number of the primitive.
    pub ids: Vec<WordBlock>,
}

impl VisibilityBuffer {
    /// Forgets all that it holds.
    pub fn clear(&mut self) {
        self.tile = Tile::default();
    }

    /// Moves down to `tile`, keeps the rows that it shares with the last, and returns the rest.
    /// Reserving for the most that it may grow to costs only address space.
    pub fn slide(&mut self, tile: Tile, most_blocks: usize) -> Tile {
        fn keep<T: Copy + Default>(buffer: &mut Vec<T>, shared: Range<usize>, len: usize, most: usize) {
            buffer.reserve(most.saturating_sub(buffer.len()));
            buffer.resize(len.max(buffer.len()), T::default());
            buffer.copy_within(shared, 0);
        }
        let last = std::mem::replace(&mut self.tile, tile);
        let shared = last.blocks_of(&last.band(tile.rows()));
        keep(&mut self.depth, shared.clone(), tile.len(), most_blocks);
        keep(&mut self.ids, shared, tile.len(), most_blocks);
        tile.band(last.rect.max.y..tile.rect.max.y)
    }

    /// Depth as plain rows of `tile.stride * LANES` samples.
    pub fn flat_depth(&self) -> &[f32] {
        bytemuck::cast_slice(&self.depth[..self.tile.len()])
    }

    /// The greatest and the least depth in it.
    pub fn depth_range(&self) -> [f32; 2] {
        // Positive floats sort as their bits do; taking one off turns empty samples into the largest.
        let bits = self.flat_depth().iter().map(|depth| depth.to_bits());
        let (least, most) =
            bits.fold((u32::MAX, 0), |(least, most), bits| (least.min(bits.wrapping_sub(1)), most.max(bits)));
        [most, least].map(f32::from_bits)
    }

    /// The depth and the number of the surface at a sample, if there is one.
    pub fn at(&self, sample: IVec2) -> Option<(f32, u32)> {
        let Rect { min, max } = self.tile.rect;
        let inside = sample.cmpge(min).all() && sample.cmplt(max).all();
        let (block, lane) = (inside.then(|| self.tile.block(sample.x, sample.y))?, sample.x as usize % LANES);
        Some((self.depth[block].0[lane], self.ids[block].0[lane])).filter(|(depth, _)| *depth > 0.0)
    }
}

/// Rows of the visibility buffer that one thread draws.
pub struct Band<'a> {
    pub tile: Tile,
    pub depth: &'a mut [Block],
    pub ids: &'a mut [WordBlock],
}
