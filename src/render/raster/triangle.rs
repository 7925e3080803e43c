//! Finds the samples inside a triangle, with edge functions.

use std::ops::Range;

use super::project::{Corner, ONE, SUBSAMPLE_BITS};
use super::samples::Window;
use super::sink::{Sink, Tag};
use crate::render::lanes::*;

#[derive(Clone, Copy)]
pub struct Facing {
    pub cull: bool,
    pub mirrored: bool,
}

/// Twice the area of the triangle from an edge to a sample: linear, and positive inside.
///
/// Over the whole triangle's, it is also the barycentric weight of the corner opposite the edge.
#[derive(Clone, Copy)]
struct Edge {
    /// The value at the first sample to be scanned.
    value: i64,
    per_column: i64,
    per_row: i64,
}

impl Edge {
    #[inline(always)]
    fn new(from: Corner, to: Corner, column: i32, row: i32) -> Self {
        let (per_x, per_y) = (i64::from(from.y - to.y), i64::from(to.x - from.x));
        // The top-left rule: a sample exactly on an edge belongs to the triangle only if that is a
        // left edge or a level top edge. Of two neighbours, exactly one gets it.
        let is_top_left = (per_x > 0) | ((per_x == 0) & (per_y > 0));
        let value = per_x * i64::from(column * ONE - from.x) + per_y * i64::from(row * ONE - from.y);
        Self {
            value: value - i64::from(!is_top_left),
            per_column: per_x << SUBSAMPLE_BITS,
            per_row: per_y << SUBSAMPLE_BITS,
        }
    }
}

/// A triangle that is ready to be scanned.
struct Setup {
    edges: [Edge; 3],
    /// Closeness is `base` plus each of the last two edges' values times its slope.
    base: f32,
    slopes: [f32; 2],
    /// Starts on a block.
    columns: Range<i32>,
    rows: Range<i32>,
    tag: Tag,
}

/// Sends a triangle's samples to `sink`. Returns whether this window is the one to count it as drawn.
#[inline(always)]
pub fn scan<S: Simd>(
    simd: S,
    [a, b, c]: [Corner; 3],
    facing: Facing,
    id: u32,
    window: &Window,
    sink: &mut impl Sink,
) -> bool {
    // Rows run downwards, so what looks counter-clockwise has a negative area.
    let area = i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(b.y - a.y) * i64::from(c.x - a.x);
    let front = (area < 0) != facing.mirrored;
    if area == 0 || (facing.cull && !front) {
        return false;
    }
    let (b, c) = if area < 0 { (c, b) } else { (b, c) };

    let next_sample = |fixed: i32| (fixed + ONE - 1) >> SUBSAMPLE_BITS;
    let (left, right) = (next_sample(a.x.min(b.x).min(c.x)), next_sample(a.x.max(b.x).max(c.x)));
    let (top, bottom) = (next_sample(a.y.min(b.y).min(c.y)), next_sample(a.y.max(b.y).max(c.y)));
    let rect = window.rect;
    let columns = left.max(rect.min.x) & !(LANES as i32 - 1)..right.min(rect.max.x);
    let rows = top.max(rect.min.y)..bottom.min(rect.max.y);
    if columns.is_empty() || rows.is_empty() {
        return false;
    }

    let (x, y, per_area) = (columns.start, rows.start, (area.abs() as f32).recip());
    let setup = Setup {
        edges: [Edge::new(b, c, x, y), Edge::new(c, a, x, y), Edge::new(a, b, x, y)],
        base: a.closeness,
        slopes: [(b.closeness - a.closeness) * per_area, (c.closeness - a.closeness) * per_area],
        columns,
        rows,
        tag: Tag { id, front },
    };
    // Within these sizes, edge values fit 32 bits.
    if right - left <= 24 && bottom - top <= 192 {
        scan_box(simd, &setup, window, sink);
    } else {
        scan_spans(simd, &setup, window, sink);
    }
    window.is_first || top >= rect.min.y
}

