//! The edges of a mesh that are worth a line, and whether its shape is one that wants them.

use glam::{IVec3, Vec3};
use hashbrown::HashMap;

use crate::parallel;
use crate::scene::Mesh;
use crate::scene::adjacency::{Adjacency, Side};
use crate::scene::weld::weld;

/// The cosine of the least angle between two faces that makes a crease, 33 degrees. A twelve-sided
/// cylinder then stays round.
const CREASE_COSINE: f32 = 0.84;
const FLAT_COSINE: f32 = 0.999_99;
/// Finding neighbours in a larger mesh would hold up its first frame.
const MOST_TRIANGLES: usize = 2_000_000;
const SAMPLED_TRIANGLES: usize = 1024;
/// The least work that is worth another thread.
const BATCH: usize = 1 << 13;
const SHARES: usize = 4;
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

#[inline]
fn normal_and_area([a, b, c]: [Vec3; 3]) -> Option<(Vec3, f32)> {
    let (normal, length) = (b - a).as_dvec3().cross((c - a).as_dvec3()).normalize_and_length();
    (length > 0.0).then(|| (normal.as_vec3(), (length / 2.0) as f32))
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
        let triangles = parallel::from_fn(mesh.triangles.len(), BATCH, |number| {
            let [a, b, c] = mesh.triangles[number];
            [numbers[a as usize], numbers[b as usize], numbers[c as usize]]
        });
        let normals = parallel::from_fn(triangles.len(), BATCH, |number| {
            normal_and_area(mesh.corners(mesh.triangles[number])).map_or(Vec3::ZERO, |found| found.0)
        });
        let has_polygons = mesh.diagonals.iter().any(|&bits| bits != 0);
        // Each share reads all triangles, so there are few.
        let shares = parallel::batches(welded.len(), welded.len().div_ceil(SHARES).max(BATCH), |vertices| {
            EdgeShare::of(mesh, &normals, Adjacency::of(&triangles, vertices), has_polygons)
        });

        let diagonals = if has_polygons { mesh.diagonals.clone() } else { vec![0; triangles.len()] };
        let length = shares.iter().map(|share| share.length).sum();
        let mut edges = Self { diagonals, polygon_edge_length: Some(length), ..Self::default() };
        for share in &shares {
            edges.creases.extend(&share.creases);
            edges.borders.extend(&share.borders);
            edges.has_flat_faces |= !share.flat.is_empty();
            for side in &share.flat {
                edges.diagonals[side.triangle() as usize] |= 1 << side.corner();
            }
        }
        if !mesh.feature_edges.is_empty() {
            let with_faces = |&ends: &[u32; 2]| {
                let edge = ends.map(|vertex| numbers[vertex as usize]);
                let mut faces =
                    shares.iter().flat_map(|share| share.adjacency.along(edge)).map(|side| side.triangle());
                let first = faces.next().unwrap_or(NO_FACE);
                Crease { ends, faces: [first, faces.next().unwrap_or(first)] }
            };
            edges.creases = mesh.feature_edges.iter().map(with_faces).collect();
        }
        edges
    }
}

/// The edges that one thread has sorted by their kind.
struct EdgeShare {
    adjacency: Adjacency,
    creases: Vec<Crease>,
    borders: Vec<Crease>,
    /// The sides within flat faces, unless the file has polygons.
    flat: Vec<Side>,
    /// Of those that are neither flat nor diagonals.
    length: f32,
}

impl EdgeShare {
    fn of(mesh: &Mesh, normals: &[Vec3], adjacency: Adjacency, has_polygons: bool) -> Self {
        let (mut creases, mut borders, mut flat, mut length) = (Vec::new(), Vec::new(), Vec::new(), 0.0);
        adjacency.for_each(|_, sides| {
            let (first, last) = (sides[0], sides[sides.len() - 1]);
            let (face, corner) = (first.triangle() as usize, first.corner() as usize);
            let ends = [mesh.triangles[face][corner], mesh.triangles[face][(corner + 1) % 3]];
            let crease = Crease { ends, faces: [first.triangle(), last.triangle()] };
            let (one, other) = (normals[face], normals[last.triangle() as usize]);
            // Neighbours that agree on their front run along the edge in opposite directions.
            let cosine = if first.rises() != last.rises() { one.dot(other) } else { -one.dot(other) };
            match sides.len() {
                1 => borders.push(crease),
                2 if cosine > FLAT_COSINE && !has_polygons => return flat.extend([first, last]),
                2 if cosine > CREASE_COSINE || one == Vec3::ZERO || other == Vec3::ZERO => {}
                _ => creases.push(crease),
            }
            if !has_polygons || mesh.diagonals[face] >> corner & 1 == 0 {
                length += mesh.positions[ends[0] as usize].distance(mesh.positions[ends[1] as usize]);
            }
        });
        Self { adjacency, creases, borders, flat, length }
    }
}
