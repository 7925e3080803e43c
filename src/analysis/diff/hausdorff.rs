//! The greatest distance from any point of one shape to another, by branch and bound.
//!
//! The distance to any *one* primitive is convex, so over a convex piece of surface it is greatest at
//! a corner. That bounds the distance to the whole shape from above, and every point that is measured
//! bounds the answer from below (Tang, Lee and Kim, "Interactive Hausdorff Distance Computation for
//! General Polygonal Models", 2009). A piece that may still hold the answer is cut in two, if possible
//! just where another primitive becomes the nearest, so that flat regions take few cuts.

use std::ops::Range;

use glam::DVec3;

use super::shape::{Nearest, PrimitiveSet, Sample, Searcher};
use crate::analysis::geometry::triangle::{self, sides};
use crate::parallel;

/// Pieces are dropped once they cannot exceed the greatest distance so far by this share.
const PRECISION: f64 = 0.000_8;
/// The primitives are searched in this many waves, each knowing what the earlier ones have found.
const WAVES: usize = 16;
/// The shares of a wave that run at the same time. They do not talk, so that runs repeat exactly.
const SHARES: usize = 16;
/// The steps that a share may take, and the more for each primitive of its own and of its part of the other shape.
const STEPS: usize = 4_000_000;
const STEPS_PER_PRIMITIVE: usize = 400;
/// The most corners of a piece.
const CORNERS: usize = 8;

pub struct Greatest {
    pub furthest: Sample,
    /// No point is further than this.
    pub bound: f64,
}

/// `known` is the furthest point so far. Distances up to `tolerance` count as 0.
pub fn greatest_distance(from: &PrimitiveSet, to: &PrimitiveSet, known: Sample, tolerance: f64) -> Greatest {
    let mut greatest = Greatest { furthest: known, bound: known.distance };
    let count = from.primitives.len();
    if count == 0 || to.primitives.is_empty() {
        return greatest;
    }
    let share = count.div_ceil(WAVES * SHARES);
    let most_steps = STEPS + STEPS_PER_PRIMITIVE * (share + to.primitives.len() * share / count);
    // A file may list its triangles in any order, and each search starts from the last.
    let order: Vec<_> = from.tree.items().map(|primitive| primitive as u32).collect();
    for wave in order.chunks(share * SHARES) {
        let search_share = |share: Range<usize>| {
            let mut search = Search::new(to, greatest.furthest, tolerance, PRECISION, most_steps);
            wave[share].iter().for_each(|&primitive| search.primitive(from, primitive as usize));
            search.result()
        };
        for result in parallel::batches(wave.len(), share, search_share) {
            greatest.bound = greatest.bound.max(result.bound);
            if result.furthest.distance > greatest.furthest.distance {
                greatest.furthest = result.furthest;
            }
        }
    }

    // The last digits are cheap on the one primitive, and 3 reads better than 2.998.
    let mut polish = Search::new(to, greatest.furthest, tolerance, 1e-7, 20_000);
    polish.primitive(from, greatest.furthest.primitive);
    greatest.furthest = polish.furthest;
    let distance = &mut greatest.furthest.distance;
    *distance = format!("{distance:.8e}").parse().unwrap_or(*distance);
    greatest.bound = greatest.bound.max(*distance);
    greatest
}

/// A convex polygon, a segment or a point.
#[derive(Clone, Copy)]
struct Piece {
    corners: [DVec3; CORNERS],
    count: usize,
}

impl Piece {
    fn new(corners: &[DVec3]) -> Self {
        let mut piece = Self { corners: [DVec3::ZERO; CORNERS], count: corners.len() };
        piece.corners[..corners.len()].copy_from_slice(corners);
        piece
    }

    fn corners(&self) -> &[DVec3] {
        &self.corners[..self.count]
    }

    fn center(&self) -> DVec3 {
        self.corners().iter().sum::<DVec3>() / self.count as f64
    }

    /// The parts behind and before the plane through `point`. `None` if one would have no width.
    fn cut(&self, point: DVec3, normal: DVec3, least_width: f64) -> Option<[Self; 2]> {
        let normal = normal.try_normalize()?;
        let mut heights = [0.0; CORNERS];
        self.corners()
            .iter()
            .zip(&mut heights)
            .for_each(|(corner, height)| *height = (*corner - point).dot(normal));
        if !heights.iter().any(|&height| height > least_width)
            || !heights.iter().any(|&height| height < -least_width)
        {
            return None;
        }
        let mut parts = [Self::new(&[]); 2];
        let mut add = |part: usize, corner: DVec3| {
            *parts[part].corners.get_mut(parts[part].count)? = corner;
            parts[part].count += 1;
            Some(())
        };
        for (here, &corner) in self.corners().iter().enumerate() {
            let next = (here + 1) % self.count;
            add(usize::from(heights[here] > 0.0), corner)?;
            // A segment has one side, not two.
            if (heights[here] > 0.0) != (heights[next] > 0.0) && (self.count > 2 || here == 0) {
                let crossing =
                    corner.lerp(self.corners[next], heights[here] / (heights[here] - heights[next]));
                add(0, crossing)?;
                add(1, crossing)?;
            }
        }
        Some(parts)
    }

