//! Showing the distances: their colours, their scale, and the side to look from.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::shape::{PrimitiveSet, Sample, Searcher};
use super::statistics::Samples;
use crate::analysis::geometry::refine::Refinement;
use crate::analysis::geometry::triangle::{self, intersect_ray};
use crate::analysis::ramp::color_at;
use crate::parallel;
use crate::scene::normals::compute_normals;
use crate::scene::vertices::extract;
use crate::scene::weld::weld;
use crate::scene::{Bounds, Material, Mesh, Scene};

/// Edges are halved down to the model's size over two to the power of this.
const ROUNDS: i32 = 9;
/// The most vertices that are added.
const MOST_ADDED: usize = 30_000;
/// A mesh of more triangles is dense, and the last two rounds would cost much and show little.
const DENSE: usize = 300_000;

/// The sRGB colour of a distance, given as a share of [`Diff::color_scale`](super::Diff::color_scale):
/// grey for none, then through blue, green and yellow to red at 1. Outliers go on to magenta at 3.
pub fn distance_color(share: f32) -> [u8; 3] {
    // Grey gives way quickly, so that a small change shows beside a large one.
    const STOPS: [(f32, [u8; 3]); 7] = [
        (0.0, [190, 190, 190]),
        (0.04, [70, 120, 255]),
        (0.3, [20, 200, 220]),
        (0.5, [70, 210, 70]),
        (0.75, [255, 220, 30]),
        (1.0, [255, 40, 30]),
        (3.0, [255, 40, 255]),
    ];
    color_at(&STOPS, share)
}

/// The greatest distance, unless nearly all that has changed lies far below it.
pub fn color_scale(samples: [&Samples; 2], greatest: f64) -> f64 {
    let mut changed: Vec<_> = samples.iter().flat_map(|it| it.changed()).map(|it| it.distance).collect();
    changed.sort_by(f64::total_cmp);
    let most = changed.get(changed.len() * 95 / 100).copied().filter(|_| changed.len() >= 20);
    most.filter(|most| 4.0 * most < greatest).unwrap_or(greatest)
}

/// The direction from which most of the change is in sight.
pub fn clearest_viewpoint(
    changes: [(&PrimitiveSet, &Samples, Sample); 2],
    scale: f64,
    viewpoints: &[Vec3],
) -> usize {
    const PROBES: usize = 200;
    let score = |toward_eye: &Vec3| {
        let toward_eye = toward_eye.as_dvec3().normalize_or(DVec3::Z);
        let of_version = |&(shape, samples, furthest): &(&PrimitiveSet, &Samples, Sample)| {
            let seen =
                |sample: &Sample| visibility(shape, sample, toward_eye) * (sample.distance / scale).min(1.0);
            let (changed, step) = (samples.changed(), samples.changed().len() / PROBES + 1);
            let share = step as f64 / samples.0.len().max(1) as f64;
            // A change may be too small for any sample to fall on it.
            changed.iter().step_by(step).map(seen).sum::<f64>() * share + seen(&furthest) * 1e-4
        };
        changes.iter().filter(|change| change.2.distance > 0.0).map(of_version).sum::<f64>()
    };
    let scores: Vec<_> = viewpoints.iter().map(score).collect();
    let best = scores.iter().copied().fold(0.0, f64::max);
    scores.iter().position(|&score| score >= 0.7 * best).unwrap_or(0)
}

/// 1 for a sample that faces the eye, and 0 for one that is hidden.
fn visibility(shape: &PrimitiveSet, sample: &Sample, toward_eye: DVec3) -> f64 {
    let mut is_hidden = false;
    let near = 1e-3 * f64::from(shape.tree.bounds.size().max_element());
    shape.tree.along(sample.point, toward_eye, near..f64::INFINITY, |primitive| {
        is_hidden |= intersect_ray(sample.point, toward_eye, shape.corners(primitive))
            .is_some_and(|it| it.distance > near);
        if is_hidden { f64::NEG_INFINITY } else { f64::INFINITY }
    });
    let normal = triangle::normal(shape.corners(sample.primitive)).normalize_or(toward_eye);
    if is_hidden { 0.0 } else { normal.dot(toward_eye).abs() }
}

