//! Bringing together the triangles that meet at each edge.

use std::ops::Range;

use bytemuck::Zeroable;

/// One triangle's side of an edge, filed under the edge's lower vertex. From the top bit down: the
/// higher vertex (31 bits), the triangle (30), the corner that the side leaves (2), and whether it
/// runs from lower to higher.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Zeroable)]
pub struct Side(u64);

impl Side {
    fn higher(self) -> u32 {
        (self.0 >> 33) as u32
    }

    pub fn triangle(self) -> u32 {
        (self.0 >> 3) as u32 & ((1 << 30) - 1)
    }

    /// The corner of the triangle that the side leaves.
    pub fn corner(self) -> u32 {
        self.0 as u32 >> 1 & 3
    }

    pub fn rises(self) -> bool {
        self.0 & 1 == 1
    }

    /// Which of the triangle's corners lie at the lower vertex, at the higher, and off the edge.
    #[inline]
    pub fn corners(self) -> [u32; 3] {
        let first = self.corner();
        let [second, third] = [(first + 1) % 3, (first + 2) % 3];
        if self.rises() { [first, second, third] } else { [second, first, third] }
    }
}

/// The edges whose lower vertex lies in some range, so that threads can share a mesh.
pub struct Adjacency {
    first: u32,
    /// Where the sides of each lower vertex begin, and where the last end.
    starts: Vec<u32>,
    sides: Vec<Side>,
}

impl Adjacency {
    /// A counting sort brings the sides together in linear time.
    pub fn of(triangles: &[[u32; 3]], lower_vertices: Range<usize>) -> Self {
        let (first, count) = (lower_vertices.start as u32, lower_vertices.len());
        let place = |from: u32, to: u32| from.min(to).wrapping_sub(first) as usize;
        let mut starts = vec![0_u32; count + 2];
        let counts = &mut starts[2..];
        for &[a, b, c] in triangles {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                counts.get_mut(place(from, to)).into_iter().for_each(|count| *count += 1);
            }
        }
        (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);

        let mut sides = bytemuck::zeroed_vec(starts.pop().unwrap_or(0) as usize);
        let nexts = &mut starts[1..];
        for (&[a, b, c], number) in triangles.iter().zip(0_u64..) {
            for (from, to, corner) in [(a, b, 0), (b, c, 1), (c, a, 2)] {
                let Some(next) = nexts.get_mut(place(from, to)) else { continue };
                sides[*next as usize] =
                    Side(u64::from(from.max(to)) << 33 | number << 3 | corner << 1 | u64::from(from < to));
                *next += 1;
            }
        }
        starts.windows(2).for_each(|range| sides[range[0] as usize..range[1] as usize].sort_unstable());
        Self { first, starts, sides }
    }

    /// Hands over each edge with all its sides.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut([u32; 2], &[Side])) {
        for (range, lower) in self.starts.windows(2).zip(self.first..) {
            for sides in
                self.sides[range[0] as usize..range[1] as usize].chunk_by(|a, b| a.higher() == b.higher())
            {
                visit([lower, sides[0].higher()], sides);
            }
        }
    }

    /// The sides of one edge; none if its lower vertex is out of the range.
    pub fn along(&self, [from, to]: [u32; 2]) -> &[Side] {
        let place = from.min(to).wrapping_sub(self.first) as usize;
        let Some(&[start, end]) = self.starts.get(place..).and_then(|rest| rest.first_chunk()) else {
            return &[];
        };
        let sides = &self.sides[start as usize..end as usize];
        let sides = &sides[sides.partition_point(|side| side.higher() < from.max(to))..];
        &sides[..sides.partition_point(|side| side.higher() == from.max(to))]
    }
}
