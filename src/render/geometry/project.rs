//! Projects a cluster's vertices to fixed point, and finds the triangles that can cover a sample.

use glam::{IVec2, Mat4, Vec2, Vec4};

use super::rect::Rect;
use crate::render::prepare::clusters::CLUSTER;
use crate::render::simd::*;

/// Screen coordinates are whole numbers of 1/256 sample, so the tests for coverage are exact.
pub const SUBSAMPLE_BITS: u32 = 8;
pub const ONE: i32 = 1 << SUBSAMPLE_BITS;

/// The most samples along a side of the screen.
pub const MAX_SIDE: usize = 1 << 14;
/// The guard band: the greatest screen coordinate, in samples.
pub const GUARD: f32 = MAX_SIDE as f32 * 1.25;

/// The space that a mesh is drawn within.
#[derive(Clone, Copy)]
pub struct Frustum {
    /// The rows of the matrix from the mesh to the screen.
    pub rows: [Vec4; 4],
    /// The least w.
    pub near: f32,
    /// A plane of the mesh's space, positive on the side that stays.
    pub cut: Option<Vec4>,
}

impl Frustum {
    pub fn new(to_screen: Mat4, near: f32, cut: Option<Vec4>) -> Self {
        Self { rows: [0, 1, 2, 3].map(|row| to_screen.row(row)), near, cut }
    }
}

/// A vertex on the screen, in fixed point.
#[derive(Clone, Copy, Default)]
pub struct ScreenVertex {
    pub x: i32,
    pub y: i32,
    pub depth: f32,
}

impl ScreenVertex {
    /// In samples.
    #[inline(always)]
    pub fn position(self) -> Vec2 {
        IVec2::new(self.x, self.y).as_vec2() / ONE as f32
    }
}

/// The vertices of one cluster. There is room for any byte as an index, so none needs a check.
#[repr(align(32))]
pub struct Projected {
    x: [i32; 256],
    y: [i32; 256],
    depth: [f32; 256],
    /// The first column and the first row of the tile at or past each vertex, in 15 bits each.
    /// The sign bit says that the vertex has to be clipped away.
    cells: [i32; 256],
}

impl Default for Projected {
    fn default() -> Self {
        Self { x: [0; 256], y: [0; 256], depth: [0.0; 256], cells: [0; 256] }
    }
}

#[inline(always)]
pub fn to_clip_space<S: Simd>(positions: Vec3x8<S>, frustum: &Frustum) -> [f32x8<S>; 4] {
    let [x, y, z, w] = frustum.rows;
    [positions.apply(x), positions.apply(y), positions.apply(z), positions.apply(w)]
}

/// The perspective division. Returns x and y in fixed point, but still as floats, and depth.
#[inline(always)]
pub fn perspective_divide<S: Simd>([x, y, z, w]: [f32x8<S>; 4]) -> [f32x8<S>; 3] {
    let inverse = w.recip();
    let scale = inverse * ONE as f32;
    [(x * scale).round_ties_even(), (y * scale).round_ties_even(), z * inverse]
}

/// The first column or row at or past a fixed-point coordinate.
#[inline(always)]
pub fn next_sample<S: Simd>(fixed: i32x8<S>) -> i32x8<S> {
    (fixed + (ONE - 1)) >> SUBSAMPLE_BITS
}

impl Projected {
    #[inline(always)]
    pub fn project<S: Simd>(&mut self, simd: S, vertices: &[[Block; 3]], frustum: &Frustum, rect: Rect) {
        for (block, eight) in vertices.iter().enumerate().take(256 / LANES) {
            let positions = Vec3x8::from_blocks(simd, eight);
            let clip = to_clip_space(positions, frustum);
            let [x, y, depth] = perspective_divide(clip);
            // Written so that a NaN counts as outside.
            let limit = GUARD * ONE as f32;
            let mut inside = clip[3].simd_ge(frustum.near) & x.abs().simd_le(limit) & y.abs().simd_le(limit);
            if let Some(cut) = frustum.cut {
                inside &= positions.apply(cut).simd_ge(0.0);
            }
            let (x, y) = (x.to_int::<i32x8<S>>(), y.to_int::<i32x8<S>>());
            let column = next_sample(x).max(rect.min.x).min(rect.max.x);
            let row = next_sample(y).max(rect.min.y).min(rect.max.y);

            let place = block * LANES..(block + 1) * LANES;
            x.store_slice(&mut self.x[place.clone()]);
            y.store_slice(&mut self.y[place.clone()]);
            depth.store_slice(&mut self.depth[place.clone()]);
            (column | row << 16 | !inside.to_vector()).store_slice(&mut self.cells[place]);
        }
    }

    #[inline(always)]
    pub fn corner(&self, number: u8) -> ScreenVertex {
        let number = usize::from(number);
        ScreenVertex { x: self.x[number], y: self.y[number], depth: self.depth[number] }
    }

    #[inline(always)]
    pub fn needs_clipping(&self, number: u8) -> bool {
        self.cells[usize::from(number)] < 0
    }

    /// Returns a bit for each triangle that may cover a sample, and one for each that needs clipping.
    ///
    /// If three corners lie between the same two columns, or the same two rows, no sample is in
    /// their box. At terminal sizes that is true of most triangles, and of all outside the tile.
    #[inline(always)]
    pub fn sort_triangles<S: Simd>(&self, simd: S, corners: &[[u8; CLUSTER]; 3], count: usize) -> (u64, u64) {
        let (mut empty, mut crossing) = (0, 0);
        for first in (0..CLUSTER).step_by(LANES) {
            let a = i32x8::from_fn(simd, |lane| self.cells[usize::from(corners[0][first + lane])]);
            let b = i32x8::from_fn(simd, |lane| self.cells[usize::from(corners[1][first + lane])]);
            let c = i32x8::from_fn(simd, |lane| self.cells[usize::from(corners[2][first + lane])]);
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
