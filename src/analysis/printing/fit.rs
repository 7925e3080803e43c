//! Do the parts collide, and if not, how close do they come?

use std::ops::ControlFlow;

use glam::{DVec3, Vec3};

use super::gap::nearest_points;
use super::overlap::overlap;
use super::solid::Solid;
use crate::analysis::geometry::bvh::Bvh;
use crate::parallel;

/// The most pairs of parts with meeting boxes that are compared.
const MOST_PAIRS: usize = 100_000;

/// How parts lie to each other.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fit {
    /// The parts, which the others refer to by number.
    pub names: Vec<String>,
    /// The pairs that do more than touch, the largest volume first.
    pub collisions: Vec<Collision>,
    /// Where two come closest. `None` if any collide, or there are not two.
    pub gap: Option<Gap>,
    /// There are so many close pairs that some were not compared.
    pub unfinished: bool,
}

impl Fit {
    /// The sum of what each pair shares. `None` if one that collides is not closed.
    pub fn overlap_volume(&self) -> Option<f64> {
        self.collisions.iter().try_fold(0.0, |sum, collision| Some(sum + collision.volume?))
    }

    /// The least gap, which is 0 for parts that touch or collide. `None` if there are not two.
    pub fn clearance(&self) -> Option<f64> {
        if self.collisions.is_empty() { self.gap.map(|gap| gap.distance) } else { Some(0.0) }
    }
}

/// Two parts that take the same space.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collision {
    /// Which they are.
    pub parts: [usize; 2],
    /// What they share. `None` unless both are closed.
    pub volume: Option<f64>,
    /// About the furthest that a point of one lies inside the other.
    pub depth: f64,
    /// That point.
    pub at: DVec3,
    /// The segments in which their surfaces cross.
    pub outline: Vec<[Vec3; 2]>,
}

/// The least distance between two parts.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Gap {
    /// Which they are.
    pub parts: [usize; 2],
    /// 0 if they touch.
    pub distance: f64,
    /// The nearest point of each.
    pub ends: [DVec3; 2],
}

/// Takes the separate bodies of one solid as parts. `instance_names` are those of its instances.
pub(super) fn of_bodies(whole: &Solid, instance_names: &[String]) -> Fit {
    let mut order: Vec<_> = (0..whole.pieces.len()).collect();
    order.sort_by_key(|&triangle| whole.pieces[triangle]);
    let bodies: Vec<_> = order.chunk_by(|&a, &b| whole.pieces[a] == whole.pieces[b]).collect();
    let names: Vec<_> = bodies.iter().map(|body| &instance_names[whole.surface.source_of(body[0])]).collect();
    let mut counts = hashbrown::HashMap::new();
    names.iter().for_each(|name| counts.entry(name).or_insert((0, 0)).0 += 1);
    let numbered = |name| {
        let (all, so_far) = counts.entry(name).or_insert((0, 0));
        *so_far += 1;
        if *all > 1 { format!("{name} #{so_far}") } else { String::clone(name) }
    };
    let names = names.iter().map(numbered).collect();
    of_parts(&parallel::map(&bodies, |body| whole.piece(body)), names)
}

pub(super) fn of_parts(solids: &[Solid], names: Vec<String>) -> Fit {
    let present: Vec<_> = (0..solids.len()).filter(|&part| !solids[part].tree.bounds.is_empty()).collect();
    let boxes = Bvh::new(present.len(), |it| solids[present[it]].tree.bounds);
    let mut pairs = Vec::new();
    let search = present.iter().try_for_each(|&first| {
        boxes.overlapping(solids[first].tree.bounds, &mut |other| {
            pairs.extend((present[other] > first).then_some([first, present[other]]));
            if pairs.len() < MOST_PAIRS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    });
    let collision = |&parts @ [first, second]: &[usize; 2]| {
        let overlap = overlap(&solids[first], &solids[second])?;
        let outline = overlap.outline.iter().map(|ends| ends.map(|end| end.as_vec3())).collect();
        Some(Collision { parts, volume: overlap.volume, depth: overlap.depth, at: overlap.deepest, outline })
    };
    let mut collisions: Vec<_> = parallel::flat_map(pairs.len(), |pair| collision(&pairs[pair]));
    collisions.sort_by(|a, b| b.volume.unwrap_or(0.0).total_cmp(&a.volume.unwrap_or(0.0)));

    let mut gap = None::<Gap>;
    for &first in present.iter().filter(|_| collisions.is_empty()) {
        let limit = |gap: Option<Gap>| gap.map_or(f64::INFINITY, |gap| gap.distance);
        let bounds = solids[first].tree.bounds;
        boxes.search(
            limit(gap).powi(2) as f32,
            |node| node.squared_gaps(bounds),
            |other| {
                let parts @ [_, second] = [first, present[other]];
                if second > first
                    && let Some(ends) = nearest_points(&solids[first], &solids[second], limit(gap))
                {
                    let distance = ends[0].distance(ends[1]);
                    let touches = distance <= solids[first].tolerance().max(solids[second].tolerance());
                    gap = Some(Gap { parts, distance: if touches { 0.0 } else { distance }, ends });
                }
                limit(gap).powi(2) as f32
            },
        );
    }
    Fit { names, collisions, gap, unfinished: search.is_break() }
}
