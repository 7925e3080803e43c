//! Sorts the ellipses of a band of rows, and blends them from the front.

use std::ops::Range;

use fearless_simd::{f32x4, i32x4};
use glam::Vec2;

use super::project::{COLOR_UNIT, Ellipse, Entry, cutoff};
use crate::render::simd::*;

/// Samples are kept in rows of this height, column by column, so that any 4x4 of them which begins in
/// such a row is one load. Most splats are no larger.
pub const TILE: usize = 4;
/// What lets less than this through is taken as opaque.
const LEAST_TRANSMITTANCE: f32 = 1.0 / 512.0;
const RADIX_BITS: u32 = 11;

/// Orders entries from near to far, by the top 22 bits in which their depths differ.
pub fn sort(entries: &mut Vec<Entry>, spare: &mut Vec<Entry>) {
    // The bits of a positive float sort as it does.
    let range = |(least, most): (u32, u32), entry: &Entry| {
        (least.min(entry.depth.to_bits()), most.max(entry.depth.to_bits()))
    };
    let (least, most) = entries.iter().fold((u32::MAX, 0), range);
    let shift = (most.saturating_sub(least) | 1).ilog2().saturating_sub(2 * RADIX_BITS - 1);
    let digit = |entry: &Entry, pass: usize| {
        ((most - entry.depth.to_bits()) >> shift >> (pass as u32 * RADIX_BITS)) as usize % (1 << RADIX_BITS)
    };
    let mut starts = [[0u32; 1 << RADIX_BITS]; 2];
    for entry in &*entries {
        starts[0][digit(entry, 0)] += 1;
        starts[1][digit(entry, 1)] += 1;
    }
    spare.resize(entries.len(), Entry::default());
    for (pass, starts) in starts.iter_mut().enumerate() {
        starts.iter_mut().fold(0, |before, count| before + std::mem::replace(count, before));
        for entry in &*entries {
            let place = &mut starts[digit(entry, pass)];
            spare[*place as usize] = *entry;
            *place += 1;
        }
        std::mem::swap(entries, spare);
    }
}

/// The planes of an [`Accumulator`].
pub mod plane {
    pub const RED: usize = 0;
    pub const TRANSMITTANCE: usize = 3;
    /// Only splats nearer than this count.
    pub const FAR: usize = 4;
    /// Only splats no nearer than this do.
    pub const NEAR: usize = 5;
    /// The depth at which half of the light has been stopped.
    pub const MEDIAN: usize = 6;
    pub const COUNT: usize = 7;
}

/// What the splats so far come to in a band of rows.
#[derive(Default)]
pub struct Accumulator {
    columns: Range<i32>,
    /// Begins and ends at multiples of [`TILE`].
    rows: Range<i32>,
    /// The values of one plane in one row of tiles.
    stride: usize,
    values: Vec<f32>,
}

impl Accumulator {
    pub fn start(&mut self, columns: Range<i32>, rows: Range<i32>) {
        // The last tile may begin in the last column.
        self.stride = (columns.len() + TILE) * TILE;
        self.columns = columns;
        self.rows = rows.start / TILE as i32 * TILE as i32..(rows.end as usize).next_multiple_of(TILE) as i32;
        self.values.clear();
        self.values.resize(self.rows.len() / TILE * plane::COUNT * self.stride, 0.0);
    }

    /// A plane's values along a row of the screen.
    pub fn row(&mut self, plane: usize, y: i32) -> impl Iterator<Item = &mut f32> {
        let row = (y - self.rows.start) as usize;
        self.values[(row / TILE * plane::COUNT + plane) * self.stride..][..self.stride][row % TILE..]
            .iter_mut()
            .step_by(TILE)
    }

