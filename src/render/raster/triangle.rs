//! Finds the samples inside small triangles, by testing each against the three edge functions.

use super::edge::{edge_function, edge_gradient, is_back_facing, is_top_left, signed_area};
use super::sink::{Sink, Tag};
use super::tile::Tile;
use crate::render::geometry::draws::{Draw, Face};
use crate::render::geometry::project::{ONE, Projected, SUBSAMPLE_BITS, next_sample};
use crate::render::simd::*;

/// Within a box of this size, edge functions fit 32 bits and testing every block is quickest.
const MOST_COLUMNS: i32 = 24;
const MOST_ROWS: i32 = 192;

/// One edge of each of eight triangles.
#[derive(Clone, Copy)]
struct Edges<S: Simd> {
    /// At the first sample of the box.
    value: i32x8<S>,
    per_column: i32x8<S>,
    per_row: i32x8<S>,
}

#[derive(Clone, Copy)]
struct CornerLanes<S: Simd> {
    x: i32x8<S>,
    y: i32x8<S>,
    depth: f32x8<S>,
}

impl<S: Simd> CornerLanes<S> {
    #[inline(always)]
    fn gather(simd: S, projected: &Projected, numbers: [u8; LANES]) -> Self {
        Self {
            x: i32x8::from_fn(simd, |lane| projected.corner(numbers[lane]).x),
            y: i32x8::from_fn(simd, |lane| projected.corner(numbers[lane]).y),
            depth: f32x8::from_fn(simd, |lane| projected.corner(numbers[lane]).depth),
        }
    }

    #[inline(always)]
    fn point(self) -> [i32x8<S>; 2] {
        [self.x, self.y]
    }

    /// The edge to `to`, at the sample (`column`, `row`). `winding_sign` is -1 for a counter-clockwise
    /// triangle and 0 otherwise; it negates the function, so that the inside is positive for either.
    #[inline(always)]
    fn edges(self, to: Self, winding_sign: i32x8<S>, column: i32x8<S>, row: i32x8<S>) -> Edges<S> {
        let [per_x, per_y] = edge_gradient(self.point(), to.point());
        let gradient = [(per_x ^ winding_sign) - winding_sign, (per_y ^ winding_sign) - winding_sign];
        let value = edge_function(self.point(), gradient, [column << SUBSAMPLE_BITS, row << SUBSAMPLE_BITS]);
        // Taking 1 off an edge that does not own its samples turns the test "≥ 0" into "> 0".
        let bias = !is_top_left(gradient).to_vector();
        Edges { value: value + bias, per_column: gradient[0] * ONE, per_row: gradient[1] * ONE }
    }
}

/// Eight triangles, set up together.
pub struct TriangleSetup<S: Simd> {
    /// Bits for the triangles that [`TriangleSetup::scan`] is to draw, and for those too large for it.
    pub small: u64,
    pub large: u64,
    /// How many of the small ones this tile counts as drawn.
    pub counted: usize,
    front: u64,
    edges: [Edges<S>; 3],
    /// Depth is `base` plus each of the last two edges' values times its slope: the interpolation
    /// by barycentrics, with the division by the area done once for the triangle.
    base: f32x8<S>,
    slopes: [f32x8<S>; 2],
    first_block: i32x8<S>,
    blocks: i32x8<S>,
    rows: i32x8<S>,
}

