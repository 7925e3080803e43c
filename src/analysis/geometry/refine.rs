//! Halving the edges of a mesh, to give it vertices where a colour has to change.

use glam::Vec3;
use hashbrown::HashMap;

use super::triangle::sides;
use crate::scene::Mesh;

/// A mesh, and which of its triangles and segments may still need halving.
pub struct Refinement {
    pub mesh: Mesh,
    /// For each triangle.
    pub coarse_triangles: Vec<bool>,
    /// For each segment.
    pub coarse_lines: Vec<bool>,
}

type Midpoints = HashMap<[u32; 2], u32>;

impl Refinement {
    /// What has no edge longer than `finest` is left as it is.
    pub fn new(mesh: Mesh, finest: f32) -> Self {
        let is_long = |from: u32, to: u32| {
            mesh.positions[from as usize].distance_squared(mesh.positions[to as usize]) > finest * finest
        };
        Self {
            coarse_triangles: mesh
                .triangles
                .iter()
                .map(|&[a, b, c]| is_long(a, b) | is_long(b, c) | is_long(c, a))
                .collect(),
            coarse_lines: mesh.lines.iter().map(|&[a, b]| is_long(a, b)).collect(),
            mesh,
        }
    }

    /// Halves the edges of what is coarse, if they are longer than `limit`. Does nothing and returns
    /// false if the mesh would then have more than `most_vertices`.
    pub fn halve(&mut self, limit: f32, most_vertices: usize) -> bool {
        let Mesh { positions, triangles, lines, .. } = &mut self.mesh;
        let (old_count, mut middles) = (positions.len(), Midpoints::new());
        let of_triangles =
            triangles.iter().zip(&self.coarse_triangles).filter(|it| *it.1).flat_map(|it| sides(*it.0));
        let of_lines = lines.iter().zip(&self.coarse_lines).filter(|it| *it.1).map(|it| *it.0);
        for edge in of_triangles.chain(of_lines) {
            let [from, to] = edge.map(|vertex| positions[vertex as usize]);
            if from.distance(to) > limit {
                middles.entry(sorted(edge)).or_insert_with(|| {
                    positions.push(from.midpoint(to));
                    positions.len() as u32 - 1
                });
            }
            if positions.len() > most_vertices {
                positions.truncate(old_count);
                return false;
            }
        }
        if !middles.is_empty() {
            self.split(&middles);
        }
        true
    }

    /// Splits all that has a halved edge, coarse or not, so that no crack opens.
    fn split(&mut self, middles: &Midpoints) {
        let Mesh { positions, triangles, lines, .. } = &mut self.mesh;
        let mut is_end = vec![false; positions.len()];
        middles.keys().flatten().for_each(|&end| is_end[end as usize] = true);
        let middle_of = |edge: [u32; 2]| {
            edge.iter()
                .all(|&end| is_end[end as usize])
                .then(|| middles.get(&sorted(edge)).copied())
                .flatten()
        };
        let length =
            |[from, to]: [u32; 2]| Vec3::distance_squared(positions[from as usize], positions[to as usize]);

        let mut number = 0;
        while let Some(&triangle) = triangles.get(number) {
            let halved = sides(triangle).into_iter().enumerate();
            let halved =
                halved.filter_map(|(side, edge)| middle_of(edge).map(|middle| (length(edge), side, middle)));
            // Cutting the longest first keeps the pieces plump. Both are looked at again.
            match halved.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, side, middle)) => {
                    let [from, to, opposite] = [side, side + 1, side + 2].map(|corner| triangle[corner % 3]);
                    triangles[number] = [from, middle, opposite];
                    triangles.push([middle, to, opposite]);
                    self.coarse_triangles.push(self.coarse_triangles[number]);
                }
                None => number += 1,
            }
        }
        for number in 0..lines.len() {
            if let Some(middle) = middle_of(lines[number]) {
                let end = std::mem::replace(&mut lines[number][1], middle);
                lines.push([middle, end]);
                self.coarse_lines.push(self.coarse_lines[number]);
            }
        }
    }
}

fn sorted([from, to]: [u32; 2]) -> [u32; 2] {
    [from.min(to), from.max(to)]
}
