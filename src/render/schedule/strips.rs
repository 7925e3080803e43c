//! Shares the shading of a slab among threads, in strips of rows whose colours fit a fast cache.

use std::ops::Range;

use super::threads;
use crate::render::raster::tile::Tile;
use crate::render::simd::LANES;

/// About as many samples as have their colours in a fast cache.
pub const STRIP_SAMPLES: usize = 4000;

/// Rows of the picture, and their pixels.
pub type PixelRows<'a> = (Range<usize>, &'a mut [[u8; 4]]);

/// The rows of pixels in a strip of a frame whose samples are `whole`, `aa` along a pixel's side.
/// Strips begin at multiples of `alignment` samples.
///
/// Samples that are shaded together share a texture's probes. So this does not follow the number of
/// threads, or the picture would.
pub fn rows(whole: &Tile, aa: usize, alignment: usize) -> usize {
    const FEWEST_STRIPS: usize = 12;
    let for_the_cache = STRIP_SAMPLES / (whole.blocks_in_row() * LANES * aa).max(1);
    for_the_cache.min(whole.rows().len() / aa / FEWEST_STRIPS).max(1).next_multiple_of(alignment / aa)
}

/// Calls `draw` on each thread with the strips of so many `rows` that fall to it, and adds up what it
/// returns. `pixels` are rows of `width` from `top`, and `tile` holds their samples.
pub fn for_each<Scratch: Default + Send>(
    (pixels, width, top): (&mut [[u8; 4]], usize, usize),
    (tile, rows): (&Tile, usize),
    scratch: &mut Vec<Scratch>,
    draw: impl Fn(&mut Scratch, &mut dyn Iterator<Item = PixelRows>) -> usize + Sync,
) -> usize {
    let team = threads::scratch_for(scratch, tile.rect.area() + pixels.len() / 16);
    let strips = pixels.chunks_mut(rows * width).enumerate().map(|(number, pixels)| {
        let first = top + number * rows;
        (first..first + pixels.len() / width, pixels)
    });
    threads::share(team, strips, |scratch, strips| draw(scratch, strips))
}