    /// Two parts whatever the shape, unless it is too small to matter.
    fn halves(&self, least_width: f64) -> Option<[Self; 2]> {
        let corners = self.corners();
        if self.count == CORNERS {
            let second = [&corners[CORNERS / 2..], &corners[..1]].concat();
            return Some([Self::new(&corners[..=CORNERS / 2]), Self::new(&second)]);
        }
        let furthest_from = |point: DVec3| {
            let by_distance =
                |a: &DVec3, b: &DVec3| a.distance_squared(point).total_cmp(&b.distance_squared(point));
            corners.iter().copied().max_by(by_distance).unwrap_or(point)
        };
        let end = furthest_from(corners[0]);
        let start = furthest_from(end);
        self.cut(start.midpoint(end), end - start, least_width)
    }
}

struct Search<'a> {
    searcher: Searcher<'a>,
    furthest: Sample,
    tolerance: f64,
    precision: f64,
    most_steps: usize,
    /// The highest bound of a piece that was given up.
    unsettled: f64,
    /// Each with a primitive that is near it, and the number of cuts that made it.
    pieces: Vec<(Piece, usize, u32)>,
    /// A point of the other shape that was near the last primitive.
    anchor: DVec3,
    /// How much further on in its list the other shape's nearest primitive last was.
    twin_offset: usize,
}

impl<'a> Search<'a> {
    fn new(
        to: &'a PrimitiveSet,
        furthest: Sample,
        tolerance: f64,
        precision: f64,
        most_steps: usize,
    ) -> Self {
        let (searcher, anchor) = (Searcher::new(to), to.corners(0)[0]);
        Self {
            searcher,
            furthest,
            tolerance,
            precision,
            most_steps,
            unsettled: 0.0,
            pieces: Vec::new(),
            anchor,
            twin_offset: 0,
        }
    }

    fn result(&self) -> Greatest {
        let settled = if self.furthest.distance > 0.0 { self.threshold() } else { 0.0 };
        Greatest { furthest: self.furthest, bound: settled.max(self.unsettled) }
    }

    /// Nothing that is at most this far matters.
    fn threshold(&self) -> f64 {
        (self.furthest.distance * (1.0 + self.precision)).max(self.tolerance)
    }

    fn primitive(&mut self, from: &PrimitiveSet, primitive: usize) {
        let (corners, to) = (from.corners(primitive), self.searcher.shape);
        // Most are settled by a point that was found before, or by their own copy in the other version.
        let reach = self.threshold().powi(2);
        let matches = |others: [DVec3; 3]| (0..3).all(|it| corners[it].distance_squared(others[it]) <= reach);
        let is_twin = |twin: usize| twin < to.primitives.len() && matches(to.corners(twin));
        if matches([self.anchor; 3])
            || is_twin(primitive)
            || is_twin(primitive.wrapping_add(self.twin_offset))
        {
            return;
        }

        let count = 1 + from.ends.iter().filter(|&&end| primitive < end).count();
        self.pieces.push((Piece::new(&corners[..count]), self.searcher.last, 0));
        while let Some((piece, near, cuts)) = self.pieces.pop() {
            self.searcher.last = near;
            self.piece(primitive, &piece, cuts);
        }
        self.twin_offset = self.searcher.last.wrapping_sub(primitive);
    }

    /// Finds a near primitive, and notes the point if it is the furthest yet.
    fn measure(&mut self, primitive: usize, point: DVec3, enough: f64) -> Nearest {
        let nearest = self.searcher.nearest(point, enough);
        if nearest.distance > self.furthest.distance.max(self.tolerance).max(enough) {
            self.furthest = Sample { primitive, point, distance: nearest.distance };
        }
        nearest
    }

    /// The corner that is furthest from one primitive, and how far.
    fn worst_corner(&mut self, piece: &Piece, target: usize) -> (DVec3, f64) {
        self.searcher.steps += piece.count;
        let distances =
            piece.corners().iter().map(|&it| (it, self.searcher.shape.nearest_on(target, it).distance));
        distances.fold((piece.corners[0], 0.0), |worst, it| if it.1 > worst.1 { it } else { worst })
    }

