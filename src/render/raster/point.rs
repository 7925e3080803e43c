//! Finds the samples that a point covers.

use super::line;
use super::sink::{Sink, Tag};
use super::tile::Tile;
use crate::render::geometry::project::{ONE, SUBSAMPLE_BITS, ScreenVertex};
use crate::render::geometry::stroke_width::StrokeWidth;
use crate::render::simd::*;

/// A round point, or the nearest sample if it is smaller than one.
#[inline(always)]
pub fn scan<S: Simd>(
    simd: S,
    at: ScreenVertex,
    width: &StrokeWidth,
    id: u32,
    tile: &Tile,
    sink: &mut impl Sink,
) {
    let natural = width.radius_at_unit_w * if width.orthographic { 1.0 } else { at.depth };
    if natural > 0.72 || width.radius > 0.0 {
        return line::scan(
            simd,
            [at, at],
            &StrokeWidth { radius: natural.min(width.most).max(width.radius), ..*width },
            id,
            tile,
            sink,
        );
    }
    let (x, y, rect) = ((at.x + ONE / 2) >> SUBSAMPLE_BITS, (at.y + ONE / 2) >> SUBSAMPLE_BITS, tile.rect);
    if (rect.min.x..rect.max.x).contains(&x) && tile.rows().contains(&y) {
        let lane = i32x8::from_fn(simd, |lane| lane as i32).simd_eq(x % LANES as i32);
        sink.put(tile.block(x, y), lane, f32x8::splat(simd, at.depth), Tag { id, front: true });
    }
}
