//! The edges of a mesh that are worth a line, and whether its shape is one that wants them.

use glam::{IVec3, Vec3};
use hashbrown::HashMap;
use rayon::prelude::*;

use crate::scene::Mesh;
use crate::scene::weld::weld;

/// The cosine of the least angle between two faces that makes a crease, 33 degrees. A twelve-sided
/// cylinder then stays round.
const CREASE_COSINE: f32 = 0.84;
const FLAT_COSINE: f32 = 0.999_99;
/// Finding neighbours in a larger mesh would hold up its first frame.
const MOST_TRIANGLES: usize = 2_000_000;
const SAMPLED_TRIANGLES: usize = 1024;
const NO_FACE: u32 = u32::MAX;

/// What a sample of a mesh's triangles tells, in no time.
#[derive(Clone, Copy, Default)]
pub struct MeshCensus {
    pub area: f32,
    /// Of all edges together.
    pub edge_length: f32,
    /// The same without the diagonals of the file's polygons.
    pub polygon_edge_length: f32,
    /// The share of the area that is flat or extruded, as machining and CAD leave it.
    pub machined: f32,
}

impl MeshCensus {
    pub fn has_diagonals(&self) -> bool {
        self.polygon_edge_length < self.edge_length
    }

    pub fn of(mesh: &Mesh) -> Self {
        let count = mesh.triangles.len();
        // An odd step does not fall in with the pairs that quads are cut into.
        let step = (count / SAMPLED_TRIANGLES) | 1;
        let (mut census, mut extruded) = (Self::default(), 0.0);
        let mut by_direction = HashMap::<IVec3, (f32, usize)>::new();
        for number in (0..count).step_by(step) {
            let [a, b, c] = mesh.corners(mesh.triangles[number]);
            let Some((normal, area)) = normal_and_area([a, b, c]) else { continue };
            let diagonals = mesh.diagonals.get(number).copied().unwrap_or(0);
            for (edge, length) in [a.distance(b), b.distance(c), c.distance(a)].into_iter().enumerate() {
                // Each edge is met from both of its sides.
                census.edge_length += length / 2.0;
                census.polygon_edge_length += if diagonals >> edge & 1 == 0 { length / 2.0 } else { 0.0 };
            }
            census.area += area;
            if normal.abs().min_element() < 1e-4 {
                extruded += area;
            } else {
                let (sum, triangles) = by_direction.entry((normal * 500.0).round().as_ivec3()).or_default();
                *sum += area;
                *triangles += 1;
            }
        }
        let planes =
            by_direction.values().filter(|&&(area, triangles)| triangles > 1 && area > 0.03 * census.area);
        let machined = (extruded + planes.map(|plane| plane.0).sum::<f32>()) / census.area;
        let scale = step as f32;
        Self {
            area: census.area * scale,
            edge_length: census.edge_length * scale,
            polygon_edge_length: census.polygon_edge_length * scale,
            machined: if mesh.feature_edges.is_empty() { machined.max(0.0) } else { 1.0 },
        }
    }
}

fn normal_and_area([a, b, c]: [Vec3; 3]) -> Option<(Vec3, f32)> {
    let cross = (b - a).as_dvec3().cross((c - a).as_dvec3());
    Some((cross.try_normalize()?.as_vec3(), (cross.length() / 2.0) as f32))
}

/// An edge with the triangles on either side; the same twice if it has only one.
#[derive(Clone, Copy)]
pub struct Crease {
    pub ends: [u32; 2],
    pub faces: [u32; 2],
}

#[derive(Default)]
pub struct MeshEdges {
    /// Where faces meet at an angle, or the model's own edges if it has them.
    pub creases: Vec<Crease>,
    /// Where an open surface ends.
    pub borders: Vec<Crease>,
    /// As [`Mesh::diagonals`]. Where the file has no polygons, the edges within flat faces.
    pub diagonals: Vec<u8>,
    pub has_flat_faces: bool,
    /// Of all other edges together, if the mesh was small enough to tell.
    pub polygon_edge_length: Option<f32>,
}