    /// Settles a piece, or puts its parts on the stack.
    fn piece(&mut self, primitive: usize, piece: &Piece, cuts: u32) {
        let center = piece.center();
        let radius = piece.corners().iter().map(|it| it.distance_squared(center)).fold(0.0, f64::max).sqrt();
        let is_out_of_steps = self.searcher.steps > self.most_steps;
        // The last primitive often serves, and then there is nothing to search for.
        let Searcher { shape, last, .. } = self.searcher;
        if piece.corners().iter().all(|&corner| shape.nearest_on(last, corner).distance <= self.threshold()) {
            return;
        }
        let near = match is_out_of_steps {
            true => self.searcher.roughly_nearest(center, 0.0),
            false => self.measure(primitive, center, (self.threshold() - radius).max(self.threshold() / 4.0)),
        };
        self.anchor = near.point;
        if near.distance + radius <= self.threshold() {
            return;
        }
        let (corner, bound) = self.worst_corner(piece, near.primitive);
        if bound <= self.threshold() {
            return;
        }
        if is_out_of_steps {
            self.unsettled = self.unsettled.max(bound);
            return;
        }
        let other = self.measure(primitive, corner, self.furthest.distance.max(self.tolerance)).primitive;
        if bound <= self.threshold()
            || (other != near.primitive && self.worst_corner(piece, other).1 <= self.threshold())
        {
            return;
        }

        // Now and then a plain halving, so that the pieces shrink whatever the clever cuts do.
        let least_width = (self.threshold() * self.precision / 8.0).max(radius * 1e-9);
        let clever = (cuts % 8 != 7).then(|| {
            let least_width = least_width.max(self.tolerance / 8.0);
            self.cut_at_edge(piece, near.primitive, center, corner, least_width).or_else(|| {
                self.cut_at_bisector(piece, [near.primitive, other], [center, corner], least_width)
            })
        });
        if let Some([first, second]) = clever.flatten().or_else(|| piece.halves(least_width)) {
            self.pieces.extend([(first, near.primitive, cuts + 1), (second, other, cuts + 1)]);
        }
    }

    /// If the centre lies over the target, cuts off the corner along the edge that it lies beyond.
    fn cut_at_edge(
        &self,
        piece: &Piece,
        target: usize,
        center: DVec3,
        corner: DVec3,
        least_width: f64,
    ) -> Option<[Piece; 2]> {
        let target = self.searcher.shape.corners(target);
        let normal = triangle::normal(target).try_normalize()?;
        let walls = sides(target).map(|[from, to]| (from, (to - from).cross(normal).normalize()));
        let beyond = |point: DVec3, (on_wall, outward): (DVec3, DVec3)| (point - on_wall).dot(outward);
        if walls.iter().any(|&wall| beyond(center, wall) > least_width) {
            return None;
        }
        let (on_wall, outward) =
            walls.into_iter().max_by(|&a, &b| beyond(corner, a).total_cmp(&beyond(corner, b)))?;
        piece.cut(on_wall, outward, least_width)
    }

    /// Cuts where two targets are equally far, between a point that is nearer to each.
    fn cut_at_bisector(
        &mut self,
        piece: &Piece,
        targets: [usize; 2],
        mut ends: [DVec3; 2],
        least_width: f64,
    ) -> Option<[Piece; 2]> {
        let shape = self.searcher.shape;
        // How much further the first is, and the gradient of that.
        let lead = |point: DVec3| {
            let [first, second] = targets.map(|target| shape.nearest_on(target, point));
            let gradient =
                (point - first.point).normalize_or_zero() - (point - second.point).normalize_or_zero();
            (first.distance - second.distance, gradient)
        };
        let mut leads = ends.map(|end| lead(end).0);
        let (mut point, mut gradient) = (ends[0], DVec3::ZERO);
        // Regula falsi, which is exact at once between two planes.
        for _ in 0..3 {
            if !(leads[0] <= 0.0 && leads[1] > 0.0) {
                return None;
            }
            point = ends[0].lerp(ends[1], leads[0] / (leads[0] - leads[1]));
            let value;
            (value, gradient) = lead(point);
            (ends[usize::from(value > 0.0)], leads[usize::from(value > 0.0)]) = (point, value);
            self.searcher.steps += 4;
            if value.abs() < least_width {
                break;
            }
        }
        piece.cut(point, gradient, least_width)
    }
}
