//! How large a scene is, and what of it a view should hold.

use glam::Vec3;
use rayon::prelude::*;

use super::bounds::Bounds;
use super::extremes::Extremes;
use super::graph::Scene;
use super::mesh::Mesh;
use super::pose::Pose;
use crate::parallel;

/// About how many evenly spread points an outline has.
const SAMPLES: usize = 3000;
/// At most one in this many primitives, or vertices on each side, can be stray.
const RARITY: usize = 50;
/// A separate part is a crumb if its edges are shorter than this share of the whole scene.
const SMALLEST_PART: f32 = 1.0 / 250.0;
/// Moments at which a clip is looked at, beside its keys.
const MOMENTS: usize = 32;
/// Vertices and nodes that may be moved in all to follow the clips, so that loading stays quick.
const MOTION_BUDGET: usize = 4_000_000;
/// Vertices in one job.
const BATCH: usize = 1 << 15;
/// Vertices that are passed over together.
const RUN: usize = 16;

impl Scene {
    /// The exact box around what is drawn while no clip plays.
    pub fn bounds(&self) -> Bounds {
        Bounds::around(DrawnVertices::new(self).points(&Pose::rest(self), SAMPLES, None, |_| true))
    }

    /// The box that a view should hold: [`Scene::frame`], or else that of [`Scene::outline`].
    pub fn framing(&self) -> Bounds {
        self.frame.unwrap_or_else(|| Bounds::around(self.outline()))
    }

    /// A few thousand drawn vertices to fit a camera to: an even sample, and the outermost in 26
    /// directions. They follow the motion of every clip, and leave out stray far points.
    pub fn outline(&self) -> Vec<Vec3> {
        let vertices = DrawnVertices::new(self);
        let rest = Pose::rest(self);
        let mut points = vertices.without_strays(&rest);

        let moments = self.moments();
        let deformed: usize = rest.deformed.iter().flatten().map(|it| it.positions.len()).sum();
        let cost = self.nodes.len() + self.instances.len() + deformed + vertices.total / 4;
        let step = moments.len().div_ceil((MOTION_BUDGET / cost.max(1)).max(4)).max(1);
        let mut pose = rest.clone();
        for &(clip, seconds) in moments.iter().step_by(step) {
            pose.update(self, Some(clip), seconds);
            let moved = |i: usize| pose.deformed[i].is_some() || pose.transforms[i] != rest.transforms[i];
            points.extend(vertices.points(&pose, SAMPLES * step / moments.len(), None, moved));
        }
        points
    }

    /// The same for one pose alone, as a still picture wants it.
    pub fn outline_of(&self, pose: &Pose) -> Vec<Vec3> {
        DrawnVertices::new(self).without_strays(pose)
    }

    /// Even steps through each clip, and the keys of its longest curve, where motion turns round.
    fn moments(&self) -> Vec<(usize, f32)> {
        let mut moments = Vec::new();
        for (number, clip) in self.clips.iter().enumerate() {
            let motions = clip.tracks.iter().filter_map(|track| track.motion.as_ref());
            let weights = clip.tracks.iter().flat_map(|track| &track.weights).map(|curve| &curve.times);
            let curves = motions.flat_map(|(s, r, t)| [&s.times, &r.times, &t.times]).chain(weights);
            let keys = curves.max_by_key(|times| times.len()).map_or(&[][..], |times| times);
            let keys = keys.iter().step_by(keys.len() / (2 * MOMENTS) + 1).copied();
            let steps = (0..=MOMENTS).map(|step| clip.duration * (step as f32 / MOMENTS as f32));
            moments.extend(steps.chain(keys).map(|seconds| (number, seconds)));
        }
        moments
    }
}

/// The vertices that a scene draws.
struct DrawnVertices<'a> {
    scene: &'a Scene,
    /// For each vertex of each mesh, whether anything refers to it.
    drawn: Vec<Vec<bool>>,
    /// For each instance, how many vertices those before it have.
    starts: Vec<usize>,
    total: usize,
}

