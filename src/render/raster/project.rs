//! Projects a cluster's vertices to fixed point, and finds the triangles that can cover a sample.

use super::clip::{Frustum, GUARD};
use super::draws::Draw;
use super::samples::Window;
use crate::render::lanes::*;
use crate::render::prepare::clusters::CLUSTER;

/// Screen coordinates are whole numbers of 1/256 sample, so the tests for coverage are exact.
pub const SUBSAMPLE_BITS: u32 = 8;
pub const ONE: i32 = 1 << SUBSAMPLE_BITS;

/// A vertex on the screen.
#[derive(Clone, Copy, Default)]
pub struct Corner {
    pub x: i32,
    pub y: i32,
    pub closeness: f32,
}

/// The vertices of one cluster. There is room for any byte as an index, so none needs a check.
#[repr(align(32))]
pub struct Projected {
    x: [i32; 256],
    y: [i32; 256],
    closeness: [f32; 256],
    /// The first column and the first row of the window at or past each vertex, in 15 bits each.
    /// The sign bit says that the vertex has to be clipped away.
    cells: [i32; 256],
}

impl Default for Projected {
    fn default() -> Self {
        Self { x: [0; 256], y: [0; 256], closeness: [0.0; 256], cells: [0; 256] }
    }
}

#[inline(always)]
pub fn to_clip_space<S: Simd>(positions: Vectors<S>, frustum: &Frustum) -> [Floats<S>; 4] {
    let [x, y, z, w] = frustum.rows;
    [positions.apply(x), positions.apply(y), positions.apply(z), positions.apply(w)]
}

/// The perspective division. Returns x and y in fixed point, but still as floats, and closeness.
#[inline(always)]
pub fn divide<S: Simd>([x, y, z, w]: [Floats<S>; 4]) -> [Floats<S>; 3] {
    let inverse = w.recip();
    let scale = inverse * ONE as f32;
    [(x * scale).round_ties_even(), (y * scale).round_ties_even(), z * inverse]
}

/// The first column or row at or past a fixed-point coordinate.
#[inline(always)]
pub fn next_sample<S: Simd>(fixed: Ints<S>) -> Ints<S> {
    (fixed + (ONE - 1)) >> SUBSAMPLE_BITS
}

impl Projected {
    #[inline(always)]
    pub fn project<S: Simd>(&mut self, simd: S, vertices: &[[Block; 3]], draw: &Draw, window: &Window) {
        let (frustum, rect) = (&draw.frustum, window.rect);
        for (block, eight) in vertices.iter().enumerate().take(256 / LANES) {
            let positions = Vectors::load(simd, eight);
            let clip = to_clip_space(positions, frustum);
            let [x, y, closeness] = divide(clip);
            // Written so that a NaN counts as outside.
            let limit = GUARD * ONE as f32;
            let mut inside = clip[3].simd_ge(frustum.near) & x.abs().simd_le(limit) & y.abs().simd_le(limit);
            if let Some(cut) = frustum.cut {
                inside &= positions.apply(cut).simd_ge(0.0);
            }
            let (x, y) = (x.to_int::<Ints<S>>(), y.to_int::<Ints<S>>());
            let column = next_sample(x).max(rect.min.x).min(rect.max.x);
            let row = next_sample(y).max(rect.min.y).min(rect.max.y);

            let place = block * LANES..(block + 1) * LANES;
            x.store_slice(&mut self.x[place.clone()]);
            y.store_slice(&mut self.y[place.clone()]);
            closeness.store_slice(&mut self.closeness[place.clone()]);
            (column | row << 16 | !inside.to_vector()).store_slice(&mut self.cells[place]);
        }
    }

    #[inline(always)]
    pub fn corner(&self, number: u8) -> Corner {
        let number = usize::from(number);
        Corner { x: self.x[number], y: self.y[number], closeness: self.closeness[number] }
    }

    #[inline(always)]
    pub fn needs_clipping(&self, number: u8) -> bool {
        self.cells[usize::from(number)] < 0
    }

    /// Returns a bit for each triangle that may cover a sample, and one for each that needs clipping.
    ///
    /// If three corners lie between the same two columns, or the same two rows, no sample is in
    /// their box. At terminal sizes that is true of most triangles, and of all outside the window.
    #[inline(always)]
    pub fn sort_triangles<S: Simd>(&self, simd: S, corners: &[[u8; CLUSTER]; 3], count: usize) -> (u64, u64) {
        let (mut empty, mut crossing) = (0, 0);
        for first in (0..CLUSTER).step_by(LANES) {
            let a = Ints::from_fn(simd, |lane| self.cells[usize::from(corners[0][first + lane])]);
            let b = Ints::from_fn(simd, |lane| self.cells[usize::from(corners[1][first + lane])]);
            let c = Ints::from_fn(simd, |lane| self.cells[usize::from(corners[2][first + lane])]);
            let differences = (a ^ b) | (a ^ c);
            empty |= ((differences << 16).simd_eq(0) | (differences >> 16).simd_eq(0)).to_bitmask() << first;
            crossing |= (a | b | c).simd_lt(0).to_bitmask() << first;
            if first + LANES >= count {
                break;
            }
        }
        let real = u64::MAX.checked_shr((CLUSTER - count) as u32).unwrap_or(0);
        (real & !empty & !crossing, real & crossing)
    }
}
