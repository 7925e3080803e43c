//! Simplified levels of a huge mesh or cloud.
//!
//! A level snaps every vertex to the middle of its cell in a grid, and keeps the triangles that
//! still have three corners. The error has a hard bound, shared vertices move together so nothing
//! cracks, and each survivor is still shaded as its true self, with its own normals and texture.

use glam::Vec3;
use rayon::prelude::*;

use super::clusters::Level;
use super::{Geometry, Shape};

/// Below this many primitives, drawing them all is fast enough.
const WORTH_SIMPLIFYING: usize = 100_000;
/// A level is kept if it has at most this share of the last one's primitives, which bounds memory.
const SHRINK: usize = 3;

/// Cubic cells with a corner at the origin. Doubling the side merges cells eight to one.
#[derive(Clone, Copy)]
pub struct Grid {
    side: f32,
}

impl Grid {
    fn cell(self, position: Vec3) -> [u32; 3] {
        self.snap(position).to_array().map(f32::to_bits)
    }

    pub fn snap(self, position: Vec3) -> Vec3 {
        let cell = glam::Vec3A::from(position / self.side).floor();
        Vec3::from(cell + 0.5) * self.side
    }

    /// Half a cell's diagonal.
    pub fn error(self) -> f32 {
        self.side * 3f32.sqrt() / 2.0
    }
}

/// Ever coarser levels, finest first.
pub fn simplify(geometry: &Geometry, exact: &Level) -> Vec<Level> {
    let size = exact.bounds.map_or(0.0, |bounds| bounds.size().max_element());
    if geometry.shape == Shape::Line || exact.primitives < WORTH_SIMPLIFYING || !size.is_normal() {
        return Vec::new();
    }
    // Points are thinned among their neighbours in this order, so it has to be the spatial one.
    let mut survivors: Vec<u32> = exact.clusters.iter().flat_map(|cluster| cluster.primitives).collect();
    survivors.truncate(exact.primitives);

    let mut levels: Vec<Level> = Vec::new();
    let mut grid = Grid { side: first_side(exact) };
    while grid.side < size && levels.last().unwrap_or(exact).primitives > WORTH_SIMPLIFYING / 8 {
        survivors = survivors.par_chunks(1 << 14).flat_map_iter(|run| thin(geometry, run, grid)).collect();
        if survivors.is_empty() {
            break;
        }
        if survivors.len() * SHRINK <= levels.last().unwrap_or(exact).primitives {
            levels.push(Level::packed(geometry, survivors.par_iter().copied(), Some(grid)));
        }
        grid.side *= 2.0;
    }
    levels
}

/// A cell that holds a few primitives of a typical cluster. A power of two keeps the grids nested.
fn first_side(exact: &Level) -> f32 {
    let longest =
        |hulls: &super::clusters::Hulls| hulls.half_size.iter().map(|half| half.0[0]).fold(0.0, f32::max);
    let mut halves: Vec<f32> = exact.hulls.iter().map(longest).filter(|half| half.is_normal()).collect();
    halves.sort_unstable_by(f32::total_cmp);
    halves.get(halves.len() / 2).map_or(f32::INFINITY, |half| (half / 2.0).log2().floor().exp2())
}

fn thin(geometry: &Geometry, run: &[u32], grid: Grid) -> Vec<u32> {
    let cells = |primitive| geometry.corners(primitive).map(|corner| grid.cell(corner));
    if geometry.shape == Shape::Point {
        let mut points: Vec<_> =
            run.iter().map(|&point| (grid.cell(geometry.corners(point)[0]), point)).collect();
        points.sort_unstable();
        points.dedup_by_key(|(cell, _)| *cell);
        points.into_iter().map(|(_, point)| point).collect()
    } else {
        let has_area = |[a, b, c]: [[u32; 3]; 3]| a != b && b != c && c != a;
        run.iter().copied().filter(|&triangle| has_area(cells(triangle))).collect()
    }
}
