//! Finds the samples inside small triangles, with edge functions.
//!
//! An edge function is twice the area of the triangle from an edge to a sample. It is linear, so a
//! step of one sample adds a constant, and a sample is inside when all three are positive. Over the
//! whole triangle's area, each is also the barycentric weight of the opposite corner.

use super::project::{ONE, Projected, SUBSAMPLE_BITS, next_sample};
use super::samples::Window;
use super::sink::{Sink, Tag};
use crate::render::lanes::*;

/// Within a box of this size, edge functions fit 32 bits and testing every block is quickest.
const MOST_COLUMNS: i32 = 24;
const MOST_ROWS: i32 = 192;

#[derive(Clone, Copy)]
pub struct Facing {
    pub cull: bool,
    pub mirrored: bool,
}

/// One edge of each of eight triangles.
#[derive(Clone, Copy)]
struct Edges<S: Simd> {
    /// At the first sample of the box.
    value: Ints<S>,
    per_column: Ints<S>,
    per_row: Ints<S>,
}

#[derive(Clone, Copy)]
struct Corners<S: Simd> {
    x: Ints<S>,
    y: Ints<S>,
    closeness: Floats<S>,
}

impl<S: Simd> Corners<S> {
    #[inline(always)]
    fn gather(simd: S, projected: &Projected, numbers: [u8; LANES]) -> Self {
        Self {
            x: Ints::from_fn(simd, |lane| projected.corner(numbers[lane]).x),
            y: Ints::from_fn(simd, |lane| projected.corner(numbers[lane]).y),
            closeness: Floats::from_fn(simd, |lane| projected.corner(numbers[lane]).closeness),
        }
    }

    /// The edge to `to`, at the sample (`column`, `row`). `turn` is -1 where the winding is to be
    /// reversed, so that the inside is positive for either.
    #[inline(always)]
    fn edges(self, to: Self, turn: Ints<S>, column: Ints<S>, row: Ints<S>) -> Edges<S> {
        let (per_x, per_y) = (((self.y - to.y) ^ turn) - turn, ((to.x - self.x) ^ turn) - turn);
        let value =
            per_x * ((column << SUBSAMPLE_BITS) - self.x) + per_y * ((row << SUBSAMPLE_BITS) - self.y);
        // The top-left rule: a sample exactly on an edge belongs to the triangle only if that is a
        // left edge or a level top edge. Of two neighbours, exactly one gets it.
        let is_top_left = per_x.simd_gt(0) | (per_x.simd_eq(0) & per_y.simd_gt(0));
        Edges { value: value + !is_top_left.to_vector(), per_column: per_x * ONE, per_row: per_y * ONE }
    }
}

/// Eight triangles, set up together.
pub struct Setup<S: Simd> {
    /// Bits for the triangles that [`Setup::scan`] is to draw, and for those too large for it.
    pub small: u64,
    pub large: u64,
    /// How many of the small ones this window counts as drawn.
    pub counted: usize,
    front: u64,
    edges: [Edges<S>; 3],
    /// Closeness is `base` plus each of the last two edges' values times its slope.
    base: Floats<S>,
    slopes: [Floats<S>; 2],
    first_block: Ints<S>,
    blocks: Ints<S>,
    rows: Ints<S>,
}

impl<S: Simd> Setup<S> {
    /// Of the first `count` triangles, whose corners have these `numbers`.
    #[inline(always)]
    pub fn new(
        simd: S,
        projected: &Projected,
        numbers: [[u8; LANES]; 3],
        count: usize,
        facing: Facing,
        window: &Window,
    ) -> Self {
        let a = Corners::gather(simd, projected, numbers[0]);
        let (b, c) =
            (Corners::gather(simd, projected, numbers[1]), Corners::gather(simd, projected, numbers[2]));
        let (left, right) = (next_sample(a.x.min(b.x).min(c.x)), next_sample(a.x.max(b.x).max(c.x)));
        let (top, bottom) = (next_sample(a.y.min(b.y).min(c.y)), next_sample(a.y.max(b.y).max(c.y)));
        let is_large = (right - left).simd_gt(MOST_COLUMNS) | (bottom - top).simd_gt(MOST_ROWS);

        // Rows run downwards, so what looks counter-clockwise has a negative area.
        let area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        let turn = area >> 31;
        let front = area.simd_lt(0).to_bitmask() ^ if facing.mirrored { u64::MAX } else { 0 };
        let real = (1 << count) - 1;
        let shown =
            real & !(is_large | area.simd_eq(0)).to_bitmask() & if facing.cull { front } else { u64::MAX };

        let rect = window.rect;
        let (left, first_row) = (left.max(rect.min.x), top.max(rect.min.y));
        let (right, rows) = (right.min(rect.max.x), bottom.min(rect.max.y) - first_row);
        let mut edges = [
            b.edges(c, turn, left, first_row),
            c.edges(a, turn, left, first_row),
            a.edges(b, turn, left, first_row),
        ];
        // In a dense mesh most boxes hold one sample, and most of those samples are outside.
        let misses =
            (right - left + rows).simd_eq(2) & (edges[0].value | edges[1].value | edges[2].value).simd_lt(0);
        let lane = left & (LANES as i32 - 1);
        for edge in &mut edges {
            edge.value -= edge.per_column * lane;
        }

        let per_area = area.abs().to_float::<Floats<S>>().recip();
        let starts_here = if window.is_first { u64::MAX } else { top.simd_ge(rect.min.y).to_bitmask() };
        Self {
            small: shown & !misses.to_bitmask(),
            large: real & is_large.to_bitmask(),
            counted: (shown & starts_here).count_ones() as usize,
            front,
            edges,
            base: a.closeness,
            slopes: [(b.closeness - a.closeness) * per_area, (c.closeness - a.closeness) * per_area],
            first_block: (first_row - rect.min.y) * window.stride as i32
                + ((left - rect.min.x) >> LANES.ilog2()),
            blocks: (right - left + lane + (LANES as i32 - 1)) >> LANES.ilog2(),
            rows,
        }
    }

    /// Tests every block in the box of one of the `small` triangles.
    #[inline(always)]
    pub fn scan(&self, which: usize, id: u32, window: &Window, sink: &mut impl Sink) {
        let (simd, which) = (self.rows.simd, which % LANES);
        let lanes = Ints::from_fn(simd, |lane| lane as i32);
        let (mut tops, mut down, mut across) = ([lanes; 3], [lanes; 3], [lanes; 3]);
        for (number, edge) in self.edges.iter().enumerate() {
            let per_column = Ints::splat(simd, edge.per_column[which]);
            tops[number] = per_column * lanes + edge.value[which];
            down[number] = Ints::splat(simd, edge.per_row[which]);
            across[number] = per_column << LANES.ilog2();
        }
        let (base, slopes) = (self.base[which], [self.slopes[0][which], self.slopes[1][which]]);
        let (tag, first) =
            (Tag { id, front: self.front >> which & 1 != 0 }, self.first_block[which] as usize);

        for mut block in first..first + self.blocks[which] as usize {
            let [mut a, mut b, mut c] = tops;
            for _ in 0..self.rows[which] {
                let closeness =
                    b.to_float::<Floats<S>>() * slopes[0] + c.to_float::<Floats<S>>() * slopes[1] + base;
                sink.put(block, (a | b | c).simd_gt(-1), closeness, tag);
                (a, b, c, block) = (a + down[0], b + down[1], c + down[2], block + window.stride);
            }
            tops = [tops[0] + across[0], tops[1] + across[1], tops[2] + across[2]];
        }
    }
}
