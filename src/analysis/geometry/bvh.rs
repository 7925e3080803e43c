//! A bounding volume hierarchy: a tree of boxes, to find what lies near a point, a ray or a box.
//!
//! Items are sorted along a Morton curve and split where its code changes (Lauterbach et al., "Fast
//! BVH Construction on GPUs", 2009). A node has four children, which are tested at once.

use std::ops::{ControlFlow, Range};

use glam::{DAffine3, DVec3, Vec3, Vec4};
use rayon::prelude::*;

use crate::parallel;
use crate::scene::Bounds;

/// Marks a child that is an item, not a node.
const ITEM: u32 = 1 << 31;

/// Holds the numbers of items, and leaves the items themselves to its owner.
pub struct Bvh {
    /// The root comes first.
    nodes: Vec<BvhNode>,
    pub bounds: Bounds,
}

/// The boxes of four children, by axis. A missing child has an empty box.
#[derive(Clone, Copy)]
pub struct BvhNode {
    min: [Vec4; 3],
    max: [Vec4; 3],
    children: [u32; 4],
}

impl BvhNode {
    const EMPTY: Self = Self { min: [Vec4::INFINITY; 3], max: [Vec4::NEG_INFINITY; 3], children: [ITEM; 4] };

    #[inline]
    fn bounds(&self, lane: usize) -> Bounds {
        let corner = |[x, y, z]: &[Vec4; 3]| Vec3::new(x[lane], y[lane], z[lane]);
        Bounds { min: corner(&self.min), max: corner(&self.max) }
    }

    /// The squared distance from each child's box to another.
    #[inline]
    pub fn squared_gaps(&self, other: Bounds) -> Vec4 {
        let gap = |axis: usize| {
            (self.min[axis] - other.max[axis]).max(other.min[axis] - self.max[axis]).max(Vec4::ZERO)
        };
        let [x, y, z] = [gap(0), gap(1), gap(2)];
        x * x + y * y + z * z
    }

    /// A bit for each child whose box meets another.
    #[inline]
    fn overlaps(&self, other: Bounds) -> u32 {
        let along = |axis: usize| {
            self.min[axis].cmple(Vec4::splat(other.max[axis]))
                & self.max[axis].cmpge(Vec4::splat(other.min[axis]))
        };
        (along(0) & along(1) & along(2)).bitmask()
    }
}

/// The places of the bits that are set.
#[inline]
fn lanes(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % 4);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

impl Bvh {
    /// Over the items from 0 to `count`, whose boxes must be finite.
    pub fn new(count: usize, bounds_of: impl Fn(usize) -> Bounds + Sync) -> Self {
        let mut keys: Vec<_> = (0..count as u64).collect();
        let mut nodes = Vec::with_capacity(count / 2 + 1);
        let bounds = build(&mut nodes, &mut keys, &bounds_of);
        Self { nodes, bounds }
    }

    /// Visits the items whose `keys` are under `limit`, roughly the lowest first. A node's key must
    /// not exceed those below it. `visit` returns the new limit.
    #[inline]
    pub fn search(
        &self,
        mut limit: f32,
        mut keys: impl FnMut(&BvhNode) -> Vec4,
        mut visit: impl FnMut(usize) -> f32,
    ) {
        self.descend(0, &mut limit, &mut keys, &mut visit);
    }

    fn descend(
        &self,
        node: u32,
        limit: &mut f32,
        keys: &mut impl FnMut(&BvhNode) -> Vec4,
        visit: &mut impl FnMut(usize) -> f32,
    ) {
        let node = &self.nodes[node as usize];
        let mut left = keys(node);
        loop {
            let lowest = left.min_element();
            let Some(lane) =
                lanes(left.cmpeq(Vec4::splat(lowest)).bitmask()).next().filter(|_| lowest < *limit)
            else {
                return;
            };
            const TAKEN: [Vec4; 4] = [Vec4::X, Vec4::Y, Vec4::Z, Vec4::W];
            left = Vec4::select(TAKEN[lane].cmpeq(Vec4::ONE), Vec4::INFINITY, left);
            match node.children[lane] {
                child if child >= ITEM => *limit = visit((child - ITEM) as usize),
                child => self.descend(child, limit, keys, visit),
            }
        }
    }

    /// Visits the items whose boxes the line `start + t * direction` meets within a span of `t`,
    /// roughly in order. `visit` returns the new end of the span.
    pub fn along(
        &self,
        start: DVec3,
        direction: DVec3,
        span: Range<f64>,
        mut visit: impl FnMut(usize) -> f64,
    ) {
        // Boxes are grown by what rounding to `f32` can do.
        let margin = 1e-6 * magnitude(self.bounds).max(start.abs().max_element() as f32);
        let inverse = direction.recip().clamp(DVec3::splat(-1e30), DVec3::splat(1e30)).as_vec3();
        let start = start.as_vec3();
        let entries = |node: &BvhNode| {
            let (mut entry, mut exit) = (Vec4::splat(span.start.max(f32::MIN.into()) as f32), Vec4::MAX);
            for axis in 0..3 {
                let low = (node.min[axis] - (start[axis] + margin)) * inverse[axis];
                let high = (node.max[axis] - (start[axis] - margin)) * inverse[axis];
                entry = entry.max(if inverse[axis] < 0.0 { high } else { low });
                exit = exit.min(if inverse[axis] < 0.0 { low } else { high });
            }
            Vec4::select(entry.cmple(exit), entry, Vec4::INFINITY)
        };
        self.search((span.end as f32).next_up(), entries, |item| (visit(item) as f32).next_up());
    }

    /// Visits the items whose boxes meet `bounds`.
    pub fn overlapping(
        &self,
        bounds: Bounds,
        visit: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.overlapping_below(0, bounds, visit)
    }