/// A shape, coloured by its distance to another.
///
/// A pocket in the middle of a large face moves none of that face's corners. So edges are halved
/// wherever the colours of the corners may not tell the truth.
pub fn painted(
    name: &str,
    from: &PrimitiveSet,
    to: &PrimitiveSet,
    frame: Bounds,
    scale: f64,
    tolerance: f64,
) -> Scene {
    let rounds = if from.primitives.len() > DENSE { ROUNDS - 2 } else { ROUNDS };
    let limit_in = |round: i32| frame.size().max_element() / 2_f32.powi(round);
    let mut refinement = Refinement::new(welded(from), limit_in(rounds));
    let mut distances = vec![scale; refinement.mesh.positions.len()];
    if !to.primitives.is_empty() {
        distances = measure(&refinement.mesh.positions, to, tolerance);
        let most_vertices = distances.len() + MOST_ADDED;
        for limit in (1..=rounds).map(limit_in) {
            settle(&mut refinement, &distances, to, limit, scale, tolerance);
            if !refinement.halve(limit, most_vertices) {
                break;
            }
            distances.extend(measure(&refinement.mesh.positions[distances.len()..], to, tolerance));
        }
    }

    let mut mesh = refinement.mesh;
    let color = |&distance: &f64| {
        let [r, g, b] = distance_color((distance / scale) as f32);
        [r, g, b, 255]
    };
    mesh.colors = distances.iter().map(color).collect();
    compute_normals(&mut mesh);
    let mut scene = Scene::default();
    scene.add(name, mesh, Material::white());
    scene
}

/// The primitives and their vertices come in an order where each is near the one before.
fn welded(shape: &PrimitiveSet) -> Mesh {
    let (positions, numbers) = weld(shape.positions.len(), |vertex| shape.positions[vertex]);
    let mut mesh = Mesh::default();
    for primitive in shape.tree.items() {
        let [a, b, c] = shape.primitives[primitive].map(|vertex| numbers[vertex as usize]);
        match shape.ends {
            [triangles, _] if primitive < triangles => {
                mesh.triangles.extend((a != b && b != c && c != a).then_some([a, b, c]))
            }
            [_, segments] if primitive < segments => mesh.lines.push([a, b]),
            _ => mesh.points.push(a),
        }
    }
    extract(&Mesh { positions, ..Mesh::default() }, &mut mesh, &mut Vec::new());
    mesh
}

fn measure(points: &[Vec3], to: &PrimitiveSet, tolerance: f64) -> Vec<f64> {
    let of_batch = |batch: Range<usize>| {
        let mut searcher = Searcher::new(to);
        let distances =
            points[batch].iter().map(|point| searcher.roughly_nearest(point.as_dvec3(), tolerance).distance);
        distances.map(|distance| if distance > tolerance { distance } else { 0.0 }).collect::<Vec<_>>()
    };
    parallel::batches(points.len(), 2048, of_batch).concat()
}

/// Of what is longer than `limit`, marks as fine what the colours of its corners describe well.
fn settle(
    refinement: &mut Refinement,
    distances: &[f64],
    to: &PrimitiveSet,
    limit: f32,
    scale: f64,
    tolerance: f64,
) {
    let Refinement { mesh, coarse_triangles, coarse_lines } = refinement;
    let settle = |searcher: &mut Searcher, is_coarse: &mut bool, vertices: [u32; 3]| {
        let corners = mesh.corners(vertices);
        if triangle::sides(corners).iter().all(|[from, to]| from.distance(*to) <= limit) {
            return;
        }
        let corners = corners.map(|corner| corner.as_dvec3());
        let center = searcher.roughly_nearest(triangle::centroid(corners), tolerance);
        // The distance to one primitive is convex, so it is greatest at a corner.
        let high =
            corners.map(|it| to.nearest_on(center.primitive, it).distance).into_iter().fold(0.0, f64::max);
        let low =
            vertices.map(|vertex| distances[vertex as usize]).into_iter().fold(center.distance, f64::min);
        *is_coarse =
            high > tolerance && low < 3.0 * scale && high - low > (0.02 * scale).max(0.1 * low.min(scale));
    };
    let of_batch = |batch: Range<usize>| {
        let (mut searcher, mut flags) = (Searcher::new(to), coarse_triangles[batch.clone()].to_vec());
        flags
            .iter_mut()
            .zip(&mesh.triangles[batch])
            .filter(|it| *it.0)
            .for_each(|(flag, &it)| settle(&mut searcher, flag, it));
        flags
    };
    *coarse_triangles = parallel::batches(mesh.triangles.len(), 2048, of_batch).concat();
    let mut searcher = Searcher::new(to);
    coarse_lines
        .iter_mut()
        .zip(&mesh.lines)
        .filter(|it| *it.0)
        .for_each(|(flag, &[a, b])| settle(&mut searcher, flag, [a, b, b]));
}