impl MeshEdges {
    pub fn of(mesh: &Mesh) -> Self {
        if mesh.triangles.len() > MOST_TRIANGLES {
            return Self::default();
        }
        let (welded, numbers) = weld(mesh.positions.len(), |vertex| mesh.positions[vertex]);
        let ends = |half_edge: u32| {
            let (triangle, corner) = (mesh.triangles[half_edge as usize / 3], half_edge as usize % 3);
            [triangle[corner], triangle[(corner + 1) % 3]]
        };
        let key = |ends: [u32; 2]| {
            let [from, to] = ends.map(|vertex| numbers[vertex as usize]);
            (from.min(to), from.max(to))
        };
        let by_vertex =
            HalfEdges::new(welded.len(), 3 * mesh.triangles.len() as u32, |half_edge| key(ends(half_edge)));
        let normal = |triangle: &[u32; 3]| {
            normal_and_area(mesh.corners(*triangle)).map_or(Vec3::ZERO, |found| found.0)
        };
        let normals: Vec<Vec3> = mesh.triangles.par_iter().with_min_len(4096).map(normal).collect();

        let has_polygons = mesh.diagonals.iter().any(|&bits| bits != 0);
        let diagonals = if has_polygons { mesh.diagonals.clone() } else { vec![0; mesh.triangles.len()] };
        let (mut edges, mut length) = (Self { diagonals, ..Self::default() }, 0.0);
        for shared in by_vertex.edges() {
            let (first, last) = (shared[0].1, shared[shared.len() - 1].1);
            let crease = Crease { ends: ends(first), faces: [first / 3, last / 3] };
            let [one, other] = crease.faces.map(|face| normals[face as usize]);
            // Neighbours that agree on their front run along the edge in opposite directions.
            let agree = numbers[ends(first)[0] as usize] != numbers[ends(last)[0] as usize];
            let cosine = if agree { one.dot(other) } else { -one.dot(other) };
            match shared.len() {
                1 => edges.borders.push(crease),
                2 if cosine > FLAT_COSINE && !has_polygons => {
                    edges.has_flat_faces = true;
                    [first, last].into_iter().for_each(|half_edge| {
                        edges.diagonals[half_edge as usize / 3] |= 1 << (half_edge % 3)
                    });
                }
                2 if cosine > CREASE_COSINE || one == Vec3::ZERO || other == Vec3::ZERO => {}
                _ => edges.creases.push(crease),
            }
            if edges.diagonals[first as usize / 3] >> (first % 3) & 1 == 0 {
                length +=
                    mesh.positions[crease.ends[0] as usize].distance(mesh.positions[crease.ends[1] as usize]);
            }
        }
        if !mesh.feature_edges.is_empty() {
            let with_faces = |&ends: &[u32; 2]| {
                let mut faces = by_vertex.along(key(ends)).map(|half_edge| half_edge / 3);
                let first = faces.next().unwrap_or(NO_FACE);
                Crease { ends, faces: [first, faces.next().unwrap_or(first)] }
            };
            edges.creases = mesh.feature_edges.iter().map(with_faces).collect();
        }
        Self { polygon_edge_length: Some(length), ..edges }
    }
}

/// Each side of each triangle, grouped by its lower vertex and sorted by its higher one.
struct HalfEdges {
    starts: Vec<u32>,
    /// The higher vertex, and three times the triangle plus the corner.
    entries: Vec<(u32, u32)>,
}

impl HalfEdges {
    fn new(vertices: usize, count: u32, key: impl Fn(u32) -> (u32, u32)) -> Self {
        let mut starts = vec![0; vertices + 2];
        (0..count).for_each(|half_edge| starts[key(half_edge).0 as usize + 2] += 1);
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
        let mut entries = vec![(0, 0); count as usize];
        for half_edge in 0..count {
            let (low, high) = key(half_edge);
            let next = &mut starts[low as usize + 1];
            entries[*next as usize] = (high, half_edge);
            *next += 1;
        }
        starts.windows(2).for_each(|range| entries[range[0] as usize..range[1] as usize].sort_unstable());
        Self { starts, entries }
    }

    fn of_vertex(&self, vertex: usize) -> &[(u32, u32)] {
        &self.entries[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    /// The half edges of each edge.
    fn edges(&self) -> impl Iterator<Item = &[(u32, u32)]> {
        (0..self.starts.len() - 1).flat_map(|vertex| self.of_vertex(vertex).chunk_by(|a, b| a.0 == b.0))
    }

    fn along(&self, (low, high): (u32, u32)) -> impl Iterator<Item = u32> {
        let entries = self.of_vertex(low as usize);
        let first = entries.partition_point(|entry| entry.0 < high);
        entries[first..].iter().take_while(move |entry| entry.0 == high).map(|entry| entry.1)
    }
}
