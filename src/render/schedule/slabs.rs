//! Cuts a large frame into slabs of rows, each rasterized and shaded while it is in the cache. The
//! visibility buffer then stays small whatever the picture's size. A terminal's frame is one slab.

use std::ops::Range;

use glam::{IVec2, UVec2};

use super::strips;
use crate::render::geometry::rect::Rect;
use crate::render::raster::tile::Tile;
use crate::render::simd::LANES;

/// Smaller slabs gain nothing more, and the threads meet twice for each.
const SAMPLES_A_THREAD: usize = 1 << 18;

pub struct Slab {
    pub pixel_rows: Range<usize>,
    /// The rows of pixels in each of its strips.
    pub strip_rows: usize,
    pub sample_rows: Range<i32>,
    /// The samples that shading it reads.
    pub tile: Tile,
    /// The most that the buffer has to hold, wherever the camera goes.
    pub most_blocks: usize,
}

pub struct Slabs {
    /// The rows of pixels in a slab.
    rows: usize,
    strip_rows: usize,
    height: usize,
    most_blocks: usize,
    whole: Tile,
    aa: usize,
    reach: usize,
}

impl Slabs {
    /// For a frame that shows something only in `used`, and whose shading looks `reach` around.
    /// With `is_whole` there is one slab, for shading that has to see all of the frame first.
    pub fn new(
        size: UVec2,
        (aa, alignment): (usize, usize),
        used: Rect,
        reach: IVec2,
        is_whole: bool,
    ) -> Self {
        let tile = |rect: Rect| {
            // Whole blocks of whole pixels, and an empty margin that parts each row from the next.
            let rect = rect.aligned(size, IVec2::new((LANES * alignment) as i32, alignment as i32));
            let stride = ((rect.max.x - rect.min.x + reach.x) as usize).div_ceil(LANES);
            Tile { rect, stride, is_first: true }
        };
        let screen = tile(Rect::of_size(size));
        let reach = (reach.y as usize).next_multiple_of(alignment);
        let whole = tile(used);
        let samples = rayon::current_num_threads() * SAMPLES_A_THREAD;
        let for_the_cache = samples / (whole.stride.max(screen.stride.div_ceil(4)) * LANES);
        let wanted = if is_whole { usize::MAX } else { for_the_cache.max(4 * reach) };
        let strip_rows = strips::rows(&whole, aa, alignment);
        let height = size.y as usize / aa;
        let rows = height.div_ceil((size.y as usize).div_ceil(wanted)).next_multiple_of(strip_rows);
        // Beyond its share of samples, a slab has its margins, its least height and its rounding.
        let most_rows =
            if is_whole { usize::MAX } else { samples / (screen.stride * LANES) + 6 * reach + 2 * alignment };
        let most_blocks = most_rows.min(screen.rows().len()) * screen.stride;
        Self { rows, strip_rows, height, most_blocks, whole, aa, reach }
    }

    pub fn iter(&self) -> impl Iterator<Item = Slab> {
        (0..self.height).step_by(self.rows).map(|first| {
            let pixel_rows = first..(first + self.rows).min(self.height);
            let [top, bottom] = [pixel_rows.start, pixel_rows.end].map(|row| (row * self.aa) as i32);
            let tile = self.whole.band(top - self.reach as i32..bottom + self.reach as i32);
            Slab {
                pixel_rows,
                strip_rows: self.strip_rows,
                sample_rows: top..bottom,
                tile,
                most_blocks: self.most_blocks,
            }
        })
    }
}
