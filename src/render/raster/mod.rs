//! From primitives to the samples that they cover, in this order: `draws`, `cull`, `occlude`,
//! `project`, `clip`, `triangle`, `spans` or `stroke`, and a `sink`.

pub mod clip;
pub mod cull;
pub mod draws;
pub mod occlude;
pub mod project;
pub mod samples;
pub mod sink;
mod spans;
pub mod stroke;
mod triangle;

use super::lanes::*;
use super::model::Model;
use super::prepare::clusters::{CLUSTER, Cluster, MAX_VERTICES, vertex};
use super::prepare::{Geometry, Shape};
use cull::Visible;
use draws::Draw;
use project::Projected;
use samples::Window;
use sink::Sink;
use triangle::{Facing, Setup};

/// One thread's rasterizer.
pub struct Rasterizer {
    projected: Projected,
    /// Where a cluster is put together that was not packed beforehand.
    loose: Cluster,
    /// Triangles that were scanned, each counted in the window that holds its first row.
    pub triangles_drawn: usize,
}

impl Default for Rasterizer {
    fn default() -> Self {
        let loose = Cluster {
            vertices: vec![Default::default(); MAX_VERTICES / LANES].into(),
            corners: [[0; CLUSTER]; 3],
            primitives: [0; CLUSTER],
        };
        Self { projected: Projected::default(), loose, triangles_drawn: 0 }
    }
}

impl Rasterizer {
    /// Sends the samples that a cluster covers within `window` to `sink`.
    #[inline(always)]
    pub fn draw_cluster<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        draw: &Draw,
        visible: &Visible,
        window: &Window,
        sink: &mut impl Sink,
    ) {
        let posed = model.posed(draw.instance);
        let level = posed.parts[draw.part].level(draw.form);
        let number = visible.cluster as usize;
        if let Some(cluster) = level.clusters.get(number) {
            let job =
                Job { draw, cluster, vertices: &cluster.vertices, count: level.cluster_len(number), window };
            self.triangles_drawn += job.run(simd, &mut self.projected, sink);
        } else {
            self.draw_loose(
                simd,
                &posed.geometry(draw.part),
                draw,
                level.primitives_in(number),
                window,
                sink,
            );
        }
    }

    /// The same for up to [`CLUSTER`] primitives, straight from the mesh and in the order given.
    #[inline(always)]
    pub fn draw_loose<S: Simd>(
        &mut self,
        simd: S,
        geometry: &Geometry,
        draw: &Draw,
        primitives: impl Iterator<Item = u32>,
        window: &Window,
        sink: &mut impl Sink,
    ) {
        let count = gather(simd, &mut self.loose, geometry, primitives);
        let vertices = &self.loose.vertices[..count.div_ceil(LANES) * geometry.shape as usize];
        let job = Job { draw, cluster: &self.loose, vertices, count, window };
        self.triangles_drawn += job.run(simd, &mut self.projected, sink);
    }
}

/// Copies primitives into `cluster` with no vertex shared, and returns how many there were.
#[inline(never)]
#[simd]
fn gather<S: Simd>(
    simd: S,
    cluster: &mut Cluster,
    geometry: &Geometry,
    primitives: impl Iterator<Item = u32>,
) -> usize {
    let (corners, mut count) = (geometry.shape as usize, 0);
    let mut numbers = [[0; CLUSTER]; 3];
    for (place, primitive) in primitives.take(CLUSTER).enumerate() {
        [numbers[0][place], numbers[1][place], numbers[2][place]] = geometry.vertices(primitive);
        (cluster.primitives[place], count) = (primitive, place + 1);
    }
    // A block of vertices holds one corner of eight primitives.
    for first in (0..count).step_by(LANES) {
        for (corner, numbers) in numbers.iter().enumerate() {
            let block = first / LANES * corners + corner.min(corners - 1);
            let places: [u8; LANES] = std::array::from_fn(|lane| (block * LANES + lane) as u8);
            cluster.corners[corner][first..first + LANES].copy_from_slice(&places);
            if corner < corners {
                let numbers = Words::from_slice(simd, &numbers[first..first + LANES]);
                let Vectors { x, y, z } = gather_threes(geometry.positions, numbers);
                cluster.vertices[block] = [Block(x.to_array()), Block(y.to_array()), Block(z.to_array())];
            }
        }
    }
    count
}

