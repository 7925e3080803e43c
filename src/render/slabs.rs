//! Cuts a large frame into slabs of rows, each rasterized and shaded while it is in the cache. The
//! visibility buffer then stays small whatever the picture's size. A terminal's frame is one slab.

use glam::IVec2;

use super::View;
use super::lanes::LANES;
use super::raster::draws::Brief;
use super::raster::samples::{Rect, Window};

/// Smaller slabs gain nothing more, and the threads meet twice for each.
const SAMPLES_A_THREAD: usize = 1 << 18;

pub struct Slabs {
    /// Of pixels, in each.
    pub rows: usize,
    /// The most that the buffer has to hold, wherever the camera goes.
    pub most_blocks: usize,
    whole: Window,
    aa: usize,
    reach: usize,
}

impl Slabs {
    /// For a frame that shows something only in `used`, and whose shading looks `reach` around.
    pub fn new(brief: &Brief, used: Rect, reach: IVec2) -> Self {
        let (size, aa) = (brief.lens.size, brief.aa);
        let window = |rect: Rect| {
            // Whole blocks of whole pixels, and an empty margin that parts each row from the next.
            let rect = rect.aligned(size, IVec2::new((LANES * aa) as i32, aa as i32));
            let stride = ((rect.max.x - rect.min.x + reach.x) as usize).div_ceil(LANES);
            Window { rect, stride, is_first: true }
        };
        let (screen, reach) = (window(Rect::of_size(size)), (reach.y as usize).next_multiple_of(aa));
        let for_the_cache = rayon::current_num_threads() * SAMPLES_A_THREAD / (screen.stride * LANES);
        // The depth view is stretched over all that shows, so it has to see all of it first.
        let wanted =
            if brief.settings.view == View::Depth { usize::MAX } else { for_the_cache.max(4 * reach) };
        let height = size.y as usize / aa;
        let rows = height.div_ceil((size.y as usize).div_ceil(wanted));
        let most_blocks = (rows * aa + 2 * reach).min(size.y as usize) * screen.stride;
        Self { rows, most_blocks, whole: window(used), aa, reach }
    }

    /// The samples that shading a slab reads.
    pub fn window(&self, slab: usize) -> Window {
        let (top, height, reach) =
            ((slab * self.rows * self.aa) as i32, (self.rows * self.aa) as i32, self.reach as i32);
        self.whole.band(top - reach..top + height + reach)
    }
}
