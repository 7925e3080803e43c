//! Finds the samples that a line covers: those within a radius of the segment.

use glam::Vec2;

use super::sink::{Sink, Tag};
use super::tile::Tile;
use crate::render::geometry::project::ScreenVertex;
use crate::render::geometry::stroke_width::StrokeWidth;
use crate::render::simd::*;

/// A line with round ends.
#[inline(always)]
pub fn scan<S: Simd>(
    simd: S,
    ends @ [from, to]: [ScreenVertex; 2],
    width: &StrokeWidth,
    id: u32,
    tile: &Tile,
    sink: &mut impl Sink,
) {
    /// Lifts a line off the surface that it lies in.
    const LIFT: f32 = 1.001;
    let around = width.around(ends);
    let (min, max) = (around.min.max(tile.rect.min), around.max.min(tile.rect.max));
    let (start, run) = (from.position(), to.position() - from.position());
    let (direction, reach) = (run * Vec2::new(width.sample_aspect, 1.0), width.radius / width.sample_aspect);
    let per_length = direction / (direction.length_squared() + 1e-12);

    for y in min.y..max.y {
        let down = y as f32 - start.y;
        let (mut left, mut right) = (min.x, max.x);
        if run.y.abs() > 1.0 {
            // Only the part of a long line that is within the radius of this row matters.
            let (middle, half) =
                (start.x + run.x * down / run.y, (run.x * width.radius / run.y).abs() + reach);
            (left, right) = (left.max((middle - half) as i32), right.min((middle + half) as i32 + 1));
        }
        for x in (left & !(LANES as i32 - 1)..right).step_by(LANES) {
            let across = ramp(simd, x as f32 - start.x) * width.sample_aspect;
            let share = saturate(across * per_length.x + down * per_length.y);
            let (off_x, off_y) = (across - share * direction.x, down - share * direction.y);
            let inside = (off_x * off_x + off_y * off_y).simd_le(width.radius * width.radius);
            let depth = (share * (to.depth - from.depth) + from.depth) * LIFT;
            sink.put(tile.block(x, y), inside, depth, Tag { id, front: true });
        }
    }
}
