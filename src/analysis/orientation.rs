//! Which way the faces of a mesh ought to point.
//!
//! Triangles that meet in pairs form a *patch*, and fall into two camps by their winding. A closed
//! patch is right when it faces out, or, as the wall of a cavity, in. An open one has no inside,
//! so its larger camp is taken to be right.

use glam::DVec3;
use rayon::prelude::*;

use super::bvh::Bvh;
use super::sets::Sets;
use super::surface::Surface;
use crate::scene::Bounds;

pub(super) struct Patches {
    sets: Sets,
    /// Triangles with an edge that is not shared with exactly one other.
    open: Vec<u32>,
    /// Triangles where a one-sided surface, such as a Möbius strip, meets its own back.
    twisted: Vec<u32>,
}

struct Patch {
    /// The camp of this triangle is camp 0.
    first: usize,
    camps: [usize; 2],
    /// Six times what it would enclose if all triangles were wound like the first.
    volume: f64,
    bounds: Bounds,
    closed: bool,
    cavity: bool,
}

impl Patch {
    fn larger_camp(&self) -> bool {
        self.camps[1] > self.camps[0]
    }

    /// Whether most of it faces out, as it is written.
    fn faces_out(&self) -> bool {
        (self.volume < 0.0) == self.larger_camp()
    }

    fn right_camp(&self) -> bool {
        if self.closed { (self.volume < 0.0) != self.cavity } else { self.larger_camp() }
    }
}

impl Patches {
    pub fn new(triangles: usize) -> Self {
        Self { sets: Sets::new(triangles), open: Vec::new(), twisted: Vec::new() }
    }

    /// Neighbours that run along their edge the same way are `opposite` in winding.
    #[inline]
    pub fn join(&mut self, a: u32, b: u32, opposite: bool) {
        if self.sets.join(a, b, opposite) == Some(false) {
            self.twisted.push(b);
        }
    }

    pub fn leave_open(&mut self, triangle: u32) {
        self.open.push(triangle);
    }

    /// The flipped triangles, and the volume of the closed patches.
    pub fn judge(mut self, surface: &Surface) -> (Vec<usize>, f64) {
        let (mut patches, mut members) =
            (Vec::<Patch>::new(), Vec::<(u32, bool)>::with_capacity(surface.triangles.len()));
        for (number, &triangle) in surface.triangles.iter().enumerate() {
            let (first, camp) = self.sets.find(number as u32);
            let index = members.get(first as usize).map_or(patches.len(), |member| member.0 as usize);
            if index == patches.len() {
                let bounds = Bounds::EMPTY;
                patches.push(Patch {
                    first: number,
                    camps: [0; 2],
                    volume: 0.0,
                    bounds,
                    closed: true,
                    cavity: false,
                });
            }
            members.push((index as u32, camp));

            // The cones from any one point to the triangles add up to the volume. A near one is precise.
            let apex = surface.positions[surface.triangles[first as usize][0] as usize];
            let [a, b, c] = surface.corners(triangle);
            let cone = (a - apex).dot((b - apex).cross(c - apex));
            let patch = &mut patches[index];
            patch.volume += if camp { -cone } else { cone };
            patch.camps[usize::from(camp)] += 1;
            let (min, max) = (a.min(b).min(c).as_vec3(), a.max(b).max(c).as_vec3());
            patch.bounds = patch.bounds.union(Bounds { min, max });
        }
        for &triangle in self.open.iter().chain(&self.twisted) {
            patches[members[triangle as usize].0 as usize].closed = false;
        }
        find_cavities(&mut patches, &members, surface);

        let is_flipped = |&(patch, camp): &(u32, bool)| camp != patches[patch as usize].right_camp();
        let mut flipped: Vec<_> =
            (0..members.len()).filter(|&triangle| is_flipped(&members[triangle])).collect();
        flipped.extend(self.twisted.iter().map(|&triangle| triangle as usize));
        flipped.sort_unstable();
        flipped.dedup();
        let signed = |patch: &Patch| if patch.cavity { -patch.volume.abs() } else { patch.volume.abs() };
        (flipped, patches.iter().filter(|patch| patch.closed).map(signed).sum::<f64>() / 6.0 + 0.0)
    }
}

/// A cavity lies directly inside a solid and is wound the other way. One that is wound the same
/// way is a second solid that overlaps it.
fn find_cavities(patches: &mut [Patch], members: &[(u32, bool)], surface: &Surface) {
    let mut closed: Vec<_> = (0..patches.len()).filter(|&patch| patches[patch].closed).collect();
    if closed.iter().all(|&patch| patches[patch].faces_out() == patches[closed[0]].faces_out()) {
        return;
    }
    let walls = surface.triangles.iter().zip(members).filter(|(_, member)| patches[member.0 as usize].closed);
    let walls = Bvh::new(walls.map(|(&triangle, member)| (surface.rounded(triangle), member.0)).collect());
    let size = |patch: &Patch| patch.volume.abs();

    // A ray leaves what it starts in an odd number of times. This one is askew, to miss edges.
    let direction = DVec3::new(0.781_233_7, 0.431_977_1, 0.297_113_9);
    let container = |&index: &usize| {
        let inner = &patches[index];
        let start = surface.corners(surface.triangles[inner.first]).iter().sum::<DVec3>() / 3.0;
        let mut crossed = walls.crossings(start, direction);
        crossed.sort_unstable();
        let around =
            crossed.chunk_by(u32::eq).filter(|hits| hits.len() % 2 == 1).map(|hits| hits[0] as usize);
        let holds =
            |outer: &Patch| size(outer) > size(inner) && outer.bounds.union(inner.bounds) == outer.bounds;
        around
            .filter(|&outer| holds(&patches[outer]))
            .min_by(|&a, &b| size(&patches[a]).total_cmp(&size(&patches[b])))
    };
    closed.sort_by(|&a, &b| size(&patches[b]).total_cmp(&size(&patches[a])));
    let containers: Vec<_> = closed.par_iter().map(container).collect();
    for (inner, outer) in closed.into_iter().zip(containers) {
        let is_hollowed = |outer: &Patch| !outer.cavity && outer.faces_out() != patches[inner].faces_out();
        patches[inner].cavity = outer.is_some_and(|outer| is_hollowed(&patches[outer]));
    }
}