impl<S: Simd> TriangleSetup<S> {
    /// Of the first `count` triangles, whose corners have these `numbers`.
    #[inline(always)]
    pub fn new(
        simd: S,
        projected: &Projected,
        numbers: [[u8; LANES]; 3],
        count: usize,
        draw: &Draw,
        tile: &Tile,
    ) -> Self {
        let a = CornerLanes::gather(simd, projected, numbers[0]);
        let (b, c) = (
            CornerLanes::gather(simd, projected, numbers[1]),
            CornerLanes::gather(simd, projected, numbers[2]),
        );
        let (left, right) = (next_sample(a.x.min(b.x).min(c.x)), next_sample(a.x.max(b.x).max(c.x)));
        let (top, bottom) = (next_sample(a.y.min(b.y).min(c.y)), next_sample(a.y.max(b.y).max(c.y)));
        let is_large = (right - left).simd_gt(MOST_COLUMNS) | (bottom - top).simd_gt(MOST_ROWS);

        let area = signed_area(a.point(), b.point(), c.point());
        let is_clockwise = is_back_facing(area);
        let winding_sign = !is_clockwise.to_vector();
        let front = is_clockwise.to_bitmask() ^ if draw.mirrored { 0 } else { u64::MAX };
        let kept = match draw.cull {
            None => u64::MAX,
            Some(Face::Back) => front,
            Some(Face::Front) => !front,
        };
        let real = (1 << count) - 1;
        let shown = real & kept & !(is_large | area.simd_eq(0)).to_bitmask();

        let rect = tile.rect;
        let (left, right) = (left.max(rect.min.x), right.min(rect.max.x));
        let first_row = top.max(rect.min.y);
        let rows = bottom.min(rect.max.y) - first_row;
        let mut edges = [
            b.edges(c, winding_sign, left, first_row),
            c.edges(a, winding_sign, left, first_row),
            a.edges(b, winding_sign, left, first_row),
        ];
        // In a dense mesh most boxes hold one sample, and most of those samples are outside.
        let misses =
            (right - left + rows).simd_eq(2) & (edges[0].value | edges[1].value | edges[2].value).simd_lt(0);
        let lane = left & (LANES as i32 - 1);
        for edge in &mut edges {
            edge.value -= edge.per_column * lane;
        }

        let per_area = area.abs().to_float::<f32x8<S>>().recip();
        let starts_here = if tile.is_first { u64::MAX } else { top.simd_ge(rect.min.y).to_bitmask() };
        Self {
            small: shown & !misses.to_bitmask(),
            large: real & is_large.to_bitmask(),
            counted: (shown & starts_here).count_ones() as usize,
            front,
            edges,
            base: a.depth,
            slopes: [(b.depth - a.depth) * per_area, (c.depth - a.depth) * per_area],
            first_block: (first_row - rect.min.y) * tile.stride as i32
                + ((left - rect.min.x) >> LANES.ilog2()),
            blocks: (right - left + lane + (LANES as i32 - 1)) >> LANES.ilog2(),
            rows,
        }
    }

    /// Tests every block in the box of one of the `small` triangles.
    #[inline(always)]
    pub fn scan(&self, which: usize, id: u32, tile: &Tile, sink: &mut impl Sink) {
        let (simd, which) = (self.rows.simd, which % LANES);
        let lanes = i32x8::from_fn(simd, |lane| lane as i32);
        let (mut tops, mut down, mut across) = ([lanes; 3], [lanes; 3], [lanes; 3]);
        for (number, edge) in self.edges.iter().enumerate() {
            let per_column = i32x8::splat(simd, edge.per_column[which]);
            tops[number] = per_column * lanes + edge.value[which];
            down[number] = i32x8::splat(simd, edge.per_row[which]);
            across[number] = per_column << LANES.ilog2();
        }
        let (base, slopes) = (self.base[which], [self.slopes[0][which], self.slopes[1][which]]);
        let (tag, first) =
            (Tag { id, front: self.front >> which & 1 != 0 }, self.first_block[which] as usize);

        for mut block in first..first + self.blocks[which] as usize {
            let [mut a, mut b, mut c] = tops;
            for _ in 0..self.rows[which] {
                let depth =
                    b.to_float::<f32x8<S>>() * slopes[0] + c.to_float::<f32x8<S>>() * slopes[1] + base;
                sink.put(block, (a | b | c).simd_gt(-1), depth, tag);
                (a, b, c, block) = (a + down[0], b + down[1], c + down[2], block + tile.stride);
            }
            tops = [tops[0] + across[0], tops[1] + across[1], tops[2] + across[2]];
        }
    }
}
