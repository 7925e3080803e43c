//! Bringing together the triangles that meet at each edge.

use super::surface::WeldedMesh;
use super::triangle::sides;

/// One triangle's side of an edge, filed under the edge's lower vertex. From the top bit down: the
/// higher vertex (31 bits), the triangle (30), the corner that the side leaves (2), and whether it
/// runs from lower to higher.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side(u64);

impl Side {
    fn higher(self) -> u32 {
        (self.0 >> 33) as u32
    }

    pub fn triangle(self) -> u32 {
        (self.0 >> 3) as u32 & ((1 << 30) - 1)
    }

    pub fn rises(self) -> bool {
        self.0 & 1 == 1
    }

    /// Which of the triangle's corners lie at the lower vertex, at the higher, and off the edge.
    #[inline]
    pub fn corners(self) -> [u32; 3] {
        let first = self.0 as u32 >> 1 & 3;
        let [second, third] = [(first + 1) % 3, (first + 2) % 3];
        if self.rises() { [first, second, third] } else { [second, first, third] }
    }
}

/// Hands over each edge with all its sides. A counting sort brings them together in linear time.
pub fn for_each_edge(surface: &WeldedMesh, mut visit: impl FnMut([u32; 2], &[Side])) {
    let mut ends = vec![0_u32; surface.positions.len()];
    surface
        .triangles
        .iter()
        .flat_map(|&it| sides(it))
        .for_each(|[from, to]| ends[from.min(to) as usize] += 1);
    let mut total = 0;
    for end in &mut ends {
        (*end, total) = (total, total + *end);
    }
    let mut all = vec![Side(0); total as usize];
    for (&triangle, number) in surface.triangles.iter().zip(0_u64..) {
        for ([from, to], corner) in sides(triangle).into_iter().zip(0..) {
            let end = &mut ends[from.min(to) as usize];
            all[*end as usize] =
                Side(u64::from(from.max(to)) << 33 | number << 3 | corner << 1 | u64::from(from < to));
            *end += 1;
        }
    }

    let mut start = 0;
    for (end, lower) in ends.into_iter().zip(0..) {
        let sides = &mut all[start..end as usize];
        sides.sort_unstable();
        sides
            .chunk_by(|a, b| a.higher() == b.higher())
            .for_each(|sides| visit([lower, sides[0].higher()], sides));
        start = end as usize;
    }
}
