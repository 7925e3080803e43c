//! The distance from one surface to another, at vertices close enough together to show it.
//!
//! A pocket cut into the middle of a large face moves none of that face's corners. So triangles
//! are halved for as long as they may hide something. The distance to any *one* triangle is convex,
//! so over a face it is greatest at a corner; that bounds the distance to the whole surface.

use glam::Vec3;
use hashbrown::HashMap;
use rayon::prelude::*;

use super::bvh::Bvh;
use crate::scene::Mesh;

/// Wherever the surfaces differ, edges are halved down to this share of the model's size.
const SHOWN_DETAIL: f32 = 1.0 / 100.0;
/// Where the greatest distance may lie, halving goes on for this many rounds in all.
const ROUNDS: i32 = 14;
/// The greatest distance is not pursued to within less than this share of itself.
const PRECISION: f32 = 0.001;
/// The most edges that are halved.
const BUDGET: usize = 400_000;

/// Halves edges of `mesh` where needed, and gives each vertex's distance to `other`. Distances up to
/// `noise` count as zero. `size` is the length of the model.
pub(super) fn distances(mesh: &mut Mesh, other: &Bvh, size: f32, noise: f32) -> Vec<f32> {
    let measure = |points: &[Vec3]| {
        let batches = points.par_chunks(1024).flat_map_iter(|batch| {
            let mut guess = 0;
            batch.iter().map(move |&point| {
                let distance;
                (distance, guess) = other.nearest(point, guess);
                if distance > noise { distance } else { 0.0 }
            })
        });
        batches.collect::<Vec<_>>()
    };
    let mut distances = measure(&mesh.positions);
    let vertex_limit = mesh.positions.len() + BUDGET;
    let longest = |[a, b, c]: [Vec3; 3]| a.distance(b).max(b.distance(c)).max(c.distance(a));
    let mut unsettled: Vec<_> =
        mesh.triangles.par_iter().map(|&it| longest(mesh.corners(it)) > size * SHOWN_DETAIL).collect();

    for round in 0..ROUNDS {
        // The longest edges go first, so that the budget is spent evenly.
        let limit = size / 2_f32.powi(round + 1);
        let greatest = distances.iter().copied().fold(0.0, f32::max);
        let settle = |guess: &mut usize, (unsettled, &triangle): (&mut bool, &[u32; 3])| {
            let Some(corners) = unsettled.then(|| mesh.corners(triangle)).filter(|&it| longest(it) > limit)
            else {
                return;
            };
            *guess = other.nearest(corners.iter().sum::<Vec3>() / 3.0, *guess).1;
            let bound = corners.iter().map(|&corner| other.distance(corner, *guess)).fold(0.0, f32::max);
            let is_coarse = longest(corners) > size * SHOWN_DETAIL;
            *unsettled = bound > noise && (is_coarse || bound > greatest * (1.0 + PRECISION));
        };
        unsettled.par_iter_mut().zip(&mesh.triangles).with_min_len(256).for_each_with(0, settle);

        let old_count = mesh.positions.len();
        let middles = add_middles(mesh, &unsettled, limit);
        if mesh.positions.len() > vertex_limit {
            mesh.positions.truncate(old_count);
            break;
        }
        distances.extend(measure(&mesh.positions[old_count..]));
        split(mesh, &mut unsettled, &middles);
    }
    distances
}

fn edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]].map(|[from, to]| [from.min(to), from.max(to)])
}

/// Adds a vertex in the middle of each edge of an unsettled triangle that is longer than `limit`.
fn add_middles(mesh: &mut Mesh, unsettled: &[bool], limit: f32) -> HashMap<[u32; 2], u32> {
    let mut middles = HashMap::new();
    let triangles = mesh.triangles.iter().zip(unsettled).filter(|(_, unsettled)| **unsettled);
    for edge in triangles.flat_map(|(&triangle, _)| edges(triangle)) {
        let [from, to] = edge.map(|vertex| mesh.positions[vertex as usize]);
        if from.distance(to) > limit && middles.len() <= BUDGET {
            middles.entry(edge).or_insert_with(|| {
                mesh.positions.push(from.midpoint(to));
                mesh.positions.len() as u32 - 1
            });
        }
    }
    middles
}

/// Splits every triangle at the middles of its edges, settled ones too, so that no crack opens.
fn split(mesh: &mut Mesh, unsettled: &mut Vec<bool>, middles: &HashMap<[u32; 2], u32>) {
    let length =
        |[from, to]: [u32; 2]| mesh.positions[from as usize].distance_squared(mesh.positions[to as usize]);
    let mut number = 0;
    while number < mesh.triangles.len() && !middles.is_empty() {
        let triangle = mesh.triangles[number];
        let halved = edges(triangle)
            .into_iter()
            .enumerate()
            .filter_map(|(i, edge)| Some((length(edge), i, *middles.get(&edge)?)));
        // Cutting the longest first keeps the pieces plump. Both are looked at again.
        match halved.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, i, middle)) => {
                let [from, to, opposite] = [i, i + 1, i + 2].map(|corner| triangle[corner % 3]);
                mesh.triangles[number] = [from, middle, opposite];
                mesh.triangles.push([middle, to, opposite]);
                unsettled.push(unsettled[number]);
            }
            None => number += 1,
        }
    }
}
