//! How the triangles of a surface hang together.
//!
//! Triangles that are joined at their edges form a *shell*. Where more than two meet, as where two
//! bodies touch, they are joined in pairs, so that each body stays a shell of its own.

use std::f64::consts::TAU;

use hashbrown::HashMap;

use crate::analysis::geometry::bvh::magnitude;
use crate::analysis::geometry::sets::DisjointSets;
use crate::analysis::geometry::surface::WeldedMesh;
use crate::analysis::geometry::triangle;
use crate::scene::Bounds;
use crate::scene::adjacency::Side;

#[derive(Default)]
pub struct Topology {
    pub shells: Vec<Shell>,
    /// For each triangle, twice its shell's number, plus 1 if it is reversed.
    members: Vec<u32>,
    /// Edges of one triangle alone.
    pub boundary_edges: Vec<[u32; 2]>,
    /// Edges of three or more.
    pub non_manifold_edges: Vec<[u32; 2]>,
    /// Those of them where a triangle finds no partner.
    pub unbalanced_edges: Vec<[u32; 2]>,
    /// Where surfaces meet in a point alone.
    pub non_manifold_vertices: Vec<u32>,
    /// Triangles where a one-sided surface, such as a Möbius strip, meets its own back.
    pub twisted: Vec<u32>,
    /// Triangles with their corners in a line.
    pub slivers: Vec<u32>,
}

#[derive(Clone)]
pub struct Shell {
    pub triangles: usize,
    /// How many face into a closed shell, or against most of an open one.
    pub reversed: usize,
    /// What it encloses, if it is closed.
    pub volume: f64,
    pub area: f64,
    pub bounds: Bounds,
    /// Every triangle has a partner at each edge, and there is an inside and an outside.
    pub closed: bool,
    /// It has a non-manifold edge.
    pub pinched: bool,
}

impl Shell {
    /// Most of it faces inwards, as the wall of a cavity should.
    pub fn is_inward(&self) -> bool {
        2 * self.reversed > self.triangles
    }

    /// It is closed, and thicker than rounding could make a doubled sheet.
    pub fn encloses(&self) -> bool {
        self.closed && self.volume.abs() > self.area * f64::from(f32::EPSILON * magnitude(self.bounds)) / 4.0
    }
}

impl Topology {
    pub fn of(surface: &WeldedMesh) -> Self {
        let mut topology = Self::default();
        let mut joints = JoinedTriangles {
            sets: DisjointSets::new(surface.triangles.len()),
            open: Vec::new(),
            twisted: Vec::new(),
        };
        // The corners around a vertex are joined into fans. A manifold vertex has one.
        let mut fans = DisjointSets::new(3 * surface.triangles.len());
        let mut crowded = Vec::new();
        surface.adjacency().for_each(|edge, sides| match *sides {
            [a, b] => {
                joints.join(a, b);
                for (first, second) in a.corners().into_iter().zip(b.corners()).take(2) {
                    fans.join(3 * a.triangle() + first, 3 * b.triangle() + second, false);
                }
            }
            [side] => {
                joints.open.push(side.triangle());
                topology.boundary_edges.push(edge);
            }
            _ => crowded.push((edge, sides.to_vec())),
        });
        for (edge, sides) in &crowded {
            topology.non_manifold_edges.push(*edge);
            if !joints.pair_up(surface, *edge, sides) {
                topology.unbalanced_edges.push(*edge);
            }
        }

        let mut fan_counts = vec![0_u8; surface.positions.len()];
        for (&vertex, corner) in surface.triangles.as_flattened().iter().zip(0..) {
            let count = &mut fan_counts[vertex as usize];
            *count = count.saturating_add(fans.is_first(corner).into());
        }
        topology.non_manifold_edges.as_flattened().iter().for_each(|&end| fan_counts[end as usize] = 0);
        topology.non_manifold_vertices = (0..).zip(fan_counts).filter(|it| it.1 > 1).map(|it| it.0).collect();

        topology.gather_shells(surface, joints);
        for side in crowded.iter().flat_map(|(_, sides)| sides) {
            let shell = topology.shell_of(side.triangle() as usize);
            topology.shells[shell].pinched = true;
        }
        topology
    }

    #[inline]
    pub fn shell_of(&self, triangle: usize) -> usize {
        self.members[triangle] as usize >> 1
    }

    /// Whether a triangle faces into its closed shell, or against most of its open one.
    #[inline]
    pub fn is_reversed(&self, triangle: usize) -> bool {
        self.members[triangle] & 1 == 1
    }

    /// No edge is open or unbalanced.
    pub fn is_closed(&self) -> bool {
        self.boundary_edges.is_empty() && self.unbalanced_edges.is_empty()
    }

