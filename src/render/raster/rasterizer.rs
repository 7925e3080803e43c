//! Sends a cluster through projection, clipping and the scan for its kind of primitive.

use super::sink::Sink;
use super::tile::Tile;
use super::triangle::TriangleSetup;
use super::{line, point, spans};
use crate::render::geometry::clip;
use crate::render::geometry::cull::VisibleCluster;
use crate::render::geometry::draws::Draw;
use crate::render::geometry::project::Projected;
use crate::render::model::Model;
use crate::render::prepare::clusters::{CLUSTER, Cluster, MAX_VERTICES, vertex};
use crate::render::prepare::primitive::{Geometry, Primitive};
use crate::render::simd::*;

/// One thread's rasterizer.
pub struct Rasterizer {
    projected: Projected,
    /// Where a cluster is put together that was not packed beforehand.
    loose: Cluster,
}

impl Default for Rasterizer {
    fn default() -> Self {
        let loose = Cluster {
            vertices: vec![Default::default(); MAX_VERTICES / LANES].into(),
            corners: [[0; CLUSTER]; 3],
            primitives: [0; CLUSTER],
        };
        Self { projected: Projected::default(), loose }
    }
}

impl Rasterizer {
    /// Sends the samples that a cluster covers within `tile` to `sink`. Returns the triangles that were
    /// scanned, each counted in the tile that holds its first row.
    #[inline(always)]
    pub fn draw_cluster<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        draw: &Draw,
        visible: &VisibleCluster,
        tile: &Tile,
        sink: &mut impl Sink,
    ) -> usize {
        ClusterInTile::of(simd, &mut self.loose, model, draw, visible, tile).run(
            simd,
            &mut self.projected,
            sink,
        )
    }

    /// The triangles of a cluster that may cover a sample of `tile`.
    #[inline(always)]
    pub fn touching<'a, S: Simd>(
        &'a mut self,
        simd: S,
        model: &'a Model,
        draw: &'a Draw,
        visible: &VisibleCluster,
        tile: &'a Tile,
    ) -> impl Iterator<Item = u32> + use<'a, S> {
        let ClusterInTile { cluster, vertices, count, .. } =
            ClusterInTile::of(simd, &mut self.loose, model, draw, visible, tile);
        self.projected.project(simd, vertices, &draw.frustum, tile.rect);
        let (whole, crossing) = self.projected.sort_triangles(simd, &cluster.corners, count);
        set_bits(whole | crossing).map(|place| cluster.primitives[place % CLUSTER])
    }

    /// Draws up to [`CLUSTER`] primitives, straight from the mesh and in the order given.
    #[inline(always)]
    pub fn draw_loose<S: Simd>(
        &mut self,
        simd: S,
        geometry: &Geometry,
        draw: &Draw,
        primitives: impl Iterator<Item = u32>,
        tile: &Tile,
        sink: &mut impl Sink,
    ) -> usize {
        ClusterInTile::loose(simd, &mut self.loose, geometry, draw, primitives, tile).run(
            simd,
            &mut self.projected,
            sink,
        )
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
    let (corners, mut count) = (geometry.primitive.corners(), 0);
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
                let numbers = &numbers.as_chunks().0[first / LANES];
                let Vec3x8 { x, y, z } = gather_threes(simd, geometry.positions, numbers);
                cluster.vertices[block] = [Block(x.to_array()), Block(y.to_array()), Block(z.to_array())];
            }
        }
    }
    count
}

/// One cluster in one tile.
struct ClusterInTile<'a> {
    draw: &'a Draw,
    cluster: &'a Cluster,
    vertices: &'a [[Block; 3]],
    count: usize,
    tile: &'a Tile,
}

impl<'a> ClusterInTile<'a> {
    /// A cluster that was not packed beforehand is put together in `loose`.
    #[inline(always)]
    fn of<S: Simd>(
        simd: S,
        loose: &'a mut Cluster,
        model: &'a Model,
        draw: &'a Draw,
        visible: &VisibleCluster,
        tile: &'a Tile,
    ) -> Self {
        let posed = model.posed(draw.instance);
        let (level, number) = (posed.parts[draw.part].level(draw.lod), visible.cluster as usize);
        match level.clusters.get(number) {
            Some(cluster) => {
                Self { draw, cluster, vertices: &cluster.vertices, count: level.cluster_len(number), tile }
            }
            None => {
                Self::loose(simd, loose, &posed.geometry(draw.part), draw, level.primitives_in(number), tile)
            }
        }
    }

