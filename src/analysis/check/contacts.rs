//! Where surfaces touch or pass through each other.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use glam::{DVec3, Vec3A};

use super::report::Found;
use super::topology::Topology;
use crate::analysis::geometry::bvh::{Bvh, BvhNode, magnitude};
use crate::analysis::geometry::surface::WeldedMesh;
use crate::analysis::geometry::triangle::{self, Contact, contact};
use crate::scene::Bounds;

/// How far surfaces in a box may sink into each other and still only touch: what writing their
/// coordinates with six digits can do.
pub fn tolerance_in(bounds: Bounds) -> f64 {
    1e-5 * f64::from(magnitude(bounds))
}

/// How many more pairs of triangles may be compared. A fan of slivers has pairs by its square.
pub struct Budget(AtomicI64);

impl Budget {
    /// Pairs are paid for in lots, as the counter is shared between threads.
    const LOT: u32 = 4096;

    pub fn for_triangles(count: usize) -> Self {
        Self(AtomicI64::new(100_000_000 + 256 * count as i64))
    }

    /// Counts pairs in a thread's own `tally`.
    #[inline]
    pub fn spend(&self, tally: &mut u32, pairs: u32) -> ControlFlow<()> {
        *tally += pairs;
        let is_spent = *tally >= Self::LOT && self.0.fetch_sub(std::mem::take(tally).into(), Relaxed) < 0;
        if is_spent { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn is_spent(&self) -> bool {
        self.0.load(Relaxed) < 0
    }
}

/// What a search for contacts found. Shells may be listed more than once.
#[derive(Default)]
pub struct Contacts {
    /// Where a shell passes through itself.
    pub self_crossings: Found<[DVec3; 2]>,
    /// Where one passes through another.
    pub crossings: Found<[DVec3; 2]>,
    /// Shells that cross themselves, or come close to another.
    pub touching: Vec<usize>,
    /// Shells that cross another.
    pub crossing: Vec<usize>,
    /// The budget ran out, so that any shell may cross any.
    pub unfinished: bool,
}

impl Contacts {
    /// Between the triangles of one surface.
    pub fn within(surface: &WeldedMesh, topology: &Topology, tree: &Bvh) -> Self {
        let tolerance = tolerance_in(tree.bounds);
        let budget = Budget::for_triangles(surface.triangles.len());
        let is_folded = folded_vertices(surface);
        let search = |share: &[BvhNode]| {
            let (mut contacts, mut tally) = (Self::default(), 0);
            let _ = tree.pairs(share, &mut |first, second| {
                let shells = [topology.shell_of(first), topology.shell_of(second)];
                let ([a, b, c], others) = (surface.triangles[first], surface.triangles[second]);
                let is_smooth_joint = |vertex: u32| {
                    ((others[0] == vertex) | (others[1] == vertex) | (others[2] == vertex))
                        & !is_folded[vertex as usize]
                };
                if shells[0] == shells[1] && (is_smooth_joint(a) | is_smooth_joint(b) | is_smooth_joint(c)) {
                    return budget.spend(&mut tally, 1);
                }
                let contact = contact(surface.triangle(first), surface.triangle(second), tolerance);
                budget.spend(&mut tally, contacts.add(shells, contact))
            });
            contacts
        };
        Self::merge(
            tree.in_shares(|share| if budget.is_spent() { Self::default() } else { search(share) }),
            &budget,
        )
    }

    /// Notes how a triangle of one shell meets one of another, or of the same. Returns what that
    /// takes from a [`Budget`]: more for a crossing, which also takes memory.
    #[inline]
    pub fn add(&mut self, shells @ [first, second]: [usize; 2], contact: Contact) -> u32 {
        let note = |list: &mut Vec<usize>| {
            for shell in shells {
                if !list.iter().rev().take(8).any(|&known| known == shell) {
                    list.push(shell);
                }
            }
        };
        match contact {
            Contact::Apart => return 2,
            Contact::Close if first == second => return 2,
            Contact::Close => {}
            Contact::Crossing(ends) if first == second => self.self_crossings.push(ends),
            Contact::Crossing(ends) => {
                self.crossings.push(ends);
                note(&mut self.crossing);
            }
        }
        note(&mut self.touching);
        if matches!(contact, Contact::Close) { 2 } else { 64 }
    }

    pub fn merge(parts: Vec<Self>, budget: &Budget) -> Self {
        let mut all = Self { unfinished: budget.is_spent(), ..Self::default() };
        for part in parts {
            all.self_crossings.add(part.self_crossings.count, part.self_crossings.places);
            all.crossings.add(part.crossings.count, part.crossings.places);
            all.touching.extend(part.touching);
            all.crossing.extend(part.crossing);
        }
        all
    }
}

/// Whether, seen from a vertex's normal, any of its triangles shows its back. If none does they lie
/// side by side, which spares comparing most pairs of neighbours.
fn folded_vertices(surface: &WeldedMesh) -> Vec<bool> {
    let normal = |&corners: &[u32; 3]| Vec3A::from(triangle::normal(surface.at(corners)).as_vec3());
    let mut sums = vec![Vec3A::ZERO; surface.positions.len()];
    for corners in &surface.triangles {
        let normal = normal(corners).normalize_or_zero();
        corners.iter().for_each(|&vertex| sums[vertex as usize] += normal);
    }
    let mut is_folded = vec![false; sums.len()];
    for corners in &surface.triangles {
        let normal = normal(corners);
        corners
            .iter()
            .for_each(|&vertex| is_folded[vertex as usize] |= normal.dot(sums[vertex as usize]) <= 0.0);
    }
    is_folded
}
