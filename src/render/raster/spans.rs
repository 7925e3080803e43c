//! Finds the samples inside large or long triangles, by solving the edge functions for the ends of
//! each row.
//!
//! Edge values are whole numbers below 2^50, so `f64` holds them, and an offset of a half keeps
//! every crossing clear of a sample: the result is exactly that of testing each one.

use fearless_simd::f64x8;

use super::barycentric::{barycentrics, interpolate};
use super::edge::{edge_function, edge_gradient, is_back_facing, signed_area};
use super::sink::{Sink, Tag};
use super::tile::Tile;
use crate::render::geometry::draws::{Draw, Face};
use crate::render::geometry::project::{ONE, ScreenVertex};
use crate::render::simd::*;

/// An edge function, positive inside.
#[derive(Clone, Copy)]
struct Edge {
    /// At the first sample of the box.
    value: f64,
    per_column: f64,
    per_row: f64,
}

impl Edge {
    #[inline(always)]
    fn new(from: ScreenVertex, to: ScreenVertex, column: i32, row: i32) -> Self {
        let gradient @ [per_x, per_y] = edge_gradient(point(from), point(to));
        let value = edge_function(point(from), gradient, [f64::from(column * ONE), f64::from(row * ONE)]);
        Self { value, per_column: per_x * f64::from(ONE), per_row: per_y * f64::from(ONE) }
    }

    /// The column where it is crossed in the first row, and what each further row adds. The half
    /// moves it left, which is the top-left rule: a left edge gets its samples and a right one not.
    #[inline(always)]
    fn crossing(&self) -> (f64, f64) {
        let columns_a_unit = -self.per_column.recip();
        ((self.value + 0.5f64.copysign(self.per_column)) * columns_a_unit, self.per_row * columns_a_unit)
    }
}

#[inline(always)]
fn point(vertex: ScreenVertex) -> [f64; 2] {
    [vertex.x.into(), vertex.y.into()]
}

#[inline(always)]
fn narrow<S: Simd>(values: f64x8<S>) -> f32x8<S> {
    let (low, high) = values.split();
    low.narrow(high)
}

/// Sends a triangle's samples to `sink`. Returns whether this tile counts it as drawn.
#[inline(never)]
#[simd]
pub fn scan<S: Simd>(
    simd: S,
    corners: [ScreenVertex; 3],
    draw: &Draw,
    id: u32,
    tile: &Tile,
    sink: &mut impl Sink,
) -> bool {
    let [a, b, c] = corners;
    let area = signed_area(point(a), point(b), point(c));
    let tag = Tag { id, front: is_back_facing(area) == draw.mirrored };
    if area == 0.0 || draw.cull == Some(if tag.front { Face::Front } else { Face::Back }) {
        return false;
    }
    let (b, c) = if area < 0.0 { (c, b) } else { (b, c) };

    // The box leaves out a level bottom edge and takes in a level top one.
    let next_sample = |fixed: i32| (fixed + ONE - 1).div_euclid(ONE);
    let rect = tile.rect;
    let left = next_sample(a.x.min(b.x).min(c.x)).max(rect.min.x) & !(LANES as i32 - 1);
    let width = f64::from(next_sample(a.x.max(b.x).max(c.x)).min(rect.max.x) - left);
    let top = next_sample(a.y.min(b.y).min(c.y));
    let rows = top.max(rect.min.y)..next_sample(a.y.max(b.y).max(c.y)).min(rect.max.y);
    if width <= 0.0 || rows.is_empty() {
        return false;
    }

    let edges = [Edge::new(b, c, left, top), Edge::new(c, a, left, top), Edge::new(a, b, left, top)];
    let (mut lefts, mut rights) = ([(0.0, 0.0); 3], [(width, 0.0); 3]);
    for (number, edge) in edges.iter().enumerate().filter(|(_, edge)| edge.per_column != 0.0) {
        (if edge.per_column > 0.0 { &mut lefts } else { &mut rights })[number] = edge.crossing();
    }
    // Depth is a plane. Blending how much the corners exceed the first gives each of its terms.
    let per_area = area.abs().recip();
    let excess = [0.0, f64::from(b.depth - a.depth), f64::from(c.depth - a.depth)];
    let blend = |term: fn(&Edge) -> f64| {
        interpolate(excess, barycentrics([term(&edges[1]), term(&edges[2])], per_area))
    };
    let (per_column, per_row) = (blend(|edge| edge.per_column), blend(|edge| edge.per_row));
    let at_corner = f64::from(a.depth) + blend(|edge| edge.value);

    // Most rows of a sliver are empty, so the ends of eight are found at once.
    for first_row in rows.clone().step_by(LANES) {
        let row = f64x8::from_fn(simd, |lane| lane as f64) + f64::from(first_row - top);
        let (mut start, mut end) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, width));
        for (left, right) in lefts.iter().zip(&rights) {
            (start, end) = (start.max(row * left.1 + left.0), end.min(row * right.1 + right.0));
        }
        let (start, end) = (start.ceil(), end.ceil());
        let filled = (start.simd_lt(end) & row.simd_lt(f64::from(rows.end - top))).to_bitmask();
        let at_start = narrow(row * per_row + at_corner + start * per_column);
        let (lengths, start, end) = (narrow(end - start), narrow(start), narrow(end));
        let (start, end) = (start.to_int::<i32x8<S>>(), end.to_int::<i32x8<S>>());
        let (leads, first_blocks) =
            ((start & (LANES as i32 - 1)).to_float::<f32x8<S>>(), start >> LANES.ilog2());
        let blocks = ((end + (LANES as i32 - 1)) >> LANES.ilog2()) - first_blocks;

        for lane in set_bits(filled).map(|lane| lane % LANES) {
            let (first_block, length) =
                (tile.block(left, first_row + lane as i32) + first_blocks[lane] as usize, lengths[lane]);
            let mut offsets = ramp(simd, -leads[lane]);
            for block in first_block..first_block + blocks[lane] as usize {
                let inside = offsets.simd_ge(0.0) & offsets.simd_lt(length);
                sink.put(block, inside, offsets * per_column as f32 + at_start[lane], tag);
                offsets += LANES as f32;
            }
        }
    }
    tile.is_first || top >= rect.min.y
}
