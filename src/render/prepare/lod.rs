//! Levels of detail (LOD) of a huge mesh or cloud, by vertex clustering (Rossignac and Borrel,
//! "Multi-resolution 3D Approximations for Rendering Complex Scenes", 1993).
//!
//! A level snaps every vertex to the middle of its cell in a grid, and keeps the triangles that
//! still have three corners. The error has a hard bound, shared vertices move together so nothing
//! cracks, and each survivor is still shaded as its true self, with its own normals and texture.

use super::clusters::{CullBounds, Level};
use super::grid::SnapGrid;
use super::primitive::{Geometry, Primitive};
use crate::parallel;

/// Below this many primitives, drawing them all is fast enough.
const WORTH_SIMPLIFYING: usize = 100_000;
/// A level is kept if it has at most this share of the last one's primitives, which bounds memory.
const SHRINK: usize = 3;

const GONE: u32 = u32::MAX;

/// Ever coarser levels, finest first.
pub fn simplify(geometry: &Geometry, exact: &Level) -> Vec<Level> {
    let thin = match geometry.primitive {
        Primitive::Point => thin_points,
        Primitive::Triangle => thin_triangles,
        Primitive::Line | Primitive::Splat => return Vec::new(),
    };
    let size = exact.bounds.map_or(0.0, |bounds| bounds.size().max_element());
    if exact.primitives < WORTH_SIMPLIFYING || !size.is_normal() {
        return Vec::new();
    }
    // Points are thinned among their neighbours in this order, so it has to be the spatial one.
    let mut survivors: Vec<u32> = exact.clusters.iter().flat_map(|cluster| cluster.primitives).collect();
    survivors.truncate(exact.primitives);

    let mut levels: Vec<Level> = Vec::new();
    let mut grid = SnapGrid { side: first_side(exact) };
    while grid.side < size && levels.last().unwrap_or(exact).primitives > WORTH_SIMPLIFYING / 8 {
        parallel::for_each(survivors.chunks_mut(1 << 14), |run| thin(geometry, run, grid));
        survivors.retain(|&primitive| primitive != GONE);
        survivors.shrink_to_fit();
        if survivors.is_empty() {
            break;
        }
        if survivors.len() * SHRINK <= levels.last().unwrap_or(exact).primitives {
            levels.push(Level::packed(geometry, survivors.len(), &|place| survivors[place], Some(grid)));
        }
        grid.side *= 2.0;
    }
    levels
}

/// A cell that holds a few primitives of a typical cluster. A power of two keeps the grids nested.
fn first_side(exact: &Level) -> f32 {
    let longest =
        |cull_bounds: &CullBounds| cull_bounds.half_size.iter().map(|half| half.0[0]).fold(0.0, f32::max);
    let mut halves: Vec<f32> =
        exact.cull_bounds.iter().map(longest).filter(|half| half.is_normal()).collect();
    halves.sort_unstable_by(f32::total_cmp);
    halves.get(halves.len() / 2).map_or(f32::INFINITY, |half| (half / 2.0).log2().floor().exp2())
}

/// Marks as [`GONE`] all but one point in each cell.
fn thin_points(geometry: &Geometry, run: &mut [u32], grid: SnapGrid) {
    let mut points: Vec<_> =
        run.iter().map(|&point| (grid.cell(geometry.corners(point)[0]), point)).collect();
    points.sort_unstable();
    points.dedup_by_key(|(cell, _)| *cell);
    run.fill(GONE);
    run.iter_mut().zip(points).for_each(|(place, (_, point))| *place = point);
}

/// Marks as [`GONE`] the triangles that `grid` collapses.
fn thin_triangles(geometry: &Geometry, run: &mut [u32], grid: SnapGrid) {
    for triangle in run {
        let [a, b, c] = geometry.corners(*triangle).map(|corner| grid.cell(corner));
        if a == b || b == c || c == a {
            *triangle = GONE;
        }
    }
}