    /// Blends sorted entries. Without `TESTS_DEPTH`, only colour and transmittance are used.
    #[inline(never)]
    #[simd]
    pub fn blend<'a, S: Simd, const TESTS_DEPTH: bool>(
        &mut self,
        simd: S,
        entries: &[Entry],
        ellipse_of: impl Fn(u32) -> &'a Ellipse,
    ) {
        /// Fetching so many ellipses in a loop of its own lets their cache misses overlap.
        const RUN: usize = 32;
        let Some(first) = entries.first() else { return };
        let mut ellipses = [*ellipse_of(first.ellipse); RUN];
        for run in entries.chunks(RUN) {
            ellipses.iter_mut().zip(run).for_each(|(ellipse, entry)| *ellipse = *ellipse_of(entry.ellipse));
            for (ellipse, entry) in ellipses.iter().zip(run) {
                self.blend_one::<S, TESTS_DEPTH>(simd, ellipse, entry.depth);
            }
        }
    }

    #[inline(always)]
    fn blend_one<S: Simd, const TESTS_DEPTH: bool>(&mut self, simd: S, ellipse: &Ellipse, depth: f32) {
        let Ellipse { center, conic: [xx, xy, yy], peak, color, reach } = *ellipse;
        let reach = Vec2::new((reach & 0xffff) as f32, (reach >> 16) as f32) / 8.0;
        let corners = f32x4::load_array(simd, [center.x, center.y, center.x, center.y])
            + f32x4::load_array(simd, [1.0 - reach.x, 1.0 - reach.y, reach.x, reach.y]);
        // Truncation rounds down, as whatever is negative is cut off anyway.
        let [left, top, right, bottom] = corners.to_int::<i32x4<S>>().to_array();
        let (left, right) = (left.max(self.columns.start), right.min(self.columns.end - 1));
        let (top, bottom) = (top.max(self.rows.start) & !(TILE as i32 - 1), bottom.min(self.rows.end - 1));
        let is_large = right - left >= TILE as i32;
        let (stride, least_power) = (self.stride, cutoff(peak));
        let color = [0, 10, 20].map(|shift| (color >> shift & 1023) as f32 * COLOR_UNIT.recip());
        let across = f32x16::from_fn(simd, |lane| (lane / TILE) as f32) - center.x;
        let down = f32x16::from_fn(simd, |lane| (lane % TILE) as f32) - center.y;

        let mut y = top;
        while y <= bottom {
            let planes = &mut self.values[(y - self.rows.start) as usize / TILE * plane::COUNT * stride..]
                [..plane::COUNT * stride];
            let down = down + y as f32;
            let (slope, constant) = (down * xy, (down * down).mul_add(yy, peak));
            let mut x = left;
            while x <= right {
                let at = (x - self.columns.start) as usize * TILE;
                let across = across + x as f32;
                x += TILE as i32;
                let place = |plane: usize| plane * stride + at..plane * stride + at + WIDE;
                let reaching = f32x16::from_slice(simd, &planes[place(plane::TRANSMITTANCE)]);
                let power = across.mul_add(across.mul_add(xx, slope), constant);
                let mut counts = reaching.simd_gt(LEAST_TRANSMITTANCE) & power.simd_ge(least_power);
                if TESTS_DEPTH {
                    counts &= f32x16::from_slice(simd, &planes[place(plane::FAR)]).simd_lt(depth);
                    counts &= f32x16::from_slice(simd, &planes[place(plane::NEAR)]).simd_ge(depth);
                }
                // For a small splat, a branch that is hard to predict costs more than it saves.
                if is_large && counts.all_false() {
                    continue;
                }
                let stopped = counts.select(exp2(power).min(0.99) * reaching, f32x16::splat(simd, 0.0));
                (reaching - stopped).store_slice(&mut planes[place(plane::TRANSMITTANCE)]);
                for (channel, color) in color.into_iter().enumerate() {
                    let sum = &mut planes[place(plane::RED + channel)];
                    stopped.mul_add(color, f32x16::from_slice(simd, sum)).store_slice(sum);
                }
                if TESTS_DEPTH {
                    let median = &mut planes[place(plane::MEDIAN)];
                    let crosses = reaching.simd_ge(0.5) & (reaching - stopped).simd_lt(0.5);
                    crosses
                        .select(f32x16::splat(simd, depth), f32x16::from_slice(simd, median))
                        .store_slice(median);
                }
            }
            y += TILE as i32;
        }
    }
}