impl<'a> DrawnVertices<'a> {
    fn new(scene: &'a Scene) -> Self {
        let mark = |mesh: &Mesh| {
            let mut drawn = vec![!mesh.splats.gaussians.is_empty(); mesh.positions.len()];
            for list in mesh.drawn_indices() {
                list.iter().for_each(|&index| drawn[index as usize] = true);
            }
            drawn
        };
        let (mut starts, mut total) = (Vec::new(), 0);
        for instance in &scene.instances {
            starts.push(total);
            total += scene.meshes[instance.mesh].positions.len();
        }
        Self { scene, drawn: parallel::map(&scene.meshes, mark), starts, total }
    }

    fn without_strays(&self, pose: &Pose) -> Vec<Vec3> {
        let points = self.points(pose, SAMPLES, None, |_| true);
        let has_splats = self.scene.meshes.iter().any(|mesh| !mesh.splats.gaussians.is_empty());
        let has_more =
            self.scene.meshes.iter().any(|mesh| mesh.drawn_indices().iter().any(|it| !it.is_empty()));
        let body = if has_splats && !has_more { splat_subject(&points) } else { self.body(pose, &points) };
        if body.is_some() { self.points(pose, SAMPLES, body, |_| true) } else { points }
    }

    /// About `samples` of the vertices of the `chosen` instances, and then the outermost.
    fn points(
        &self,
        pose: &Pose,
        samples: usize,
        within: Option<Bounds>,
        chosen: impl Fn(usize) -> bool + Sync,
    ) -> Vec<Vec3> {
        let instances = || (0..self.starts.len()).filter(|&instance| chosen(instance));
        let place = |instance: usize, positions: &[Vec3], vertex: usize| {
            let point = pose.transforms[instance].transform_point3(positions[vertex]);
            let is_drawn = self.drawn[self.scene.instances[instance].mesh][vertex];
            (is_drawn && point.is_finite() && within.is_none_or(|body| body.contains(point))).then_some(point)
        };
        // An odd step does not fall in with the corners of quads and boxes.
        let (step, mut points) = ((self.total / samples.max(1)) | 1, Vec::new());
        for instance in instances() {
            let (positions, start) = (pose.positions(self.scene, instance), self.starts[instance]);
            let sampled = (start.next_multiple_of(step) - start..positions.len()).step_by(step);
            points.extend(sampled.filter_map(|vertex| place(instance, positions, vertex)));
        }

        // The sample nearly reaches as far as the whole, so most runs of vertices cannot beat it.
        let mut all = Extremes::default();
        points.iter().for_each(|&point| all.add(point));
        let batches: Vec<_> = instances()
            .flat_map(|it| {
                (0..pose.positions(self.scene, it).len()).step_by(BATCH).map(move |first| (it, first))
            })
            .collect();
        let search = |mut extremes: Extremes, &(instance, first): &(usize, usize)| {
            let positions = pose.positions(self.scene, instance);
            for (run, start) in positions[first..].chunks(RUN).take(BATCH / RUN).zip((first..).step_by(RUN)) {
                if !extremes.contain(Bounds::around(run.iter().copied()), &pose.transforms[instance]) {
                    let vertices = start..start + run.len();
                    vertices
                        .filter_map(|vertex| place(instance, positions, vertex))
                        .for_each(|it| extremes.add(it));
                }
            }
            extremes
        };
        let found: Vec<_> = batches.par_iter().fold(|| all.clone(), search).collect();
        found.iter().flat_map(Extremes::points).for_each(|point| all.add(point));
        let mut outermost: Vec<_> = all.points().collect();
        outermost.sort_by_key(|point| point.to_array().map(f32::to_bits));
        outermost.dedup();
        points.extend(outermost);
        points
    }