/// One cluster in one window.
struct Job<'a> {
    draw: &'a Draw,
    cluster: &'a Cluster,
    vertices: &'a [[Block; 3]],
    count: usize,
    window: &'a Window,
}

impl Job<'_> {
    /// Returns the number of triangles drawn.
    #[inline(never)]
    #[simd]
    fn run<S: Simd>(&self, simd: S, projected: &mut Projected, sink: &mut impl Sink) -> usize {
        let Self { draw, cluster, window, .. } = *self;
        projected.project(simd, self.vertices, draw, window);
        if draw.shape != Shape::Triangle {
            self.strokes(simd, projected, sink);
            return 0;
        }
        let facing = Facing { cull: draw.cull, mirrored: draw.mirrored };
        let (whole, crossing) = projected.sort_triangles(simd, &cluster.corners, self.count);
        let id = |place: usize| draw.first_id + cluster.primitives[place % CLUSTER];
        let numbers = |place: usize| [0, 1, 2].map(|corner| cluster.corners[corner][place % CLUSTER]);
        let (mut drawn, mut left) = (0, whole);
        while left != 0 {
            let count = (left.count_ones() as usize).min(LANES);
            let (mut places, mut corners) = ([0; LANES], [[0; LANES]; 3]);
            for (lane, place) in places.iter_mut().enumerate() {
                *place = left.trailing_zeros() as usize % CLUSTER;
                left &= left.wrapping_sub(1);
                [corners[0][lane], corners[1][lane], corners[2][lane]] =
                    [cluster.corners[0][*place], cluster.corners[1][*place], cluster.corners[2][*place]];
            }
            let setup = Setup::new(simd, projected, corners, count, facing, window);
            drawn += setup.counted;
            for lane in set_bits(setup.small) {
                setup.scan(lane, id(places[lane % LANES]), window, sink);
            }
            for place in set_bits(setup.large).map(|lane| places[lane % LANES]) {
                let corners = numbers(place).map(|number| projected.corner(number));
                drawn += usize::from(spans::scan(simd, corners, facing, id(place), window, sink));
            }
        }
        for place in set_bits(crossing) {
            drawn += usize::from(self.clipped(simd, numbers(place), facing, id(place), sink));
        }
        drawn
    }

    #[inline(never)]
    #[simd]
    fn clipped<S: Simd>(
        &self,
        simd: S,
        numbers: [u8; 3],
        facing: Facing,
        id: u32,
        sink: &mut impl Sink,
    ) -> bool {
        let positions = numbers.map(|number| vertex(self.vertices, number.into()));
        let polygon = clip::triangle(simd, positions, &self.draw.frustum);
        let mut drawn = false;
        for pair in polygon.corners().get(1..).unwrap_or_default().windows(2) {
            drawn |=
                spans::scan(simd, [polygon.corners()[0], pair[0], pair[1]], facing, id, self.window, sink);
        }
        drawn
    }

    #[inline(never)]
    #[simd]
    fn strokes<S: Simd>(&self, simd: S, projected: &Projected, sink: &mut impl Sink) {
        let Self { draw, cluster, window, .. } = *self;
        for place in 0..self.count {
            let (from, to) = (cluster.corners[0][place], cluster.corners[2][place]);
            let id = draw.first_id + cluster.primitives[place];
            if draw.shape == Shape::Point {
                if !projected.needs_clipping(from) {
                    stroke::dot(simd, projected.corner(from), &draw.pen, id, window, sink);
                }
            } else if let Some(ends) = if projected.needs_clipping(from) || projected.needs_clipping(to) {
                clip::segment(
                    simd,
                    [from, to].map(|number| vertex(self.vertices, number.into())),
                    &draw.frustum,
                )
            } else {
                Some([projected.corner(from), projected.corner(to)])
            } {
                stroke::line(simd, ends, &draw.pen, id, window, sink);
            }
        }
    }
}