    fn overlapping_below(
        &self,
        child: u32,
        bounds: Bounds,
        visit: &mut impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if child >= ITEM {
            return visit((child - ITEM) as usize);
        }
        let node = &self.nodes[child as usize];
        lanes(node.overlaps(bounds))
            .try_for_each(|lane| self.overlapping_below(node.children[lane], bounds, visit))
    }

    /// Runs `search` on all cores, each time with a share of the tree to give to [`Bvh::pairs`].
    pub fn in_shares<T: Send>(&self, search: impl Fn(&[BvhNode]) -> T + Sync) -> Vec<T> {
        parallel::batches(self.nodes.len(), 2048, |share| search(&self.nodes[share]))
    }

    /// All items, each near the one before.
    pub fn items(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().flat_map(|node| {
            let is_item =
                move |&lane: &usize| node.children[lane] >= ITEM && node.min[0][lane] <= node.max[0][lane];
            (0..4).filter(is_item).map(|lane| (node.children[lane] - ITEM) as usize)
        })
    }

    /// Visits pairs of items whose boxes meet. Each pair is in one share of the tree.
    pub fn pairs(
        &self,
        share: &[BvhNode],
        visit: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for node in share {
            for lane in 0..3 {
                let later = node.overlaps(node.bounds(lane)) & (!1 << lane);
                for other in lanes(later) {
                    self.pairs_between((node, lane), (node, other), visit)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn pairs_between(
        &self,
        a: (&BvhNode, usize),
        b: (&BvhNode, usize),
        visit: &mut impl FnMut(usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let [first, second] = [a.0.children[a.1], b.0.children[b.1]];
        if first >= ITEM {
            let item = (first - ITEM) as usize;
            return self.overlapping_below(second, a.0.bounds(a.1), &mut |other| visit(item, other));
        }
        // The two sides are opened in turn.
        let opened = &self.nodes[first as usize];
        lanes(opened.overlaps(b.0.bounds(b.1)))
            .try_for_each(|lane| self.pairs_between(b, (opened, lane), visit))
    }
}

/// Adds a node for the items in `keys`, and those below it. A key has the item in its low half, and
/// the Morton code in its high half.
fn build(
    nodes: &mut Vec<BvhNode>,
    keys: &mut [u64],
    bounds_of: &(impl Fn(usize) -> Bounds + Sync),
) -> Bounds {
    // Also for a dense cluster in a wide scene, which has all fallen into one cell.
    if keys.len() > 8 && keys[0] >> 32 == keys[keys.len() - 1] >> 32 {
        sort_along_curve(keys, bounds_of);
    }
    let mut parts = [0..keys.len(), 0..0, 0..0, 0..0];
    for next in 1..keys.len().min(4) {
        let largest = (0..next).max_by_key(|&part| parts[part].len()).unwrap_or(0);
        let Range { start, end } = parts[largest];
        let middle = start + split(&keys[start..end]);
        (parts[largest], parts[next]) = (start..middle, middle..end);
    }

    let index = nodes.len();
    nodes.push(BvhNode::EMPTY);
    let (mut node, mut all) = (BvhNode::EMPTY, Bounds::EMPTY);
    for (lane, part) in parts.into_iter().enumerate() {
        let bounds;
        (node.children[lane], bounds) = match &mut keys[part] {
            [] => continue,
            [key] => (*key as u32 | ITEM, bounds_of(*key as u32 as usize)),
            keys => (nodes.len() as u32, build(nodes, keys, bounds_of)),
        };
        for axis in 0..3 {
            node.min[axis][lane] = bounds.min[axis];
            node.max[axis][lane] = bounds.max[axis];
        }
        all = all.union(bounds);
    }
    nodes[index] = node;
    all
}

/// Where the highest bit that differs changes, or else the middle.
fn split(keys: &[u64]) -> usize {
    match ((keys[0] ^ keys[keys.len() - 1]) >> 32).checked_ilog2() {
        Some(bit) => keys.partition_point(|key| key >> (32 + bit) & 1 == 0),
        None => keys.len() / 2,
    }
}

fn sort_along_curve(keys: &mut [u64], bounds_of: &(impl Fn(usize) -> Bounds + Sync)) {
    let center = |key: &u64| bounds_of(*key as u32 as usize).center();
    let centers: Vec<_> = keys.iter().map(center).collect();
    let all = Bounds::around(centers.iter().copied());
    let scale = 1023.0 / all.size().max_element();
    // Puts two zeros after each of ten bits.
    let spread = |value: f32| {
        let steps = [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)];
        steps.iter().fold((value as u64).min(1023), |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    keys.iter_mut().zip(centers).for_each(|(key, center)| {
        let cell = (center - all.min) * scale;
        *key = (spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z)) << 32 | (*key & 0xffff_ffff);
    });
    sort(keys);
}

/// Apart from its generic caller, so that it is compiled once.
fn sort(keys: &mut [u64]) {
    keys.par_sort_unstable();
}

/// The largest coordinate in a box, which sets how precise all are.
pub fn magnitude(bounds: Bounds) -> f32 {
    if bounds.is_empty() { 0.0 } else { bounds.min.abs().max(bounds.max.abs()).max_element() }
}

/// A box with a margin all round.
#[inline]
pub fn grown(bounds: Bounds, margin: f32) -> Bounds {
    Bounds { min: bounds.min - margin, max: bounds.max + margin }
}

/// The box around a box that has been moved.
pub fn moved(bounds: Bounds, transform: &DAffine3) -> Bounds {
    Bounds::around(bounds.corners().map(|corner| transform.transform_point3(corner.as_dvec3()).as_vec3()))
}
