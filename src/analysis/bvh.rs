//! A tree of boxes over triangles, to find the nearest one and those along a ray.

use glam::{DVec3, Vec3, Vec3A};

use crate::scene::Bounds;

/// The most triangles in a leaf.
const LEAF: usize = 4;

/// A triangle, which may be flat as a line or a point, and its owner's number for it.
pub(super) type Item = ([Vec3; 3], u32);

/// Each node halves its triangles, so their order alone says which are whose.
pub(super) struct Bvh {
    items: Vec<Item>,
    /// Each node's box, followed by its first half's nodes and then its second half's.
    boxes: Vec<Bounds>,
}

/// A node: where its box and its triangles are.
#[derive(Clone, Copy)]
struct Node {
    index: usize,
    /// Places in [`Bvh::boxes`] for it and all below it.
    room: usize,
    start: usize,
    count: usize,
}

impl Node {
    fn halves(self) -> Option<[Self; 2]> {
        let (room, half) = (self.room / 2, self.count / 2);
        (self.count > LEAF).then(|| {
            let first = Self { index: self.index + 1, room, start: self.start, count: half };
            [
                first,
                Self { index: first.index + room, room, start: self.start + half, count: self.count - half },
            ]
        })
    }
}

impl Bvh {
    pub fn new(mut items: Vec<Item>) -> Self {
        let mut boxes = vec![Bounds::EMPTY; 2 * items.len().div_ceil(LEAF).next_power_of_two() - 1];
        build(&mut items, &mut boxes);
        Self { items, boxes }
    }

    fn root(&self) -> Node {
        Node { index: 0, room: self.boxes.len(), start: 0, count: self.items.len() }
    }

    /// The distance to the nearest triangle and its place in the tree, which must not be empty.
    /// `guess` is the place of one that may be near; a good one spares most of the search.
    pub fn nearest(&self, point: Vec3, guess: usize) -> (f32, usize) {
        let mut best = (squared_distance(point, &self.items[guess].0), guess);
        self.search(self.root(), point, &mut best);
        (best.0.sqrt() as f32, best.1)
    }

    /// The distance to the triangle at a place that [`Bvh::nearest`] gave.
    pub fn distance(&self, point: Vec3, place: usize) -> f32 {
        squared_distance(point, &self.items[place].0).sqrt() as f32
    }

    fn search(&self, node: Node, point: Vec3, best: &mut (f64, usize)) {
        let Some(halves) = node.halves() else {
            for (place, (triangle, _)) in (node.start..).zip(&self.items[node.start..][..node.count]) {
                let (a, b, c) =
                    (Vec3A::from(triangle[0]), Vec3A::from(triangle[1]), Vec3A::from(triangle[2]));
                if squared_gap(point, a.min(b).min(c), a.max(b).max(c)) < best.0 {
                    let squared = squared_distance(point, triangle);
                    *best = if squared < best.0 { (squared, place) } else { *best };
                }
            }
            return;
        };
        let (first, second) = (&self.boxes[halves[0].index], &self.boxes[halves[1].index]);
        let gaps = [
            squared_gap(point, first.min.into(), first.max.into()),
            squared_gap(point, second.min.into(), second.max.into()),
        ];
        let nearer = usize::from(gaps[1] < gaps[0]);
        for half in [nearer, 1 - nearer] {
            if gaps[half] < best.0 {
                self.search(halves[half], point, best);
            }
        }
    }

    /// The numbers of the triangles that a ray passes through, in no order.
    pub fn crossings(&self, start: DVec3, direction: DVec3) -> Vec<u32> {
        let (mut crossed, mut stack) = (Vec::new(), vec![self.root()]);
        while let Some(node) = stack.pop() {
            let Bounds { min, max } = self.boxes[node.index];
            let [from, to] = [min, max].map(|corner| (corner.as_dvec3() - start) / direction);
            if from.min(to).max_element().max(0.0) > from.max(to).min_element() {
                continue;
            }
            if let Some(halves) = node.halves() {
                stack.extend(halves);
                continue;
            }
            for (triangle, number) in &self.items[node.start..node.start + node.count] {
                // The ray passes all three edges on the side on which the triangle lies ahead.
                let [a, b, c] = triangle.map(|corner| corner.as_dvec3() - start);
                let ahead = a.dot(b.cross(c));
                if [a.cross(b), b.cross(c), c.cross(a)].iter().all(|side| side.dot(direction) * ahead > 0.0) {
                    crossed.push(*number);
                }
            }
        }
        crossed
    }
}

fn build(items: &mut [Item], boxes: &mut [Bounds]) {
    if items.len() <= LEAF {
        boxes[0] = Bounds::around(items.iter().flat_map(|item| item.0));
        return;
    }
    let middle = |([a, b, c], _): &Item| *a + *b + *c;
    let axis = Bounds::around(items.iter().step_by(items.len() / 64 + 1).map(middle)).size().max_position();
    let half = items.len() / 2;
    let along = |([a, b, c], _): &Item| a[axis] + b[axis] + c[axis];
    items.select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));

    let (own, below) = boxes.split_at_mut(1);
    let ((first, second), (first_boxes, second_boxes)) =
        (items.split_at_mut(half), below.split_at_mut(below.len() / 2));
    if half > 4096 {
        rayon::join(|| build(first, first_boxes), || build(second, second_boxes));
    } else {
        build(first, first_boxes);
        build(second, second_boxes);
    }
    own[0] = first_boxes[0].union(second_boxes[0]);
}

/// From a point to a box.
#[inline(always)]
fn squared_gap(point: Vec3, min: Vec3A, max: Vec3A) -> f64 {
    let point = Vec3A::from(point);
    (min - point).max(point - max).max(Vec3A::ZERO).length_squared().into()
}

/// To the plane if the point lies over the triangle, and otherwise to the nearest edge.
fn squared_distance(point: Vec3, [a, b, c]: &[Vec3; 3]) -> f64 {
    let point = point.as_dvec3();
    let (a, b, c) = (a.as_dvec3() - point, b.as_dvec3() - point, c.as_dvec3() - point);
    let normal = (b - a).cross(c - a);
    if a.cross(b).dot(normal) > 0.0 && b.cross(c).dot(normal) > 0.0 && c.cross(a).dot(normal) > 0.0 {
        return a.dot(normal).powi(2) / normal.length_squared();
    }
    squared_to_edge(a, b).min(squared_to_edge(b, c)).min(squared_to_edge(c, a))
}

/// From zero.
#[inline(always)]
fn squared_to_edge(from: DVec3, to: DVec3) -> f64 {
    let edge = to - from;
    let along = -from.dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE);
    (from + edge * along.clamp(0.0, 1.0)).length_squared()
}
