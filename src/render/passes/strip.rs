//! The colours of a few rows of samples, which stay in the cache from shading to pixels.

use crate::render::raster::tile::Tile;
use crate::render::simd::*;

/// Red, green, blue and alpha of a block of samples, in linear light and premultiplied.
pub type ColorBlock = [Block; 4];

#[derive(Default)]
pub struct Strip {
    /// Its stride is that of the visibility buffer.
    pub tile: Tile,
    /// Row by row, with no gap between the rows.
    pub colors: Vec<ColorBlock>,
    /// For each block, a bit for each lane that has its colour already. Empty if none has.
    pub shaded: Vec<u8>,
}

impl Strip {
    /// Makes room for so many samples, so that no later frame has to.
    pub fn reserve(&mut self, samples: usize) {
        self.start(Tile::default());
        self.colors.reserve(samples / LANES);
        self.shaded.reserve(samples / LANES);
    }

    /// Moves to other rows, all transparent.
    pub fn start(&mut self, tile: Tile) {
        self.tile = tile;
        self.shaded.clear();
        self.colors.clear();
        self.colors.resize(tile.rows().len() * tile.blocks_in_row(), ColorBlock::default());
    }

    /// The tile that numbers blocks as `colors` does.
    pub fn dense_tile(&self) -> Tile {
        Tile { stride: self.tile.blocks_in_row(), ..self.tile }
    }
}

#[inline(always)]
pub fn put_colors<S: Simd>(colors: &mut ColorBlock, inside: mask32x8<S>, new: [f32x8<S>; 4]) {
    let is_whole = inside.all_true();
    for (held, new) in colors.iter_mut().zip(new) {
        held.store(if is_whole { new } else { only(!inside, held.load(new.simd)) + only(inside, new) });
    }
}

/// The channels of two blocks side by side, or of one twice.
#[inline(always)]
pub fn load_blocks<S: Simd>(simd: S, pair: &[ColorBlock]) -> [f32x16<S>; 4] {
    let mut channels = [f32x16::splat(simd, 0.0); 4];
    for (number, channel) in channels.iter_mut().enumerate() {
        *channel = pair[0][number].load(simd).combine(pair[pair.len() - 1][number].load(simd));
    }
    channels
}

#[inline(always)]
pub fn store_blocks<S: Simd>(pair: &mut [ColorBlock], channels: [f32x16<S>; 4]) {
    for (colors, new) in pair.iter_mut().zip(split_channels(channels)) {
        for (held, new) in colors.iter_mut().zip(new) {
            held.store(new);
        }
    }
}