    /// A generous box around the bulk of the scene, if something lies outside it and is stray.
    fn body(&self, pose: &Pose, points: &[Vec3]) -> Option<Bounds> {
        if self.total.min(points.len()) <= 8 {
            return None;
        }
        // The outermost points come twice, in the sample and after it.
        let trimmed = points.len() / RARITY + 2;
        let (ranks, mut points) = ([trimmed, points.len() - 1 - trimmed], points.to_vec());
        let ends = [0, 1, 2].map(|axis| {
            ranks.map(|rank| points.select_nth_unstable_by(rank, |a, b| a[axis].total_cmp(&b[axis])).1[axis])
        });
        let [min, max] = [0, 1].map(|end| Vec3::from(ends.map(|ends| ends[end])));
        let side = (max - min).max_element();
        // A mesh has long thin parts more often than a scanned cloud, so it gets more room.
        let meshes = || self.scene.instances.iter().map(|instance| &self.scene.meshes[instance.mesh]);
        let primitives: usize = meshes().map(|mesh| mesh.triangles.len() + mesh.lines.len()).sum();
        let reach = side * if primitives == 0 && self.total >= SAMPLES { 1.0 } else { 4.0 };
        let body = Bounds { min: min - reach, max: max + reach };
        if side == 0.0 || points.iter().all(|&point| body.contains(point)) {
            return None;
        }

        // A spike or a crumb is stray. A floor or a separate part, whose edges lie wholly outside and
        // would be seen beside the rest, is meant, and so is the tip of a cone, which many faces lead to.
        let least_seen =
            (side / 2.0).min(Bounds::around(points.iter().copied()).size().max_element() * SMALLEST_PART);
        let reaching_out = |instance: usize| {
            let mesh = &self.scene.meshes[self.scene.instances[instance].mesh];
            let (positions, transform) = (pose.positions(self.scene, instance), pose.transforms[instance]);
            let weight = |number: usize| {
                let line = || mesh.lines[number - mesh.triangles.len()];
                let indices =
                    mesh.triangles.get(number).copied().unwrap_or_else(|| [0, 1, 1].map(|end| line()[end]));
                let corners = indices.map(|index| transform.transform_point3(positions[index as usize]));
                let outside = corners.map(|corner| !body.contains(corner));
                let is_long = |(a, b): (usize, usize)| {
                    outside[a] && outside[b] && corners[a].distance(corners[b]) > least_seen
                };
                let is_meant = [(0, 1), (1, 2), (2, 0)].into_iter().any(is_long);
                if is_meant { primitives } else { usize::from(outside.contains(&true)) }
            };
            let count = mesh.triangles.len() + mesh.lines.len();
            parallel::batches(count, BATCH, |batch| batch.map(weight).fold(0, usize::saturating_add))
        };
        let weights = parallel::flat_map(self.scene.instances.len(), reaching_out);
        let strays = weights.into_iter().fold(0, usize::saturating_add);
        (strays <= primitives / RARITY).then_some(body)
    }
}

/// The box around the subject of a capture, from a sample of its splats. Training puts most of them
/// where the cameras looked, and scatters the rest as floaters, surroundings and sky.
fn splat_subject(points: &[Vec3]) -> Option<Bounds> {
    // In so few, every splat is meant.
    if points.len() < 200 {
        return None;
    }
    let quantile = |share: f32, value: &dyn Fn(Vec3) -> f32| {
        let mut values: Vec<_> = points.iter().map(|&point| value(point)).collect();
        *values.select_nth_unstable_by((share * points.len() as f32) as usize, f32::total_cmp).1
    };
    let middle = Vec3::from([0, 1, 2].map(|axis| quantile(0.5, &|point| point[axis])));
    let [half, most] = [0.5, 0.97].map(|share| quantile(share, &|point| point.distance(middle)));
    // An object that was cut free of its surroundings ends soon after its bulk.
    let reach = if most < 4.0 * half { 1.25 * most } else { 2.0 * half };
    (reach > 0.0)
        .then(|| Bounds::around(points.iter().copied().filter(|point| point.distance(middle) <= reach)))
}