    fn gather_shells(&mut self, surface: &WeldedMesh, mut joints: JoinedTriangles) {
        let Self { shells, members, slivers, .. } = self;
        members.reserve_exact(surface.triangles.len());
        for number in 0..surface.triangles.len() {
            let (first, opposite) = joints.sets.find(number as u32);
            let index = members.get(first as usize).map_or(shells.len(), |&member| member as usize >> 1);
            if index == shells.len() {
                let bounds = Bounds::EMPTY;
                shells.push(Shell {
                    triangles: 0,
                    reversed: 0,
                    volume: 0.0,
                    area: 0.0,
                    bounds,
                    closed: true,
                    pinched: false,
                });
            }
            members.push((index as u32) << 1 | u32::from(opposite));

            // The cones from any one point to the triangles add up to the volume. A near one is precise.
            let corners = surface.triangle(number);
            let normal = triangle::normal(corners);
            let cone = (corners[0] - surface.triangle(first as usize)[0]).dot(normal);
            let shell = &mut shells[index];
            shell.volume += if opposite { -cone } else { cone };
            shell.area += normal.length() / 2.0;
            shell.triangles += 1;
            shell.reversed += usize::from(opposite);
            shell.bounds = shell.bounds.union(triangle::bounds(corners));
            if normal.length_squared() == 0.0 {
                slivers.push(number as u32);
            }
        }
        for &triangle in joints.open.iter().chain(&joints.twisted) {
            shells[members[triangle as usize] as usize >> 1].closed = false;
        }

        // So far, each shell's first triangle has been taken to be right.
        let settle = |shell: &mut Shell| {
            shell.volume /= 6.0;
            let first_is_reversed = if shell.encloses() { shell.volume < 0.0 } else { shell.is_inward() };
            if first_is_reversed {
                shell.reversed = shell.triangles - shell.reversed;
            }
            shell.volume = shell.volume.abs();
            u32::from(first_is_reversed)
        };
        let turns: Vec<_> = shells.iter_mut().map(settle).collect();
        members.iter_mut().for_each(|member| *member ^= turns[*member as usize >> 1]);
        self.twisted = joints.twisted;
        self.twisted.sort_unstable();
        self.twisted.dedup();
    }

    /// The loops that the boundary edges form. Each edge that closes a cycle is one, so holes that
    /// touch at a corner count apart. A rim that never closes, as round a fin, counts as one.
    pub fn holes(&self) -> usize {
        let mut numbers = HashMap::new();
        let mut number = |vertex: u32| {
            let next = numbers.len() as u32;
            *numbers.entry(vertex).or_insert(next)
        };
        let edges: Vec<_> = self.boundary_edges.iter().map(|edge| edge.map(&mut number)).collect();
        let mut sets = DisjointSets::new(numbers.len());
        let closing: Vec<_> = edges.into_iter().filter(|&[a, b]| sets.join(a, b, false).is_some()).collect();
        let mut loops = vec![0; numbers.len()];
        closing.into_iter().for_each(|[vertex, _]| loops[sets.find(vertex).0 as usize] += 1);
        loops
            .into_iter()
            .zip(0..)
            .filter(|&(_, vertex)| sets.is_first(vertex))
            .map(|(loops, _)| loops.max(1))
            .sum()
    }
}

/// The triangles that have been joined so far.
struct JoinedTriangles {
    /// The parity tells which are wound against each other.
    sets: DisjointSets,
    /// Triangles with a side that has no partner.
    open: Vec<u32>,
    twisted: Vec<u32>,
}

impl JoinedTriangles {
    /// Neighbours that run along their edge the same way are wound against each other.
    #[inline]
    fn join(&mut self, a: Side, b: Side) {
        if self.sets.join(a.triangle(), b.triangle(), a.rises() == b.rises()) == Some(false) {
            self.twisted.push(b.triangle());
        }
    }

    /// Joins the sides of a non-manifold edge in pairs, and tells whether none is left over.
    fn pair_up(&mut self, surface: &WeldedMesh, edge: [u32; 2], sides: &[Side]) -> bool {
        // Two that are in one shell already, and fit, are partners.
        let mut by_shell: Vec<_> =
            sides.iter().map(|&side| (self.sets.find(side.triangle()), side)).collect();
        by_shell.sort_unstable();
        let fit = |group: &&[((u32, bool), Side)]| match group {
            [((_, a_opposite), a), ((_, b_opposite), b)] => {
                (a.rises() != *a_opposite) != (b.rises() != *b_opposite)
            }
            _ => false,
        };
        let single =
            by_shell.chunk_by(|a, b| a.0.0 == b.0.0).filter(|group| !fit(group)).flatten().map(|it| it.1);

        // Going round the edge, a falling side leads into a solid and a rising one out of it. They
        // pair up like brackets, and in the second turn so do those around the start.
        let (mut entered, mut unmatched) = (Vec::new(), Vec::new());
        for side in around_edge(surface, edge, single) {
            if !side.rises() {
                entered.push(side);
            } else if let Some(partner) = entered.pop() {
                self.join(partner, side);
            } else {
                unmatched.push(side);
            }
        }
        let is_balanced = entered.len() == unmatched.len();
        for side in unmatched {
            match entered.pop() {
                Some(partner) => self.join(partner, side),
                None => self.open.push(side.triangle()),
            }
        }
        self.open.extend(entered.iter().map(|side| side.triangle()));
        is_balanced
    }
}

/// Sides in the order of their angle about the edge. Of faces that lie on each other, those that
/// leave a solid come before those that enter the next.
fn around_edge(surface: &WeldedMesh, edge: [u32; 2], sides: impl Iterator<Item = Side>) -> Vec<Side> {
    /// In radians.
    const COINCIDENT: f64 = 1e-4;
    let [from, to] = surface.at(edge);
    let axis = (to - from).normalize_or(glam::DVec3::Z);
    // Turned, so that faces along the axes do not fall on both ends of the range of angles.
    let x = axis.any_orthonormal_vector().rotate_axis(axis, 0.4);
    let y = axis.cross(x);
    let angle = |side: Side| {
        let off_edge = surface.triangle(side.triangle() as usize)[side.corners()[2] as usize] - from;
        let angle = off_edge.dot(y).atan2(off_edge.dot(x));
        (if side.rises() { angle - COINCIDENT } else { angle }).rem_euclid(TAU)
    };
    let mut sides: Vec<_> = sides.map(|side| (angle(side), side)).collect();
    // Copies of one solid nest, so that each stays whole.
    let tie = |side: Side| if side.rises() { !side.triangle() } else { side.triangle() };
    sides.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(tie(a.1).cmp(&tie(b.1))));
    sides.into_iter().map(|it| it.1).collect()
}