/// For small triangles: tests every block of the bounding box.
#[inline(always)]
fn scan_box<S: Simd>(simd: S, setup: &Setup, window: &Window, sink: &mut impl Sink) {
    let lanes = Ints::from_fn(simd, |lane| lane as i32);
    let (mut tops, mut down, mut across) = ([lanes; 3], [lanes; 3], [lanes; 3]);
    for (number, edge) in setup.edges.iter().enumerate() {
        let per_column = Ints::splat(simd, edge.per_column as i32);
        tops[number] = per_column * lanes + edge.value as i32;
        down[number] = Ints::splat(simd, edge.per_row as i32);
        across[number] = per_column << LANES.ilog2();
    }
    let (mut x, mut top_block) = (setup.columns.start, window.block(setup.columns.start, setup.rows.start));
    loop {
        let ([mut a, mut b, mut c], mut block) = (tops, top_block);
        for _ in setup.rows.clone() {
            let closeness =
                b.to_float::<Floats<S>>() * setup.slopes[0] + c.to_float::<Floats<S>>() * setup.slopes[1];
            sink.put(block, (a | b | c).simd_gt(-1), closeness + setup.base, setup.tag);
            (a, b, c, block) = (a + down[0], b + down[1], c + down[2], block + window.stride);
        }
        (x, top_block) = (x + LANES as i32, top_block + 1);
        if x >= setup.columns.end {
            break;
        }
        tops = [tops[0] + across[0], tops[1] + across[1], tops[2] + across[2]];
    }
}

/// For large or long ones: solves each edge function for the ends of each row.
///
/// Edge values are whole numbers below 2^50, so `f64` holds them, and adding a half keeps every
/// crossing clear of a sample: the result is exactly that of testing each one.
#[inline(never)]
#[simd]
fn scan_spans<S: Simd>(simd: S, setup: &Setup, window: &Window, sink: &mut impl Sink) {
    /// The column where an edge is crossed, in the first row and for each further one.
    type Crossing = (f64, f64);
    let width = setup.columns.len() as f64;
    // A level edge bounds only the rows, which the box has done.
    let (mut lefts, mut rights): ([Crossing; 3], [Crossing; 3]) = ([(0.0, 0.0); 3], [(width, 0.0); 3]);
    for (number, edge) in setup.edges.iter().enumerate().filter(|(_, edge)| edge.per_column != 0) {
        let columns_a_unit = -(edge.per_column as f64).recip();
        let side = if edge.per_column > 0 { &mut lefts } else { &mut rights };
        side[number] = ((edge.value as f64 + 0.5) * columns_a_unit, edge.per_row as f64 * columns_a_unit);
    }
    let [_, b, c] = setup.edges;
    let blend = |of_b: i64, of_c: i64| {
        of_b as f64 * f64::from(setup.slopes[0]) + of_c as f64 * f64::from(setup.slopes[1])
    };
    let per_column = blend(b.per_column, c.per_column);

    for (row, y) in setup.rows.clone().enumerate() {
        let (mut start, mut end) = (0.0, width);
        for number in 0..3 {
            let (left, right) = (
                lefts[number].0 + lefts[number].1 * row as f64,
                rights[number].0 + rights[number].1 * row as f64,
            );
            (start, end) = (if left > start { left } else { start }, if right < end { right } else { end });
        }
        let (start, end) = (start.ceil(), end.ceil());
        if start >= end {
            continue;
        }
        let row = row as i64;
        let at_start = f64::from(setup.base)
            + blend(b.value + b.per_row * row, c.value + c.per_row * row)
            + per_column * start;
        let (length, start, end) = ((end - start) as f32, start as usize, end as usize);
        let first_block = window.block(setup.columns.start, y);
        let mut offsets = ramp(simd, -((start % LANES) as f32));
        for block in first_block + start / LANES..first_block + end.div_ceil(LANES) {
            let inside = offsets.simd_ge(0.0) & offsets.simd_lt(length);
            sink.put(block, inside, offsets * per_column as f32 + at_start as f32, setup.tag);
            offsets += LANES as f32;
        }
    }
}