    #[inline(always)]
    fn loose<S: Simd>(
        simd: S,
        cluster: &'a mut Cluster,
        geometry: &Geometry,
        draw: &'a Draw,
        primitives: impl Iterator<Item = u32>,
        tile: &'a Tile,
    ) -> Self {
        let count = gather(simd, cluster, geometry, primitives);
        let vertices = &cluster.vertices[..count.div_ceil(LANES) * geometry.primitive.corners()];
        Self { draw, cluster, vertices, count, tile }
    }

    /// Returns the number of triangles drawn.
    #[inline(never)]
    #[simd]
    fn run<S: Simd>(&self, simd: S, projected: &mut Projected, sink: &mut impl Sink) -> usize {
        let Self { draw, tile, .. } = *self;
        projected.project(simd, self.vertices, &draw.frustum, tile.rect);
        match draw.primitive {
            Primitive::Triangle => return self.triangles(simd, projected, sink),
            Primitive::Line => self.lines(simd, projected, sink),
            Primitive::Point | Primitive::Splat => self.points(simd, projected, sink),
        }
        0
    }

    #[inline(always)]
    fn triangles<S: Simd>(&self, simd: S, projected: &Projected, sink: &mut impl Sink) -> usize {
        let Self { draw, cluster, tile, .. } = *self;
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
            let setup = TriangleSetup::new(simd, projected, corners, count, draw, tile);
            drawn += setup.counted;
            for lane in set_bits(setup.small) {
                setup.scan(lane, id(places[lane % LANES]), tile, sink);
            }
            for place in set_bits(setup.large).map(|lane| places[lane % LANES]) {
                let corners = numbers(place).map(|number| projected.corner(number));
                drawn += usize::from(spans::scan(simd, corners, draw, id(place), tile, sink));
            }
        }
        for place in set_bits(crossing) {
            drawn += usize::from(self.clipped(simd, numbers(place), id(place), sink));
        }
        drawn
    }

    #[inline(never)]
    #[simd]
    fn clipped<S: Simd>(&self, simd: S, numbers: [u8; 3], id: u32, sink: &mut impl Sink) -> bool {
        let positions = numbers.map(|number| vertex(self.vertices, number.into()));
        let polygon = clip::triangle(simd, positions, &self.draw.frustum);
        let mut drawn = false;
        for pair in polygon.corners().get(1..).unwrap_or_default().windows(2) {
            drawn |=
                spans::scan(simd, [polygon.corners()[0], pair[0], pair[1]], self.draw, id, self.tile, sink);
        }
        drawn
    }

    #[inline(never)]
    #[simd]
    fn lines<S: Simd>(&self, simd: S, projected: &Projected, sink: &mut impl Sink) {
        let Self { draw, cluster, tile, .. } = *self;
        for place in 0..self.count {
            let numbers = [cluster.corners[0][place], cluster.corners[1][place]];
            let ends = if numbers.iter().any(|&number| projected.needs_clipping(number)) {
                clip::segment(simd, numbers.map(|number| vertex(self.vertices, number.into())), &draw.frustum)
            } else {
                Some(numbers.map(|number| projected.corner(number)))
            };
            if let Some(ends) = ends {
                line::scan(simd, ends, &draw.width, draw.first_id + cluster.primitives[place], tile, sink);
            }
        }
    }

    #[inline(never)]
    #[simd]
    fn points<S: Simd>(&self, simd: S, projected: &Projected, sink: &mut impl Sink) {
        let Self { draw, cluster, tile, .. } = *self;
        for (&number, primitive) in cluster.corners[0][..self.count].iter().zip(cluster.primitives) {
            if !projected.needs_clipping(number) {
                point::scan(
                    simd,
                    projected.corner(number),
                    &draw.width,
                    draw.first_id + primitive,
                    tile,
                    sink,
                );
            }
        }
    }
}
