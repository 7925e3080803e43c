//! Is the mesh a sound solid?

use glam::Vec3;
use hashbrown::HashMap;

use super::orientation::Patches;
use super::sets::Sets;
use super::surface::{Surface, triangle_area};
use crate::scene::Scene;

/// What [`check`] found. Edges and faces are in the scene's coordinates.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// There are triangles, and each of their edges belongs to exactly two.
    pub watertight: bool,
    /// Edges of one triangle alone: the rims of holes.
    pub boundary_edges: Vec<[Vec3; 2]>,
    /// The loops that the boundary edges form.
    pub holes: usize,
    /// Edges of three or more triangles.
    pub non_manifold_edges: Vec<[Vec3; 2]>,
    /// Triangles that face into a closed solid, or against most of an open surface.
    pub flipped_faces: Vec<[Vec3; 3]>,
    /// Triangles with no area.
    pub degenerate_faces: Vec<[Vec3; 3]>,
    /// Pieces that share no vertex.
    pub components: usize,
    /// Of all triangles.
    pub area: f64,
    /// What a watertight surface encloses, less its cavities, as if no face were flipped.
    pub volume: Option<f64>,
}

impl Report {
    /// Watertight, with no flipped or degenerate face.
    pub fn is_sound(&self) -> bool {
        self.watertight && self.flipped_faces.is_empty() && self.degenerate_faces.is_empty()
    }
}

/// Looks for what would keep a model from being printed. Vertices at one position count as one.
pub fn check(scene: &Scene) -> Report {
    check_surface(&mut Surface::of(scene))
}

/// Also removes the triangles that have collapsed to an edge or a point.
pub(super) fn check_surface(surface: &mut Surface) -> Report {
    let mut report = Report::default();
    let mut triangles = std::mem::take(&mut surface.triangles);
    triangles.retain(|&triangle @ [a, b, c]| {
        let area = triangle_area(surface.corners(triangle));
        report.area += area;
        if area == 0.0 {
            report.degenerate_faces.push(surface.rounded(triangle));
        }
        // Three vertices in a line still join their neighbours.
        area > 0.0
            || (a != b && b != c && c != a && surface.corners(triangle).iter().all(|it| it.is_finite()))
    });
    surface.triangles = triangles;
    let surface = &*surface;

    let (mut patches, mut boundary) = (Patches::new(surface.triangles.len()), Vec::new());
    let walk_edges = || {
        for_each_edge(surface, |edge, sides| match sides {
            [a, b] => patches.join(a.triangle(), b.triangle(), a.rises() == b.rises()),
            _ => {
                sides.iter().for_each(|side| patches.leave_open(side.triangle()));
                if sides.len() == 1 {
                    boundary.push(edge)
                } else {
                    report.non_manifold_edges.push(surface.rounded(edge))
                }
            }
        });
    };
    ((), report.components) = rayon::join(walk_edges, || count_components(surface));

    let (flipped, volume) = patches.judge(surface);
    report.flipped_faces =
        flipped.into_iter().map(|triangle| surface.rounded(surface.triangles[triangle])).collect();
    report.holes = count_loops(&boundary);
    report.watertight = report.components > 0 && boundary.is_empty() && report.non_manifold_edges.is_empty();
    report.boundary_edges = boundary.into_iter().map(|edge| surface.rounded(edge)).collect();
    report.volume = report.watertight.then_some(volume);
    report
}

/// One triangle's side of an edge, filed under the edge's lower vertex. From the top bit down:
/// the higher vertex, the triangle, and whether the triangle runs from lower to higher.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Side(u64);

impl Side {
    fn higher(self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn triangle(self) -> u32 {
        self.0 as u32 >> 1
    }

    fn rises(self) -> bool {
        self.0 & 1 == 1
    }
}

/// Hands over each edge with all its sides. A counting sort brings them together in linear time.
fn for_each_edge(surface: &Surface, mut visit: impl FnMut([u32; 2], &[Side])) {
    let edges = |&[a, b, c]: &[u32; 3]| [(a, b), (b, c), (c, a)];
    let mut ends = vec![0_u32; surface.positions.len()];
    surface.triangles.iter().flat_map(edges).for_each(|(from, to)| ends[from.min(to) as usize] += 1);
    let mut total = 0;
    for end in &mut ends {
        (*end, total) = (total, total + *end);
    }
    let mut sides = vec![Side(0); total as usize];
    for (triangle, number) in surface.triangles.iter().zip(0_u64..) {
        for (from, to) in edges(triangle) {
            let end = &mut ends[from.min(to) as usize];
            sides[*end as usize] = Side(u64::from(from.max(to)) << 32 | number << 1 | u64::from(from < to));
            *end += 1;
        }
    }

    let mut start = 0;
    for (end, lower) in ends.into_iter().zip(0..) {
        let sides = &mut sides[start..end as usize];
        sides.sort_unstable();
        sides
            .chunk_by(|a, b| a.higher() == b.higher())
            .for_each(|sides| visit([lower, sides[0].higher()], sides));
        start = end as usize;
    }
}

fn count_components(surface: &Surface) -> usize {
    let (mut sets, mut used) = (Sets::new(surface.positions.len()), vec![false; surface.positions.len()]);
    let mut joins = 0;
    for &triangle @ [a, b, c] in &surface.triangles {
        triangle.iter().for_each(|&vertex| used[vertex as usize] = true);
        joins +=
            usize::from(sets.join(a, b, false).is_none()) + usize::from(sets.join(a, c, false).is_none());
    }
    used.into_iter().filter(|&used| used).count() - joins
}

/// Each edge that closes a cycle is one loop, so holes that touch at a corner count apart. A rim
/// that never closes, as round a fin, counts as one.
fn count_loops(edges: &[[u32; 2]]) -> usize {
    let mut numbers = HashMap::new();
    let mut number = |vertex: u32| {
        let next = numbers.len() as u32;
        *numbers.entry(vertex).or_insert(next)
    };
    let edges: Vec<_> = edges.iter().map(|edge| edge.map(&mut number)).collect();
    let mut sets = Sets::new(numbers.len());
    let closing: Vec<_> = edges.into_iter().filter(|&[a, b]| sets.join(a, b, false).is_some()).collect();
    let mut loops = vec![0; numbers.len()];
    closing.into_iter().for_each(|[vertex, _]| loops[sets.find(vertex).0 as usize] += 1);
    loops
        .into_iter()
        .zip(0..)
        .filter(|&(_, vertex)| sets.find(vertex).0 == vertex)
        .map(|(loops, _)| loops.max(1))
        .sum()
}
